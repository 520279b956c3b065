"""The method `hypernyms`: for each noun and verb, the words that WordNet makes it a kind of."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from ccgcomp.comparison.agreement import HYPERNYMS_FILE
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
    job.output.mkdir(parents=True, exist_ok=True)
    (job.output / HYPERNYMS_FILE).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    return f"cp {job.output / HYPERNYMS_FILE} lexicon/comparison"
