"""Which event each "not", "never", "no", "neither", "without" and "instead of" denies."""

from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.events.arguments import Arguments, is_denied_quantifier
from ccgcomp.events.clauses import Clause, Clauses
from ccgcomp.events.contrasts import head_after, rejected_phrase, split_off
from ccgcomp.events.english import CORE_ROLES, FOCUSING
from ccgcomp.events.graph import Arc

_CUES = frozenset({"not", "never", "no", "neither", "nor", "without", "instead", "rather"})
_NOBODY = frozenset({"nobody", "nothing", "none", "one", "no-one"})
_REACH = 12  # tokens after a cue, within which the head of its phrase is sought
_QUESTION_REACH = 24  # tokens between "whether" and "or not"


class Denials:
    """Marks the clauses that are denied, and takes the words that deny out of their arguments."""

    def __init__(self, arguments: Arguments, clauses: Clauses) -> None:
        self.graph, self.arguments, self.clauses = arguments.graph, arguments, clauses
        self._spent: set[int] = set()
        self._cues: dict[Clause, int] = {}
        """For each clause that a "not" or a "never" denies, that word."""

    def apply(self) -> None:
        """Read every cue of the text, and then split the clauses that hold a contrast."""
        graph, arguments, rejected = self.graph, self.arguments, []
        absorbed: list[int] = []
        for node, lemma in enumerate(graph.lemmas):
            if lemma not in _CUES or graph.tokens[node] in arguments.quantities:
                continue
            if contrast := rejected_phrase(graph, node):
                self._spent.update(contrast[0])
                rejected.append(contrast[1])
            else:
                self._read_cue(node, lemma)
        for clause in self.clauses.all:
            if self._spent:
                clause.arcs = [a for a in clause.arcs if graph.tokens[a.node] not in self._spent]
            negatives = [arc.node for arc in clause.arcs if self._is_negative(clause, arc)]
            if len(negatives) == 1 and self._is_denied_again(clause, negatives[0]):
                clause.negated = False
                arguments.make_universal(negatives[0])
            else:
                clause.negated |= bool(negatives)
            absorbed += negatives
        arguments.excluded.difference_update(absorbed)
        arguments.drop(self._spent)
        for head in rejected:
            if head in graph.predicates:
                self._deny(head)
            elif not split_off(arguments, self.clauses, head, negated=True):
                arguments.excluded.add(head)
        for token in range(graph.size):
            if graph.words[token] == "but" and graph.word(token + 1) not in ("not", "also"):
                chosen = head_after(graph, range(token, token + 1))
                if chosen is not None and self._ends_clause(chosen, token):
                    split_off(arguments, self.clauses, chosen, negated=False)

    def _ends_clause(self, head: int, but: int) -> bool:
        """Tell "not oil but butter" from "but" and the start of another clause."""
        graph = self.graph
        governors = [node for _, node in graph.governors.get(head, ())]
        is_exception = graph.word(but - 1) in ("nobody", "nothing", "none", "one")
        is_joined = is_exception or head in graph.conjuncts.get(but, ())
        return head not in graph.predicates and (is_joined or all(n < but for n in governors))

    def _read_cue(self, node: int, lemma: str) -> None:
        graph = self.graph
        token = graph.tokens[node]
        following = graph.word(token + 1)
        if lemma == "without":
            self._read_without(token)
        elif lemma == "no" and following == "longer":
            self._deny(*graph.hosts.get(node, ()))
            self._spent |= {token, token + 1}
        elif lemma == "not" and following in FOCUSING:
            self._spent |= {token, token + 1}
        elif lemma == "not" and self._is_tag(token):
            self._spent |= {token - 1, token}
            heads = {*graph.hosts.get(node, ()), *(n for _, n in graph.governors.get(node, ()))}
            for copy in self.clauses.at(*(head for head in heads if head >= graph.size)):
                self.clauses.remove(copy)
        elif lemma in ("neither", "nor"):
            heads = {*graph.conjuncts.get(node, ())} or {*self._verbs_of(node + 1)}
            heads = heads or {*graph.hosts.get(node, ())}
            if verbs := heads & graph.predicates.keys():
                self._deny(*verbs)
                self._spent.add(token)
        elif lemma in ("not", "never") and not is_denied_quantifier(graph, token):
            scope = self._scope(node)
            for clause in self.clauses.at(*scope):
                self._deny_by(clause, node)
            self.arguments.excluded.update(head for head in scope if head not in self.clauses)
            self._spent.add(token)

    def _deny_by(self, clause: Clause, cue: int) -> None:
        """Deny a clause, or affirm it if the cue is the second of two, as in "never did not"."""
        graph, first = self.graph, self._cues.pop(clause, None)
        cancels = (
            first is not None
            and first < cue < clause.node < graph.size
            and graph.lemmas[cue] == "not"
            and all(graph.lemmas[token] in AUXILIARIES for token in range(first + 1, cue))
        )
        clause.negated = not cancels
        if not cancels:
            self._cues[clause] = cue

    def _is_denied_again(self, clause: Clause, subject: int) -> bool:
        """Tell "nobody did not sign" from "did not sign nothing" and "no news is not good"."""
        graph, cue = self.graph, self._cues.get(clause, -1)
        is_pronoun = graph.words[subject] in _NOBODY
        is_in_order = (
            subject < cue < clause.node < graph.size and "," not in graph.words[subject:cue]
        )
        return is_pronoun and is_in_order and graph.lemmas[cue] == "not"

    def _read_without(self, token: int) -> None:
        """Deny the event of "without paying", "without payment" and "without her paying"."""
        graph = self.graph
        for head in range(token + 1, min(graph.size, token + _REACH)):
            if any(role == "without" for role, _ in graph.governors.get(head, ())):
                has_gerund = head not in graph.predicates and graph.predicates.get(head + 1) == "ng"
                self._deny(head + has_gerund)
                for gerund in self.clauses.at(head + 1) if has_gerund else ():
                    others = (arc for arc in gerund.arcs if arc.role != "subject")
                    gerund.arcs = [Arc("subject", head), *others]

    def _is_tag(self, token: int) -> bool:
        """Tell whether a "not" is that of "whether or not", or of a final "or not"."""
        graph = self.graph
        is_final = not graph.word(token + 1) or graph.leaves[token + 1].is_punctuation
        before = graph.words[max(0, token - _QUESTION_REACH) : token]
        return graph.word(token - 1) == "or" and (is_final or "whether" in before)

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
        graph = self.graph
        if node in graph.predicates:
            return [node]
        heads = graph.hosts.get(node, ()) if graph.lemma(node) in AUXILIARIES else ()
        return [head for head in heads if head in graph.predicates]

    def _deny(self, *nodes: int) -> None:
        for clause in self.clauses.at(*nodes):
            clause.negated = True

    def _is_negative(self, clause: Clause, arc: Arc) -> bool:
        """Tell whether an argument such as "no passengers" denies this clause, and not another."""
        graph, arguments = self.graph, self.arguments
        if arc.node in graph.predicates or graph.words[arc.node] == "no":  # as in "No, he left"
            return False
        quantifier = arguments.nominal(arc.node).quantifier
        if quantifier not in ("no", "neither") and arc.node not in arguments.excluded:
            return False
        token = graph.tokens[arc.node]
        if arc.role not in (*CORE_ROLES, "to", "modifier"):
            return graph.lemma(token + 1) in AUXILIARIES and token < clause.node  # "at no time did"
        if clause.kind != "noun" and graph.tokens[clause.node] in arguments.extents.of(token):
            return False  # a relative clause
        if clause.kind == "nominalisation":
            return token in arguments.extents.of(graph.tokens[clause.node])
        return not any(
            role != "subject" and any(node == arc.node for _, node in graph.dependants[governor])
            for role, governor in graph.governors.get(clause.verb, ())
        )
