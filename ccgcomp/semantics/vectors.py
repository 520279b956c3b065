"""The interpreter over graph nodes: a model's entries, with a lexicon's tensors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ccgcomp.language import terms
from ccgcomp.language.checker import WORD
from ccgcomp.language.model import Model, step_category
from ccgcomp.language.terms import Closed, Tensor
from ccgcomp.semantics.compiler import Compiler
from ccgcomp.semantics.graph import Graph
from ccgcomp.semantics.interpreter import Interpreter, Value, curry
from ccgcomp.semantics.scheme import Plan, plan_for
from ccgcomp.syntax.category import Atom, Category, N, S
from ccgcomp.syntax.derivation import Leaf, Node
from ccgcomp.syntax.english import SUBJECT_CONTROL
from ccgcomp.syntax.readings import Resolution

if TYPE_CHECKING:
    from ccgcomp.lexicon.store import Lexicon


class Use:
    """A word at a category, as the closures of an entry see it. A rule has one with no word."""

    __slots__ = ("_rows", "budget", "category", "graph", "interpreter", "leaf", "reads", "value")

    def __init__(self, interpreter: Vectors, leaf: Leaf | None, category: Category) -> None:
        self.interpreter, self.graph, self.budget = (
            interpreter,
            interpreter.graph,
            interpreter.budget,
        )
        self.leaf, self.category = leaf, category
        self._rows: dict[str, int | None] = {}
        self.reads = 0
        """How often a tensor or the scheme has put the word into the graph."""
        self.value: Value = None

    def row(self, tensor: Tensor) -> int | None:
        name, lexicon = tensor.name, self.interpreter.lexicon
        if tensor.category is None or self.leaf is None:
            return lexicon.find(name, "")
        if name not in self._rows:
            self._rows[name] = lexicon.find(name, self.leaf.lemma, self.leaf.word)
        return self._rows[name]

    @property
    def lacks(self) -> list[str]:
        """The tables that the word was sought in, in vain."""
        return [name for name, row in self._rows.items() if row is None]

    def can_use(self, meaning: Closed) -> bool:
        return all(
            self.row(tensor) is not None
            or tensor.name == WORD
            or (tensor.backoff is not None and self.can_use(tensor.backoff))
            for tensor in meaning.tensors
        )


class Vectors(Interpreter[Use]):
    """Builds one graph for any number of derivations. An atom's value is a node or a record."""

    def __init__(self, model: Model, lexicon: Lexicon, compiler: Compiler) -> None:
        super().__init__()
        self.model, self.lexicon, self.compiler = model, lexicon, compiler
        self.graph = Graph()
        self.uses: dict[int, Use] = {}
        """Those of the last derivation's words, by the `id` of the leaf."""
        self._words: dict[tuple[str, str, Category], Use] = {}
        self._entries: dict[tuple[str | None, Category], list[Closed]] = {}
        self._alone: dict[tuple[Use, Atom], Value] = {}
        self._rules: dict[tuple[Category, ...], Value] = {}
        nobody = Use(self, None, S)
        self._default = {atom: compiler.value(c, nobody) for atom, c in model.default.items()}
        self._coordinate = {atom: compiler.value(c, nobody) for atom, c in model.coordinate.items()}
        self._output = {atom: compiler.value(c, nobody) for atom, c in model.output.items()}

    def root(self, resolution: Resolution) -> int | None:
        """The node of a derivation's vector, if the model gives it one."""
        self.uses = {}
        atom, value = self.interpret(resolution)
        if value is None:  # nothing but function words, which then stand for themselves
            atom = N
            for leaf in (w for w in resolution.leaves if resolution.readings.get(id(w), w)):
                use = self.uses[id(leaf)] = Use(self, leaf, N)
                value = self.conjoin(N, value, self._atom_entry(use, N, self._meanings(None, N)))
        atom = self.model.atom(atom)
        if atom not in self._output:
            atom, value = S, self.convert(value, atom, S)
        node: int | None = self._output[atom](value)
        return node

    def word(self, leaf: Leaf, category: Category) -> Value:
        key = leaf.word, leaf.lemma, category
        use = self._words.get(key)
        if use is None:
            use = Use(self, leaf, category)
            use.value = self._meaning(use, leaf)
            self._words[key] = use
        self.uses[id(leaf)] = use
        return use.value

    def _meanings(self, word: str | None, category: Category) -> list[Closed]:
        key = word, category
        if key not in self._entries:
            self._entries[key] = [entry.meaning for entry in self.model.entries_for(word, category)]
        return self._entries[key]

    def _own_meanings(self, leaf: Leaf, category: Category) -> Iterator[Closed]:
        for word in (leaf.word.lower(), leaf.lemma):
            if word in self.model.entries:
                yield from self._meanings(word, category)

    def _meaning(self, use: Use, leaf: Leaf) -> Value:
        category = use.category
        meanings = list(self._own_meanings(leaf, category))
        if not leaf.is_punctuation:
            meanings += self._meanings(None, category)
        elif not meanings:
            return self.neutral(category)
        if isinstance(category, Atom):
            return self._atom_entry(use, category, meanings)
        meaning = next(filter(use.can_use, meanings), None)
        if meaning is None:
            return self.by_scheme(use)
        if isinstance(meaning.term, terms.Neutral):
            return self.neutral(category)
        if not any(tensor.category for tensor in meaning.tensors):
            return self.compiler.value(meaning, use)
        target = category.target

        def apply(arguments: tuple[Value, ...]) -> Value:
            reads, value = use.reads, self.compiler.value(meaning, use)
            for argument in arguments:
                value = value(argument)
            if value is not None and use.reads > reads:
                return value
            # A map with nothing to take is not applied, and the word would be lost.
            return self.merge(target, self.alone(use, target), value, target)

        return curry(apply, len(category.arguments))

    def _atom_entry(self, use: Use, atom: Atom, meanings: list[Closed]) -> Value:
        usable = filter(use.can_use, [*meanings, *self._meanings(None, self.model.atom(atom))])
        return self.compiler.value(next(usable), use)

    def by_scheme(self, use: Use) -> Value:
        is_subject_control = use.leaf is not None and use.leaf.lemma in SUBJECT_CONTROL
        plan = plan_for(use.category, subject_control=is_subject_control)
        return self.scheme(plan, use if use.leaf else None)

    def alone(self, word: Use, atom: Atom) -> Value:
        key = word, atom
        word.reads += 1
        if key not in self._alone:
            self._alone[key] = self._atom_entry(word, atom, self._meanings(None, atom))
        return self._alone[key]

    def conclude(
        self, plan: Plan, word: Use | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        target = plan.target
        own = None if word is None or plan.fills_gap else self.alone(word, target)
        is_modifier = bool(results) and plan.parts[0].place == plan.host
        total = None if is_modifier else own
        for part, result in zip(plan.parts, results, strict=True):
            total = self.merge(target, total, result, part.category.target)
        return self.merge(target, total, own, target) if is_modifier else total

    def merge(self, atom: Atom, head: Value, dependant: Value, other: Atom) -> Value:
        if dependant is None:
            return head
        if other.bare is not atom.bare:
            dependant = self.convert(dependant, other, atom)
        return dependant if head is None else self._default[self.model.atom(atom)](head)(dependant)

    def conjoin(self, atom: Atom, left: Value, right: Value) -> Value:
        if left is None or right is None:
            return right if left is None else left
        return self._coordinate[self.model.atom(atom)](left)(right)

    def with_conjunction(self, atom: Atom, value: Value, word: Value, joiner: Category) -> Value:
        return self.merge(atom, value, word, joiner.target)

    def convert(self, value: Value, source: Category, target: Category) -> Value:
        source, target = self.model.atom(source), self.model.atom(target)
        function = None if value is None or source is target else self._rule(target, source)
        return function(value) if function else value

    def rule(self, node: Node) -> Value:
        return self._rule(node.category, *[child.category for child in node.children])

    def _rule(self, *step: Category) -> Value:
        if step not in self._rules:
            entry = self.model.rule_for(*step)
            use = Use(self, None, step_category(*step) if entry else S)
            if entry and not isinstance(entry.meaning.term, terms.Neutral):
                self._rules[step] = self.compiler.value(entry.meaning, use)
            else:
                self._rules[step] = None
        return self._rules[step]
