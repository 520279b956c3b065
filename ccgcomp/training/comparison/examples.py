"""The pairs of texts that `compare`'s weights are fitted to."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, count
from pathlib import Path
from random import Random
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from pydantic import NonNegativeInt
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ccgcomp.comparison.agreement import LEVELS, RELATIONS, TRAITS, Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.corpus import paraphrases
from ccgcomp.evaluation.pairs import text_of
from ccgcomp.evaluation.published import READERS
from ccgcomp.support.text_files import read_text
from ccgcomp.training.recipes import Settings

T = TypeVar("T")
Analyser = Callable[[Iterable[str]], dict[str, Analysis]]

_RARE = 60  # the most rows of PAWS that a word may be in, to show that they are of one family
_PHYSICAL = TRAITS.index("physical")
_WIDER, _EXCLUSIVE = RELATIONS.index("wider"), RELATIONS.index("exclusive")


class Sources(Settings):
    """Files, whose paths start from the data folder, and how much to take of them."""

    paws: str
    captions: list[str]
    """Files of SugarCrepe++."""
    ratings: str
    """A file of the STS benchmark."""
    paraphrases: str
    """A pair of texts that say the same on each line."""
    paws_pairs: NonNegativeInt = 6000
    caption_triples: NonNegativeInt = 600
    """From each file."""
    paraphrase_pairs: NonNegativeInt = 1200
    edited_captions: NonNegativeInt = 500
    unrelated_pairs: NonNegativeInt = 500


class Example(NamedTuple):
    """Pairs of texts, of which the first should outscore the others if there are several."""

    pairs: list[tuple[str, str, bool]]
    """Two texts, and whether they say the same."""
    weight: float


class Rated(NamedTuple):
    first: str
    second: str
    rating: float
    """From 0 to 1."""


class Split(NamedTuple, Generic[T]):
    fitted: list[T]
    held_out: list[T]


def split(rows: Sequence[T], groups: Iterable[int] | None = None) -> Split[T]:
    """Hold out every fourth row or, given a number for each row's group, every fourth group."""
    parts: Split[T] = Split([], [])
    for row, group in zip(rows, count() if groups is None else groups, strict=False):
        parts[group % 4 == 3].append(row)
    return parts


def split_paws(path: Path) -> Split[paraphrases.Edit]:
    """Split PAWS, keeping together the several rows that were made from one sentence."""
    rows = paraphrases.read_paws(path)
    bags = [set(f"{row.first} {row.second}".lower().split()) for row in rows]
    counts = Counter(word for bag in bags for word in bag)
    rare = {word: i for i, word in enumerate(word for word in counts if counts[word] <= _RARE)}
    cells = np.array(
        [(r, rare[word]) for r, bag in enumerate(bags) for word in bag if word in rare]
    )
    words = csr_array((np.ones(len(cells)), cells.T), (len(rows), len(rare)))
    words = words * np.maximum(words.sum(1), 1)[:, None] ** -0.5
    return split(rows, connected_components(words @ words.T > 0.45)[1].tolist())


def split_captions(path: Path) -> Split[paraphrases.Triple]:
    """Split a file of SugarCrepe++. A caption that is in several files is on one side in all."""
    rows = paraphrases.read_sugarcrepe(path)
    return split(rows, [zlib.crc32(row.sentence.lower().encode()) for row in rows])


def read_ratings(path: Path) -> list[Rated]:
    """Read a file of the STS benchmark."""
    return [Rated(text_of(a), text_of(b), score / 5) for a, b, score, _ in READERS["stsb"]([path])]


def examples(
    sources: Sources,
    folder: Path,
    written: Path,
    analyse: Analyser,
    agreement: Agreement,
    random: Random,
) -> Iterator[Example]:
    """Yield the examples of every source. `written` is the project's own table of them."""
    for first, second, is_same, _ in split_paws(folder / sources.paws).fitted[: sources.paws_pairs]:
        yield Example([(first, second, is_same)], 1)

    columns = "sentence", "edit", "paraphrase", "near_miss"
    rows = [cells for _, cells in split(paraphrases.read_columns(written, columns)).fitted]
    for sentence, edit, paraphrase, near_miss in rows:
        yield _triple(sentence, paraphrase, near_miss, 2.5)
        yield _triple(sentence, edit, near_miss, 2.5)

    captions: list[paraphrases.Triple] = []
    for name in sources.captions:
        captions += split_captions(folder / name).fitted[: sources.caption_triples]
    yield from (_triple(*triple, 0.5) for triple in captions)
    chosen = random.sample(captions, min(len(captions), sources.edited_captions))
    analyses = analyse(triple.sentence for triple in chosen)
    for sentence, paraphrase, _ in chosen:
        if sentence in analyses:
            for near_miss in _edited(analyses[sentence], agreement, random):
                yield _triple(sentence, paraphrase, near_miss, 0.5)

    lines = read_text(folder / sources.paraphrases).splitlines()
    for line in random.sample(lines, min(len(lines), sources.paraphrase_pairs)):
        first, second = line.split("\t")[:2]
        yield Example([(first, second, True)], 0.4)

    for first, second, rating in split(read_ratings(folder / sources.ratings)).fitted:
        if not 0.65 < rating < 0.9:
            yield Example([(first, second, rating >= 0.9)], 0.7)
    texts = [text for row in rows for text in row[:3:2]]
    for _ in range(sources.unrelated_pairs):
        one, other = random.sample(range(len(rows)), 2)
        yield Example([(texts[2 * one], texts[2 * other + random.randrange(2)], False)], 1)


def _triple(sentence: str, paraphrase: str, near_miss: str, weight: float) -> Example:
    pairs = [
        (sentence, paraphrase, True),
        (sentence, near_miss, False),
        (paraphrase, near_miss, False),
    ]
    return Example(pairs, weight)


def _edited(analysis: Analysis, agreement: Agreement, random: Random) -> Iterator[str]:
    """Yield a caption with two of its things swapped, and with one replaced by a rival."""
    text = analysis.text
    things = [
        word
        for word, traits in zip(analysis.words[: analysis.written], analysis.features, strict=False)
        if word.word_class == "noun" and traits[_PHYSICAL] > 0.6
    ]
    swaps = [
        (a, b)
        for a, b in combinations(things, 2)
        if a.key != b.key and set(a.governors).isdisjoint(b.governors) and "and" not in b.glue
    ]
    if swaps:
        a, b = random.choice(swaps)
        yield (
            text[: a.start]
            + text[b.start : b.end]
            + text[a.end : b.start]
            + text[a.start : a.end]
            + text[b.end :]
        )
    for word in random.sample(things, min(len(things), 1)):
        common = np.flatnonzero(agreement.traits[:6000, _PHYSICAL] > 0.6 * LEVELS)
        relations = agreement.related(common, np.array(agreement.rows.get(word.key, 0)))
        rivals = common[(relations[:, _EXCLUSIVE] > 0.8) & (relations[:, _WIDER] < 0.1)].tolist()
        if rivals:
            rival = agreement.lemmas[random.choice(rivals)] + "s" * word.is_plural
            yield text[: word.start] + rival + text[word.end :]
