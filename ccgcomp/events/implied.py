"""Events and subjects that no category states: "rising prices", "their efforts to recover"."""

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import PREPOSITIONS
from ccgcomp.events.arguments import Arguments
from ccgcomp.events.clauses import Clause
from ccgcomp.events.english import LINKS, POSSESSIVES
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.knowledge import knowledge, noun_model
from ccgcomp.events.noun_features import modifies
from ccgcomp.syntax.category import NP, Functor, N

_ATTRIBUTIVE = Functor(N, "/", N)
_ABSTRACT = "act", "attribute", "cognition", "communication", "feeling", "state", "time"
_REACH = 4  # phrases above a noun, within which a subject is sought


def participles(arguments: Arguments) -> dict[int, Clause]:
    """Return the clause of each participle that serves a noun as an adjective or preposition."""
    graph, clauses = arguments.graph, {}
    for node in graph.hosts:
        category, word = graph.leaves[node].category, graph.words[node]
        if category.target.bare not in (N, NP):
            continue
        verbs = dictionary_lemmas(word).get("VERB", (word,))
        if verbs[0] == word or word.endswith("s"):
            continue
        if category.bare is _ATTRIBUTIVE:
            arcs = _attributive_arcs(arguments, node, verbs[0])
        else:
            arcs = _prepositional_arcs(graph, node)
        if arcs:
            clauses[node] = Clause(node, verbs[0], "participle", arcs, node, node >= graph.size)
    return clauses


def _attributive_arcs(arguments: Arguments, node: int, verb: str) -> list[Arc]:
    """Give a participle's noun its role: object in "damaged pipe", subject in "fallen tree"."""
    graph, words = arguments.graph, knowledge()
    token, hosts = graph.tokens[node], graph.hosts[node]
    if any(token in (arguments.nominal(host).name or ()) for host in hosts):
        return []
    if graph.words[node].endswith("ing"):
        is_adjective = graph.words[node] in words.present_participles  # and not "fishing boat"
        return [Arc("subject", host) for host in hosts if is_adjective]
    if dictionary_lemmas(graph.words[node]).get("NOUN", ("",))[0] == graph.words[node]:
        return []  # as "ground" and "left" are
    return [Arc("subject" if verb in words.intransitive_verbs else "object", h) for h in hosts]


def _prepositional_arcs(graph: WordGraph, node: int) -> list[Arc]:
    """Read "animals, including pigs" as its verb would."""
    word, arcs = graph.words[node], []
    for host in graph.hosts[node] if word.endswith("ing") and word not in LINKS else ():
        if objects := [n for role, n in graph.dependants.get(host, ()) if role == word]:
            arcs += [Arc("subject", host), *(Arc("object", n) for n in objects)]
    return list(dict.fromkeys(arcs))


def share_objects(graph: WordGraph, clauses: dict[int, Clause]) -> None:
    """Give the first verb of "to observe and measure the tides" its object, if it wants one."""
    for node, clause in clauses.items():
        if graph.word(node + 1) == "," and graph.word(node + 2) in ("and", "or", "but"):
            _share_raised_object(graph, clause)
        is_joined = graph.word(node + 1) in ("and", "or") and node + 2 in graph.predicates
        if not is_joined or clause.kind != "verb" or clause.nodes("object", "complement"):
            continue
        is_alike = graph.predicates[node] == graph.predicates[node + 2]
        if is_alike and clause.predicate not in knowledge().intransitive_verbs:
            clause.arcs += [arc for arc in graph.dependants[node + 2] if arc.role == "object"]


def _share_raised_object(graph: WordGraph, clause: Clause) -> None:
    """Give the first verb of "A accepts, and B waives, all claims" the object after the commas."""
    if clause.kind != "verb" or clause.nodes("object", "complement"):
        return
    for verb in graph.conjuncts.get(clause.node + 2, ()):
        if verb > clause.node and graph.word(verb + 1) == ",":
            clause.arcs += [
                a for a in graph.dependants[verb] if a.role == "object" and a.node > verb
            ]


def attach_to_nouns(arguments: Arguments) -> dict[Arc, int]:
    """Make the verbs of "a goal of winning" and "an attempt to win" depend on their nouns.

    The categories are those of a relative clause, which would have the goal do the winning.
    Return each verb with the role that it is left without, and its noun.
    """
    graph = arguments.graph
    vacancies: dict[Arc, int] = {}
    for verb in sorted(graph.predicates, key=graph.tokens.__getitem__):
        feature = graph.predicates[verb]
        if feature == "dcl":
            continue
        role = "object" if feature == "pss" else "subject"
        nouns = [node for own, node in graph.dependants[verb] if own == role]
        if feature == "ng" and not nouns:  # the gerund was read as a noun phrase
            for marker, noun in graph.governors[verb]:
                if marker in PREPOSITIONS and noun not in graph.predicates:
                    vacancies[Arc(role, verb)] = noun
        is_embedded = any(Arc("subject", node) in vacancies for _, node in graph.governors[verb])
        for noun in (noun for noun in nouns if modifies(arguments, verb, noun)):
            link = None if is_embedded else _link_to_noun(arguments, verb, noun)
            if link:
                graph.add(noun, Arc(link, verb))
            if link or is_embedded:
                graph.remove(verb, Arc(role, noun))
                vacancies[Arc(role, verb)] = noun
    return vacancies


def _link_to_noun(arguments: Arguments, verb: int, noun: int) -> str | None:
    """Return the preposition before a gerund, or `complement` after an abstract noun."""
    graph = arguments.graph
    words = {graph.words[node] for node in graph.markers.get(verb, ())}
    if "to" in words and graph.word(graph.tokens[noun] + 1) in ("to", "not"):
        return "complement" if noun_model().classes.get(graph.lemmas[noun]) in _ABSTRACT else None
    before = arguments.extents.of(graph.tokens[verb], graph.tokens[noun]).start - 1
    is_gerund = graph.predicates[verb] == "ng" or "being" in words
    is_governed = any(graph.tokens[node] == before for node in graph.markers.get(noun, ()))
    word = graph.word(before)
    return word if is_gerund and is_governed and word in PREPOSITIONS else None


def fill_from_nouns(
    graph: WordGraph, clauses: dict[int, Clause], vacancies: dict[Arc, int]
) -> None:
    """Let whoever has the goal, or makes the attempt, do the winning."""
    for (role, verb), noun in vacancies.items():
        if clause := clauses.get(verb):
            clause.arcs += [Arc(role, owner) for owner in _owners(graph, clauses, noun)]


def _owners(graph: WordGraph, clauses: dict[int, Clause], noun: int) -> list[int]:
    """Return a noun's own subject or possessor, or else the subject of the verb above it."""
    below = noun
    for _ in range(_REACH):
        if clause := clauses.get(noun):
            is_passive = graph.leaves[noun].category.target.feature == "pss"
            nodes = clause.nodes("object" if is_passive else "subject")
            if nodes and below not in nodes:
                return nodes
        if owners := [
            node
            for role, node in graph.dependants[noun]
            if role == "possessor" or graph.words[node] in POSSESSIVES
        ]:
            return owners
        above = [node for role, node in graph.governors[noun] if role != "subject"]
        if not above or noun in graph.predicates:
            break
        below, noun = noun, above[0]
    return []
