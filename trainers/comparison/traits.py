"""What single words do, and which verbs are converses, by a teacher's verdicts and a corpus."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from lemminflect import getAllInflections

from ccgcomp.comparison.agreement import TRAITS, Floats, Indices
from ccgcomp_data.trainers.comparison.teacher import ENTAILMENT, Teacher
from ccgcomp_data.trainers.comparison.thesaurus import Thesaurus

NOUN, VERB, ADJECTIVE, ADVERB = range(4)

_VERBS, _ADJECTIVES = 2000, 400
_COUPLES = ("Anna", "Tom"), ("France", "Spain")
_CONVERSES = (
    ("Anna {} Tom", "Tom {} Anna"),
    ("Anna {} Tom", "Tom {} to Anna"),
    ("Anna {} it from Tom", "Tom {} it to Anna"),
)
_CLAIMS = {"denies": "He did not go", "affirms": "He went"}


class Usage(NamedTuple):
    """Counts from a corpus."""

    phrases: Counter[str]
    """Of words, and of the phrases that WordNet lists."""
    reciprocal: Counter[str]
    """Of words shortly before "each other" or "one another"."""
    collective: Counter[str]
    """Of verbs in "they met in" and the like."""
    infinitive: Counter[str]
    """Of words before "to" and a verb."""


@cache
def past(verb: str) -> str:
    """Return the past tense of a verb, with its particle."""
    head, *rest = verb.split(" ")
    return " ".join([getAllInflections(head, "VERB").get("VBD", (head,))[0], *rest])


def word_traits(thesaurus: Thesaurus, usage: Usage, teacher: Teacher) -> Floats:
    """Return each of `TRAITS`, from 0 to 1, for each lemma."""
    columns = {name: np.zeros(len(thesaurus.lemmas), np.float32) for name in TRAITS}
    columns["rarity"] = np.log(np.maximum(thesaurus.frequency, 1e-7) / 1e-2) / np.log(1e-5)
    columns["time"] = thesaurus.share_under("time_period", "time_unit", "clock_time")
    columns["place"] = thesaurus.share_under("location", "structure", "geological_formation")
    columns["living"] = thesaurus.share_under("organism", "social_group")
    columns["physical"] = thesaurus.share_under("physical_entity")

    verbs = np.flatnonzero(thesaurus.parts[:, VERB] > 0.2)[:_VERBS].tolist()
    adjectives = np.flatnonzero(thesaurus.parts[:, ADJECTIVE] > 0.5)[:_ADJECTIVES].tolist()
    said = {row: f"was {thesaurus.lemmas[row]}" for row in adjectives}
    said |= {row: past(thesaurus.lemmas[row]) for row in verbs}
    for name, preposition in (("symmetric", ""), ("symmetric with", " with")):
        phrases = [p + (preposition or " to" * p.startswith("was ")) for p in said.values()]
        swaps = [(f"{a} {p} {b}", f"{b} {p} {a}") for a, b in _COUPLES for p in phrases]
        # The teacher doubts every swap, but a symmetric verb's by orders of magnitude less.
        belief = np.log(teacher.verdicts(swaps)[:, ENTAILMENT]).reshape(len(_COUPLES), -1)
        columns[name][list(said)] = 1 + belief.mean(0) / 7
    for name, counts in (("reciprocal", usage.reciprocal), ("collective", usage.collective)):
        for lemma, count in counts.items():
            if row := thesaurus.rows.get(lemma):
                columns[name][row] = (50 * (count - 1) / (usage.phrases[lemma] + 300)) ** 0.5

    def takes_infinitive(lemma: str) -> bool:
        return usage.infinitive[lemma] > 5 + 0.02 * usage.phrases[lemma]

    governors = [row for row in said if takes_infinitive(thesaurus.lemmas[row])]
    for name, claim in _CLAIMS.items():
        claims = [(f"He {said[row]} to go", claim) for row in governors]
        columns[name][governors] = teacher.verdicts(claims)[:, ENTAILMENT]
    return np.stack([columns[name] for name in TRAITS], 1).clip(0, 1)


def converses(lemmas: Sequence[str], pairs: Indices, teacher: Teacher) -> Floats:
    """Return how surely each pair of verbs says the same with roles swapped, but not without."""
    forms = [(past(lemmas[a]), past(lemmas[b])) for a, b in pairs]
    scores = [np.zeros(len(pairs), np.float32)]
    for one, other in _CONVERSES:
        for ordered in (forms, [form[::-1] for form in forms]):
            claims = [(one.format(a), other.format(b)) for a, b in ordered]
            belief = teacher.verdicts(claims)[:, ENTAILMENT]
            likely = np.flatnonzero(belief > 0.5)
            belief[belief <= 0.5] = 0
            belief[likely] *= teacher.verdicts([claims[i][::-1] for i in likely])[:, ENTAILMENT]
            scores.append(belief)
    return np.max(scores, 0)
