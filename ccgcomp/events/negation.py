"""Which event each "not", "never", "no", "neither", "without" and "instead of" denies."""

from dataclasses import replace

from ccgcomp.events.arguments import Arguments, is_denied_quantifier
from ccgcomp.events.clauses import Clause, Clauses
from ccgcomp.events.english import CORE_ROLES
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.syntax.english import AUXILIARIES

_CUES = frozenset({"not", "never", "no", "neither", "nor", "without", "instead", "rather"})
_FOCUSING = "only", "just", "merely"
_CONTRAST_ROLES = "instead of", "rather than", "of", "than", "modifier"
_BEFORE_CONTRAST = ",", "and", "but", "-", "–", "—", "("
_REACH = 12  # tokens after a cue, within which the head of its phrase is sought


class Denials:
    """Marks the clauses that are denied, and takes the words that deny out of their arguments."""

    def __init__(self, graph: WordGraph, arguments: Arguments, clauses: Clauses) -> None:
        self.graph, self.arguments, self.clauses = graph, arguments, clauses
        self._spent: set[int] = set()

    def apply(self) -> None:
        graph = self.graph
        contrasts = []
        for node, lemma in enumerate(graph.lemmas):
            if lemma in _CUES and graph.tokens[node] not in self.arguments.quantities:
                if (head := self._contrasted(node)) is not None:
                    contrasts.append(head)
                else:
                    self._read_cue(node, lemma)
        for clause in self.clauses.all:
            if self._spent:
                clause.arcs = [a for a in clause.arcs if graph.tokens[a.node] not in self._spent]
            clause.negated |= any(self._is_negative(clause, arc) for arc in clause.arcs)
        self.arguments.drop(self._spent)
        for head in contrasts:
            self._split(head)

    def _read_cue(self, node: int, lemma: str) -> None:
        graph = self.graph
        token = graph.tokens[node]
        following = graph.word(token + 1)
        if lemma == "without":
            self._deny(*self._heads_after(token, "without"))
        elif lemma == "nor" and node in graph.conjuncts:
            self._deny(*(head for head in graph.conjuncts[node] if head in graph.predicates))
        elif lemma == "no" and following == "longer":
            self._deny(*graph.hosts.get(node, ()))
            self._spent |= {token, token + 1}
        elif lemma == "not" and following in _FOCUSING:
            self._spent |= {token, token + 1}
        elif lemma == "not" and self._is_tag(token):
            self._spent |= {token - 1, token}
            heads = {*graph.hosts.get(node, ()), *(n for _, n in graph.governors.get(node, ()))}
            for copy in self.clauses.at(*(head for head in heads if head >= graph.size)):
                self.clauses.remove(copy)
        elif lemma in ("neither", "nor"):
            if hosts := [host for host in graph.hosts.get(node, ()) if host in graph.predicates]:
                self._deny(*hosts)
                self._spent.add(token)
        elif lemma in ("not", "never") and not is_denied_quantifier(graph, token):
            scope = self._scope(node)
            self._deny(*scope)
            self.arguments.excluded.update(head for head in scope if head not in self.clauses)
            self._spent.add(token)

    def _is_tag(self, token: int) -> bool:
        """Tell whether a "not" is that of "whether or not", or of a final "or not"."""
        graph = self.graph
        is_final = not graph.word(token + 1) or graph.leaves[token + 1].is_punctuation
        is_marked = any(graph.word(token - back) == "whether" for back in range(2, 2 * _REACH))
        return graph.word(token - 1) == "or" and (is_final or is_marked)

    def _scope(self, node: int) -> list[int]:
        """Return the heads that a "not" denies. Its neighbours are surer than its attachment."""
        graph = self.graph
        if node < graph.size:
            before, after = node - 1, node + 1
            if graph.lemma(before) in AUXILIARIES and (heads := self._verbs_of(before)):
                return heads
            is_non_finite = graph.word(after) == "to" or graph.predicates.get(after) == "ng"
            if is_non_finite and (heads := self._verbs_of(after)):
                return heads
        return list(graph.hosts.get(node, ()))

    def _verbs_of(self, node: int) -> list[int]:
        """Return a verb itself, or the verbs of an auxiliary."""
        heads = [node] if node in self.graph.predicates else self.graph.hosts.get(node, ())
        return [head for head in heads if head in self.graph.predicates]

    def _deny(self, *nodes: int) -> None:
        for clause in self.clauses.at(*nodes):
            clause.negated = True

    def _heads_after(self, token: int, role: str) -> list[int]:
        """Return the heads of a preposition's object."""
        graph = self.graph
        following = range(token + 1, min(graph.size, token + _REACH))
        return [n for n in following if any(a.role == role for a in graph.governors.get(n, ()))]

    def _is_negative(self, clause: Clause, arc: Arc) -> bool:
        """Tell whether an argument such as "no passengers" denies this clause, and not another."""
        graph = self.graph
        if arc.node in graph.predicates:
            return False
        if self.arguments.nominal(arc.node).quantifier not in ("no", "neither"):
            return False
        if arc.role not in CORE_ROLES and arc.role not in ("to", "modifier"):
            return False
        if clause.kind != "noun" and graph.tokens[clause.node] in self.arguments.extents.of(
            graph.tokens[arc.node]
        ):
            return clause.kind == "nominalisation"  # and not a relative clause
        return not any(
            role != "subject" and any(node == arc.node for _, node in graph.dependants[governor])
            for role, governor in graph.governors.get(clause.verb, ())
        )

    def _contrasted(self, node: int) -> int | None:
        """Return the head of Y in "X, not Y", "X instead of Y" or "X rather than Y"."""
        graph = self.graph
        pair = graph.word(node), graph.word(node + 1)
        if pair in (("instead", "of"), ("rather", "than")):
            first = node + 2
        elif pair[0] == "not" and graph.word(node - 1) in _BEFORE_CONTRAST:
            first = node + 1
            if pair[1] in _FOCUSING or is_denied_quantifier(graph, node):
                return None
            if any(host >= graph.size for host in graph.hosts.get(node, ())):
                return None  # it is an ellipsis, which has a copy of the verb already
        else:
            return None
        for head in range(first, min(graph.size, first + _REACH)):
            if head in graph.predicates or any(
                governor < node or (governor in graph.predicates and role != "modifier")
                for role, governor in graph.governors.get(head, ())
            ):
                self._spent.update(range(node, first))
                return head
        return None

    def _split(self, head: int) -> None:
        """Deny a copy of the clause, with the contrasted phrase in place of its rival."""
        graph = self.graph
        if head in graph.predicates:
            self._deny(head)
            return
        self.arguments.excluded.add(head)
        for role, governor in graph.governors.get(head, ()):
            is_direct = governor in graph.predicates
            verbs = [governor] if is_direct else [n for _, n in graph.governors.get(governor, ())]
            for clause in self.clauses.at(*verbs):
                kept = [arc for arc in clause.arcs if arc.node != head]
                if not is_direct:
                    rivals = [arc for arc in kept if arc.node == governor]
                elif role in _CONTRAST_ROLES:
                    rivals = [arc for arc in kept if arc.node < head][-1:] or kept[-1:]
                else:
                    rivals = [arc for arc in kept if arc.role == role]
                if not rivals or clause.negated:
                    continue
                arcs = [arc for arc in kept if arc not in rivals] + [Arc(rivals[0].role, head)]
                clause.arcs = kept
                copy = replace(clause, arcs=arcs, negated=True, elided=True, modality=[], links=[])
                self.clauses.add_copy(copy)
                self.arguments.excluded.discard(head)
        if head not in self.arguments.excluded:
            self.arguments.drop({head})
