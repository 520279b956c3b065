"""Loading a model: every declaration is checked, and then that together they are complete."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, permutations, product
from pathlib import Path
from typing import Any

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.language import terms, types
from ccgcomp.language.checker import BASE_VECTORS, Checker, settled_value
from ccgcomp.language.model import (
    AtomTypes,
    Entry,
    Model,
    check_parameter_name,
    check_parameter_value,
    step_category,
)
from ccgcomp.language.patterns import is_variable, matches, overlap
from ccgcomp.language.scope import Scope
from ccgcomp.language.source import (
    Declaration,
    Diagnostic,
    ModelError,
    Span,
    Syntax,
    find_model,
    read_declarations,
)
from ccgcomp.language.terms import Closed, Tensor
from ccgcomp.language.types import Data, Space
from ccgcomp.syntax.category import Atom, Category, N, S, parse_atom

MAX_ATOMS = 30
MAX_PATTERNS = 200  # for one word, for any word, or of rules
MAX_ENTRIES = 20_000


def load_model(name: str | Path = "default", params: Mapping[str, float] | None = None) -> Model:
    """Read and check a model. A `ModelError` lists everything that is wrong with it.

    Args:
        name: A shipped model's name, or a `.ccg` file.
        params: Values for the model's parameters, in place of the declared ones.

    >>> load_model("cas", {"alpha": 0.3}).params["alpha"]
    0.3
    """
    path = find_model(name)
    diagnostics: list[Diagnostic] = []
    declarations = read_declarations(path, diagnostics)
    try:
        model = _Loader(path, declarations, diagnostics, params or {}).load()
    except Diagnostic as diagnostic:
        diagnostics.append(diagnostic)
    if diagnostics:
        raise ModelError(diagnostics)
    return model


class _Loader:
    def __init__(
        self,
        path: Path,
        declarations: list[Declaration],
        diagnostics: list[Diagnostic],
        params: Mapping[str, float],
    ) -> None:
        self.path, self.declarations, self.diagnostics = path, declarations, diagnostics
        self.scope = Scope(declarations, diagnostics)
        declared = {n: d for n, d in self.scope.values.items() if d.kind == "param"}
        for name, value in params.items():
            if not diagnostics:  # which might hide its declaration
                check_parameter_name(path.stem, declared, name)
            check_parameter_value(name, value)
        self.params = {n: float(params.get(n, d.parts[1])) for n, d in declared.items()}
        self.given = frozenset(params)
        self.meanings: list[Closed] = []

    def load(self) -> Model:
        atoms = self._atoms()
        entries = self._entries("entry")
        rules = self._entries("rule")
        default = self._clauses("default", atoms)
        coordinate = self._clauses("coordinate", atoms)
        output = self._clauses("output", atoms)
        self._check_unused_names()
        if self.diagnostics:
            raise Diagnostic
        for atom, type_ in atoms.items():
            default.setdefault(atom, _addition(type_))
            coordinate.setdefault(atom, default[atom])
            self._complete_entries(entries[None], atom, type_)
        self._check_conversions(rules[1], atoms)
        output.setdefault(S, _concatenation(atoms[S]))
        space = types.uncurried(output[S].type)[-1]
        assert isinstance(space, Space)
        return Model(
            self.path,
            "".join(d.span.text[d.span.start : d.span.end] for d in self.declarations),
            self.params,
            AtomTypes(atoms),
            tuple(_tensors(self.meanings)),
            entries,
            rules,
            default,
            coordinate,
            output,
            space,
            self.given,
            [d.parts[0] for d in self.declarations if d.kind == "spelling"][-1:] == ["standard"],
        )

    def _atoms(self) -> dict[Atom, Data]:
        for required in (N, S):
            if required.name not in self.scope.atoms:
                if self.diagnostics:
                    raise Diagnostic
                raise CcgcompError(
                    f"{self.path}: the atom {required} is not declared:"
                    f' write `atom {required} : V`, or `import "core.ccg"`'
                )
        if len(self.scope.atoms) > MAX_ATOMS:
            raise LimitError(f"{self.path}: a model may have at most {MAX_ATOMS} atoms")
        atoms = {}
        for name, declaration in self.scope.atoms.items():
            with self.scope.noting_faults():
                if is_variable(Atom(name)):
                    message = f"{name} is a pattern variable: give the atom a longer name"
                    raise declaration.error(declaration.parts[0], message)
                atoms[Atom(name)] = self.scope.atom_type(name)
        return atoms

    def _check_unused_names(self) -> None:
        scope = self.scope
        for name in scope.spaces:
            with scope.noting_faults():
                scope.space(name)
        for name, declaration in scope.aliases.items():
            with scope.noting_faults():
                scope.alias(name, declaration)
        for declaration in scope.values.values():
            with scope.noting_faults():
                settled_value(scope, declaration)

    def _checked(self, declaration: Declaration, type_: types.Type, **how: bool) -> Closed:
        checker = Checker(self.scope, declaration)
        meaning = checker.closed(declaration.parts[-1], type_, **how)
        if declaration.kind != "entry" and any(t.category for t in _tensors([meaning])):
            message = (
                f"only an entry has a word, so a {declaration.kind} can use none of its tensors"
            )
            raise declaration.error(declaration.parts[-1], message)
        self.meanings.append(meaning)
        return meaning

    def _patterns(self, declaration: Declaration) -> Iterator[tuple[Any, Category, Syntax]]:
        """Yield each pattern with its group: an entry's word, or a rule's number of children."""

        def categories(syntax: Syntax) -> list[tuple[Category, Syntax]]:
            return [(self.scope.category(declaration, part), part) for part in syntax.children]

        if declaration.kind == "entry":
            words, patterns, _ = declaration.parts
            names = [word[1:-1].lower() for word in words.children] if words else [None]
            for name, (pattern, part) in product(names, categories(patterns)):
                yield name, pattern, part
        else:
            lefts, right, results, _ = declaration.parts
            rest = [self.scope.category(declaration, right)] if right else []
            for (left, part), (result, _) in product(categories(lefts), categories(results)):
                yield 1 + len(rest), step_category(result, left, *rest), part

    def _entries(self, kind: str) -> dict[Any, list[Entry]]:
        declared: dict[tuple[Any, Category], Declaration] = {}
        spans: dict[tuple[Any, Category], Span] = {}
        for declaration in (d for d in self.declarations if d.kind == kind):
            with self.scope.noting_faults():
                for count, (group, pattern, part) in enumerate(self._patterns(declaration)):
                    if len(declared) + count > MAX_ENTRIES:
                        raise LimitError(f"a model may have at most {MAX_ENTRIES:,} entries")
                    self.scope.declare(declared, (group, pattern), declaration, part)
                    spans[group, pattern] = declaration.at(part)
        groups: dict[Any, list[Entry]] = defaultdict(list)
        checked: dict[tuple[Declaration, types.Type], Closed] = {}
        for (group, pattern), declaration in declared.items():
            with self.scope.noting_faults():
                key = declaration, self.scope.category_type(pattern)
                if key not in checked:
                    checked[key] = self._checked(*key, is_word=True)
                word = group if kind == "entry" else None
                groups[group].append(Entry(word, pattern, checked[key], spans[group, pattern]))
        # Many words share one list of patterns, which need be searched for ties only once.
        for entries in {tuple(e.pattern for e in es): es for es in groups.values()}.values():
            self._check_ties(entries)
        return groups

    def _check_ties(self, entries: list[Entry]) -> None:
        if len(entries) > MAX_PATTERNS:
            raise LimitError(f"a model may have at most {MAX_PATTERNS} patterns for one word")
        for one, other in combinations(entries, 2):
            both = overlap(one.pattern, other.pattern)
            if both is None or one.meaning is other.meaning:
                continue
            settlers = [
                entry
                for entry in entries
                if matches(entry.pattern, both)
                and matches(one.pattern, entry.pattern)
                and matches(other.pattern, entry.pattern)
            ]
            if not settlers or (one in settlers and other in settlers):
                shown = str(both).replace("'", "")
                message = f"this ties with {one.span} for {shown}: neither is more specific"
                self.diagnostics.append(Diagnostic(other.span, message))

    def _clauses(self, kind: str, atoms: Mapping[Atom, Data]) -> dict[Atom, Closed]:
        """Return each atom's clause of one kind. A clause that names no atom is for the rest."""
        declared: dict[Atom | None, Declaration] = {}
        for declaration in (d for d in self.declarations if d.kind == kind):
            names = declaration.parts[0]
            if not names:
                self.scope.declare(declared, None, declaration, declaration.syntax)
            for name in names.children if names else ():
                if parse_atom(name).name not in self.scope.atoms:
                    self.diagnostics.append(
                        declaration.error(name, f"no atom '{name}' is declared")
                    )
                self.scope.declare(declared, parse_atom(name), declaration, name)
        clauses: dict[Atom, Closed] = {}
        space: types.Type | None = None
        for atom, type_ in sorted(atoms.items(), key=lambda pair: pair[0] is not S):
            if (clause := declared.get(atom) or declared.get(None)) is None:
                space = types.concatenation(type_) if atom is S else space
                continue
            with self.scope.noting_faults():
                if kind != "output":
                    clauses[atom] = self._checked(clause, types.curried(type_, type_, type_))
                    continue
                space = space or self._output_space(clause, type_)
                clauses[atom] = self._checked(clause, types.Function(type_, space))
        return clauses

    def _output_space(self, clause: Declaration, type_: Data) -> Space:
        checker, body = Checker(self.scope, clause), clause.parts[-1]
        if body.data == "function" and len(body.children) == 2:
            name, body = body.children
            result = checker.infer(body, ((str(name), type_),))[1]
        else:
            result = types.uncurried(checker.infer(body, ())[1])[-1]
        if not isinstance(result, Space):
            raise clause.error(body, f"expected a vector, found {result}")
        return result

    def _complete_entries(self, entries: list[Entry], atom: Atom, type_: Data) -> None:
        """Make sure that any word has a value of an atom, as the default scheme needs."""
        declaration = self.scope.atoms[atom.name]
        span = declaration.at(declaration.parts[0])
        if any(matches(e.pattern, atom) and _never_fails(e.meaning) for e in entries):
            return
        if type_ == self.scope.word_space:
            word = Tensor(BASE_VECTORS, type_, N)
            self.meanings.append(Closed(word, type_, (word,)))
            entries.append(Entry(None, atom, self.meanings[-1], span))
        else:
            message = (
                f"expected an entry that makes any word a value of {atom} ({type_}), found none:"
                f" write `entry {atom} = ...`, with an `else` for each tensor it uses"
            )
            self.diagnostics.append(Diagnostic(span, message))

    def _check_conversions(self, rules: list[Entry], atoms: Mapping[Atom, Data]) -> None:
        """Make sure that each atom converts to each other, as the default scheme needs."""
        for source, target in permutations(atoms, 2):
            step = step_category(target, source)
            matching = [rule for rule in rules if matches(rule.pattern, step)]
            usable = all(_converts(rule.meaning) for rule in matching)
            if not usable or (not matching and atoms[source] != atoms[target]):
                declaration = self.scope.atoms[(S if S in (source, target) else target).name]
                message = (
                    f"expected a rule that takes {source} ({atoms[source]}) to {target}"
                    f" ({atoms[target]}), found none:"
                    f" write `rule {source} => {target} = fun x -> ...`"
                )
                self.diagnostics.append(declaration.error(declaration.parts[0], message))


def _converts(meaning: Closed) -> bool:
    return not isinstance(meaning.term, terms.Neutral | terms.Scheme)


def _never_fails(meaning: Closed) -> bool:
    return all(
        _never_fails(tensor.backoff)
        if tensor.backoff
        else tensor.name == BASE_VECTORS or not tensor.category
        for tensor in meaning.tensors
    )


def _tensors(meanings: list[Closed]) -> Iterator[Tensor]:
    """Yield the tensors that some meanings use, or back off to."""
    waiting = [tensor for meaning in meanings for tensor in meaning.tensors]
    seen = set()
    for tensor in waiting:
        if tensor.name not in seen:
            seen.add(tensor.name)
            waiting += tensor.backoff.tensors if tensor.backoff else ()
            yield tensor


def _addition(type_: Data) -> Closed:
    body = terms.Primitive("add", (terms.Variable(0), terms.Variable(1)), (type_, type_), type_)
    return Closed(terms.Lambda(terms.Lambda(body)), types.curried(type_, type_, type_))


def _concatenation(type_: Data) -> Closed:
    space = types.concatenation(type_)
    body = terms.Primitive("concat", (terms.Variable(0),), (type_,), space)
    return Closed(terms.Lambda(body), types.Function(type_, space))


def readers_of(tables: Iterable[str]) -> list[str]:
    """Name a few shipped models that between them read the tables which a trainer makes.

    >>> readers_of(["from_subject", "from_object", "adverb"])
    ['cas', 'tensor-skipgram']
    """
    unread, readers = set(tables) - {BASE_VECTORS}, []
    for name in ("cas", "code", "cube", "relational", "tensor-skipgram", "multilinear"):
        if read := unread.intersection(tensor.name for tensor in load_model(name).tensors):
            readers.append(name)
            unread -= read
    return readers
