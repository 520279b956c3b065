"""The settings of the methods that learn through the executor."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.support.rows import Precision
from ccgcomp.training.recipes import Settings


def _listed(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _paired(value: Any) -> Any:
    return dict(x.partition(":")[::2] for x in _listed(value)) if isinstance(value, str) else value


_Kind = Literal["roles", "negation", "modality", "quantity", "circumstance", "opposite", "link"]
_Context = Literal["arguments", "head", "window", "clause"]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Rates = Annotated[dict[str, Annotated[float, Field(gt=0)]], BeforeValidator(_paired)]


class Learning(Settings):
    """What every method takes."""

    train: Names | None = None
    """The tensors and parameters to learn. `declared` is all but `vector` and `frequency`."""
    epochs: int = Field(default=100, ge=1)
    patience: int = Field(default=10, ge=0)
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=0.05, gt=0)
    """About how far a step moves a vector, or a row of a matrix."""
    rates: Rates = Field(default_factory=dict)
    """The learning rates of particular tensors and parameters."""
    decay: float = Field(default=0, ge=0)
    """A step takes a tensor this times its learning rate of the way back to where it started."""
    held_out: float = Field(default=0.1, ge=0, lt=1)
    min_count: int = Field(default=1, ge=1)
    rank: int | None = Field(default=None, ge=1)
    precision: Precision = "float32"
    for_all_models: bool = False
    """Whether to save tensors under their plain names, so that any model may read them."""
    seeds: int = Field(default=1, ge=1, le=1000)
    parser: str = "builtin"

    @classmethod
    def read_with_params(
        cls, values: Mapping[str, Any], model: Model
    ) -> tuple[Self, dict[str, float]]:
        """Part values into settings and parameters. Either may be named with a prefix."""
        settings, params = {}, dict(values.get("params", {}))
        for name, value in values.items():
            kind, _, own = name.rpartition(".")
            if name in cls.model_fields and name in model.params:
                raise CcgcompError(
                    f"{name} is both a setting of the trainer and a parameter of model"
                    f" {model.name}: write setting.{name} or param.{name}"
                )
            if kind == "param" or name in model.params:
                params[own] = value
            elif name != "params":
                settings[own if kind == "setting" else name] = value
        for name, value in params.items():
            try:
                params[name] = float(value)
            except (TypeError, ValueError):
                raise CcgcompError(f"parameter {name!r} must be a number") from None
        return cls.read(settings, others=model.params), params


class Classify(Learning):
    hidden: int = Field(default=0, ge=0, le=10_000)
    """The size of the head's hidden layer, if it has one."""
    dropout: float = Field(default=0, ge=0, lt=1)


class Pairs(Learning):
    epochs: int = Field(default=20, ge=1)
    patience: int = Field(default=3, ge=0)
    batch_size: int = Field(default=64, ge=1)
    learning_rate: float = Field(default=0.02, gt=0)
    temperature: float = Field(default=0.05, gt=0)
    examples: int | None = Field(default=None, ge=2)
    """How many examples to draw at random for training, if not all."""
    near_misses: Annotated[tuple[_Kind, ...], BeforeValidator(_listed)] = ()
    """The kinds of near miss to generate, one for each group of paraphrases."""


class _Corpus(Learning):
    sentences: int = Field(default=20_000, ge=2)
    max_length: int = Field(default=40, ge=1)
    """The most words in a sentence."""
    epochs: int = Field(default=10, ge=1)
    patience: int = Field(default=2, ge=0)
    batch_size: int = Field(default=128, ge=2)
    learning_rate: float = Field(default=0.02, gt=0)
    held_out: float = Field(default=0.05, ge=0, lt=1)


class Distil(_Corpus):
    teacher: str = "sentence-transformers/all-MiniLM-L6-v2"
    teacher_precision: Literal["float32", "bfloat16"] = "float32"
    temperature: float = Field(default=0.1, gt=0)


class Regression(_Corpus):
    sentences: int = Field(default=100_000, ge=2)
    epochs: int = Field(default=30, ge=1)
    phrase_length: int = Field(default=3, ge=2)
    """The most words in a phrase."""
    phrase_count: int = Field(default=3, ge=1)
    """The fewest times that a phrase must occur."""


class Predict(Learning):
    """The settings of `skipgram` and `code`, for a model."""

    epochs: int = Field(default=4, ge=1)
    patience: int = Field(default=2, ge=0)
    batch_size: int = Field(default=1024, ge=1)
    held_out: float = Field(default=0.02, ge=0, lt=1)
    min_count: int = Field(default=5, ge=1)
    examples: int | None = Field(default=None, ge=2)
    """How many phrases an epoch draws."""
    category: str | None = None
    """The one category whose phrases are trained on."""
    predict: Annotated[tuple[_Context, ...], BeforeValidator(_listed)] = ()
    contexts: Literal["fixed", "trainable"] = "fixed"
    negatives: int = Field(default=10, ge=1, le=1000)
    window: int = Field(default=5, ge=1, le=100)
    max_pairs: int = Field(default=5_000_000, ge=2)
    """The most clozes of one category and kind. Past this they are sampled evenly."""
