"""Progress bars, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None = None, **options: Any) -> Any:
    """With the rate and the time left. A log file gets few updates, where a terminal gets many."""
    return tqdm(items, mininterval=0.2 if sys.stderr.isatty() else 15, **options)
