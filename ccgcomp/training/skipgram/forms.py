"""The tensors being trained. A batch is groups of pairs, and each group has one word.

Inputs are (groups, pairs, size), in the order that the word takes them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

import torch
from torch import Tensor

from ccgcomp.lexicon import tables
from ccgcomp.training.fitting import adam

Update = Callable[[Tensor, float], None]
"""Takes the loss's gradient at the outputs, and the learning rate."""


class Form(ABC):
    rate: float
    context_rate = 0.3
    """The usual learning rates, of the tensors and of trainable contexts."""
    group: int
    groups: int
    """Pairs in a group, and groups in a batch on a CPU."""

    def __init__(
        self, count: int, shape: Sequence[int], rank: int, random: torch.Generator
    ) -> None:
        self.shape = tuple(shape)
        self.weights = self._initial(count, rank, random)
        self.state = dict(self.weights)

    @staticmethod
    @abstractmethod
    def numbers(count: int, shape: Sequence[int], rank: int) -> int: ...

    @abstractmethod
    def _initial(self, count: int, rank: int, random: torch.Generator) -> dict[str, Tensor]: ...

    @abstractmethod
    def __call__(
        self, words: Tensor, inputs: Sequence[Tensor], pairs: int
    ) -> tuple[Tensor, Update]:
        """The outputs, (groups, pairs, size), and what takes a step from them."""

    @abstractmethod
    def table(self, keys: Sequence[str]) -> tables.Table: ...


class Dense(Form):
    """A whole tensor for each word, read once for its group. AdaGrad has one sum a word."""

    rate, group, groups, context_rate = 0.5, 64, 32, 0.15

    @staticmethod
    def numbers(count: int, shape: Sequence[int], rank: int) -> int:
        return count * prod(shape)

    def _initial(self, count: int, rank: int, random: torch.Generator) -> dict[str, Tensor]:
        weights = torch.zeros(count, self.shape[0], prod(self.shape[1:]), device=random.device)
        return {"weights": weights, "squares": torch.zeros(count, device=random.device)}

    def __call__(
        self, words: Tensor, inputs: Sequence[Tensor], pairs: int
    ) -> tuple[Tensor, Update]:
        weights, squares = self.weights["weights"], self.weights["squares"]
        joint = _outer(inputs) if inputs else weights.new_ones(len(words), pairs, 1)

        def update(gradient: Tensor, rate: float) -> None:
            sizes = gradient.square().sum(2) * joint.square().sum(2)
            squares.index_add_(0, words, sizes.sum(1))
            steps = -rate * (squares[words] + 1e-12).rsqrt()
            weights.index_add_(0, words, (gradient * steps[:, None, None]).transpose(1, 2) @ joint)

        return joint @ weights.index_select(0, words).transpose(1, 2), update

    def table(self, keys: Sequence[str]) -> tables.Table:
        return tables.Dense(keys, {"weights": self.weights["weights"].view(-1, *self.shape)})


def _outer(inputs: Sequence[Tensor]) -> Tensor:
    """Flattened, with the first input's axis last."""
    return reduce(lambda fast, slow: (slow[..., :, None] * fast[..., None, :]).flatten(2), inputs)


class LowRank(Form):
    """Factors of each word's own, with AdaGrad as for a dense tensor."""

    rate, group, groups = 0.5, 64, 64

    @staticmethod
    def numbers(count: int, shape: Sequence[int], rank: int) -> int:
        return count * rank * sum(shape)

    def _initial(self, count: int, rank: int, random: torch.Generator) -> dict[str, Tensor]:
        weights = {
            f"axis{axis}": _normal(random, count, rank, size) * (size**-0.5 if axis else 0.0)
            for axis, size in enumerate(self.shape)
        }
        return {**weights, "squares": torch.zeros(len(self.shape), count, device=random.device)}

    def __call__(
        self, words: Tensor, inputs: Sequence[Tensor], pairs: int
    ) -> tuple[Tensor, Update]:
        names = [f"axis{axis}" for axis in range(len(self.shape))]
        factors = [self.weights[name][words].requires_grad_() for name in names]
        with torch.enable_grad():
            parts = [x @ f.transpose(1, 2) for x, f in zip(inputs, factors[:0:-1], strict=True)]
            outputs = reduce(torch.mul, parts) @ factors[0]

        def update(gradient: Tensor, rate: float) -> None:
            gradients = torch.autograd.grad(outputs, factors, gradient)
            for name, squares, found in zip(names, self.weights["squares"], gradients, strict=True):
                squares.index_add_(0, words, found.square().sum((1, 2)))
                steps = -rate * (squares[words] + 1e-12).rsqrt()
                self.weights[name].index_add_(0, words, found * steps[:, None, None])

        return outputs.detach(), update

    def table(self, keys: Sequence[str]) -> tables.Table:
        return tables.LowRank(keys, {n: w for n, w in self.weights.items() if n != "squares"})


class SharedFactor(Form):
    """Factors that all words share, so that a rare word borrows from the rest; with Adam.

    A word's weights are a shared row plus its own, which starts at zero.
    """

    rate, group, groups = 0.01, 8, 512

    def __init__(
        self, count: int, shape: Sequence[int], rank: int, random: torch.Generator
    ) -> None:
        super().__init__(count, shape, rank, random)
        self.optimiser = adam(self.weights, self.rate, self.state)

    @staticmethod
    def numbers(count: int, shape: Sequence[int], rank: int) -> int:
        return 2 * rank * (count + sum(shape))

    def _initial(self, count: int, rank: int, random: torch.Generator) -> dict[str, Tensor]:
        weights = {
            f"axis{axis}": _normal(random, rank, size) * (size**-0.5 if axis else 0.0)
            for axis, size in enumerate(self.shape)
        }
        weights["own"] = torch.zeros(count, rank, device=random.device)
        weights["common"] = torch.ones(rank, device=random.device)
        return {name: weight.requires_grad_() for name, weight in weights.items()}

    def __call__(
        self, words: Tensor, inputs: Sequence[Tensor], pairs: int
    ) -> tuple[Tensor, Update]:
        weights = self.weights
        with torch.enable_grad():
            hidden = (weights["own"].index_select(0, words) * _OWN_PACE + weights["common"])[
                :, None
            ]
            for axis, vectors in enumerate(reversed(inputs), 1):
                hidden = hidden * (vectors @ weights[f"axis{axis}"].T)
            outputs = hidden @ (weights["axis0"] * _OUTPUT_PACE)

        def update(gradient: Tensor, rate: float) -> None:
            self.optimiser.zero_grad()
            outputs.backward(gradient)
            self.optimiser.param_groups[0]["lr"] = rate
            self.optimiser.step()

        return outputs.detach(), update

    def table(self, keys: Sequence[str]) -> tables.Table:
        arrays = {name: weight.detach() for name, weight in self.weights.items()}
        arrays["weights"] = arrays.pop("own") * _OWN_PACE + arrays.pop("common")
        arrays["axis0"] = arrays["axis0"] * _OUTPUT_PACE
        return tables.SharedFactor(keys, arrays)


# Adam moves every number at one pace, though these differ in size.
_OWN_PACE = 5.0
_OUTPUT_PACE = 0.2

FORMS: dict[str, type[Form]] = {"dense": Dense, "low-rank": LowRank, "shared-factor": SharedFactor}


def _normal(random: torch.Generator, *shape: int) -> Tensor:
    return torch.randn(shape, generator=random, device=random.device)
