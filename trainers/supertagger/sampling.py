"""The sentences that a teacher parses: a seeded sample of corpora, rich in rare constructions."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from random import Random

from ccgcomp.corpus.readers import corpus_lines

_SHORTEST, _LONGEST = 2, 36
_LONGEST_RARE = 28

_BREAK = re.compile(r"(?:(?<=[a-z\d)]{2}[.?!])|(?<=[.?!][\"”]))(?<![A-Z][a-z]\.) (?=[\"“]?[A-Z])")
# A template that was removed from Wikipedia leaves a gap.
_GAP = re.compile(r" [,.;:)]|\(\W*\)|\([ ,;]|\"\"|,,|[=|{}<>]")
_END = re.compile(r"[a-z\d%)\"”][.?!][\"”]?$|^[a-z]")

_PRONOUN = "(?:I|he|she|we|they|you)"
_AUXILIARY = "(?:do|does|did|is|are|was|were|has|have|had|can|could|will|would|should)"
_SAYS = "(?:said|says|wrote|added|asked|explained|replied|argued|told [a-z]+)"
_PREPOSITION = "(?:of|to|for|with|on|about|from|at|in|by|into)"

RARE = {
    "object question": rf"^(?:What|Which|Who|Whom|Whose|How m)\b.* {_AUXILIARY} .*\?$",
    "question": r"\?$",
    "ellipsis": rf" {_AUXILIARY}(?:n't| not| too| so)?[.,;]|\b(?:so|nor|neither) {_AUXILIARY} ",
    "object relative": rf"[a-z],? (?:which|whom|who) (?:{_PRONOUN}|the|an?|his|their|[A-Z]\w+) ",
    "that relative": rf"\b(?:the|an?|all) (?:\w+ )?\w+(?<!ed)(?<!fact) that {_PRONOUN} ",
    "bare relative": rf"\b(?:[Tt]he|an?|all|every) (?:[a-z]+ )?[a-z]+ {_PRONOUN} [a-z]+",
    "embedded subject": rf" (?:who|which|that|what) \w+ (?:said|says|\w+(?:ved?s?|ought|inks?|lt))"
    rf" {_AUXILIARY} ",
    "free relative": rf" what (?:{_PRONOUN}|the) ",
    "stranding": rf"[a-z] {_PREPOSITION}(?:[.,?]| (?:is|was|are|were) )",
    "shared object": rf" {_PREPOSITION},? (?:and|or|but) \w+ {_PREPOSITION},? "
    r"|\w(?:ed|s) (?:and|or) \w+ed (?:the|an?) | to \w+ (?:and|or) \w+ (?:the|an?) ",
    "quotation": rf",[\"”] (?:\w+ ){{0,3}}{_SAYS}\b|, (?:\w+ ){{1,2}}{_SAYS}[.,]|{_SAYS}[,:] [\"“]",
    "obligation": r" (?:shall|must|may not) ",
    "control": r" (?:from|for|into|of) (?!being|the)[a-z]+ing (?:the|an?|its|his|their) "
    r"| (?:him|them|her|us|me) to [a-z]+",
    "two objects": r" (?:g[ai]ve|pa(?:y|id)|sen[dt]|offer|grant|award|owe|charge|show|sold|den[iy])"
    r"(?:e?[sd])? (?:the \w+|him|them|her|[A-Z]\w+) (?:an?|the|\$|\d)",
    "correlative": r" (?:not only|rather than|neither|instead of|as well as) ",
    "list": r"\((?:a|i|1)\) .*\((?:b|ii|2)\) ",
    "business": r"(?:\d%| percent|\$\d| (?:company|shares|profits?|court|patients?|software)) ",
}
"""A pattern for each construction that a random sample has too few of."""


def sentences_of(path: Path) -> list[str]:
    """Return each whole sentence of a corpus once, unless it is very long or has a gap."""
    lines = corpus_lines([path])
    return [
        sentence
        for sentence in dict.fromkeys(s for line in lines for s in _BREAK.split(line))
        if _SHORTEST <= sentence.count(" ") + 1 <= _LONGEST
        and _END.search(sentence)
        and not _GAP.search(sentence)
        and sentence.count('"') % 2 == 0
        and sentence.count("(") == sentence.count(")")
    ]


def sample(
    corpora: Mapping[Path, int], held_out: Mapping[Path, int], rare: int
) -> tuple[list[str], list[str]]:
    """Return the held-out sentences, and others for training.

    So many are drawn from each corpus, and `rare` more for each rare construction. Both lists are
    shuffled, so that the start of either is a fair sample.
    """
    random = Random(0)
    held: list[str] = []
    drawn: list[str] = []
    rest: list[str] = []
    for path, count in corpora.items():
        sentences = sentences_of(path)
        random.shuffle(sentences)
        first = held_out.get(path, 0)
        held += sentences[:first]
        drawn += sentences[first : first + count]
        rest += (s for s in sentences[first + count :] if s.count(" ") < _LONGEST_RARE)
    random.shuffle(rest)
    for pattern in RARE.values():
        drawn += islice(_matching(pattern, rest), rare)
    unseen = set(held)
    drawn = [sentence for sentence in dict.fromkeys(drawn) if sentence not in unseen]
    random.shuffle(held)
    random.shuffle(drawn)
    return held, drawn


def _matching(pattern: str, sentences: list[str]) -> Iterator[str]:
    return filter(re.compile(pattern).search, sentences)
