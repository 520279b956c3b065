"""Sentence vectors composed by CCG grammar."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from ccgcomp.composer import Comparison, Composer, Composition, Glossary, Program

__all__ = ["CcgcompError", "Comparison", "Composer", "Composition", "Glossary", "Program"]


def __getattr__(name: str) -> Any:
    # Lazy, so that commands which need no tensors never import torch.
    if name in __all__:
        return getattr(import_module("ccgcomp.composer"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
