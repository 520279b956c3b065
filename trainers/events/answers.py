"""The subjects and objects that people marked in QA-SRL and QANom, by answering questions."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from ccgcomp.english.lemmas import base_form
from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import opened

Span = tuple[int, int]
"""Offsets in a sentence."""


@dataclass
class MarkedPredicate:
    """One use of a verb or a noun."""

    sentence: str
    span: Span
    verb: str
    """The verb that a noun goes with."""
    is_event: bool
    answers: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    """For `subject` and `object`, with passives undone, each phrase that has the role."""

    @property
    def lemma(self) -> str:
        """The lemma of a noun."""
        return base_form(self.sentence[slice(*self.span)].lower(), "NOUN")

    def role_at(self, offset: int) -> str | None:
        """Return the role of the answer that holds an offset."""
        spans = ((role, span) for role, spans in self.answers.items() for span in spans)
        return next((role for role, (start, end) in spans if start <= offset < end), None)


def read_marked(path: Path, sentences: Path | None = None) -> list[MarkedPredicate]:
    """Read QANom's questions on nouns or, given the file of its sentences, QA-SRL's on verbs."""
    marked: dict[tuple[str, int], MarkedPredicate] = {}
    try:
        texts = {row["qasrl_id"]: row["tokens"] for row in _rows(sentences)} if sentences else {}
        for row in _rows(path):
            sentence = texts[row["qasrl_id"]] if sentences else row["sentence"]
            starts = [0, *accumulate(len(word) + 1 for word in sentence.split(" "))]
            index = int(row["verb_idx" if sentences else "target_idx"])
            predicate = MarkedPredicate(
                sentence,
                (starts[index], starts[index + 1] - 1),
                row.get("verb_form", ""),
                row.get("is_verbal", "True") == "True",
            )
            predicate = marked.setdefault((row["qasrl_id"], index), predicate)
            if predicate.is_event and (role := _asked_role(row)):
                for answer in row["answer_range"].split("~!~"):
                    first, last = map(int, answer.split(":"))
                    predicate.answers[role].append((starts[first], starts[last] - 1))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, csv.Error):
        raise CcgcompError(f"{path} is not a table of questions in the form of QA-SRL") from None
    return list(marked.values())


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with opened(path) as file:
        yield from csv.DictReader(file)


def _asked_role(row: Mapping[str, str]) -> str | None:
    """Return the role of the slot that a question leaves empty, as in "Who sued someone?"."""
    if row["wh"].lower() not in ("who", "what") or not row["answer_range"]:
        return None
    is_passive, is_stranded = row["is_passive"] == "True", row["prep"] and not row["obj2"]
    if not row["subj"]:
        return "subject" if not is_passive else None if row["obj"] else "object"
    if is_passive:
        return "subject" if is_stranded and row["prep"] == "by" else None
    return None if row["obj"] or is_stranded or row["obj2"] in ("do", "doing") else "object"
