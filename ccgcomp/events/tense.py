"""The tense and the modality of each clause, from its verb and its auxiliaries."""

from ccgcomp.english.auxiliaries import AUXILIARIES, MODALS
from ccgcomp.events.clauses import Clause, Clauses
from ccgcomp.events.english import HEARSAY
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.knowledge import knowledge
from ccgcomp.syntax.category import Functor

_FINITE = "dcl", "q", "inv"
_REACH = 100  # tokens, within which the end of a sentence is sought
_CLAUSE_ENDS = frozenset([*".!?,;:(\"“‘'-–—", "but"])
_PRESENT_FORMS = frozenset({"am", "are", "'m", "'re", "'ve", "’m", "’re", "’ve", "ai"})
_PLURAL_PRONOUNS = frozenset({"i", "you", "we", "they", "people"})


def mark_tense_and_modality(graph: WordGraph, clauses: Clauses) -> None:
    """Set each clause's tense, and add its modal verbs and `question` and `reported`."""
    verbal = [
        clause for clause in clauses.all if clause.kind not in ("nominalisation", "participle")
    ]
    for clause in verbal:
        markers = list(graph.markers.get(clause.verb, ()))
        if clause.verb != clause.node:
            markers[:0] = [*graph.markers.get(clause.node, ()), clause.verb]
        elif clause.kind == "verb":
            markers.insert(0, clause.node)
        verbs = [n for n in reversed(markers) if n == clause.verb or _is_auxiliary(graph, n)]
        _read_verbs(graph, clause, verbs)
        if _is_question(graph, markers) or (clause.tense and _ends_in_query(graph, clause.verb)):
            clause.modality.append("question")
        if any(graph.lemmas[n] in HEARSAY or role == "according to" for role, n in clause.arcs):
            clause.modality.append("reported")
    for clause in verbal:
        if clause.predicate == "go" and graph.words[clause.node] == "going":
            _read_going_to(graph, clauses, clause)
        elif clause.predicate in knowledge().reporting_verbs:
            _read_report(graph, clauses, clause)


def _is_auxiliary(graph: WordGraph, node: int) -> bool:
    is_verb = graph.leaves[node].category.target.feature not in (None, "X")
    return is_verb and (graph.lemmas[node] in AUXILIARIES or graph.lemmas[node] == "get")


def _read_verbs(graph: WordGraph, clause: Clause, verbs: list[int]) -> None:
    """Read a chain such as "might have been sold", whose first verb is the finite one."""
    if not verbs:
        return
    first = verbs[0]
    if graph.lemmas[first] == "will":
        clause.tense = "future"
    elif graph.lemmas[first] in MODALS:
        clause.tense = "present"
    elif graph.leaves[first].category.target.feature in _FINITE:
        clause.tense = "past" if _is_past(graph, clause, first) else "present"
    for node in verbs[: -1 if verbs[-1] == clause.verb else None]:
        lemma, category = graph.lemmas[node], graph.leaves[node].category
        takes_to = isinstance(category, Functor) and category.argument.target.feature == "to"
        is_inflected = graph.words[verbs[-1]] != graph.lemmas[verbs[-1]]
        if (
            lemma == "would" and len(verbs) == 2 and is_inflected and graph.words[node] != lemma
        ):  # the "'d" of "she'd left"
            clause.tense = "past"
        elif lemma in MODALS and lemma != "will":
            clause.modality.append(lemma)
        elif lemma == "have" and takes_to:
            clause.modality.append("have to")
        elif lemma == "have" and clause.tense == "present":
            clause.tense = "past"
        elif lemma == "be" and takes_to and clause.tense == "present":
            clause.tense = "future"


def _is_past(graph: WordGraph, clause: Clause, verb: int) -> bool:
    word, lemma = graph.words[verb], graph.lemmas[verb]
    if word != lemma:
        return word == "was" or not (word.endswith("s") or word in _PRESENT_FORMS)
    if lemma not in knowledge().unchanged_pasts:
        return False
    # "The bank cut" is past, since the present would be "cuts".
    subjects = [
        graph.words[n] for n in clause.nodes("subject") if graph.words[n] == graph.lemmas[n]
    ]
    return len(subjects) == 1 and subjects[0] not in _PLURAL_PRONOUNS


def _is_question(graph: WordGraph, markers: list[int]) -> bool:
    """Tell a question from other clauses in its order, such as "nor did she go."."""
    features = {graph.leaves[node].category.target.feature: node for node in markers}
    if "qem" in features or features.keys().isdisjoint(("q", "wq")):
        return "qem" in features
    start = graph.tokens[features.get("q", features.get("wq", 0))]
    rest = graph.words[start : min(graph.size, start + _REACH)]
    return next((word for word in rest if word in (".", "!", "?")), "?") == "?"


def _ends_in_query(graph: WordGraph, verb: int) -> bool:
    """Tell whether a main clause asks by its mark alone, as "The firm paid?" does."""
    if verb not in graph.roots:
        return False
    rest = graph.words[verb : min(graph.size, verb + _REACH)]
    return next((word for word in rest if word in _CLAUSE_ENDS), "") == "?"


def _read_going_to(graph: WordGraph, clauses: Clauses, going: Clause) -> None:
    """Read "is going to sell" as a sale in the future."""
    heirs = clauses.at(*(n for n in going.nodes("complement") if graph.predicates.get(n)))
    if going.tense != "present" or not heirs:
        return
    for heir in heirs:
        heir.tense = "future"
        heir.negated |= going.negated
        heir.modality += going.modality
        heir.arcs += [arc for arc in going.arcs if arc.role not in ("subject", "complement")]
    going.kind = "light"


def _read_report(graph: WordGraph, clauses: Clauses, report: Clause) -> None:
    """Mark what is said, as in "said that it rained" and "claimed to have won"."""
    if not report.nodes("complement", "object"):  # a quotation before its verb may modify it
        quoted = [n for n in report.nodes("modifier") if any(c.tense for c in clauses.at(n))]
        report.arcs = [Arc("complement", a.node) if a.node in quoted else a for a in report.arcs]
        if not quoted and report.tense:
            _read_interruption(graph, clauses, report)
    for clause in clauses.at(*report.nodes("complement")):
        if clause.kind == "nominalisation":
            continue
        is_perfect = any(graph.lemmas[n] == "have" for n in graph.markers.get(clause.verb, ()))
        if (clause.tense or is_perfect) and "question" not in clause.modality:
            clause.modality.append("reported")


def _read_interruption(graph: WordGraph, clauses: Clauses, report: Clause) -> None:
    """Give the verb of "The bank, said Anna, lied" the clause that it stands within."""
    governors = [node for role, node in graph.governors[report.node] if role == "modifier"]
    for quoted in clauses.at(*governors):
        if quoted.tense:
            quoted.arcs = [arc for arc in quoted.arcs if arc.node != report.node]
            report.arcs.append(Arc("complement", quoted.verb))
