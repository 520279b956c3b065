"""The `transitivity` method: find how often each verb has an object.

The evidence is a past form after a pronoun, and the word after that: "she sold the" and "it was
sold" count for an object, and "she sneezed and" against one. A passive counts less, since even a
verb such as "boil" has many. WordNet's intransitive verbs start with some evidence against.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import Field

from ccgcomp.corpus.readers import corpus_lines
from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.connectives import CONJUNCTIONS, SUBORDINATORS
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import PARTICLES, PREPOSITIONS
from ccgcomp.english.pronouns import RELATIVES
from ccgcomp.english.verbs import TRANSITIVITY_FILE
from ccgcomp.errors import CcgcompError
from ccgcomp.reading.knowledge import knowledge
from ccgcomp.support.atomic import replacing
from ccgcomp.training.recipes import Job, Settings

_USE = re.compile(
    r"\b(?:[Hh]e|[Ss]he|[Tt]hey|[Ww]e|I|It|who|which)( was| were)?(?: [a-z]+ly| then| also)?"
    r" ([a-z]+)\b(?= ?(\w+|\S))"
)
_ACTIVE, _PASSIVE = 4, 1  # the weights of evidence
_NO_OBJECTS = PREPOSITIONS | PARTICLES | CONJUNCTIONS | SUBORDINATORS | {*".?!"}


class Transitivity(Settings):
    min_count: int = Field(default=2, ge=1)
    """Of active uses, or of other evidence that weighs as much."""


def train(values: dict[str, Any], job: Job) -> str:
    settings = Transitivity.read(values)
    if not job.corpus:
        raise CcgcompError("the method transitivity needs --corpus")
    lines = corpus_lines(job.corpus)
    counts = evidence(lines)
    for verb in knowledge().intransitive_verbs:
        counts[verb][False] += 2 * _ACTIVE
    rows = (
        f"{verb}\t{uses[True] / uses.total():.2f}\n"
        for verb, uses in sorted(counts.items())
        if uses.total() >= settings.min_count * _ACTIVE
    )
    with replacing(job.output / TRANSITIVITY_FILE) as partial:
        partial.write_text("".join(rows), "utf-8")
    return f"head {job.output / TRANSITIVITY_FILE}"


def evidence(lines: Iterable[str]) -> dict[str, Counter[bool]]:
    """Weigh each verb's uses with an object and without one.

    >>> dict(evidence(["She sold the van, which was sold again.", "He sneezed."]))
    {'sell': Counter({True: 5}), 'sneeze': Counter({False: 4})}
    """
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for line in lines:
        for be, form, following in _USE.findall(line):
            has_clause = following in RELATIVES or following.endswith("ing")
            if (verb := _lemma_of_past(form)) and be:
                counts[verb][True] += _PASSIVE
            elif verb and not has_clause:
                counts[verb][_starts_noun_phrase(following)] += _ACTIVE
    return counts


@cache
def _lemma_of_past(form: str) -> str:
    lemma = next(iter(dictionary_lemmas(form).get("VERB", ())), form)
    return "" if lemma == form or lemma in AUXILIARIES or form.endswith(("s", "ing")) else lemma


@cache
def _starts_noun_phrase(word: str) -> bool:
    is_adverb = word.endswith("ly") or {*dictionary_lemmas(word)} == {"ADV"}
    return not (word in _NO_OBJECTS or is_adverb)
