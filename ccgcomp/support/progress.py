"""Progress bars, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None = None, **options: Any) -> Any:
    """Show a progress bar, which is updated often on a terminal and seldom in a log file."""
    return tqdm(items, mininterval=0.2 if sys.stderr.isatty() else 15, **options)
