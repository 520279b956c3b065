"""A classifier's head: the layers from the vectors of a text or two to a score for each label."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import linear

from ccgcomp.lexicon.tables import Dense, Table

HEAD, HIDDEN = "(head)", "(hidden)"


class Head(NamedTuple):
    labels: Sequence[str]
    texts: int
    """How many texts an example has: 1 or 2."""
    layers: Mapping[str, Tensor]
    """`HEAD`, and perhaps `HIDDEN` before it. Each is a matrix whose last column is the bias."""

    @classmethod
    def read(cls, tables: Mapping[str, Table]) -> Self:
        layers = {HIDDEN: tables[HIDDEN].whole()[0]} if HIDDEN in tables else {}
        last = tables[HEAD]
        return cls(last.keys, last.provenance["texts"], layers | {HEAD: last.whole()})

    @property
    def dim(self) -> int:
        """The size of the vectors that it reads."""
        width = self.layers.get(HIDDEN, self.layers[HEAD]).shape[1] - 1
        return width if self.texts == 1 else width // 4

    def tables(self) -> dict[str, Table]:
        weights = {name: layer.detach().clone() for name, layer in self.layers.items()}
        hidden = (
            {HIDDEN: Dense([""], {"weights": weights[HIDDEN][None]})} if HIDDEN in weights else {}
        )
        return {
            **hidden,
            HEAD: Dense(self.labels, {"weights": weights[HEAD]}, {"texts": self.texts}),
        }

    def logits(self, vectors: Tensor) -> Tensor:
        """Return a row for each example, given the vectors of all their texts in order."""
        rows = features(vectors, self.texts)
        if HIDDEN in self.layers:
            rows = _affine(self.layers[HIDDEN], rows).relu()
        return _affine(self.layers[HEAD], rows)


def features(vectors: Tensor, texts: int) -> Tensor:
    """Return a text's vector; or a pair's two vectors, their distance and their product."""
    if texts == 1:
        return vectors
    first, second = vectors[::2], vectors[1::2]
    return torch.cat([first, second, (first - second).abs(), first * second], 1)


def _affine(layer: Tensor, rows: Tensor) -> Tensor:
    return linear(rows, layer[:, :-1], layer[:, -1])
