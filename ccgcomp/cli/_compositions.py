"""Compositions written out, in each format of `ccgcomp compose`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ccgcomp.cli._files import terminal_columns
from ccgcomp.drawing.escaping import printable
from ccgcomp.drawing.latex import draw_latex
from ccgcomp.drawing.svg import draw_svg
from ccgcomp.drawing.text import draw_text
from ccgcomp.syntax.formats.json_lines import json_line, to_json

if TYPE_CHECKING:
    from ccgcomp.composer import Composition

    Results = Iterable[tuple[str, Composition | Exception]]


def write(format_: str, results: Results, dim: int, file: IO[bytes]) -> None:
    if format_ == "npy":
        _write_npy(results, dim, file)
        return
    done = (result for _, result in results if not isinstance(result, Exception))
    if format_ == "json":
        pieces: Iterable[str] = (json_line(_record(text, result)) for text, result in results)
    elif format_ == "text":
        pieces = ("\n" * bool(index) + _report(result) for index, result in enumerate(done))
    else:
        figures = [result.figure() for result in done]
        pieces = [{"svg": draw_svg, "latex": draw_latex}[format_](figures)] if figures else []
    for piece in pieces:
        file.write(piece.encode(errors="replace") + b"\n")


def _record(text: str, result: Composition | Exception) -> dict[str, Any]:
    if isinstance(result, Exception):
        nothing = {"category": None, "derivation": None, "fallback": False, "vector": None}
        return {
            "text": text,
            **nothing,
            "tokens": [],
            "relations": [],
            "ellipses": [],
            "error": str(result),
        }
    return {
        "text": result.text,
        "category": str(result.derivation.category),
        "derivation": to_json(result.derivation),
        "fallback": result.fallback,
        "vector": result.vector.tolist(),
        "tokens": [token._asdict() for token in result.tokens],
        "relations": [relation._asdict() for relation in result.relations],
        "ellipses": [vars(ellipsis) for ellipsis in result.ellipses],
    }


def _report(result: Composition) -> str:
    lines = [draw_text(result.figure(), terminal_columns()), ""]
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
    """A failed row is NaN. numpy pads a header so that it can be written again with more rows."""

    def write_header(rows: int) -> None:
        header = {"descr": "<f4", "fortran_order": False, "shape": (rows, dim)}
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header)

    write_header(rows := 0)
    for _, result in results:
        vector = np.full(dim, np.nan) if isinstance(result, Exception) else result.vector
        file.write(vector.astype("<f4").tobytes())
        rows += 1
    write_header(rows)
