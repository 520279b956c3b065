"""Who did what to whom: a term evaluated over the heads of phrases in place of vectors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise, product
from typing import NamedTuple

from ccgcomp.english.auxiliaries import AUXILIARIES, COPULA, PASSIVE, SUBJECT_CONTROL
from ccgcomp.english.connectives import CONJUNCTIONS, SUBORDINATORS
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.prepositions import COMPOUND_PREPOSITIONS, PREPOSITIONS
from ccgcomp.english.pronouns import EXISTENTIAL, PIED_PIPED
from ccgcomp.errors import LimitError
from ccgcomp.language.patterns import matches
from ccgcomp.reading.graph import CORE_ROLES, Reading
from ccgcomp.semantics.evaluator import Evaluator, Value, curry
from ccgcomp.semantics.scheme import Plan, Scheme, plan_for
from ccgcomp.syntax.category import NP, PP, PREDICATIVE, VP, Atom, Category, Functor, N, S
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.term import Term, Word

_CLAUSE_TYPES = ("em", "bem", "qem", "wq", "for")
_LINKING_WORDS = PREPOSITIONS | SUBORDINATORS | CONJUNCTIONS
ROLES = {*CORE_ROLES, "modifier", "possessor", *_LINKING_WORDS}
ROLES |= set(map(" ".join, COMPOUND_PREPOSITIONS))
_PREDICATE_FORMS = frozenset({"dcl", "b", "ng", "pt", "pss", "adj", "q", "inv"})
MAX_EDGES, MAX_EDGES_PER_WORD = 50_000, 20
"""Lists that share one another's items make edges by the square of their length."""
_MOST_FRAMES = 50  # of one word, so that a list does not outweigh a corpus's other sentences


class Dependency(NamedTuple):
    """A relation between two tokens, by their positions."""

    predicate: int
    role: str
    argument: int


class _Head(NamedTuple):
    token: int
    preposition: str = ""


def read_dependencies(reading: Reading, term: Term) -> None:
    """Give a reading its copies of elided words, and every edge that the grammar states."""
    term = _with_copies(reading, term)
    heads, nodes = _MarkingEvaluator(term), reading.nodes
    reading.roots = [nodes[head.token] for head in heads.evaluate(term) or ()]
    for head, role, dependant in sorted(heads.dependencies, key=lambda arc: arc[::-1]):
        nodes[head].attach(role, nodes[dependant])
    for head, marker in heads.markers:
        nodes[head].markers.append(nodes[marker])
        nodes[marker].hosts.append(nodes[head])
    for index, form in heads.forms.items():
        nodes[index].form = form
    for index, joined in heads.conjuncts.items():
        nodes[index].conjuncts = [nodes[head] for head in joined]


def _with_copies(reading: Reading, term: Term) -> Term:
    """Add a node for each copy of a word, and return the term with a leaf for each node."""
    if not term.ellipses:
        return term
    copies = dict.fromkeys(step[:2] for step in term.steps if isinstance(step, Word) and step.copy)
    indices = {copy: reading.add_copy(copy[0]).index for copy in copies}
    steps = [
        Word(indices[step[:2]], 0, step.category) if isinstance(step, Word) and step.copy else step
        for step in term.steps
    ]
    return replace(term, steps=tuple(steps), leaves=tuple(node.leaf for node in reading.nodes))


def dependencies(term: Term) -> set[Dependency]:
    """Return the edges that the grammar states, for work on a corpus that needs no reading."""
    return _evaluated(term).dependencies


def argument_heads(term: Term, category: Category) -> set[tuple[int, ...]]:
    """Return the token and the argument heads of each word of a category.

    An argument that it lacks has the head -1, and one that it only hands on is left out.
    """
    return _evaluated(term, category).frames


def _evaluated(term: Term, watched: Category | None = None) -> "HeadEvaluator":
    heads = HeadEvaluator(term, watched)
    heads.evaluate(term)
    return heads


def role_names(leaves: Sequence[Leaf]) -> list[str | None]:
    """Return the role that each word names if it links two phrases, or "" if it can name none.

    The last word of "out of" names the whole preposition, and the first has None.
    """
    names: list[str | None] = [leaf.lemma * (leaf.lemma in _LINKING_WORDS) for leaf in leaves]
    for index, (first, last) in enumerate(pairwise(leaves)):
        if names[index + 1] and (first.word.lower(), last.lemma) in COMPOUND_PREPOSITIONS:
            is_head = first.category.target.feature == "adj" or first.category.bare in (N, NP)
            if not is_head and last.category.target.feature != "to":
                names[index : index + 2] = None, f"{first.word.lower()} {last.lemma}"
    return names


class HeadEvaluator(Scheme[int], Evaluator):
    """Collects a term's dependencies. An atom's value is its heads: several, if coordinated."""

    def __init__(self, term: Term, watched: Category | None = None) -> None:
        super().__init__()
        self.watched = watched
        self.frames: set[tuple[int, ...]] = set()
        self.lemmas = [leaf.lemma for leaf in term.leaves]
        self.roles = role_names(term.leaves)
        self.dependencies: set[Dependency] = set()
        self._room = 0

    def word(self, word: Word, leaf: Leaf) -> Value:
        category = word.category
        if leaf.is_punctuation or category.is_punctuation or self.roles[word.token] is None:
            return self.neutral(category)
        match category.bare:
            case Functor(Functor(result, "\\", left), "/", right) if (
                leaf.lemma in CONJUNCTIONS and result is left is right
            ):
                return curry(lambda both: self.coordinate(left, both[1], both[0], None, S), 2)
        plan = plan_for(category, subject_control=leaf.lemma in SUBJECT_CONTROL)
        return self.scheme(plan, word.token)

    def silent_word(self, category: Category, children: tuple[Category, ...]) -> Value:
        return self.scheme(plan_for(category, *children), None)

    def alone(self, word: int, atom: Atom) -> Value:
        return (_Head(word),)

    def conjoin(self, atom: Atom, left: Value, right: Value) -> Value:
        return tuple(dict.fromkeys((left or ()) + (right or ()))) or None

    def _evaluate(self, term: Term) -> Value:
        self._room = MAX_EDGES + MAX_EDGES_PER_WORD * len(term.leaves)
        return super()._evaluate(term)

    def _series(self, categories: tuple[Category, ...], *values: Value) -> Value:
        """Join the heads of all sentences at once, which pair by pair takes quadratic time."""
        heads = (
            super(HeadEvaluator, self)._series((c,), v)
            for c, v in zip(categories, values, strict=True)
        )
        return tuple(dict.fromkeys(head for each in heads for head in each or ())) or None

    def _spend(self, edges: int) -> None:
        self._room -= edges
        if self._room < 0:
            raise LimitError(
                f"a text may have at most {MAX_EDGES:,} relations, and {MAX_EDGES_PER_WORD} more"
                " for each word: its lists are too long to pair with one another"
            )

    def conclude(
        self, plan: Plan, word: int | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        own = None if word is None or plan.fills_gap else (_Head(word),)
        lemma = "" if word is None else self.lemmas[word]
        if word is not None and self.watched and matches(self.watched, plan.category):
            parts = sorted(zip(plan.parts, results, strict=True), key=lambda both: both[0].position)
            tokens = ([head.token for head in heads or ()] or [-1] for _, heads in parts)
            self.frames.update(islice(product([word], *tokens), _MOST_FRAMES))
        if own and self._is_pied_piping(plan, own):
            return self._pied_piped(plan, own, arguments, results)
        if plan.host is not None:
            if plan.parts[0].position == plan.host or plan.arguments[plan.host].arguments:
                return self._modified(plan, own, results)
            return arguments[plan.host]  # a relative clause, whose own verb relates the noun
        if own is None or self._is_auxiliary(plan, lemma):
            return next(filter(None, reversed(results)), None)
        if plan.target is PP and results and (role := self.roles[own[0].token]):
            return tuple(_Head(head.token, role) for head in results[-1] or ()) or own
        if plan.target.bare is NP and results and plan.parts[-1].category.target.bare is N:
            for owner in results[:-1]:
                self._relate(results[-1], "possessor", owner)
            if not results[:-1] and lemma not in ARTICLES:
                self._relate(results[-1], "modifier", own)
            return results[-1]
        if plan.target.feature in _CLAUSE_TYPES and results:
            return results[-1]
        self._govern(plan, own, lemma, arguments, results)
        return own

    def _modified(self, plan: Plan, own: Value, results: list[Value]) -> Value:
        """Relate a host to its modifier's word, or to the phrases which that word introduces."""
        host, *others = results
        role = self.roles[own[0].token] if own else "modifier"
        is_article = own and self.lemmas[own[0].token] in ARTICLES
        if not any(others):
            self._relate(host, "modifier", None if is_article else own)
        for part, other in zip(plan.parts[1:], others, strict=True):
            if own and (is_article or (part.category.bare is N and not role)):  # "this year"
                self._relate(host, "modifier", other)
                self._relate(other, "modifier", None if is_article else own)
            elif role:
                self._relate(host, role, other)
            elif other:
                self._relate(host, "modifier", own)
                self._relate(own, "complement", other)
        return host or own

    def _is_pied_piping(self, plan: Plan, own: Value) -> bool:
        """Tell whether a preposition has come to the front of its clause, as in "in which"."""
        kinds = [category.bare for category in plan.arguments[:2]]
        is_preposition = self.lemmas[own[0].token] in PREPOSITIONS
        return is_preposition and kinds == [NP, S] and plan.slashes[1] == "/" and plan.host != 1

    def _pied_piped(
        self, plan: Plan, own: Value, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        noun, clause = arguments[:2]
        host = clause if plan.host is None else results[0]
        is_pronoun = any(self.lemmas[head.token] in PIED_PIPED for head in noun or ())
        is_relative = is_pronoun and plan.target.bare in (N, NP)
        self._relate(clause, self.roles[own[0].token] or "", host if is_relative else noun)
        return host

    def _is_auxiliary(self, plan: Plan, lemma: str) -> bool:
        """Tell whether a word only helps its verb phrase, as a copula before an adjective does."""
        if len(plan.parts) != 1 or plan.parts[0].category.bare is not VP:
            return False
        feature = plan.parts[0].category.target.feature
        is_helper = lemma in AUXILIARIES or (lemma == PASSIVE and feature == "pss")
        return is_helper and len(plan.arguments) == 2

    def _govern(
        self, plan: Plan, own: Value, lemma: str, arguments: tuple[Value, ...], results: list[Value]
    ) -> None:
        for part, result in zip(plan.parts, results, strict=True):
            is_noun = part.category.bare is NP and part.category is not PREDICATIVE
            if not is_noun or plan.target.bare is not S:
                self._relate(own, "complement", result)
        if plan.target.bare is not S:
            return
        nouns = [i for i, category in enumerate(plan.arguments) if category.bare is NP]
        before = [i for i in nouns if plan.slashes[i] == "\\"]
        is_inverted = plan.target.feature in ("q", "inv", "dcl")
        subject = before[-1] if before else nouns[0] if nouns and is_inverted else None
        objects = [i for i in nouns if i != subject and plan.arguments[i] is not PREDICATIVE]
        if objects and plan.extracts_subject:
            objects.pop()
        if subject is not None and plan.target.feature == "pss":
            objects.insert(0, subject)
            subject = None
        elif objects and subject is not None and self._is_expletive(arguments[subject]):
            subject = objects.pop()
        if subject is not None:
            self._relate(own, "subject", arguments[subject])
        for index in objects:
            role = "object" if index == objects[-1] else "indirect-object"
            self._relate(own, "complement" if lemma == COPULA else role, arguments[index])

    def _is_expletive(self, heads: Value) -> bool:
        return any(self.lemmas[head.token] == EXISTENTIAL for head in heads or ())

    def _relate(self, predicates: Value, role: str, arguments: Value) -> None:
        self._spend(len(predicates or ()) * len(arguments or ()))
        for predicate in predicates or ():
            for token, preposition in arguments or ():
                if token != predicate.token:
                    self.dependencies.add(Dependency(predicate.token, preposition or role, token))


class _MarkingEvaluator(HeadEvaluator):
    """Also notes the words that dependencies leave out: auxiliaries, conjunctions and the like."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.forms: dict[int, str] = {}
        self.markers: dict[tuple[int, int], None] = {}
        """Each head, with a word that passes it on."""
        self.conjuncts: dict[int, dict[int, None]] = defaultdict(dict)

    def conclude(
        self, plan: Plan, word: int | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        heads = super().conclude(plan, word, arguments, results)
        if word is not None:
            self._spend(len(heads or ()))
            for head in heads or ():
                if head.token != word:
                    self.markers[head.token, word] = None
                elif plan.host is None and plan.target.feature in _PREDICATE_FORMS:
                    self.forms[word] = plan.target.feature
        return heads

    def with_conjunction(self, atom: Atom, value: Value, word: Value, joiner: Category) -> Value:
        if value and isinstance(word, tuple):
            self.conjuncts[word[0].token].update(dict.fromkeys(head.token for head in value))
        return value
