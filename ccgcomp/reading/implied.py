"""Events and subjects that no category states: "rising prices", "their efforts to recover"."""

from ccgcomp.english import negation
from ccgcomp.english.auxiliaries import INFINITIVE, PASSIVE_GERUND
from ccgcomp.english.casing import is_function_word
from ccgcomp.english.connectives import COORDINATING_WORDS, JUNCTIONS, LINKS, NOMINAL_LINKS
from ccgcomp.english.determiners import RANKING
from ccgcomp.english.inflection import has_degree
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.nouns import may_act
from ccgcomp.english.numbers.words import ORDINALS
from ccgcomp.english.prepositions import GENITIVE, PREPOSITIONS
from ccgcomp.english.pronouns import POSSESSIVES
from ccgcomp.english.verbs import stands_alone
from ccgcomp.reading.extents import extent, modifies
from ccgcomp.reading.graph import Arc, Node, Reading
from ccgcomp.reading.knowledge import knowledge, noun_model
from ccgcomp.syntax.category import NP, Functor, N

_ATTRIBUTIVE = Functor(N, "/", N)
_ABSTRACT = "act", "attribute", "cognition", "communication", "feeling", "state", "time"
_REACH = 4  # phrases above a noun, within which a subject is sought


def read_participles(reading: Reading) -> None:
    """Make an event of each participle that serves a noun as an adjective or a preposition."""
    for node in reading.nodes:
        if not node.hosts or node.category.target.bare not in (N, NP):
            continue
        verb = dictionary_lemmas(node.word).get("VERB", (node.word,))[0]
        if verb == node.word or node.word.endswith("s"):
            continue
        is_attributive = node.category.bare is _ATTRIBUTIVE
        if arcs := _attributive_arcs(node, verb) if is_attributive else _prepositional_arcs(node):
            reading.add_event(node, verb, "participle", arcs)


def _attributive_arcs(node: Node, verb: str) -> list[Arc]:
    """Give a participle's noun its role: object in "damaged pipe", subject in "fallen tree"."""
    if any(node.token in (host.about.name or ()) for host in node.hosts):
        return []
    if node.word.endswith("ing"):
        is_adjective = node.word in knowledge().present_participles  # and not "fishing boat"
        return [Arc("subject", host) for host in node.hosts if is_adjective]
    if dictionary_lemmas(node.word).get("NOUN", ("",))[0] == node.word:
        return []  # as "ground" and "left" are
    role = "subject" if verb in knowledge().intransitive_verbs else "object"
    return [Arc(role, host) for host in node.hosts]


def _prepositional_arcs(node: Node) -> list[Arc]:
    """Read "animals, including pigs" as its verb would."""
    arcs = []
    for host in node.hosts if node.word.endswith("ing") and node.word not in LINKS else ():
        if objects := [each for role, each in host.dependants if role == node.word]:
            arcs += [Arc("subject", host), *(Arc("object", each) for each in objects)]
    return list(dict.fromkeys(arcs))


def share_objects(reading: Reading) -> None:
    """Give the first verb of "to observe and measure the tides" its object, if it wants one."""
    for verb in reading.predicates:
        if verb.kind != "verb" or verb.is_copy or verb.fillers("object", "complement"):
            continue
        second = verb.after.after
        if verb.after.word == "," and second.word in COORDINATING_WORDS:
            for other in second.conjuncts:  # "A accepts, and B waives, all claims"
                if other > verb and other.after.word == "," and not other.is_copy:
                    objects = (arc for arc in other.dependants if arc.role == "object")
                    verb.arguments += [arc for arc in objects if arc.node > other]
        is_joined = verb.after.word in JUNCTIONS and second.form == verb.form
        if is_joined and verb.predicate not in knowledge().intransitive_verbs:
            objects = (arc for arc in second.dependants if arc.role == "object")
            verb.arguments += [a for a in objects if not stands_alone(verb.lemma, a.node.lemma)]


def join_prepositions(reading: Reading) -> None:
    """Make "as a result of" and "in spite of" one role each, and their nouns no phrase."""
    for last in (node for node in reading.tokens if node.word == GENITIVE):
        noun = last.before
        for role, head in list(noun.governors):
            phrases = (" ".join(reading.words(noun.token - n, last.token + 1)) for n in (1, 2))
            if joined := next((NOMINAL_LINKS[p] for p in phrases if p in NOMINAL_LINKS), None):
                head.detach(role, noun)
                for arc in [arc for arc in noun.dependants if arc.role == GENITIVE]:
                    noun.detach(*arc)
                    head.attach(joined, arc.node)


def attach_to_nouns(reading: Reading) -> dict[Arc, Node]:
    """Make the verbs of "a goal of winning" and "an attempt to win" depend on their nouns.

    The categories are those of a relative clause, which would have the goal do the winning.
    Return each verb with the role that it is left without, and its noun.
    """
    vacancies: dict[Arc, Node] = {}
    verbs = (node for node in reading.nodes if node.form not in (None, "dcl"))
    for verb in sorted(verbs, key=lambda node: node.token):
        role = "object" if verb.form == "pss" else "subject"
        nouns = [node for own, node in verb.dependants if own == role]
        if verb.form == "ng" and not nouns:  # the gerund was read as a noun phrase
            for marker, noun in verb.governors:
                if marker in PREPOSITIONS and not noun.form:
                    vacancies[Arc(role, verb)] = noun
        is_embedded = any(Arc("subject", node) in vacancies for _, node in verb.governors)
        for noun in (noun for noun in nouns if modifies(reading, verb, noun)):
            link = None if is_embedded else _link_to_noun(reading, verb, noun)
            if link:
                noun.attach(link, verb)
            if link or is_embedded:
                verb.detach(role, noun)
                vacancies[Arc(role, verb)] = noun
    return vacancies


def _link_to_noun(reading: Reading, verb: Node, noun: Node) -> str | None:
    """Return the preposition before a gerund, or `complement` after a noun that does no deed."""
    words = {node.word for node in verb.markers}
    if INFINITIVE in words and noun.after.word in (INFINITIVE, negation.PLAIN):
        is_abstract = noun_model().classes.get(noun.lemma) in _ABSTRACT
        return "complement" if is_abstract or _is_means(verb, noun) else None
    before = reading.tokens[extent(reading, verb, noun.token).start].before
    is_gerund = verb.form == "ng" or PASSIVE_GERUND in words
    is_governed = any(node.token == before.token for node in noun.markers)
    return before.word if is_gerund and is_governed and before.word in PREPOSITIONS else None


def _is_means(verb: Node, noun: Node) -> bool:
    """Tell the "card" of "used a card to pay" from "the first ship to sink" and "a man to pay"."""
    modifiers = (node.word for role, node in noun.dependants if role == "modifier")
    is_ranked = any(has_degree(word) or word in ORDINALS or word in RANKING for word in modifiers)
    is_thing = not (is_function_word(noun.word) or may_act(noun.leaf.word))
    return is_thing and verb.form == "b" and not is_ranked


def fill_from_nouns(vacancies: dict[Arc, Node]) -> None:
    """Let whoever has the goal, or makes the attempt, do the winning."""
    for (role, verb), noun in vacancies.items():
        verb.arguments += [Arc(role, owner) for owner in _owners(noun)]


def _owners(noun: Node) -> list[Node]:
    """Return a noun's own subject or possessor, or else the subject of the verb above it."""
    below = noun
    for _ in range(_REACH):
        nodes = noun.fillers("object" if noun.category.target.feature == "pss" else "subject")
        if nodes and below not in nodes:
            return nodes
        owners = [n for role, n in noun.dependants if role == "possessor" or n.word in POSSESSIVES]
        above = [node for role, node in noun.governors if role != "subject"]
        if owners or not above or noun.form:
            return owners
        below, noun = noun, above[0]
    return []
