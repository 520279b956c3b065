"""Where shipped files and caches live."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path


def shipped(folder: Literal["evaluations", "grammar", "lexicon", "trainers"]) -> Path:
    """Return one of the data folders that install with the package."""
    return Path(str(files(f"ccgcomp_data.{folder}")))


def is_shipped(path: Path) -> bool:
    """Say whether a path, however it is spelt, is among the shipped lexicons, models or recipes."""
    folders = shipped("grammar"), shipped("lexicon"), shipped("trainers")
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)


def cache_folder() -> Path:
    """Return the user's cache: `$CCGCOMP_CACHE`, or else the platform's usual folder."""
    return Path(os.environ.get("CCGCOMP_CACHE") or user_cache_path("ccgcomp"))
