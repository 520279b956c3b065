"""Results as a table, JSON lines, CSV or LaTeX; and each item's score, listed or plotted."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from ccgcomp.drawing.escaping import csv_lines, for_latex, printable
from ccgcomp.drawing.svg import BLUE, NAMESPACE, add, finished
from ccgcomp.evaluation.results import Result

_LAST = "interval", "columns", "lexicon"  # the columns at the end of a CSV


def report(results: Sequence[Result], format_: str) -> str:
    """Return the results as `text`, `json`, `csv`, `tsv` or `latex`."""
    if format_ == "json":
        return _json_lines(result.summary() for result in results)
    if format_ in ("csv", "tsv"):
        rows = [
            {key: value for key, value in r.summary().items() if key not in _LAST}
            | {"interval_low": r.interval[0], "interval_high": r.interval[1]}
            | {"columns": ",".join(r.columns or ()), "lexicon": r.lexicon}
            for r in results
        ]
        return csv_lines([list(rows[0]), *(row.values() for row in rows)], format_)
    table, notes = _table(results), map(printable, _column_notes(results))
    if format_ == "latex":
        return _tabular(table, "llllrrrrrlr") + "".join(f"% {note}\n" for note in notes)
    return aligned(table, right=range(4, 9)) + "".join(f"\n{note}\n" for note in notes)


def _json_lines(records: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def items_table(results: Sequence[Result], format_: str) -> str:
    """Return each item's rating and score, or its label and prediction, as `csv` or `tsv`."""
    last = ("label", "predicted") if all(r.is_labelled for r in results) else ("rating", "score")
    # A classifier has a result for each of two metrics, and both have the same items.
    results = _named_apart(results)
    once = {(r.dataset, r.model) if r.is_labelled else n: r for n, r in enumerate(results)}.values()
    rows = ((r.dataset, r.model, *item) for r in once for item in r.items)
    return csv_lines([("dataset", "model", "first", "second", *last), *rows], format_)


def _named_apart(results: Sequence[Result]) -> Sequence[Result]:
    """Put each result's lexicon in its model's name, if there are several lexicons."""
    if len({result.lexicon for result in results} - {None}) < 2:
        return results
    return [replace(r, model=f"{r.model} ({r.lexicon})") if r.lexicon else r for r in results]


def _table(results: Sequence[Result]) -> list[list[str]]:
    header = "dataset,model,lexicon,metric,score,95% interval,p,pairs,coverage,input,raters"
    rows = [
        [
            r.dataset + " (generated)" * r.generated,
            r.model,
            r.lexicon or "",
            r.metric,
            f"{r.score:.3f}",
            f"{r.interval[0]:.2f} to {r.interval[1]:.2f}",
            "" if r.p_value is None else f"{r.p_value:.3f}",
            f"{r.pairs:,}",
            f"{r.coverage:.1%}",
            r.input,
            "" if r.agreement is None else f"{r.agreement:.2f}",
        ]
        for r in results
    ]
    return [header.split(","), *rows]


def aligned(rows: Sequence[Sequence[str]], right: range = range(0)) -> str:
    """Pad cells into columns. The columns in `right` are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join((c.rjust if i in right else c.ljust)(widths[i]) for i, c in enumerate(row))
        for row in rows
    )
    return "".join(line.rstrip() + "\n" for line in lines)


def _column_notes(results: Sequence[Result]) -> list[str]:
    notes = {}
    for result in results:
        if result.columns:
            *texts, last = map(repr, result.columns)
            notes[result.dataset] = (
                f"{result.dataset}: the texts are column{'s' * (len(texts) > 1)}"
                f" {' and '.join(texts)}, and the {'labels' if result.is_labelled else 'scores'}"
                f" are {last}. --columns chooses others."
            )
    return list(notes.values())


def _tabular(table: Sequence[Sequence[str]], columns: str) -> str:
    header, *rows = (" & ".join(map(for_latex, row)) + r" \\" for row in table)
    lines = rf"\begin{{tabular}}{{{columns}}}", header, r"\hline", *rows, r"\end{tabular}"
    return "\n".join(lines) + "\n"


def listing(records: Sequence[dict[str, Any]], format_: str) -> str:
    """Return the catalogue of benchmarks in any format of `report`."""
    if format_ == "json":
        return _json_lines(records)
    table = [list(records[0])]
    table += [[{True: "yes", False: "no"}.get(v, v) for v in r.values()] for r in records]
    if format_ == "latex":
        return _tabular(table, "l" * len(table[0]))
    return csv_lines(table, format_) if format_ in ("csv", "tsv") else aligned(table)


def scatter_svg(results: Sequence[Result]) -> str:
    """Plot scores against ratings, in a row for each dataset. A point names its pair on hover."""
    results, side, margin = _named_apart(results), 220, 45
    cell = side + 2 * margin
    rows, columns = (
        list(dict.fromkeys(getattr(r, key) for r in results)) for key in ("dataset", "model")
    )
    svg = Element("svg", xmlns=NAMESPACE, style="font: 12px sans-serif; background: white")
    for result in results:
        left = cell * columns.index(result.model) + margin
        top = cell * rows.index(result.dataset) + margin
        panel = add(svg, "g", transform=f"translate({left} {top})")
        add(panel, "rect", width=side, height=side, fill="none", stroke="#888")
        add(panel, "text", f"{result.dataset}, {result.model}: {result.score:.2f}", y=-8)
        _, _, ratings, scores = zip(*result.items, strict=True)
        (x0, x1), (y0, y1) = ((min(values), max(values)) for values in (ratings, scores))
        for text, x, anchor in (
            (f"{x0:.3g}", 0, "start"),
            ("rating", side / 2, "middle"),
            (f"{x1:.3g}", side, "end"),
        ):
            add(panel, "text", text, x=x, y=side + 15, text_anchor=anchor)
        for text, y in ((f"{y1:.2f}", 10), ("score", side / 2), (f"{y0:.2f}", side)):
            add(panel, "text", text, x=-4, y=y, text_anchor="end")
        for first, second, rating, score in result.items:
            x, y = (rating - x0) / (x1 - x0 or 1), 1 - (score - y0) / (y1 - y0 or 1)
            centre = {"cx": f"{5 + x * (side - 10):.1f}", "cy": f"{5 + y * (side - 10):.1f}"}
            point = add(panel, "circle", **centre, r=2, fill=BLUE, opacity=0.45)
            add(point, "title", f"{first} | {second}")
    return finished(svg, cell * len(columns), cell * len(rows)) + "\n"
