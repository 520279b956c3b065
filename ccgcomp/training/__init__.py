"""Training takes a corpus or examples, with a method's settings, and gives a lexicon's tables.

`recipes` runs a method by its name, and `fitting` runs its epochs. `skipgram` and `code` are the
two papers' methods, and `learning` trains whatever a model declares.

>>> recipes.read_recipe("code")["dim"]
300
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ccgcomp.training import recipes

if TYPE_CHECKING:
    from ccgcomp.support.devices import Device
    from ccgcomp.training.learning import Learnt, learn

__all__ = ["Learnt", "learn", "train"]


def __getattr__(name: str) -> Any:
    # Lazy, so that a mistake in a command is reported before torch is imported.
    if name in __all__:
        return getattr(import_module("ccgcomp.training.learning"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def train(
    output: str | Path,
    *,
    corpus: Iterable[str | Path] = (),
    lexicon: str | Path | None = None,
    words: Iterable[str] | None = None,
    recipe: str | Path | None = None,
    data_dir: str | Path = ".",
    device: "Device" = "auto",
    cluster: str | None = None,
    resume: bool = False,
    report: Callable[[str], object] = recipes.log.info,
    **settings: Any,
) -> str:
    """Train tables or a supertagger, as `ccgcomp train-lexicon` does.

    Args:
        output: The folder to write, or to add to.
        corpus: Files or folders of text, JSON lines, CoNLL-U or counts.
        lexicon: The lexicon to extend. By default, the shipped lexicon.
        words: The only lemmas to train.
        recipe: The name or file of a recipe, whose paths start from `data_dir`.
        device: A device as torch names it, or `auto` for a GPU if there is one.
        cluster: The address of a Dask scheduler, whose workers parse the corpus.
        resume: Whether to go on from the checkpoint of an interrupted run with the same inputs.
        report: Takes a sentence with the figures of each model that is trained. They are logged
            by default.
        settings: The command's other flags and `--set` names, such as `model` and `epochs`.

    Returns:
        A command that uses the result.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     usage = train(folder, method="kronecker", words=["play"])
    >>> usage.endswith('--model kronecker "children play ball"')
    True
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
        report=report,
    )
    return recipes.run(recipes.read_recipe(recipe) if recipe else {}, settings, job)
