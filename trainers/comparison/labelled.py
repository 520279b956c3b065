"""The pairs that the judge of edits learns from: published, written, and labelled by a teacher."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from lemminflect import getAllInflections
from pydantic import NonNegativeInt

from ccgcomp.comparison.agreement import RELATIONS, Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.words import Word
from ccgcomp.english.prepositions import EXCHANGEABLE
from ccgcomp.support.resources import shipped
from ccgcomp.support.text_files import read_text
from ccgcomp.training.recipes import Settings
from ccgcomp_data.trainers.comparison import splits
from ccgcomp_data.trainers.comparison.analyses import Analyses
from ccgcomp_data.trainers.comparison.examples import written_rows
from ccgcomp_data.trainers.comparison.teacher import ENTAILMENT, Teacher

_COMMON = 9000  # lemmas, which may replace a word
_SURE, _UNSURE = 0.985, 0.8  # the teacher's beliefs, between which a pair is left out
_PARTS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}
_SHORT = 4, 11  # words of a sentence for the teacher


class Sources(Settings):
    """Files, whose paths start from the data folder, and how much to take of them."""

    paws: str
    revisions: str
    ratings: str
    """A file of the STS benchmark."""
    paraphrases: str
    """A pair of texts that say the same on each line."""
    hypotheses: list[str]
    """Tables of `premise`, `hypothesis` and `label`. Hypotheses with two labels differ."""
    teacher: str = "cross-encoder/nli-deberta-v3-xsmall"
    paraphrase_pairs: NonNegativeInt = 4000
    revision_pairs: NonNegativeInt = 800
    hypothesis_pairs: NonNegativeInt = 1500
    edited_sentences: NonNegativeInt = 4000


class Labelled(NamedTuple):
    first: str
    second: str
    is_same: bool
    source: str
    weight: float = 1


def fitted(
    sources: Sources, folder: Path, analyses: Analyses, random: Random
) -> Iterator[Labelled]:
    """Yield the pairs to learn from."""
    for first, second, is_same, _ in splits.split_for_calibration(folder / sources.paws).fitted:
        yield Labelled(first, second, is_same, "PAWS")
    revisions = splits.split_revisions(folder / sources.revisions).fitted[::2]
    for first, second in sorted(revisions, key=_unlikeness)[: sources.revision_pairs]:
        yield Labelled(first, second, False, "revisions")
    for first, second, rating in splits.split_ratings(folder / sources.ratings).fitted:
        if 0.4 < rating < 0.7 or rating >= 0.9:
            yield Labelled(first, second, rating >= 0.9, "ratings")
    lines = read_text(folder / sources.paraphrases).splitlines()
    pairs = [line.split("\t")[:2] for line in random.sample(lines, len(lines))]
    worded = (pair for pair in pairs if pair[0].count("'") == pair[1].count("'"))
    for (first, second), _ in zip(worded, range(sources.paraphrase_pairs), strict=False):
        yield Labelled(first, second, True, "paraphrases", 0.5)
    rivals = [pair for name in sources.hypotheses for pair in _rival_hypotheses(folder / name)]
    for first, second in sorted(rivals, key=_unlikeness)[: sources.hypothesis_pairs]:
        yield Labelled(first, second, False, "hypotheses")
    for row in (row for index, row in enumerate(written_rows()) if index % 3):
        yield Labelled(row.sentence, row.edit, True, "harmless edits", 2)
        yield Labelled(row.sentence, row.near_miss, False, "near misses", 2)
    yield from chain.from_iterable(own for index, own in enumerate(_single_edits()) if index % 3)
    short = [first for first, _ in pairs[::-1] if _SHORT[0] <= len(first.split()) <= _SHORT[1]]
    short += [row.sentence for row in written_rows()] + [first for first, _ in rivals]
    chosen = random.sample(short, min(len(short), sources.edited_sentences))
    yield from _taught(chosen, Teacher(sources.teacher), analyses, random)


def development(sources: Sources, folder: Path) -> Iterator[Labelled]:
    """Yield the pairs that set the threshold."""
    for first, second, is_same, _ in splits.split_for_calibration(folder / sources.paws).held_out:
        yield Labelled(first, second, is_same, "PAWS")
    for first, second in splits.split_revisions(folder / sources.revisions).fitted[1::4]:
        yield Labelled(first, second, False, "revisions")
    yield from chain.from_iterable(_single_edits()[::3])
    for row in written_rows()[::3]:
        yield Labelled(row.sentence, row.edit, True, "harmless edits")
        yield Labelled(row.sentence, row.near_miss, False, "near misses")


def _single_edits() -> list[list[Labelled]]:
    """Read the project's own sentences, each with an edit that is harmless and one that is not."""
    pairs = []
    for line in read_text(shipped("trainers") / "examples" / "edits.txt").splitlines():
        if match := re.fullmatch(r"([^#]*)\[(.*)\|(.*)\|(.*)\](.*)", line):
            first, *others = (
                " ".join(f"{match[1]}{w}{match[5]}".split()) for w in match.groups()[1:4]
            )
            pairs += [
                [Labelled(first, others[0], True, "harmless edits", 3)] * (others[0] != first)
                + [Labelled(first, others[1], False, "near misses", 3)]
            ]
    return pairs


def _unlikeness(pair: tuple[str, str]) -> float:
    """Order pairs by how few words they differ in. One that differs in a number teaches nothing."""
    first, second = (text.split() for text in pair)
    has_number = any(not word.isalpha() and word[0].isdigit() for word in set(first) ^ set(second))
    return has_number + 1 - SequenceMatcher(None, first, second).ratio()


def _rival_hypotheses(path: Path) -> Iterator[tuple[str, str]]:
    by_premise = defaultdict(list)
    for premise, hypothesis, label, *_ in splits.read_rows(path):
        by_premise[premise].append((hypothesis, label))
    for own in by_premise.values():
        yield from (
            (a, b) for (a, one), (b, other) in combinations(own, 2) if one != other and a != b
        )


def _taught(
    sentences: list[str], teacher: Teacher, analyses: Analyses, random: Random
) -> Iterator[Labelled]:
    """Edit each sentence in one word, and ask the teacher whether the two entail one another."""
    known = analyses(sentences)
    edits = (
        (text, _edited(known[text], analyses.agreement, random))
        for text in sentences
        if text in known
    )
    pairs = [(text, edited) for text, edited in edits if edited and edited != text]
    beliefs = teacher.verdicts([*pairs, *(pair[::-1] for pair in pairs)])[:, ENTAILMENT]
    for (first, second), belief in zip(pairs, beliefs.reshape(2, -1).min(0).tolist(), strict=True):
        if not _UNSURE < belief < _SURE:
            yield Labelled(first, second, belief >= _SURE, "teacher", 0.5)


def _edited(analysis: Analysis, agreement: Agreement, random: Random) -> str | None:
    """Return a text with a related word or another preposition, or with a word dropped."""
    text, choice = analysis.text, random.random()
    prepositions = [
        mark.node for mark in analysis.marks if mark.node.word in EXCHANGEABLE and mark.node.sense
    ]
    if choice < 0.2 and prepositions:
        node = random.choice(prepositions)
        return text[: node.start] + random.choice(sorted(EXCHANGEABLE)) + text[node.end :]
    words = [word for word in analysis.words[: analysis.written] if word.word_class in _PARTS]
    modifiers = [word for word in words if word.node.hosts and word.start]
    if choice < 0.35 and modifiers:
        word = random.choice(modifiers)
        return text[: word.start - 1] + text[word.end :]
    if words and (related := _related(word := random.choice(words), agreement, random)):
        return text[: word.start] + related + text[word.end :]
    return None


def _related(word: Word, agreement: Agreement, random: Random) -> str | None:
    """Return a word that may agree with another, in the same inflection."""
    relations = agreement.related(np.arange(_COMMON), np.array(agreement.rows.get(word.key, 0)))
    odds = relations[:, RELATIONS.index("synonym")] + 0.3 * relations[:, RELATIONS.index("wider")]
    forms = getAllInflections(word.key, _PARTS[word.word_class])
    tag = next((tag for tag, own in forms.items() if word.form in own), None)
    for row in (
        random.choices(range(_COMMON), (odds**2).tolist(), k=4) if tag and odds.any() else ()
    ):
        if own := getAllInflections(agreement.lemmas[row], _PARTS[word.word_class]).get(tag):
            return str(own[0])
    return None
