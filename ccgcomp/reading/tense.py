"""The pass that gives each event its tense and modality, from its verb and its auxiliaries."""

from itertools import takewhile

from ccgcomp.english import auxiliaries, prepositions
from ccgcomp.english.auxiliaries import AUXILIARIES, FUTURE, MODALS, PERFECT
from ccgcomp.english.connectives import ADVERSATIVE
from ccgcomp.english.inflection import is_past, takes_bare_present
from ccgcomp.english.punctuation import BREAKS, STOPS
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import Arc, Node, Reading, events_of
from ccgcomp.reading.knowledge import knowledge
from ccgcomp.syntax.category import Functor

_FINITE = "dcl", "q", "inv"
_REACH = 100  # tokens, within which the end of a sentence is sought


def read_tense(reading: Reading) -> None:
    """Set each event's `tense`, and its `modality`: modal verbs, `question` and `reported`."""
    verbal = [e for e in reading.predicates if e.kind not in ("nominalisation", "participle")]
    roots = set(reading.roots)
    for event in verbal:
        verb = event.verb
        own = [*event.markers, verb] if event.copula else [verb] * (event.kind == "verb")
        markers = own + verb.markers
        _read_verbs(event, [n for n in reversed(markers) if n is verb or _is_auxiliary(n)])
        is_main = event.tense and verb in roots and not verb.is_copy
        if _is_question(reading, markers) or (is_main and _ends_in_query(reading, verb)):
            event.modality.append("question")
        if any(
            node.lemma in auxiliaries.HEARSAY or role == prepositions.HEARSAY
            for role, node in event.arguments
        ):
            event.modality.append("reported")
    for event in verbal:
        if event.word == auxiliaries.PROSPECTIVE and " " not in str(event.predicate):
            _read_going_to(event)
        elif event.predicate in knowledge().reporting_verbs:
            _read_report(reading, event)


def _is_auxiliary(node: Node) -> bool:
    is_verb = node.category.target.feature not in (None, "X")
    return is_verb and (node.lemma in AUXILIARIES or node.lemma == auxiliaries.PASSIVE)


def _read_verbs(event: Node, verbs: list[Node]) -> None:
    """Read a chain such as "might have been sold", whose first verb is the finite one."""
    if not verbs:
        return
    first, last = verbs[0], verbs[-1]
    if first.lemma in MODALS:
        event.tense = "future" if first.lemma == FUTURE else "present"
    elif first.category.target.feature in _FINITE:
        event.tense = "past" if _is_past(event, first) else "present"
    for node in verbs[: -1 if last is event.verb else None]:
        lemma, category = node.lemma, node.category
        takes_to = isinstance(category, Functor) and category.argument.target.feature == "to"
        is_contracted = lemma == auxiliaries.CONDITIONAL and node.word != lemma
        if is_contracted and len(verbs) == 2 and last.word != last.lemma:  # "she'd left"
            event.tense = "past"
        elif lemma in MODALS and lemma != FUTURE:
            event.modality.append(lemma)
        elif lemma == PERFECT and takes_to:
            event.modality.append(auxiliaries.NECESSITY)
        elif lemma == PERFECT and event.tense == "present":
            event.tense = "past"
        elif lemma == auxiliaries.COPULA and takes_to and event.tense == "present":
            event.tense = "future"


def _is_past(event: Node, verb: Node) -> bool:
    if verb.word != verb.lemma:
        return is_past(verb.word)
    if verb.lemma not in knowledge().unchanged_pasts:
        return False
    # "The bank cut" is past, since the present would be "cuts".
    subjects = event.fillers("subject")
    return len(subjects) == 1 and not takes_bare_present(subjects[0].word, subjects[0].lemma)


def _is_question(reading: Reading, markers: list[Node]) -> bool:
    """Tell a question from other clauses in its order, such as "nor did she go."."""
    features = {node.category.target.feature: node.token for node in markers}
    if "qem" in features or features.keys().isdisjoint(("q", "wq")):
        return "qem" in features
    start = features.get("q", features.get("wq", 0))
    return next((w for w in reading.words(start, start + _REACH) if w in STOPS), "?") == "?"


def _ends_in_query(reading: Reading, verb: Node) -> bool:
    """Tell whether a main clause asks by its mark alone, as "The firm paid?" does."""
    rest = reading.words(verb.token, verb.token + _REACH)
    return next((word for word in rest if word in BREAKS or word == ADVERSATIVE), "") == "?"


def _read_going_to(going: Node) -> None:
    """Read "is going to sell" as a sale in the future."""
    heirs = events_of(*(node for node in going.fillers("complement") if node.form))
    for heir in heirs if going.tense == "present" else ():
        heir.tense, heir.denial, going.kind = "future", heir.denial or going.denial, "light"
        heir.modality += going.modality
        heir.arguments += [a for a in going.arguments if a.role not in ("subject", "complement")]


def _read_report(reading: Reading, report: Node) -> None:
    """Mark what is said, as in "said that it rained" and "claimed to have won"."""
    if not report.fillers("complement", "object"):  # a quotation before its verb may modify it
        quoted = [n for n in report.fillers("modifier") if any(e.tense for e in n.events)]
        report.arguments = [
            Arc("complement", arc.node) if arc.node in quoted else arc for arc in report.arguments
        ]
        if not quoted and report.tense:
            _read_interruption(reading, report)
    for event in events_of(*report.fillers("complement")):
        is_finite = event.tense or any(node.lemma == PERFECT for node in event.verb.markers)
        if is_finite and event.kind != "nominalisation" and "question" not in event.modality:
            event.modality.append("reported")


def _read_interruption(reading: Reading, report: Node) -> None:
    """Give the verb of "The bank, said Anna, lied" or "It lied, Anna says" its clause."""
    clauses = [node for role, node in report.governors if role == "modifier"]
    if report.after.word in STOPS | {""} and report.fillers("subject"):
        comma = reading.tokens[extent(reading, min(report.fillers("subject"))).start].before
        if comma.word == "," and report in reading.roots:
            earlier = reading.tokens[max(0, comma.token - _REACH) : comma.token]
            sentence = takewhile(lambda node: node.word not in STOPS, reversed(earlier))
            clauses += [node for node in sentence if node.form and node in reading.roots]
    for quoted in events_of(*clauses):
        if quoted.tense:
            quoted.arguments = [arc for arc in quoted.arguments if arc.node is not report]
            report.arguments.append(Arc("complement", quoted.verb))
