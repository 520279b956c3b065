"""The passes that make events of verbs and adjectives, and of the nouns after a copula."""

from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.english.prepositions import PARTICLES, PRODUCTIVE_PARTICLES, SURE_PARTICLES
from ccgcomp.english.pronouns import NOMINAL, PRO_NOUN
from ccgcomp.reading.graph import Arc, Node, Reading
from ccgcomp.reading.knowledge import knowledge


def read_predicates(reading: Reading) -> None:
    """Make an event of each verb and predicative adjective, with its dependants for arguments."""
    for node in reading.nodes:
        if node.form and not (node.leaf.is_punctuation or node.quantity):
            kind = "adjective" if node.form == "adj" else "verb"
            reading.add_event(node, node.lemma, kind, list(node.dependants))
            if kind == "verb":
                _join_particle(node)


def _join_particle(verb: Node) -> None:
    """Make "call" and "off" one predicate, even if "off the merger" was read as one phrase."""
    for arc in verb.arguments:
        is_adverb = arc.role in ("modifier", "complement") and not arc.node.dependants
        particle = arc.node.word if is_adverb else arc.role
        if particle not in PARTICLES or arc.node.token < verb.token:
            continue
        predicate = f"{verb.predicate} {particle}"
        is_known = predicate in knowledge().phrasal_verbs
        if is_adverb and (is_known or particle in PRODUCTIVE_PARTICLES):
            verb.arguments.remove(arc)
        elif is_known and particle == verb.after.word and particle in SURE_PARTICLES:
            objects = verb.fillers("object")
            if objects and arc.node not in objects:
                continue
            arcs = (Arc("object", a.node) if a.role == particle else a for a in verb.arguments)
            verb.arguments = list(dict.fromkeys(arcs))
        else:
            continue
        verb.predicate = predicate
        return


def read_copulas(reading: Reading) -> None:
    """Make the noun of "is a cyst" the predicate. A name, value or pronoun leaves "be" as it is."""
    for copula in [event for event in reading.predicates if event.predicate == COPULA]:
        complements = copula.fillers("complement")
        for adjective in filter(_is_bare_adjective, complements):
            rest = [arc for arc in copula.arguments if arc.node.form != "adj"]
            adjective.arguments = list(dict.fromkeys(adjective.arguments + rest))
            copula.heirs.append(adjective)  # as in "it is easy to open the box"
        if all(map(_is_common_noun, complements)):
            others = [arc for arc in copula.arguments if arc.role != "complement"]
            for noun in complements:
                reading.add_event(noun, noun.lemma, "noun", [*others, Arc("complement", noun)])
                noun.elided = copula.elided
                copula.heirs.append(noun)
        for heir in copula.heirs:
            heir.copula, copula.predicate = copula, None
            reading.predicates.pop(copula, None)


def _is_bare_adjective(node: Node) -> bool:
    """Tell an adjective from a clause that ends in one, as in "it is odd that bats are blind"."""
    has_copula = any(marker.lemma == COPULA for marker in node.markers)
    return node.form == "adj" and bool(node.predicate) and not has_copula


def _is_common_noun(node: Node) -> bool:
    is_pronoun = node.word in NOMINAL or node.word == PRO_NOUN or node.about is not node
    return not (node.predicate or node.form or node.name or node.quantity or is_pronoun)
