"""The `objects` method: find the verbs that can end a clause, and the nouns that they take.

A verb stands alone in "She is singing." and not in "She is singing the anthem". The subject must
open its clause, since the object of "the book she wrote." has only moved.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import Field

from ccgcomp.corpus.readers import corpus_lines
from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.casing import is_function_word
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.verbs import OBJECTS_FILE
from ccgcomp.errors import CcgcompError
from ccgcomp.support.atomic import replacing
from ccgcomp.training.recipes import Job, Settings

_DETERMINER = "(?:the|an?|his|their|its|my|your|our|this|these|some)"
_USE = re.compile(
    r"(?:\b(?:He|She|They|We|I|You|Tom|Mary|(?:and|but|when|while|as|before|after|until|if|because)"
    r" (?:he|she|they|we|you))(?: did| do| does| can| could| will|'ll)?(?:n't| not)?"
    rf"|\b(?:is|are|was|were)(?= [a-z]+ing\b)) ([a-z]+)(?:([.!?])| {_DETERMINER} )"
)
_OBJECT = re.compile(rf" ([a-z]+) {_DETERMINER}(?=((?: [a-z]+){{1,3}}))")


class Objects(Settings):
    min_count: int = Field(default=3, ge=1)
    """Of a verb's uses alone."""
    min_share: float = Field(default=0.1, ge=0, le=1)
    """Of those, among its uses alone or before a determiner."""
    nouns: int = Field(default=300, ge=0)
    """The most that are kept for a verb. One that is seen only once is too often a mistake."""


def train(values: dict[str, Any], job: Job) -> str:
    settings = Objects.read(values)
    if not job.corpus:
        raise CcgcompError("the method objects needs --corpus")
    lines = corpus_lines(job.corpus)
    uses, nouns = evidence(lines)
    rows = []
    for verb, own in sorted(uses.items()):
        if own[True] >= max(settings.min_count, settings.min_share * own.total()):
            usual = (noun for noun, count in nouns[verb].most_common(settings.nouns) if count > 1)
            rows.append(f"{verb}\t{' '.join(sorted(usual))}\n")
    with replacing(job.output / OBJECTS_FILE) as partial:
        partial.write_text("".join(rows), "utf-8")
    return f"head {job.output / OBJECTS_FILE}"


def evidence(lines: Iterable[str]) -> tuple[dict[str, Counter[bool]], dict[str, Counter[str]]]:
    """Count each verb's uses alone and with an object, and the nouns that are its objects.

    >>> uses, nouns = evidence(["She sang. He sang an old song to them."])
    >>> uses["sing"], nouns["sing"]
    (Counter({True: 1, False: 1}), Counter({'song': 1}))
    """
    uses: dict[str, Counter[bool]] = defaultdict(Counter)
    nouns: dict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        for form, stop in _USE.findall(line):
            is_adjective = form.endswith("ing") and "ADJ" in dictionary_lemmas(form)
            if (verb := _lemma(form, "VERB")) and not is_adjective:  # "it is amazing."
                uses[verb][bool(stop)] += 1
        for form, phrase in _OBJECT.findall(line):
            if (verb := _lemma(form, "VERB")) and (noun := _head(phrase.split())):
                nouns[verb][noun] += 1
    return uses, nouns


def _head(words: list[str]) -> str:
    """Return the lemma of the last noun before any function word."""
    head = ""
    for word in words:
        if is_function_word(word) or (head and not _lemma(word, "NOUN")):
            break
        head = _lemma(word, "NOUN")
    return head


@cache
def _lemma(form: str, part: str) -> str:
    lemma = next(iter(dictionary_lemmas(form).get(part, ())), "")
    return "" if lemma in AUXILIARIES or is_function_word(form) else lemma
