"""The `object-control` method: find the verbs whose object is what a later gerund is about.

A person who stands between a verb and "for losing" is nearly always the one who lost. So the
evidence is text such as "blamed him for losing" and "she was blamed for losing". With any
other subject, a past passive counts for a verb ("the firm was fined for"), and a present one
against it ("salt is used for").
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from pydantic import Field

from ccgcomp.corpus.readers import corpus_lines
from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.verbs import CONTROL_FILE, CONTROL_PREPOSITIONS
from ccgcomp.errors import CcgcompError
from ccgcomp.support.atomic import replacing
from ccgcomp.training.recipes import Job, Settings

_PERSONS = ("him", "her", "me", "us", "you")
_SUBJECTS = ("he", "she", "i", "we", "you", "who")
_TENSES = {"was": 1, "were": 1, "been": 1, "is": -1, "are": -1, "be": -1}
_GERUND = re.compile(rf" ({'|'.join(sorted(CONTROL_PREPOSITIONS))}) (?:not )?([a-z]+ing)\b")
_OBJECT = re.compile(r" (?:the|an?|his|her|its|their) ")


class Control(Settings):
    min_count: int = Field(default=1, ge=1)


def train(values: dict[str, Any], job: Job) -> str:
    settings = Control.read(values)
    if not job.corpus:
        raise CcgcompError("the method object-control needs --corpus")
    lines = corpus_lines(job.corpus)
    counts = sorted(evidence(lines).items())
    rows = (f"{v}\t{p}\t{count}\n" for (v, p), count in counts if count >= settings.min_count)
    with replacing(job.output / CONTROL_FILE) as partial:
        partial.write_text("".join(rows), "utf-8")
    return f"head {job.output / CONTROL_FILE}"


def evidence(lines: Iterable[str]) -> Counter[tuple[str, str]]:
    """Weigh the evidence of a text for each verb, with each preposition.

    >>> evidence(["They talked him into staying.", "He earned it from writing."])
    Counter({('talk', 'into'): 1})
    """
    counts: Counter[tuple[str, str]] = Counter()
    for line in lines:
        for match in _GERUND.finditer(line):
            preposition, gerund = match.groups()
            # After the other prepositions, a word in "-ing" with no object is often a noun.
            is_verb = preposition in ("for", "from", "into", "of") or _OBJECT.match(
                line, match.end()
            )
            if is_verb and _verb_lemma(gerund) not in ("", gerund):
                before = line[max(0, match.start() - 60) : match.start()].lower().split()
                verb, weight = _verb_before(before, preposition)
                if (lemma := _verb_lemma(verb)) and lemma not in AUXILIARIES:
                    for spelling in {
                        re.sub(r"(?<=...i)[sz]e$", end, lemma) for end in ("se", "ze")
                    }:
                        counts[spelling, preposition] += weight * bool(_verb_lemma(spelling))
    return +counts


def _verb_lemma(form: str) -> str:
    return next(iter(dictionary_lemmas(form).get("VERB", ())), "")


def _verb_before(words: list[str], preposition: str) -> tuple[str, int]:
    """Return the verb that these words end with, and how much they say for its object's control."""
    *_, first, second, third, last = [""] * 4 + [word for word in words if not word.endswith("ly")]
    if last in _PERSONS or (last == "them" and preposition in ("from", "of")):
        return third, 1
    if third not in _TENSES or last.endswith("ing") or last == _verb_lemma(last):
        return "", 0
    is_person = second in _SUBJECTS or first in _SUBJECTS
    return last, 1 if is_person else _TENSES[third] * (preposition == "for")
