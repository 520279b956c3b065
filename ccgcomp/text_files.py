"""Reading a user's file whole."""

from pathlib import Path

from ccgcomp.errors import CcgcompError, LimitError


def read_text(path: Path, max_bytes: int = 100_000_000) -> str:
    if path.stat().st_size > max_bytes:
        raise LimitError(f"{path}: a file of this kind may have at most {max_bytes:,} bytes")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CcgcompError(f"{path} is not UTF-8 text: save it as UTF-8") from None
