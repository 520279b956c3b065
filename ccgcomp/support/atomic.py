"""Writing a file all or nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary file to write, which replaces `path` only if the block ends well.

    It takes the old file's permissions, and until then is private.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}")
    try:
        if is_old := path.is_file():
            partial.touch(0o600)
        yield partial
        if is_old:
            with suppress(AttributeError, OSError):  # on Windows, or outside the file's group
                os.chown(partial, -1, path.stat().st_gid)
            with suppress(OSError):  # on a file system with no permissions
                shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
