"""The pairs of texts that `compare`'s weights are fitted to: published, written and generated."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from ccgcomp.comparison.agreement import LEVELS, RELATIONS, TRAITS, Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.composer import Composer
from ccgcomp.corpus.paraphrases import Triple, read_columns
from ccgcomp.errors import CcgcompError
from ccgcomp.support.resources import shipped
from ccgcomp.support.text_files import read_text
from ccgcomp.training.learning.corpora import sample_sentences
from ccgcomp.training.learning.near_misses import near_misses
from ccgcomp.training.recipes import Settings
from ccgcomp_data.trainers.comparison import splits

Analyser = Callable[[Iterable[str]], dict[str, Analysis]]

_COMMON = 6000  # lemmas, which may replace a word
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
    news: str
    """A corpus, whose sentences are edited into near misses."""
    paws_pairs: NonNegativeInt = 4500
    calibration_pairs: PositiveInt = 700
    """More pairs of PAWS, which only calibrate `score`."""
    caption_triples: NonNegativeInt = 450
    """From each file."""
    edited_captions: NonNegativeInt = 400
    paraphrase_pairs: NonNegativeInt = 800
    news_sentences: NonNegativeInt = 250
    paragraphs: NonNegativeInt = 150
    unrelated_pairs: NonNegativeInt = 500


class Example(NamedTuple):
    """Pairs of texts, of which the first should outscore the others if there are several."""

    pairs: list[tuple[str, str, bool]]
    """Two texts, and whether they say the same."""
    weight: float


class Written(NamedTuple):
    """One of the project's own examples."""

    sentence: str
    edit: str
    """The sentence with a small change that is harmless."""
    paraphrase: str
    near_miss: str
    kind: str
    """The kind of the near miss's difference."""


def written_rows() -> list[Written]:
    path = shipped("trainers") / "examples" / "comparison.tsv"
    return [Written(*row.cells) for row in read_columns(path, Written._fields)]


def published(sources: Sources, folder: Path, random: Random) -> Iterator[Example]:
    """Yield the examples of PAWS, of the paraphrases, and of the ratings that are clear."""
    paws = splits.split_for_calibration(folder / sources.paws).fitted
    for first, second, is_same, _ in paws[: sources.paws_pairs]:
        yield Example([(first, second, is_same)], 1.5 if is_same else 1)  # to offset near misses
    lines = read_text(folder / sources.paraphrases).splitlines()
    for line in random.sample(lines, min(len(lines), sources.paraphrase_pairs)):
        first, second = line.split("\t")[:2]
        yield Example([(first, second, True)], 0.4)
    for first, second, rating in splits.split_ratings(folder / sources.ratings).fitted:
        if not 0.65 < rating < 0.9:
            yield Example([(first, second, rating >= 0.9)], 0.7)


def written(sources: Sources, rows: list[Written], random: Random) -> Iterator[Example]:
    """Yield the examples of `written_rows`: as they are, in paragraphs, and paired at random."""
    for sentence, edit, paraphrase, near_miss, _ in rows:
        yield _triple(sentence, paraphrase, near_miss, 2.5)
        yield _triple(sentence, edit, near_miss, 2.5)
    sentences = [row for row in rows if row[0].endswith(".")]
    for _ in range(sources.paragraphs):
        chosen = random.sample(sentences, random.randint(2, 5))
        texts = [" ".join(row[0] for row in chosen)]
        changed = random.randrange(len(chosen))
        for column in (1, 3):  # the other sentences may have harmless edits, too
            columns = [
                column if i == changed else random.random() < 0.3 for i in range(len(chosen))
            ]
            texts.append(" ".join(row[c] for row, c in zip(chosen, columns, strict=True)))
        part = " ".join(row[0] for i, row in enumerate(chosen) if i != changed)
        pairs = [(texts[0], texts[1], True), (texts[0], texts[2], False), (texts[0], part, False)]
        yield Example(pairs, 1.5)
    for _ in range(sources.unrelated_pairs):
        one, other = random.sample(rows, 2)
        yield Example([(one[0], random.choice(other[:4]), False)], 1)


def of_captions(
    sources: Sources, folder: Path, analyse: Analyser, agreement: Agreement, random: Random
) -> Iterator[Example]:
    """Yield SugarCrepe++'s triples, and others in which things are swapped or replaced."""
    triples: list[Triple] = []
    for name in sources.captions:
        triples += splits.split_captions(folder / name).fitted[: sources.caption_triples]
    yield from (_triple(*triple, 0.5) for triple in triples)
    chosen = random.sample(triples, min(len(triples), sources.edited_captions))
    analyses = analyse(triple.sentence for triple in chosen)
    for sentence, paraphrase, _ in chosen:
        if sentence in analyses:
            for near_miss in with_other_things(analyses[sentence], agreement, random):
                yield _triple(sentence, paraphrase, near_miss, 0.5)


def of_news(
    sources: Sources, folder: Path, composer: Composer, random: Random
) -> Iterator[Example]:
    """Yield long sentences against their near misses, so that length does not excuse a conflict."""
    sentences = sample_sentences([folder / sources.news], sources.news_sentences, 35)
    for composition in composer.pipe(sentences, return_errors=True):
        if not isinstance(composition, CcgcompError):
            by_kind = dict(near_misses(composition.term, random))
            for kind in random.sample(sorted(by_kind), min(3, len(by_kind))):
                yield Example([(composition.text, by_kind[kind], False)], 1)


def with_other_things(analysis: Analysis, agreement: Agreement, random: Random) -> Iterator[str]:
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
        swapped = text[b.start : b.end] + text[a.end : b.start] + text[a.start : a.end]
        yield text[: a.start] + swapped + text[b.end :]
    for word in random.sample(things, min(len(things), 1)):
        common = np.flatnonzero(agreement.traits[:_COMMON, _PHYSICAL] > 0.6 * LEVELS)
        relations = agreement.related(common, np.array(agreement.rows.get(word.key, 0)))
        rivals = common[(relations[:, _EXCLUSIVE] > 0.8) & (relations[:, _WIDER] < 0.1)].tolist()
        if rivals:
            rival = agreement.lemmas[random.choice(rivals)] + "s" * word.is_plural
            yield text[: word.start] + rival + text[word.end :]


def _triple(sentence: str, paraphrase: str, near_miss: str, weight: float) -> Example:
    misses = [(text, near_miss, False) for text in (sentence, paraphrase)]
    return Example([(sentence, paraphrase, True), *misses], weight)
