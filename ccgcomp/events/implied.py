"""Events and subjects that no category states: "rising prices", "their efforts to recover"."""

from ccgcomp.events.arguments import Arguments
from ccgcomp.events.clauses import Clause
from ccgcomp.events.english import LINKS, POSSESSIVES
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.knowledge import knowledge
from ccgcomp.parsers.lemmas import dictionary_lemmas
from ccgcomp.syntax.category import NP, Functor, N

_ATTRIBUTIVE = Functor(N, "/", N)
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
    """A "damaged pipe" is an object, but a "fallen tree" and "rising prices" are subjects."""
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


def pass_subjects_through_nouns(graph: WordGraph, clauses: dict[int, Clause]) -> None:
    """In "its goal of winning", whoever has the goal wins, and the goal does not."""
    for clause in list(clauses.values()):
        if graph.predicates.get(clause.node) not in ("ng", "b"):
            continue
        for role, noun in graph.governors.get(clause.node, ()):
            subjects = clause.nodes("subject")
            if (
                noun in graph.predicates
                or subjects not in ([], [noun])
                or role in ("subject", "object")
            ):
                continue
            owners = _owners(graph, clauses, noun)
            clause.arcs = [Arc("subject", owner) for owner in owners] + [
                arc for arc in clause.arcs if arc.role != "subject"
            ]


def _owners(graph: WordGraph, clauses: dict[int, Clause], noun: int) -> list[int]:
    """Return a noun's own subject or possessor, or else the subject of the verb above it."""
    for _ in range(_REACH):
        if noun in clauses and (subjects := clauses[noun].nodes("subject")):
            return subjects
        if owners := [
            node
            for role, node in graph.dependants.get(noun, ())
            if role == "possessor" or graph.words[node] in POSSESSIVES
        ]:
            return owners
        above = [node for role, node in graph.governors.get(noun, ()) if role != "subject"]
        if not above or noun in graph.predicates:
            break
        noun = above[0]
    return []
