"""The method `hypernyms`: for each noun and verb, the words that WordNet makes it a kind of.

It also lists the idioms: its verb phrases, and the compounds that in some sense are no kind of
their head.
"""

import gzip
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from ccgcomp.comparison.agreement import HYPERNYMS_FILE, IDIOM
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.lemmas import base_form
from ccgcomp.english.prepositions import GENITIVE, SENSES
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.wordnet import Key, WordNet


class HypernymSettings(Settings):
    wordnet: Path = Path("/usr/share/wordnet")
    senses: PositiveInt = 3
    """A hypernym counts only in so many of its commonest senses, and a word in its first."""


def train(values: dict[str, Any], job: Job) -> str:
    """Write a line for each word of the lexicon: its part of speech, itself and its hypernyms."""
    settings = HypernymSettings.read(values)
    wordnet, known = WordNet(settings.wordnet), Lexicon.open(job.lexicon).vectors.index

    def wider(synset: Key) -> Iterator[str]:
        for symbol, above in wordnet.synsets[synset].pointers:
            if symbol == "@":
                for word in wordnet.synsets[above].words:
                    if word in known and above in wordnet.senses[above[0], word][: settings.senses]:
                        yield word
                yield from wider(above)

    lines = [
        " ".join([part, lemma, *hypernyms])
        for (part, lemma), senses in sorted(wordnet.senses.items())
        if part in "nv" and lemma in known
        if (hypernyms := sorted(set(wider(senses[0])) - {lemma}))
    ]
    lines += [f"{IDIOM} {phrase} " for phrase in sorted(set(_idioms(wordnet, known)))]
    job.output.mkdir(parents=True, exist_ok=True)
    (job.output / HYPERNYMS_FILE).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    return f"cp {job.output / HYPERNYMS_FILE} lexicon/comparison"


def _idioms(wordnet: WordNet, known: Container[str]) -> Iterator[str]:
    """Yield "sea_lion" and "kick_bucket", but not "oak_tree", which is a tree."""

    def wider(synset: Key) -> set[str]:
        above = [key for symbol, key in wordnet.synsets[synset].pointers if symbol == "@"]
        return {word for key in above for word in (*wordnet.synsets[key].words, *wider(key))}

    for (part, phrase), senses in wordnet.senses.items():
        words = [word for word in phrase.split("_") if word not in ARTICLES and word != "one's"]
        is_known = all(word in known or base_form(word, "NOUN") in known for word in words)
        is_name = any(symbol == "@i" for symbol, _ in wordnet.synsets[senses[0]].pointers)
        if part not in "nv" or len(words) < 2 or is_name or not is_known:
            continue
        if part == "v":  # a verb with its particle is one word already
            is_literal = len(words) == 2 and words[1] in SENSES
        else:
            head = base_form(words[0 if words[1] == GENITIVE else -1], "NOUN")
            is_literal = all(head in wider(sense) for sense in senses)
        if not is_literal:
            yield "_".join(words)
