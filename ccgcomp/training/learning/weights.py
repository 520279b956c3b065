"""A model's weights as it trains: the rows that its texts read, and in a step only the batch's."""

from collections import ChainMap
from collections.abc import Container, Mapping
from copy import copy
from math import prod
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ccgcomp.compiler.binding import signature_of
from ccgcomp.compiler.executor import Params
from ccgcomp.compiler.gradients import TensorExecutor, execute
from ccgcomp.compiler.graph import OPERATION, ROW, Graph, Indices
from ccgcomp.compiler.program import Program
from ccgcomp.composer import Composer
from ccgcomp.lexicon.tables import Table
from ccgcomp.support.arrays import as_tensor
from ccgcomp.training.learning.settings import Learning
from ccgcomp.training.optimiser import Adam, WeightRows

_FEW_NUMBERS = 1 << 16  # a table this small is stepped whole, which is quicker than by rows
_TINY_GRAPH = 1 << 15  # numbers, below which a run costs only its calls to torch
_SMALL = 0.05  # a parameter this near zero is learnt by its logarithm, and so keeps its sign


class Minibatch(NamedTuple):
    """The program of some texts, and the rows of the large tables that its own rows stand for."""

    program: Program
    rows: dict[str, Tensor]
    texts: Tensor | None = None
    """Which of the program's texts are wanted, if not all are."""


class Weights:
    """Copies of some tables' rows and of some parameters, entered in an optimiser.

    Only the rows that a program reads are copied or, with no program, every row.
    """

    def __init__(
        self,
        composer: Composer,
        program: Program | None,
        tensors: list[str],
        params: list[str],
        optimiser: Adam,
        settings: Learning,
    ) -> None:
        graph = (composer.compile([]) if program is None else program).graph
        self.composer, self.optimiser, self.graph = composer, optimiser, graph.subgraph(graph.roots)
        self.signature = signature_of(composer.model, composer.lexicon)
        device = composer.lexicon.device
        every = {name: np.arange(len(composer.lexicon.tables[name].keys)) for name in tensors}
        read = every if program is None else narrow(self.graph, tensors)
        self._rows = {name: torch.from_numpy(rows).to(device) for name, rows in read.items()}
        self._tables: dict[str, Table] = {}
        for name, rows in self._rows.items():
            whole = composer.lexicon.tables[name]
            arrays = {key: part.detach().clone() for key, part in whole.select(rows).items()}
            self._tables[name] = table = type(whole)([""] * len(rows), arrays)
            rate = settings.rates.get(name, settings.learning_rate)
            inputs = prod(table.shape[1:] or table.shape)
            for array, values in arrays.items():
                width = inputs if len(arrays) == 1 else values.shape[-1]
                optimiser.add(f"{name}.{array}", values, rate / width**0.5, rate * settings.decay)
        self._large = {
            name
            for name, table in self._tables.items()
            if len(table.keys) * table.numbers_per_row > _FEW_NUMBERS
        }
        self._whole: Program | None = None
        if not self._large and self.graph.widths().sum() < _TINY_GRAPH:
            self._whole = Program.of(self.graph, self.graph.roots, self.signature).to(device)
        self._shifts = {name: torch.zeros((), device=device) for name in params}
        for name, shift in self._shifts.items():
            optimiser.add(name, shift, settings.rates.get(name, settings.learning_rate))

    def minibatch(self, texts: NDArray[np.intp]) -> Minibatch:
        device = self.composer.lexicon.device
        if self._whole:  # which is run sooner than a part of it is scheduled
            return Minibatch(self._whole, {}, torch.from_numpy(texts).to(device))
        return self.minibatch_of(self.graph, self.graph.roots[texts])

    def minibatch_of(self, graph: Graph, roots: Indices) -> Minibatch:
        """Return the minibatch of some roots of a graph, whose nodes index the copied rows."""
        device, rows = self.composer.lexicon.device, {}
        if self._large:
            graph = graph.subgraph(roots)
            roots, rows = graph.roots, narrow(graph, self._large)
        program = Program.of(graph, roots, self.signature).to(device)
        return Minibatch(program, {name: as_tensor(own, device) for name, own in rows.items()})

    def run(self, minibatch: Minibatch) -> tuple[Tensor, list[WeightRows]]:
        """Return the texts' vectors, and the parts of the weights that they come from."""
        tables, uses = dict(self._tables), {use.name: use for use in self.optimiser.whole()}
        for name, rows in minibatch.rows.items():
            table, arrays = tables[name], {}
            for array in table.arrays:
                key = f"{name}.{array}"
                if not table.is_shared(array):
                    values = uses[key].values.detach().index_select(0, rows).requires_grad_()
                    uses[key] = WeightRows(key, values, rows)
                arrays[array] = uses[key].values
            tables[name] = type(table)([""] * len(rows), arrays)
        lexicon = copy(self.composer.lexicon)  # which keeps all its vectors, for unknown words
        lexicon.tables = ChainMap(tables, lexicon.tables)  # type: ignore[arg-type]
        params: Params = {**self.composer.model.params, **self._params()}
        inputs = minibatch.program, lexicon, params, self.composer.dim
        if minibatch.texts is None:
            return execute(*inputs), list(uses.values())
        # With buffers so small, autograd's own backward pass is quicker than the executor's.
        vectors = TensorExecutor(*inputs).forward()
        return vectors.index_select(0, minibatch.texts), list(uses.values())

    def params(self) -> dict[str, float]:
        return {name: float(value.detach()) for name, value in self._params().items()}

    @torch.no_grad()
    def tables(self) -> dict[str, Table]:
        """Return each trained table in full, with the rows that no text read as they were."""
        tables = {}
        for name, part in self._tables.items():
            whole, arrays = self.composer.lexicon.tables[name], {}
            for array, trained in part.arrays.items():
                if whole.is_shared(array):
                    arrays[array] = trained().clone()
                else:
                    arrays[array] = whole.arrays[array]().index_copy(0, self._rows[name], trained())
            tables[name] = type(whole)(whole.keys, arrays, whole.provenance)
        return tables

    def _params(self) -> Mapping[str, Tensor]:
        starts = self.composer.model.params
        return {
            name: starts[name] * shift.exp()
            if 0 < abs(starts[name]) < _SMALL
            else starts[name] + shift
            for name, shift in self._shifts.items()
        }


def narrow(graph: Graph, tables: Container[str]) -> dict[str, NDArray[np.int64]]:
    """Return the rows that a graph reads of some tables, and point its nodes into that list."""
    numbers: dict[str, list[int]] = {}
    for number, operation in enumerate(graph.operations):
        if operation.name == "table" and operation.detail in tables:
            numbers.setdefault(operation.detail, []).append(number)
    reached = {}
    for name, own in numbers.items():
        nodes = np.flatnonzero(np.isin(graph.nodes[:, OPERATION], own))
        if len(nodes):
            rows, graph.nodes[nodes, ROW] = np.unique(graph.nodes[nodes, ROW], return_inverse=True)
            reached[name] = rows.astype(np.int64)
    return reached


def names_read(graph: Graph) -> set[str]:
    """Return the names of the tables and the parameters that a graph reads."""
    operations = (graph.operations[number] for number in np.unique(graph.nodes[:, OPERATION]))
    return {each.detail for each in operations if each.name in ("parameter", "table")}
