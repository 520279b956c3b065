"""How a table of each form starts, and takes a step. The lexicon's tables do the contracting.

A batch is groups of pairs, and each group has one word. Inputs are (groups, pairs, size), in the
order that the word takes them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

import torch
from torch import Tensor

from ccgcomp.lexicon import tables
from ccgcomp.training.optimiser import Adam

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
        self._contract = self.table([""] * count).contract_groups

    @staticmethod
    @abstractmethod
    def numbers(count: int, shape: Sequence[int], rank: int) -> int: ...

    @abstractmethod
    def _initial(self, count: int, rank: int, random: torch.Generator) -> dict[str, Tensor]: ...

    @abstractmethod
    def __call__(
        self, words: Tensor, inputs: Sequence[Tensor], pairs: int
    ) -> tuple[Tensor, Update]:
        """Return the outputs, (groups, pairs, size), and the function that takes a step."""

    @abstractmethod
    def table(self, keys: Sequence[str]) -> tables.Table: ...


class Dense(Form):
    """A whole tensor for each word, read once for its group. AdaGrad has one sum a word.

    That sum is over single pairs' gradients, which autograd does not give, so the step is by hand.
    """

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

        def update(gradient: Tensor, rate: float) -> None:
            joint = _outer(inputs) if inputs else weights.new_ones(len(words), pairs, 1)
            sizes = gradient.square().sum(2) * joint.square().sum(2)
            squares.index_add_(0, words, sizes.sum(1))
            steps = -rate * (squares[words] + 1e-12).rsqrt()
            weights.index_add_(0, words, (gradient * steps[:, None, None]).transpose(1, 2) @ joint)

        outputs = self._contract({"weights": weights.index_select(0, words)}, *inputs)
        return outputs.expand(-1, pairs, -1), update

    def table(self, keys: Sequence[str]) -> tables.Table:
        return tables.Dense(keys, {"weights": self.weights["weights"].view(-1, *self.shape)})


def _outer(inputs: Sequence[Tensor]) -> Tensor:
    """Return the inputs' outer product, flattened with the first input's axis last."""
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
        parts = {name: self.weights[name][words].requires_grad_() for name in names}
        with torch.enable_grad():
            outputs = self._contract(parts, *inputs)

        def update(gradient: Tensor, rate: float) -> None:
            gradients = torch.autograd.grad(outputs, list(parts.values()), gradient)
            for name, squares, own in zip(names, self.weights["squares"], gradients, strict=True):
                squares.index_add_(0, words, own.square().sum((1, 2)))
                steps = -rate * (squares[words] + 1e-12).rsqrt()
                self.weights[name].index_add_(0, words, own * steps[:, None, None])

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
        self.optimiser = Adam(betas=(0.9, 0.999))
        for name, weight in self.weights.items():
            self.optimiser.add(name, weight, rate=1)  # each step gives its own
        self.state = self.optimiser.state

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
        return weights

    def __call__(
        self, words: Tensor, inputs: Sequence[Tensor], pairs: int
    ) -> tuple[Tensor, Update]:
        with torch.enable_grad():
            outputs = self._contract(
                self._parts(self.weights["own"].index_select(0, words)), *inputs
            )

        def update(gradient: Tensor, rate: float) -> None:
            with torch.enable_grad():
                loss = outputs.flatten() @ gradient.flatten()
            self.optimiser.descend(loss, self.optimiser.whole(), rate)

        return outputs.detach(), update

    def table(self, keys: Sequence[str]) -> tables.Table:
        parts = self._parts(self.weights["own"])
        return tables.SharedFactor(keys, {name: part.detach() for name, part in parts.items()})

    def _parts(self, own: Tensor) -> tables.Parts:
        parts = {name: weight for name, weight in self.weights.items() if name.startswith("axis")}
        parts["axis0"] = parts["axis0"] * _OUTPUT_PACE
        return {**parts, "weights": own * _OWN_PACE + self.weights["common"]}


# Adam moves every number at one pace, though these differ in size.
_OWN_PACE = 5.0
_OUTPUT_PACE = 0.2

FORMS: dict[str, type[Form]] = {"dense": Dense, "low-rank": LowRank, "shared-factor": SharedFactor}


def _normal(random: torch.Generator, *shape: int) -> Tensor:
    return torch.randn(shape, generator=random, device=random.device)
