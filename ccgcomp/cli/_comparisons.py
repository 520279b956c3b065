"""The input and the output of `ccgcomp compare`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

from ccgcomp.cli._inputs import Input
from ccgcomp.cli._outputs import Failures
from ccgcomp.comparison.records import Comparison, Difference, Span
from ccgcomp.composer import Composer
from ccgcomp.corpus.examples import read_texts
from ccgcomp.drawing.escaping import csv_lines, printable
from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.formats.json_lines import json_line

_FIGURES = "verdict", "score", "similarity"
_HEADER = "first", "second", *_FIGURES, "kinds", "differences", "error", "entailment"
_ENTAILMENTS = {
    "forward": "as a whole, the second is wider: it follows from the first",
    "backward": "as a whole, the second is narrower: the first follows from it",
    "contradiction": "they contradict each other",
}

Pair = tuple[str, str, str]
"""Two texts, and where they stand, for a message."""


class Result(NamedTuple):
    first: str
    second: str
    outcome: Comparison | CcgcompError


def read_pairs(files: Iterable[Path], columns: str) -> list[Pair]:
    """Read the pairs of texts in some tables."""
    return [
        (first, second, f"{path}:{line}: ")
        for path in files
        for line, (first, second) in read_texts(path, 2, columns)
    ]


def compared(
    composer: Composer, pairs: Sequence[Pair], failures: Failures, **options: Any
) -> Iterator[Result]:
    """Compare the pairs as `compare_pairs` does. A pair that fails is noted, and keeps its row."""
    outcomes = composer.compare_pairs([pair[:2] for pair in pairs], return_errors=True, **options)
    for (first, second, where), outcome in zip(pairs, outcomes, strict=True):
        failures.note(Input(f"{first} {second}", where), outcome)
        yield Result(first, second, outcome)


def formatted(results: Iterable[Result], format_: str, *, is_listed: bool) -> Iterator[str]:
    """Yield the output, piece by piece."""
    if format_ == "json":
        yield from (json_line(_record(*result)) + "\n" for result in results)
    elif format_ in ("csv", "tsv"):
        yield csv_lines([_HEADER], format_)
        yield from (csv_lines([_cells(*result)], format_) for result in results)
    else:
        for index, (first, second, outcome) in enumerate(results):
            if isinstance(outcome, Comparison):
                yield "\n" * bool(index) + _report(first, second, outcome, is_listed)


def _record(first: str, second: str, outcome: Comparison | CcgcompError) -> dict[str, object]:
    if isinstance(outcome, Comparison):
        return {"first": first, "second": second, **asdict(outcome)}
    nothing = {field.name: None for field in fields(Comparison)}
    lists: dict[str, object] = {"differences": [], "alignment": []}
    return {"first": first, "second": second, **nothing, **lists, "error": str(outcome)}


def _cells(first: str, second: str, outcome: Comparison | CcgcompError) -> list[str]:
    if isinstance(outcome, CcgcompError):
        return [first, second, *[""] * 5, str(outcome), ""]
    kinds = " ".join(dict.fromkeys(difference.kind for difference in outcome.differences))
    listed = "; ".join(f"{each.kind}: {_contrast(each)}" for each in outcome.differences)
    figures = f"{outcome.score:.4f}", f"{outcome.similarity:.4f}"
    return [first, second, outcome.verdict, *figures, kinds, listed, "", outcome.entailment]


def _report(first: str, second: str, comparison: Comparison, is_listed: bool) -> str:
    """Return the verdict, both texts with the differing words in brackets, and each difference."""
    differences = comparison.differences
    figures = f"score {comparison.score:.2f}, similarity {comparison.similarity:.2f}"
    lines = [f"{comparison.verdict} ({figures})"]
    if differences or is_listed:
        lines.append("  " + _marked(first, [difference.first for difference in differences]))
        lines.append("  " + _marked(second, [difference.second for difference in differences]))
    lines += [f"  {difference.kind}: {_contrast(difference)}" for difference in differences]
    if comparison.entailment in _ENTAILMENTS:
        lines.append(f"  {_ENTAILMENTS[comparison.entailment]}")
    return "".join(printable(line.replace("\n", " ").replace("\t", " ")) + "\n" for line in lines)


def _contrast(difference: Difference) -> str:
    spans = " -> ".join(f'"{span.text}"' for span in (difference.first, difference.second) if span)
    is_ordered = difference.relation in ("narrower", "wider")
    return f"{spans} ({difference.relation})" if is_ordered else spans


def _marked(text: str, spans: Iterable[Span | None]) -> str:
    """Return a text with some spans in brackets. Spans that overlap are bracketed as one."""
    pieces, done = [], 0
    for start, end in sorted((span.start, span.end) for span in spans if span):
        if start >= done:
            pieces += [text[done:start], "[", text[start:end], "]"]
        elif end > done:
            pieces.insert(-1, text[done:end])
        done = max(done, end)
    return "".join([*pieces, text[done:]])
