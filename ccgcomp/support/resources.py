"""Where shipped files and caches live."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path


def shipped(folder: Literal["evaluations", "grammar", "lexicon", "trainers"]) -> Path:
    """One of the data folders that install with the package."""
    return Path(str(files(f"ccgcomp_data.{folder}")))


def cache_folder() -> Path:
    """The user's cache: `$CCGCOMP_CACHE`, or the platform's usual place."""
    return Path(os.environ.get("CCGCOMP_CACHE") or user_cache_path("ccgcomp"))
