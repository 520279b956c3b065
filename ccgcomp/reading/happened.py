"""The pass that says whether each event happened, by what the whole text commits to.

A verdict is 1, -1 or 0, for yes, no and unknown. An event's verdict is the product of its own
polarity and of the verdict that the words above it give its clause (Nairn, Condoravdi and
Karttunen 2006). Any step that is not known gives 0.
"""

from collections.abc import Iterator

from ccgcomp.english import auxiliaries, connectives, negation, prepositions
from ccgcomp.english.auxiliaries import COPULA, INFINITIVE
from ccgcomp.english.connectives import (
    ADDITIVE,
    ALTERNATIVE,
    COMPLEMENTISER,
    CONDITIONS,
    HABITS,
    LINKS,
    PURPOSE,
    RESULT,
    SUPPOSING,
)
from ccgcomp.english.determiners import DEFINITE, DEGREE_OF_EXCESS, OPEN_QUANTIFIERS
from ccgcomp.english.inflection import PAST
from ccgcomp.english.nouns import AHEAD
from ccgcomp.english.numbers import Value
from ccgcomp.english.pronouns import DEMONSTRATIVES, POSSESSIVES
from ccgcomp.english.punctuation import STOPS, UNTICKED
from ccgcomp.reading.extents import extent, modifies
from ccgcomp.reading.graph import CORE_ROLES, Node, Reading, events_of
from ccgcomp.reading.knowledge import Signature, implications

VERDICTS = {1: "yes", -1: "no", 0: "unknown"}
_DEFINITES = DEMONSTRATIVES | POSSESSIVES | {DEFINITE}
_MOST_STEPS = 60  # in the chain above an event, past which its verdict is unknown


def read_happened(reading: Reading) -> None:
    """Set each event's `happened`."""
    verdicts = _Verdicts(reading)
    for event in reading.predicates:
        event.happened = VERDICTS[verdicts.of(event)]


class _Verdicts:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._roots = reading, set(_asserted_roots(reading))
        self._known: dict[Node, int] = {}
        self._steps = 0

    def of(self, event: Node) -> int:
        """Return the verdict on an event."""
        if event not in self._known and self._steps < _MOST_STEPS:
            self._known[event] = 0  # in case the chain comes back to it
            self._steps += 1
            own = 0 if _is_left_open(self._reading, event) else _own_verdict(event)
            above = own and self._of_clause(event)
            self._steps -= 1
            # Of "A or B" neither is known, unless one denial covers both.
            others = [other for kind, other in event.links if kind == ALTERNATIVE]
            is_open = any(own * above > 0 or other.denial is not event.denial for other in others)
            self._known[event] = 0 if is_open else own * above
        return self._known.get(event, 0)

    def _of_clause(self, event: Node) -> int:
        """Return whether an event's clause holds, with any denial of its own."""
        verb = event.verb
        if event.kind == "participle":
            return min((self._of_relative(event, noun) for noun in event.hosts), default=0)
        if governors := _governors(verb):
            verdicts = {self._under(role, head, event) for role, head in governors}
            return verdicts.pop() if len(verdicts) == 1 else 0
        if event.kind == "nominalisation" or "reported" in event.modality:
            return 0
        if verb in self._roots:  # a note such as "Deposit paid" states, and an order does not
            is_stated = event.tense or (verb.form in ("pss", "adj") and not _is_infinitive(verb))
            return int(bool(is_stated) and not self._may_be_embedded(verb))
        below = [verb, *(node for role, node in verb.dependants if role == "complement")]
        nouns = (
            n for each in below for _, n in each.dependants if modifies(self._reading, verb, n)
        )
        return min((self._of_relative(event, noun) for noun in nouns), default=0)

    def _may_be_embedded(self, verb: Node) -> bool:
        """Tell whether the last clause of "if A, B and C" or "he said A and B" may be within."""
        joiner = _opener(self._reading, verb)
        earlier = [node for node in joiner.conjuncts if node < joiner]
        for main in events_of(*earlier[-1:]) if joiner.word == ADDITIVE else ():
            adverbs = (node for node in main.fillers("modifier") if not node.before.word)
            is_hedged = any(implications().get(("modifier", n.word)) == (0, 0) for n in adverbs)
            is_supposed = any(kind in CONDITIONS and n < main for kind, n in main.links)
            clauses = (e for e in events_of(*main.fillers("complement")) if e.tense)
            is_said = joiner.before.word != "," and any(not self.of(e) for e in clauses)
            if is_hedged or is_supposed or is_said:
                return True
        return False

    def _under(self, role: str, head: Node, event: Node) -> int:
        """Return what a governor says of the clause or the noun that it has in a role."""
        if head.kind == "light" and event.kind == "nominalisation" and role in CORE_ROLES:
            return self._of_clause(head)  # the noun has taken the verb's denial
        frame = _frame(role, event)
        if not head.form:
            is_relative = event.tense and frame != COMPLEMENTISER
            return (
                self._of_relative(event, head) if is_relative else self._by_noun(head, event, frame)
            )
        verdicts = set()
        for main in head.events:
            if signature := _signature(main, frame):
                verdicts.add(self._implied(main, self.of(main), signature, event))
            elif frame == INFINITIVE and DEGREE_OF_EXCESS in (n.word for n in head.markers):
                verdicts.add(-(self.of(main) > 0))
            else:
                verdicts.add(self._of_adjunct(role, main, event))
        return verdicts.pop() if len(verdicts) == 1 else 0

    def _implied(self, head: Node, verdict: int, signature: Signature, event: Node) -> int:
        """Apply a signature. What a factive takes for granted survives a question or a "may"."""
        if verdict:
            return signature.affirmed if verdict > 0 else signature.denied
        is_ahead = head.tense in (None, "future") or auxiliaries.CONDITIONAL in head.modality
        is_granted = signature == (1, 1) and (event.tense == PAST or not is_ahead)
        return int(is_granted and not _is_quoted(head))

    def _by_noun(self, noun: Node, event: Node, frame: str) -> int:
        """Read "had the courage to", "the fact that" and "its failure to"."""
        for main in events_of(*(head for role, head in noun.governors if role == "object")):
            if signature := _signature(main, frame, f"{main.predicate} {noun.lemma}"):
                return self._implied(main, self.of(main), signature, event)
        if not (signature := implications().get((frame, noun.lemma))):
            return 0
        verdict = self.of(noun) if noun.predicate else 0
        is_granted = noun.kind != "noun" and _is_definite(noun) and self._is_real(noun, event)
        return self._implied(noun, verdict or int(is_granted), signature, event)

    def _of_adjunct(self, role: str, main: Node, event: Node) -> int:
        """Return whether a clause of time, cause or manner holds."""
        kind = LINKS.get(role, role)
        if (PURPOSE, event) in main.links or "reported" in event.modality:
            return 0
        verdict = self.of(main)
        is_settled = bool(verdict) or (event.tense == PAST and _takes_for_granted(main))
        if kind in connectives.FACTUAL_LINKS or (kind in ("modifier", RESULT) and event.tense):
            return int(is_settled)
        if kind in connectives.TIME_LINKS or role in prepositions.FACTUAL:
            is_habit = event.tense == "present" and kind != connectives.SIMULTANEOUS
            is_habit |= bool(event.tense) and not verdict and main.tense != PAST
            is_dated = event.tense or event.kind == "nominalisation"
            return int(verdict > 0 or bool(is_settled and is_dated)) * (not is_habit)
        is_manner = role in (negation.PREPOSITION, *prepositions.MANNER) and event.denial
        is_gerund = role in ("modifier", *prepositions.MANNER) and event.verb.form not in (
            None,
            "b",
        )
        is_general = main.tense == "present" and event < main  # "by paying early you save"
        return int(verdict > 0 and bool(is_manner or is_gerund) and not is_general)

    def _of_relative(self, event: Node, noun: Node) -> int:
        """Return whether what is said of a noun in passing holds."""
        if noun.after.word == COMPLEMENTISER and (COMPLEMENTISER, noun.lemma) in implications():
            return self._by_noun(noun, event, COMPLEMENTISER)
        if _is_infinitive(event.verb):
            return self._by_noun(noun, event, INFINITIVE)
        if noun in self._roots and event.form == "pss" and event.denial:  # "No dogs allowed"
            return 1
        if event.form == "b" and not event.tense:  # "To do: fix the pump"
            return 0
        return int("reported" not in event.modality and self._is_real(noun, event))

    def _is_real(self, noun: Node, event: Node) -> bool:
        """Tell "owns a dog that bites" from "wants a dog that bites" and "any dog that bites"."""
        if noun.quantifier in OPEN_QUANTIFIERS or noun.is_excluded:
            return False
        is_definite, above = _is_definite(noun), noun
        is_aside = noun.is_name or noun.after.word == ","
        for _ in range(_MOST_STEPS):
            heads = [n for _, n in above.governors if not modifies(self._reading, n, above)]
            if above.form or not heads:
                break
            above = heads[0]
        if not above.form:  # as in a caption
            return is_definite or above in self._roots
        for main in above.events:
            if is_aside or (is_definite and event.tense != "present"):
                return not _is_quoted(main) or is_aside
            is_sought = noun not in main.fillers("subject") and _signature(main, "object") == (0, 0)
            return bool(self.of(main)) if is_definite else self.of(main) > 0 and not is_sought
        return False


def _asserted_roots(reading: Reading) -> Iterator[Node]:
    """Yield the heads of the text, less those that a faulty parse may have cut from a condition."""
    roots, sentence = set(reading.roots), []
    yield from (root for root in roots if root.index >= len(reading.tokens))
    for node in reading.tokens:
        sentence.append(node)
        if node.word in STOPS or not node.after.word:
            is_supposed = any(n.sense in CONDITIONS or n.word in SUPPOSING for n in sentence)
            is_read = any({"conditional", "question"} & {*n.modality} for n in sentence)
            for root in roots.intersection(sentence) if is_read or not is_supposed else ():
                if _opener(reading, root).word not in connectives.CLAUSE_OPENERS:
                    yield root
            sentence.clear()


def _opener(reading: Reading, verb: Node) -> Node:
    """Return the token before a verb's subject, or before the verb if it has none."""
    subjects = [node for role, node in verb.dependants if role in CORE_ROLES and node < verb]
    return reading.tokens[extent(reading, min(subjects or [verb])).start].before


def _is_left_open(reading: Reading, event: Node) -> bool:
    """Tell by the words beside an event, which are surer than its parse, that it may not hold."""
    verb, last = event.verb, event.after
    if f"{event.before.before.word} {event.before.word}" in negation.HEDGES:
        return True
    is_answered = last.word in negation.BEFORE_ANSWER and last.after.word in negation.OPEN_ANSWERS
    if not event.denial and (is_answered or (last.word == "?" and not event.tense)):
        return True  # "Deposit paid: pending", "Deposit paid?"
    opener = _opener(reading, verb)
    heading = opener.word == ":" and implications().get((COMPLEMENTISER, opener.before.lemma))
    is_unreal = f"{opener.before.word} {opener.word}" in connectives.UNREAL_OPENERS
    is_doubted = heading and not opener.before.form and heading.affirmed <= 0  # "Myth: ..."
    return bool(is_doubted or (is_unreal and event.tense) or opener.word in UNTICKED)


def _own_verdict(event: Node) -> int:
    """Return the verdict on an event if its clause holds."""
    if event.tense == "future" or set(event.modality) - {"reported"}:
        return 0
    arcs = [*event.arguments, *event.links]
    is_habit = any(kind in HABITS and other.tense == "present" for kind, other in arcs)
    if is_habit or (event.tense and _is_infinitive(event.verb)):
        return 0  # "rings when smoke rises", "was to stay"
    verdict = -1 if event.denial else 1
    for role, node in arcs:
        if role == prepositions.HEARSAY or _suspends(event, role, node):
            return 0
        if role == "modifier" and (signature := implications().get(("modifier", node.word))):
            if node.after in event.fillers("modifier"):
                return 0  # "almost certainly died"
            verdict = signature.affirmed if verdict > 0 else signature.denied * -verdict
    return verdict


def _suspends(event: Node, role: str, node: Node) -> bool:
    """Tell whether one of an event's phrases keeps its clause from saying that it has happened."""
    if role in CORE_ROLES:  # "not all left", "hardly anyone left", "zero left"
        is_some = role == "subject" and (node.quantifier or "").startswith(f"{negation.PLAIN} ")
        is_none = role == "subject" and node.value == Value(0)
        return is_some or is_none or node.before.word in negation.NEAR_DENIALS
    if event.denial and prepositions.SENSES.get(role, role) == connectives.LIMIT:
        return True  # "did not leave until noon"
    is_ahead = event.tense == "present" and not AHEAD.isdisjoint((node.word, node.before.word))
    return is_ahead or (node < event and ("setting", node.lemma) in implications())


def _governors(verb: Node) -> list[tuple[str, Node]]:
    """Return what a verb depends on, seeing through the "that" of a clause that is a subject."""
    arcs = [(role, head) for role, head in verb.governors if head.word != COMPLEMENTISER]
    return arcs + [a for _, h in verb.governors if h.word == COMPLEMENTISER for a in h.governors]


def _frame(role: str, event: Node) -> str:
    """Name the way in which an event depends on a word, as the table of implications does."""
    verb = event.verb
    if role == prepositions.DATIVE:
        return "to ing"
    if role != "complement" and not (role == "object" and verb.form):
        return role
    if event.tense:
        return COMPLEMENTISER
    if _is_infinitive(verb):
        return INFINITIVE
    is_gerund = any(node.category.target.feature == "ng" for node in (verb, *verb.markers))
    return "ing" if is_gerund else {"b": "bare", "adj": "adjective"}.get(str(verb.form), "")


def _signature(head: Node, frame: str, name: str | None = None) -> Signature | None:
    """Return what an event implies of the phrase that it takes in a frame, if that is known."""
    names = [name or str(head.predicate)]
    if head.kind == "nominalisation":
        names = [head.lemma]
    elif head.predicate == COPULA:  # "it is a pity that", "the truth is that"
        names = [node.lemma for node in head.fillers("complement", "subject") if not node.form]
    elif not name:  # "made sure that", "stopped short of"
        names = [f"{head.predicate} {head.after.word}", *names]
    has_object = bool(head.fillers("object")) and not name
    if frame == INFINITIVE and has_object:
        frame = f"object {frame}"
    frames = [*[f"object {frame}"] * has_object, frame, *[f"past {frame}"] * (head.tense == PAST)]
    keys = ((each, own) for own in names for each in frames)
    return next(filter(None, map(implications().get, keys)), None)


def _is_definite(noun: Node) -> bool:
    has_owner = any(role == "possessor" for role, _ in noun.dependants)
    has_article = any(node.word in _DEFINITES and node < noun for node in noun.markers)
    return has_owner or has_article or noun.is_name


def _is_infinitive(verb: Node) -> bool:
    return any(node.word == node.category.target.feature == INFINITIVE for node in verb.markers)


def _takes_for_granted(main: Node) -> bool:
    """Tell whether the past tense of a clause under this one is real, as in a question."""
    is_unreal = not {auxiliaries.CONDITIONAL, "conditional"}.isdisjoint(main.modality)
    return bool(main.tense) and not is_unreal and not _is_quoted(main)


def _is_quoted(event: Node) -> bool:
    """Tell whether an event lies in what someone says or thinks, which grants nothing."""
    for _ in range(_MOST_STEPS):
        arcs = [(role, main) for role, head in event.verb.governors for main in head.events]
        if not arcs:
            return "reported" in event.modality
        role, main = arcs[0]
        is_said = "reported" in event.modality or (role == "complement" and event.tense)
        if is_said and not (_signature(main, COMPLEMENTISER) or (0, 0))[0] > 0:
            return True
        event = main
    return True
