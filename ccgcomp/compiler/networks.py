"""One term traced token by token: what a formula or a diagram shows, and what a trainer repeats."""

from dataclasses import replace
from typing import Any

import numpy as np

from ccgcomp.compiler.graph import OPERANDS, OPERATION, ROW, Graph, expand
from ccgcomp.compiler.meanings import Meaning
from ccgcomp.compiler.operations import Operation
from ccgcomp.compiler.templates import Template
from ccgcomp.compiler.tracer import NO_TOKEN, Compiler, GraphTracer
from ccgcomp.drawing.network import Network, Node
from ccgcomp.errors import unless_error
from ccgcomp.language.types import SCALAR, Record, Type, short_name, size, tensor_space, uncurried
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.semantics.evaluator import Value
from ccgcomp.syntax.category import Category, N
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.term import Term, Word

_STEPS = {"of_step": "rule", "of_conversion": "rule", "of_coordination": "coordinate"}


class TokenTracer(GraphTracer):
    """Traces one term, and keeps apart what each of its tokens contributes."""

    def __init__(self, compiler: Compiler, term: Term) -> None:
        self.term = term
        self._sources: dict[int, tuple[str, Category]] = {}
        """For each word or step that is bound, the step's name and the category that it gives."""
        self._made: dict[int, tuple[int, tuple[int, ...]]] = {}
        """For each value, the word or step that made it, and its operands."""
        self._values: dict[object, int] = {}
        super().__init__(compiler)
        unless_error(self.trace(term))

    def word(self, word: Word, leaf: Leaf) -> Value:
        self._words.clear()  # or a repeated word would be taken for its first token
        self._sources[len(self._rows)] = "", word.category
        return super().word(word, leaf)

    def emit(self, template: Template, *operands: int) -> int:
        source, *values = operands
        key = template, self._tokens[source], *values
        if key not in self._values:  # as an ellipsis repeats its antecedent
            self._values[key] = value = super().emit(template, *operands)
            self._made[value] = source, tuple(filter(None, values))
        return self._values[key]

    def _step(self, *key: Any) -> Value:
        meaning, *categories = key
        name = _STEPS.get(meaning.__name__, meaning.__name__.removeprefix("of_"))
        result = (*categories, N)[meaning is Meaning.of_conversion]
        self._sources[len(self._rows)] = name, result
        return self._bound(self.compiler.step(*key), "", self.compiler.shared_rows, NO_TOKEN)

    def graph(self) -> Graph:
        """Return the term's graph, in which a word's tensor has its token in place of its row."""
        templates, operations = self.compiler.context.library.contents()
        is_own = [tensor.category is not None for tensor in self.model.tensors]
        shared = [*self.compiler.shared_rows, 0]
        rows = np.where([*is_own, True], np.array(self._tokens)[:, None], shared).astype(np.int32)
        calls, results = (np.array(each, np.int32) for each in (self.calls, self._results[-1:]))
        graph = expand(calls, results, rows, [], templates, operations)
        # An unknown word's vector is a base vector too, though it is made and not looked up.
        known = [
            Operation("table", each.width, VECTORS) if each.name == "unknown" else each
            for each in operations
        ]
        return replace(graph, operations=tuple(known)).subgraph(graph.roots)

    def network(self) -> Network:
        """Return the term's operations and its outline, to be written out or drawn."""
        lemmas = dict(zip(self._tokens, self._lemmas, strict=True))
        words = [(leaf.word, lemmas.get(n, leaf.lemma)) for n, leaf in enumerate(self.term.leaves)]
        return Network(self.model.name, words, self._nodes(), self._outline(), self.model.params)

    def _nodes(self) -> list[Node]:
        graph, dim = self.graph(), self.compiler.signature.dim
        tensors = {tensor.name: tensor for tensor in self.model.tensors}
        spaces: list[Type] = [self.model.output_space]
        for type_ in (*(tensor.type for tensor in tensors.values()), *self.model.atoms.values()):
            spaces += dict(type_.fields).values() if isinstance(type_, Record) else uncurried(type_)
        by_width = {size(space, dim): _factors(space) for space in spaces} | {1: ("",)}
        nodes: list[Node] = []
        for row in graph.nodes.tolist():
            name, width, detail, inputs = graph.operations[row[OPERATION]]
            operands = tuple(row[OPERANDS : OPERANDS + len(inputs)])
            alike = (nodes[n].spaces for n, w in zip(operands, inputs, strict=True) if w == width)
            factors, token = next(alike, by_width.get(width, (str(width),))), None
            if name == "table":
                factors = _factors(uncurried(tensors[detail].type)[-1])
                token = row[ROW] if tensors[detail].category else None
            label = (
                f"{detail:g}" if name == "constant" else detail if isinstance(detail, str) else ""
            )
            nodes.append(
                Node(name, f"basis{detail}" if name == "basis" else label, token, operands, factors)
            )
        return nodes

    def _outline(self) -> list[Node]:
        """Return a node for each piece of an entry or a rule that the term's vector needs."""
        result = self._results[-1]
        templates, _ = self.compiler.context.library.contents()
        if templates[self.calls[result + 1] + 1] == 1:  # an output that only hands its value on
            result = next(iter(self._made[result][1]), result)
        needed = {result}
        for value in reversed(self._made):
            needed.update(self._made[value][1] if value in needed else ())
        numbers = {value: number for number, value in enumerate(sorted(needed))}
        nodes = []
        for value in numbers:
            source, operands = self._made[value]
            name, category = self._sources.get(source, ("", N))
            type_ = self.model.atoms.type_of(category.target)
            factors = _factors(self.model.output_space if name == "output" else type_)
            token = None if name else self._tokens[source]
            nodes.append(
                Node("table", name, token, tuple(map(numbers.__getitem__, operands)), factors)
            )
        return nodes


def _factors(type_: Type) -> tuple[str, ...]:
    return tuple("" if space == SCALAR else short_name(space) for space in tensor_space(type_))
