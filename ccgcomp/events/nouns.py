"""Nouns that name events, as "acquisition" does, and the light verbs that carry them."""

from math import exp

from ccgcomp.english.verbs import DATIVE_VERBS
from ccgcomp.events.arguments import Arguments
from ccgcomp.events.clauses import Clause
from ccgcomp.events.english import HAPPENING_VERBS, LIGHT_VERBS, QUANTIFIERS
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.knowledge import NounModel
from ccgcomp.events.noun_features import Candidate, NounUse, noun_uses

# The least probabilities, as chosen on QANom's development split.
_EVENT = 0.3  # that a noun names an event
_BARE_EVENT = 0.7  # the same, if it has no subject or object, or is mostly for a thing
_OWN_ROLE = 0.15  # that it names an event, and that one of its dependants has a role in that
_OUTSIDE_ROLE = 0.22  # the same, for a phrase outside its own
_HAPPENING = 3  # quarters of a noun's senses, with fewer of which it needs a subject or an object


class Nominalisations:
    """Finds the nouns that name events, and gives their phrases the roles of their verbs."""

    def __init__(
        self, graph: WordGraph, arguments: Arguments, verbs: dict[int, Clause], model: NounModel
    ) -> None:
        self._graph, self._arguments, self._verbs, self._model = graph, arguments, verbs, model
        self._carried: list[tuple[Clause, Clause]] = []

    def clauses(self) -> dict[int, Clause]:
        """Return the clause of each noun that names an event, by its node."""
        model, clauses = self._model, {}
        for use in noun_uses(self._arguments, model.nouns, model.classes):
            if use.is_thing and len(use.noun.verb) > len(self._graph.lemmas[use.node]):
                continue  # the verb is made from the noun, as "acidify" is
            odds = exp(sum([model.event_weights.get(feature, 0) for feature in use.features()]))
            probability = odds / (1 + odds)
            if probability < (_BARE_EVENT if use.is_thing else _EVENT):
                continue
            if self._arguments.nominal(use.node).head != use.node:
                continue  # it is a quantifier, as in "a number of banks"
            light = self._light_verb(use.node)
            clause = self._clause(use, probability, light)
            is_plain = use.noun.happening >= _HAPPENING and probability >= _BARE_EVENT
            if is_plain or clause.nodes("subject", "object"):
                clauses[use.node] = clause
                if light:
                    self._carried.append((light, clause))
        return clauses

    def take_from_light_verbs(self) -> None:
        """Give each noun the tense, polarity and circumstances of its light verb."""
        for light, clause in self._carried:
            light.kind = "light"
            clause.tense, clause.negated = light.tense, clause.negated or light.negated
            clause.modality += light.modality
            clause.links += light.links
            taken = {node for _, node in clause.arcs} | {clause.node}
            for role, node in light.arcs:
                if role == "indirect-object" and not clause.nodes("object"):
                    role = "object"  # as in "gave the door a push"
                elif role in ("subject", "object"):
                    continue
                if node not in taken:
                    clause.arcs.append(Arc(self._dative(clause.predicate, role), node))

    def _light_verb(self, node: int) -> Clause | None:
        for role, governor in self._graph.governors.get(node, ()):
            if verb := self._verbs.get(governor):
                objects = [self._graph.lemmas[n] for n in verb.nodes("object")]
                is_happening = {verb.predicate, " ".join([verb.predicate, *objects])}
                if (role == "subject" and is_happening & HAPPENING_VERBS) or (
                    node in verb.nodes("object") and verb.predicate in LIGHT_VERBS
                ):
                    return verb
        return None

    def _clause(self, use: NounUse, probability: float, light: Clause | None) -> Clause:
        graph, node, verb = self._graph, use.node, use.noun.verb
        roles: dict[int, str] = {}
        if light and node in light.nodes("object"):
            roles = dict.fromkeys(light.nodes("subject"), LIGHT_VERBS[light.predicate])
        roles |= self._roles(use, probability, set(roles.values()))
        arcs = [Arc(role, other) for other, role in roles.items()]
        for role, other in graph.dependants[node]:
            is_quantifier = role == "modifier" and graph.words[other] in QUANTIFIERS
            if role == "modifier" and graph.predicates.get(other) in ("b", "dcl"):
                role = "complement"  # as in "an attempt to leave"
            if other not in roles and not is_quantifier:
                arcs.append(Arc(self._dative(verb, role), other))
        is_denied = self._arguments.nominal(node).quantifier in ("no", "neither")
        return Clause(node, verb, "nominalisation", arcs, node, node >= graph.size, is_denied)

    def _roles(self, use: NounUse, probability: float, filled: set[str]) -> dict[int, str]:
        """Give each role to its likeliest phrase, and to any that are coordinated with that."""
        weights, scored = self._model.role_weights, []
        candidates = [each for each in use.candidates() if not self._is_count(each)]
        for candidate in candidates:
            rows = [row for feature in candidate.features if (row := weights.get(feature))]
            odds = [exp(sum(column)) for column in zip(*rows, strict=True)]
            least = _OUTSIDE_ROLE if candidate.is_outside else _OWN_ROLE
            for role, own in zip(("subject", "object"), odds, strict=True):
                if (joint := probability * own / (1 + sum(odds))) >= least:
                    scored.append((joint, role, candidate.path, candidate.node))
        roles: dict[int, str] = {}
        paths: dict[str, str] = dict.fromkeys(filled, "")
        for _, role, path, node in sorted(scored, reverse=True):
            is_conjunct = paths.get(role) == path and path not in ("compound", "adjective")
            if node not in roles and (role not in paths or is_conjunct):
                roles[node], paths[role] = role, path
        for path in ("by", "possessor"):
            if "subject" not in {*roles.values(), *filled}:
                roles = {each.node: "subject" for each in candidates if each.path == path} | roles
        return roles

    def _is_count(self, candidate: Candidate) -> bool:
        """Tell whether a phrase only says how many there are of the noun."""
        is_quantifier = self._graph.words[candidate.node] in QUANTIFIERS
        is_modifier = candidate.path in ("compound", "adjective")
        return candidate.path == "number" or (is_quantifier and is_modifier)

    @staticmethod
    def _dative(verb: str, role: str) -> str:
        return "indirect-object" if role == "to" and verb in DATIVE_VERBS else role
