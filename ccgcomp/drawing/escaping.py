"""Users' text stays text, wherever it is put."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "-": "-{}",  # two would join into a dash
    '"': r'\texttt{"}',
    "`": r"\textasciigrave{}",
    "⊗": r"$\otimes$",
}
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_PLAIN_LATEX = re.compile(r"[ -~À-ÏÑ-Ýß-ïñ-ýÿ‘’“”–—…£§]")


def for_latex(text: str) -> str:
    """Escape text for LaTeX. A character that needs a package is given by its code point."""
    return "".join(
        _LATEX.get(c) or (c if _PLAIN_LATEX.match(c) else f"{{\\tiny U+{ord(c):04X}}}")
        for c in text
    )


def printable(text: str) -> str:
    """Return text without the control characters that would command a terminal."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def for_xml(text: str) -> str:
    """Return text without the characters that XML cannot hold. The writer escapes the rest."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def csv_lines(rows: Iterable[Iterable[object]], format_: str = "csv") -> str:
    """Return rows as `csv` or `tsv`, with no cell that a spreadsheet would run as a formula."""
    lines, separator = [], "\t" if format_ == "tsv" else ","
    for row in rows:
        cells = [f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row]
        # The writer quotes only the line ends that it writes itself, so it is given both.
        csv.writer(text := io.StringIO(), delimiter=separator).writerow(cells)
        lines.append(text.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)
