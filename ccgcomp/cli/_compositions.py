"""Compositions written out, in each format of `ccgcomp compose`."""

from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any

import numpy as np

from ccgcomp.cli._outputs import encoded
from ccgcomp.composer import Composer
from ccgcomp.composition import Composition
from ccgcomp.drawing.diagram import check_size, draw_diagrams
from ccgcomp.drawing.escaping import printable
from ccgcomp.drawing.figure import Figure
from ccgcomp.drawing.formula import latex_formulas
from ccgcomp.drawing.latex import draw_latex
from ccgcomp.drawing.svg import draw_svg
from ccgcomp.drawing.text import draw_text
from ccgcomp.language.types import Record, concatenation, short_name, size, tensor_space
from ccgcomp.lexicon.manifest import shipped_lexicon
from ccgcomp.reading.events import event_to_json
from ccgcomp.support.resources import is_shipped
from ccgcomp.syntax.formats.json_lines import json_line, to_json

Results = Iterable[tuple[str, Any]]
"""Each input's text, with its error or its part of the output."""

_DOCUMENTS: dict[str, Callable[[list[Any]], str]] = {
    "svg": draw_svg,
    "latex": draw_latex,
    "diagram": draw_diagrams,
    "formula-latex": latex_formulas,
}


def write(format_: str, results: Results, dim: int, file: IO[bytes]) -> None:
    """Write the parts in order. In `npy`, `json` and `term`, an input that failed has a row too."""
    if format_ == "npy":
        _write_npy(results, dim, file)
        return
    done = (part for _, part in results if not isinstance(part, Exception))
    lines: Iterable[str]
    if format_ == "json":
        lines = (_failure(t, part) if isinstance(part, Exception) else part for t, part in results)
    elif format_ == "term":
        lines = ("" if isinstance(part, Exception) else part for _, part in results)
    elif format_ in ("text", "formula"):
        lines = ("\n" * bool(index) + report for index, report in enumerate(done))
    else:
        figures = list(done)
        lines = [_DOCUMENTS[format_](figures)] if figures else []
    for line in lines:
        file.write(encoded(line + "\n"))


def rendered_as(
    format_: str, columns: int, composer: Composer, composition: Composition, *, monotonicity: bool
) -> Any:
    """Return a composition's part of the output, for `write`."""
    match format_:
        case "npy":
            return composition.vector
        case "json":
            return json_line(_record(composition))
        case "term":
            return printable(str(composition.term))
        case "text":
            return _report(composition, composition.figure(monotonicity=monotonicity), columns)
        case "formula":
            return str(composer.network(composition.term))
        case "formula-latex":
            return composer.network(composition.term)
        case "diagram":
            return check_size(composer.network(composition.term))
    return composition.figure(monotonicity=monotonicity)


def legend(composer: Composer) -> list[str]:
    """Return lines that explain a drawing's row of spaces, and name the model and the lexicon."""
    model, folder, spaces = composer.model, composer.lexicon.folder, {}
    for type_ in model.atoms.values():
        fields = dict(type_.fields) if isinstance(type_, Record) else {}
        for space in [*fields.values()] or tensor_space(type_):
            spaces[short_name(space)] = f"has {size(space, composer.lexicon.dim):,} dimensions"
        if fields:
            spaces[short_name(concatenation(type_))] = f"is a record of {', '.join(fields)}"
    lines = ["; ".join(f"{name} {meaning}" for name, meaning in spaces.items())]
    lines.append("⊗ parts the space of a word's result from those of its arguments")
    name = model.name if is_shipped(model.path) else model.path
    lexicon = "the shipped lexicon" if folder == shipped_lexicon() else f"the lexicon {folder}"
    rows = zip(("spaces", "", "model"), [*lines, f"{name}, with {lexicon}"], strict=True)
    return [printable(f"{label:<11}{text}") for label, text in rows]


def _failure(text: str, error: Exception) -> str:
    nothing = dict.fromkeys(["category", "derivation", "confidence", "vector"])
    lists = dict.fromkeys(["tokens", "relations", "events", "ellipses", "references"], ())
    return json_line({"text": text, "fallback": False, **nothing, **lists, "error": str(error)})


def _record(result: Composition) -> dict[str, Any]:
    offsets: Sequence[Any] = result.offsets or [(None, None)] * len(result.tokens)
    tokens = zip(result.tokens, offsets, result.monotonicity, strict=True)
    return {
        "text": result.text,
        "category": str(result.derivation.category),
        "derivation": to_json(result.derivation),
        "fallback": result.fallback,
        "confidence": result.confidence,
        "vector": result.vector.tolist(),
        "tokens": [
            {**token._asdict(), "start": start, "end": end, "monotonicity": mark}
            for token, (start, end), mark in tokens
        ],
        "relations": [relation._asdict() for relation in result.relations],
        "events": list(map(event_to_json, result.events)),
        "ellipses": [vars(ellipsis) for ellipsis in result.ellipses],
        "references": [reference.to_json() for reference in result.references],
    }


def _report(result: Composition, figure: Figure, columns: int) -> str:
    lines = [draw_text(figure, columns), ""]
    for index, (predicate, role, argument) in enumerate(result.relations):
        lines.append(
            printable(f"{'' if index else 'relations':<11}{predicate} --{role}--> {argument}")
        )
    vector = result.vector
    start = " ".join(f"{value:.3f}" for value in vector[:4]) + " ..." * (len(vector) > 4)
    lines.append(
        f"vector     {len(vector):,} dimensions, norm {np.linalg.norm(vector):.3f}: [{start}]"
    )
    return "\n".join(lines)


def _write_npy(results: Results, dim: int, file: IO[bytes]) -> None:
    """Write the vectors, with NaN for a failed row, and then the header again with their count."""

    def write_header(rows: int) -> None:
        header = {"descr": "<f4", "fortran_order": False, "shape": (rows, dim)}
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header)

    write_header(rows := 0)
    for _, part in results:
        vector = np.full(dim, np.nan) if isinstance(part, Exception) else part
        file.write(vector.astype("<f4").tobytes())
        rows += 1
    write_header(rows)
