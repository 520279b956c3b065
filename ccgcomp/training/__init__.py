"""Trainers, and the recipes that run them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ccgcomp.training import recipes

__all__ = ["train"]


def train(
    output: str | Path,
    *,
    corpus: Iterable[str | Path] = (),
    lexicon: str | Path | None = None,
    words: Iterable[str] | None = None,
    recipe: str | Path | None = None,
    data_dir: str | Path = ".",
    device: str = "auto",
    cluster: str | None = None,
    resume: bool = False,
    **settings: Any,
) -> str:
    """As `ccgcomp train-lexicon`, whose other flags and `--set` names are the settings.

    Returns a command that uses the result.
    """
    job = recipes.Job(
        output=Path(output),
        corpus=tuple(map(Path, [corpus] if isinstance(corpus, str | Path) else corpus)),
        data_dir=Path(data_dir),
        lexicon=Path(lexicon) if lexicon else None,
        words=None if words is None else frozenset(word.lower() for word in words),
        device=device,
        resume=resume,
        cluster=cluster,
    )
    return recipes.run(recipes.read_recipe(recipe) if recipe else {}, settings, job)
