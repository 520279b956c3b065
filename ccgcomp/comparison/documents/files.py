"""Reading the two versions of a document, whatever their formats."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path

from ccgcomp.comparison.documents.markup import Layout, read_markup
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.support.text_files import DECODING, checked, format_suffix, opened

MAX_BYTES = 200_000_000

_MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"}
_UNREADABLE = {
    b"%PDF-": "a PDF, which diff does not read: save it as text or as a Word file",
    b"\xd0\xcf\x11\xe0": "an old Word file, or one with a password: save it as a plain .docx",
    b"{\\rtf": "an RTF file, which diff does not read: save it as .docx",
}


def read_versions(old: str | Path, new: str | Path) -> tuple[Layout, Layout]:
    """Lay out two strings or files. Text is Markdown, unless both are files of other names."""
    markdown = any(isinstance(v, str) or format_suffix(v) in _MARKDOWN for v in (old, new))
    return _read(old, "the old text", markdown), _read(new, "the new text", markdown)


def _read(version: str | Path, name: str, markdown: bool) -> Layout:
    if not isinstance(version, str | Path):
        raise TypeError(f"expected a string or a path, found {type(version).__name__}")
    if isinstance(version, str):
        return read_markup(checked(version, name), markdown=markdown)
    is_piped = str(version) == "-"
    name = "standard input" if is_piped else str(version)
    with nullcontext(sys.stdin.buffer) if is_piped else opened(version, binary=True) as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise LimitError(f"a file may have at most {MAX_BYTES:,} bytes")
        for signature, cause in _UNREADABLE.items():
            if data.startswith(signature):
                raise CcgcompError(cause)
        if data.startswith(b"PK\x03\x04"):
            from ccgcomp.comparison.documents.word import read_word

            layout = read_word(data)
        else:
            layout = read_markup(data.decode(**DECODING), markdown=markdown)
        if not layout.blocks and name != os.devnull:  # git's name for a file that is not there
            raise CcgcompError("the document is empty")
    except CcgcompError as error:
        raise type(error)(f"{name}: {error}") from None
    checked(layout.text, name, advice="it is binary, or else save it as UTF-8")
    return layout
