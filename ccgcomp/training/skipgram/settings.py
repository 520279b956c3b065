"""The settings of the skipgram method."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from ccgcomp.training.sources import CorpusSettings

_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Skipgram(CorpusSettings):
    """Where a setting is None, its value depends on what is trained; docs/training.md has them."""

    category: str
    predict: Annotated[tuple[str, ...], _ONE_OR_MORE] = ()
    table: str | None = None
    form: Literal["auto", "dense", "low-rank", "shared-factor"] = "auto"
    rank: int | None = Field(default=None, ge=1, le=10_000)
    contexts: Literal["auto", "fixed", "trainable"] = "auto"
    dim: int = Field(default=100, ge=1, le=10_000)
    """Of nouns. A map has the size of the vectors that it is trained against."""
    epochs: int | None = Field(default=None, ge=1)
    negatives: int = Field(default=10, ge=1, le=1000)
    window: int = Field(default=5, ge=1, le=100)
    subsample: float = Field(default=1e-4, ge=0)
    max_pairs: int = Field(default=30_000_000, ge=1)
    learning_rate: float | None = Field(default=None, gt=0)
