"""Users' text files, which are UTF-8."""

import re
from pathlib import Path
from typing import Any

from ccgcomp.errors import CcgcompError, LimitError

DECODING: dict[str, Any] = {"encoding": "utf-8-sig", "errors": "surrogateescape"}
"""A bad byte is let through, so that `checked` can name its line."""

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def checked(
    text: str, source: object, first_line: int = 1, advice: str = "save it as UTF-8"
) -> str:
    if found := _NOT_TEXT.search(text):
        line = first_line + text.count("\n", 0, found.start())
        cause = "a NUL character" if found[0] == "\0" else "a bad byte"
        raise CcgcompError(f"{source}:{line}: {cause}, so not UTF-8 text: {advice}")
    return text


def read_text(path: Path, max_bytes: int = 100_000_000) -> str:
    if path.stat().st_size > max_bytes:
        raise LimitError(f"{path}: a file of this kind may have at most {max_bytes:,} bytes")
    return checked(path.read_text(**DECODING), path)
