"""Programs: texts compiled for a model, which can be kept and run many times."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.compiler.binding import Signature
from ccgcomp.compiler.graph import Graph, Indices, concatenate
from ccgcomp.compiler.schedule import schedule

_SEGMENT_NUMBERS = 1 << 23  # few enough that the allocator reuses one segment's buffers


class Segment(NamedTuple):
    """Some of a program's texts, which run together and share nothing with the others."""

    batches: Indices
    buffers: dict[int, int]
    start: int
    """Where its part of the program's `indices` starts."""
    end: int
    texts: int
    words: Sequence[str]
    """The words that need a vector from their spelling."""


@dataclass(frozen=True, eq=False, repr=False)
class Program:
    """Texts compiled to tensor operations, by `Composer.compile`, for `Composer.run`.

    It holds no weight and no parameter, so it stays valid while they are trained. It pickles,
    and `program[indices]` is the program of a minibatch.

    >>> from ccgcomp import Composer
    >>> composer = Composer.load()
    >>> program = composer.compile(["dogs bark", "cats sleep", "owls hunt mice"])
    >>> len(program), composer.run(program[[2, 0]]).shape
    (3, torch.Size([2, 768]))
    """

    signature: Signature
    graph: Graph
    segments: tuple[Segment, ...]
    indices: torch.Tensor
    """All the integers that the device needs."""

    @classmethod
    def of(cls, graph: Graph, roots: Indices, signature: Signature) -> Program:
        """Schedule what some roots of a graph need."""
        parts, segments, indices = [], [], [np.zeros(0, np.int32)]
        start = 0
        while len(roots):
            parts.append(part := graph.subgraph(roots, _SEGMENT_NUMBERS))
            batches, own, buffers = schedule(part)
            end, texts = start + len(own), len(part.roots)
            segments.append(Segment(batches.copy(), buffers, start, end, texts, part.words))
            indices.append(own)
            start, roots = end, roots[texts:]
        whole = concatenate(parts or [graph.subgraph(roots)])
        return cls(signature, whole, tuple(segments), torch.from_numpy(np.concatenate(indices)))

    def to(self, device: torch.device | str) -> Program:
        """Return the same program with its indices on a device, where they go in one copy."""
        return replace(self, indices=self.indices.to(device))

    def __len__(self) -> int:
        return len(self.graph.roots)

    def __getitem__(
        self, texts: int | slice | Sequence[int] | NDArray[Any] | torch.Tensor
    ) -> Program:
        """Return the program of some texts: one, a slice, a list of positions, or a mask."""
        index: Any = texts.cpu().numpy() if isinstance(texts, torch.Tensor) else texts
        roots = self.graph.roots[list(index) if isinstance(index, tuple) else index]
        program = Program.of(self.graph, np.array(roots).ravel(), self.signature)
        return program.to(self.indices.device)

    def __repr__(self) -> str:
        batches = sum(len(segment.batches) for segment in self.segments)
        return (
            f"<Program of {len(self):,} texts for model {self.signature.model}:"
            f" {len(self.graph.nodes):,} nodes in {batches:,} batches>"
        )
