"""The pass for nouns that name events, as "acquisition" does, and for their light verbs."""

from math import exp

from ccgcomp.english.auxiliaries import HAPPENING_VERBS, LIGHT_VERBS
from ccgcomp.english.determiners import QUANTIFIERS
from ccgcomp.english.inflection import is_gerund
from ccgcomp.english.lemmas import base_form
from ccgcomp.english.prepositions import AGENT, DATIVE
from ccgcomp.english.verbs import DATIVE_VERBS
from ccgcomp.reading.graph import Arc, Node, Reading
from ccgcomp.reading.knowledge import implications, noun_model
from ccgcomp.reading.noun_features import Candidate, NounUse, noun_uses

# The least probabilities, as chosen on QANom's development split.
_EVENT = 0.3  # that a noun names an event
_BARE_EVENT = 0.7  # the same, if it has no subject or object, or is mostly for a thing
_OWN_ROLE = 0.15  # that it names an event, and that one of its dependants has a role in that
_OUTSIDE_ROLE = 0.22  # the same, for a phrase outside its own
_HAPPENING = 3  # quarters of a noun's senses, with fewer of which it needs a subject or an object


def read_nominalisations(reading: Reading) -> None:
    """Make an event of each noun that names one, and give its phrases the roles of its verb."""
    model = noun_model()
    for use in noun_uses(reading, model.nouns, model.classes):
        node = use.node
        if use.is_thing and len(use.noun.verb) > len(node.lemma):
            continue  # the verb is made from the noun, as "acidify" is
        odds = exp(sum([model.event_weights.get(feature, 0) for feature in use.features()]))
        probability = odds / (1 + odds)
        if probability < (_BARE_EVENT if use.is_thing else _EVENT) or node.about is not node:
            continue  # the second if it is a quantifier, as in "a number of banks"
        arcs = _arguments(use, probability)
        is_plain = use.noun.happening >= _HAPPENING and probability >= _BARE_EVENT
        if is_plain or any(role in ("subject", "object") for role, _ in arcs):
            reading.add_event(node, use.noun.verb, "nominalisation", arcs)
    for verb in list(reading.predicates):
        _read_gerunds(reading, verb)


def _read_gerunds(reading: Reading, verb: Node) -> None:
    """Make an event of the last word of "kept it from landing", which parses as a noun."""
    for role, node in verb.dependants:
        is_bare = node.before.word == role and is_gerund(node.word) and not node.predicate
        if is_bare and (role, verb.predicate) in implications():
            doers = verb.fillers("object") or verb.fillers("subject")
            arcs = [*(Arc("subject", doer) for doer in doers), *node.dependants]
            reading.add_event(node, base_form(node.word, "VERB"), "nominalisation", arcs)


def read_light_verbs(reading: Reading) -> None:
    """Give each noun the tense, polarity and circumstances of its light verb."""
    for noun in reading.predicates:
        if noun.kind != "nominalisation" or noun.elided != noun.is_copy:
            continue
        if light := _light_verb(noun):
            light.kind = "light"
            noun.tense, noun.denial = light.tense, noun.denial or light.denial
            noun.modality += light.modality
            noun.links += light.links
            taken = {node for _, node in noun.arguments} | {noun}
            for role, node in light.arguments:
                if role == "indirect-object" and not noun.fillers("object"):
                    role = "object"  # as in "gave the door a push"
                elif role in ("subject", "object"):
                    continue
                if node not in taken:
                    noun.arguments.append(Arc(_dative(noun.predicate, role), node))


def _light_verb(noun: Node) -> Node | None:
    for role, verb in noun.governors:
        if verb.form and verb.predicate:
            objects = verb.fillers("object")
            spellings = verb.predicate, " ".join([verb.predicate, *(n.lemma for n in objects)])
            is_happening = role == "subject" and not HAPPENING_VERBS.isdisjoint(spellings)
            if is_happening or (noun in objects and verb.predicate in LIGHT_VERBS):
                return verb
    return None


def _arguments(use: NounUse, probability: float) -> list[Arc]:
    roles: dict[Node, str] = {}
    if (light := _light_verb(use.node)) and use.node in light.fillers("object"):
        roles = dict.fromkeys(light.fillers("subject"), LIGHT_VERBS[str(light.predicate)])
    roles |= _roles(use, probability, set(roles.values()))
    arcs = [Arc(role, other) for other, role in roles.items()]
    for role, other in use.node.dependants:
        if other not in roles and not (role == "modifier" and other.word in QUANTIFIERS):
            is_clause = role == "modifier" and other.form in ("b", "dcl")  # "an attempt to leave"
            arcs.append(Arc("complement" if is_clause else _dative(use.noun.verb, role), other))
    return arcs


def _roles(use: NounUse, probability: float, filled: set[str]) -> dict[Node, str]:
    """Give each role to its likeliest phrase, and to any that are coordinated with that."""
    weights, scored = noun_model().role_weights, []
    candidates = [each for each in use.candidates() if not _is_count(each)]
    for candidate in candidates:
        rows = [row for feature in candidate.features if (row := weights.get(feature))]
        odds = [exp(sum(column)) for column in zip(*rows, strict=True)]
        least = _OUTSIDE_ROLE if candidate.is_outside else _OWN_ROLE
        for role, own in zip(("subject", "object"), odds, strict=True):
            if (joint := probability * own / (1 + sum(odds))) >= least:
                scored.append((joint, role, candidate.path, candidate.node))
    roles: dict[Node, str] = {}
    paths: dict[str, str] = dict.fromkeys(filled, "")
    for _, role, path, node in sorted(scored, reverse=True):
        is_conjunct = paths.get(role) == path and path not in ("compound", "adjective")
        if node not in roles and (role not in paths or is_conjunct):
            roles[node], paths[role] = role, path
    for path in (AGENT, "possessor"):
        if "subject" not in {*roles.values(), *filled}:
            roles = {each.node: "subject" for each in candidates if each.path == path} | roles
    return roles


def _is_count(candidate: Candidate) -> bool:
    """Tell whether a phrase only says how many there are of the noun."""
    is_modifier = candidate.path in ("compound", "adjective")
    return candidate.path == "number" or (is_modifier and candidate.node.word in QUANTIFIERS)


def _dative(verb: str | None, role: str) -> str:
    return "indirect-object" if role == DATIVE and verb in DATIVE_VERBS else role
