"""The pass that says what each "not", "never", "no", "neither" and "without" denies."""

from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from ccgcomp.english import negation
from ccgcomp.english.auxiliaries import AUXILIARIES, INFINITIVE
from ccgcomp.english.connectives import ADVERSATIVE, ALTERNATIVE, ALTERNATIVE_QUESTION
from ccgcomp.english.determiners import UNIVERSAL
from ccgcomp.english.prepositions import DATIVE
from ccgcomp.english.punctuation import BREAKS
from ccgcomp.english.verbs import SAYING
from ccgcomp.reading.conjuncts import joiner, lists, with_covered
from ccgcomp.reading.contrasts import chosen_phrase, read_exceptions, rejected_phrase, split_off
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import CORE_ROLES, Arc, Node, Reading, events_of
from ccgcomp.reading.nominals import is_denied_quantifier

_CUES = negation.NEGATORS | {first for first, _ in negation.SUBSTITUTIONS}
_REACH = 12  # tokens after a cue, within which the head of its phrase is sought
_QUESTION_REACH = 24  # tokens between "whether" and "or not"


def read_polarity(reading: Reading) -> None:
    """Set each node's `denial` and `is_excluded`, and take the words that deny out of arguments."""
    if any(node.lemma in _CUES or node.function == "polarity" for node in reading.tokens):
        _Denials(reading).read()
    read_exceptions(reading)


class _Denials:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._spent: set[int] = set()
        """The tokens that are no longer an argument or a modifier."""
        self._understood: set[int] = set()
        """The cues that rightly deny nothing, or whose event another cue denies."""
        self._adverbs: dict[Node, Node] = {}
        """For each event that a "not" or a "never" denies, that word."""
        self._cues: dict[Node, Node] = {}
        """For each phrase under a "no" or a "neither", that word."""

    def read(self) -> None:
        """Read every cue of the text, and then split the events that hold a contrast."""
        reading, rejected = self._reading, []
        self._spread_quantifiers()
        for node in reading.nodes:
            if node.kind == "nominalisation" and node.quantifier in negation.QUANTIFIERS:
                node.denial = self._cues.get(node) or _cue_of(node)
            if node.lemma not in _CUES or node.quantity:
                continue
            if contrast := rejected_phrase(reading, node):
                self._spent.update(contrast[0])
                rejected.append((node, contrast[1]))
            else:
                self._read_cue(node)
        for event in list(reading.predicates):
            self._split_list(event)
        for node in [node for event in reading.predicates for node in self._read_arguments(event)]:
            self._cues.pop(node, None)
            if node.is_excluded:  # its event is denied instead
                node.is_excluded, node.denial = False, None
        for cue, head in rejected:
            self._understood.add(cue.token)
            if head.form:
                self._deny(cue, head)
            elif split_off(reading, heads := with_covered(reading, head), cue):
                self._spent.update(each.token for each in heads)
            else:
                for each in heads:
                    _exclude(each, cue)
        for node in reading.tokens:
            chosen = chosen_phrase(reading, node)
            if chosen and split_off(reading, with_covered(reading, chosen), None):
                self._spent.add(chosen.token)
        for node, cue in self._cues.items():
            if not any(role in CORE_ROLES for role, _ in node.governors):  # "with no soap"
                _exclude(node, cue)
        for node in reading.nodes:
            node.modifiers = [a for a in node.modifiers if a.node.token not in self._spent]
        self._read_idle_cues()

    def _spread_quantifiers(self) -> None:
        """Give "soap" the "no" of "no towels or soap"."""
        for head in self._reading.nodes:
            is_negative = head.quantifier in negation.QUANTIFIERS and not head.hosts
            if is_negative and head.governors and head not in self._cues:
                for node in with_covered(self._reading, head):
                    node.quantifier, self._cues[node] = head.quantifier, _cue_of(head)

    def _split_list(self, event: Node) -> None:
        """Make two events of "has a garden but no garage", and leave the first in this one."""
        for role, items in lists(event.arguments).items() if not event.denial else ():
            denied = {node for node in items if self._is_negative(event, Arc(role, node))}
            is_listed = all(joiner(self._reading, *pair) for pair in pairwise(items))
            if denied and len(denied) < len(items) and is_listed:
                own = denied if items[0] in denied else set(items) - denied
                others = [arc for arc in event.arguments if arc.node not in own]
                event.arguments = [a for a in event.arguments if a.node in own or a.role != role]
                self._reading.repeat_event(event, others)
                return

    def _read_answer(self, cue: Node) -> None:
        """Deny the event of "Deposit paid: no"."""
        field = takewhile(lambda node: node.word not in BREAKS, _leftwards(cue.before.before))
        self._deny(cue, *[node for node in islice(field, _REACH) if node.events][:1])
        if cue.token in self._understood:
            self._spent.add(cue.token)

    def _read_cue(self, node: Node) -> None:
        token, lemma, following = node.token, node.lemma, node.after.word
        if lemma == negation.PREPOSITION:
            self._read_without(node)
        elif _is_answer(node):
            self._read_answer(node)
        elif (lemma, following) == negation.CEASING:
            self._deny(node, *node.hosts)
            self._spent |= {token, token + 1}
        elif lemma == negation.PLAIN and following in negation.FOCUSING:
            self._spent |= {token, token + 1}
            node.is_idle = True
        elif lemma == negation.PLAIN and self._is_tag(node):
            self._spent |= {token - 1, token}
            node.is_idle = True
            heads = {*node.hosts, *(governor for _, governor in node.governors)}
            for copy in events_of(*(head for head in heads if head.is_copy)):
                self._reading.remove_event(copy)
        elif lemma in negation.CORRELATIVES:
            heads_joined = node.conjuncts or _verbs_of(node.after) or node.hosts
            if verbs := [head for head in heads_joined if head.form]:
                self._deny(node, *verbs)
                self._spent.add(token)
        elif lemma in negation.ADVERBS and not is_denied_quantifier(node):
            for head in _scope(node):
                for event in head.events:
                    if not self._is_beyond(node, event):
                        self._deny_by_adverb(event, node)
                if not head.events:
                    _exclude(head, node)
            self._spent.add(token)

    def _is_beyond(self, cue: Node, event: Node) -> bool:
        """Tell whether an event is the "quiet" of "not clean but quiet"."""
        between = self._reading.tokens[cue.token : event.token][-_REACH:] * (not event.is_copy)
        return any(
            node.word == ADVERSATIVE and event in node.conjuncts and cue < min(node.conjuncts)
            for node in between
        )

    def _deny(self, cue: Node, *heads: Node) -> None:
        for event in events_of(*heads):
            event.denial = event.denial or cue
            self._understood.add(cue.token)

    def _deny_by_adverb(self, event: Node, cue: Node) -> None:
        """Deny an event, or affirm it if the cue is the second of two, as in "never did not"."""
        first = self._adverbs.pop(event, None)
        self._understood.add(cue.token)
        if first and first < cue < event and cue.lemma == negation.PLAIN and not event.is_copy:
            between = self._reading.tokens[first.token + 1 : cue.token]
            if all(node.lemma in AUXILIARIES for node in between):
                event.denial = None
                return
        event.denial = self._adverbs[event] = cue

    def _read_arguments(self, event: Node) -> list[Node]:
        """Deny an event by an argument such as "no passengers", and return all of that kind."""
        event.arguments = [arc for arc in event.arguments if arc.node.token not in self._spent]
        negatives = [arc.node for arc in event.arguments if self._is_negative(event, arc)]
        cues = [self._cues.get(node) or _cue_of(node) for node in negatives]
        self._understood.update(cue.token for cue in cues)
        if len(negatives) == 1 and self._is_denied_again(event, negatives[0]):
            event.denial, negatives[0].quantifier = None, UNIVERSAL
        elif negatives:
            event.denial = event.denial or cues[0]
        return negatives

    def _is_denied_again(self, event: Node, subject: Node) -> bool:
        """Tell "nobody did not sign" from "did not sign nothing" and "no news is not good"."""
        cue = self._adverbs.get(event)
        if not (cue and subject < cue < event) or event.is_copy or cue.lemma != negation.PLAIN:
            return False
        between = self._reading.words(subject.token, cue.token)
        return subject.word in negation.PRONOUNS and "," not in between

    def _read_without(self, cue: Node) -> None:
        """Deny the event of "without paying", "without payment" and "without her paying"."""
        for head in self._reading.tokens[cue.token + 1 : cue.token + _REACH]:
            if any(role == negation.PREPOSITION for role, _ in head.governors):
                if head.form or head.after.form != "ng":
                    self._deny(cue, head)
                    head.denial = head.denial or cue
                    continue
                self._deny(cue, head.after)
                for gerund in head.after.events:
                    others = (arc for arc in gerund.arguments if arc.role != "subject")
                    gerund.arguments = [Arc("subject", head), *others]

    def _is_tag(self, node: Node) -> bool:
        """Tell whether a "not" is that of "whether or not", or of a final "or not"."""
        is_final = not node.after.word or node.after.leaf.is_punctuation
        before = self._reading.words(node.token - _QUESTION_REACH, node.token)
        return node.before.word == ALTERNATIVE and (is_final or ALTERNATIVE_QUESTION in before)

    def _is_negative(self, event: Node, arc: Arc) -> bool:
        """Tell whether an argument such as "no passengers" denies this event, and not another."""
        role, node = arc
        if node.form or node.word == negation.DETERMINER:  # as in "No, he left"
            return False
        if node.quantifier not in negation.QUANTIFIERS and not node.is_excluded:
            return False
        if role not in (*CORE_ROLES, DATIVE, "modifier"):
            is_inverted = node.after.lemma in AUXILIARIES and node.token < event.index
            return is_inverted or f"{role} {node.before.word} {node.word}" in negation.EMPHATIC
        is_note = node in self._reading.roots and event.form == "pss"  # "No dogs allowed"
        if event.kind != "noun" and event.token in extent(self._reading, node) and not is_note:
            return False  # a relative clause
        if event.kind == "nominalisation":
            return node.token in extent(self._reading, event)
        return not any(
            own != "subject" and any(other is node for _, other in governor.dependants)
            for own, governor in event.verb.governors
        )

    def _read_idle_cues(self) -> None:
        """Let a cue that denies no event deny the word that it stands with: no denial is lost."""
        for node in reversed(self._reading.nodes):
            if node.denial and not node.function:
                self._understood.add(node.denial.token)
                node.denial.owner = node
        for cue in self._reading.tokens:
            if (
                cue.function != "polarity"
                or not cue.sense
                or cue.is_idle
                or cue.token in self._understood
            ):
                continue
            target = cue.after if is_denied_quantifier(cue) else cue.owner
            is_phrase = cue.quantifier and not cue.hosts  # as "nowhere" is
            if is_phrase or not target or (target.predicate and cue.lemma not in negation.ADVERBS):
                cue.function, cue.owner, cue.denial = None, None, cue
            else:
                target.denial = target.denial or cue


def _is_answer(node: Node) -> bool:
    mark, field = node.before, node.before.before
    is_last = node.after.word in BREAKS | {"", ")"} or node.after.leaf.word.istitle()
    is_field = mark.word in negation.BEFORE_ANSWER and field.lemma not in SAYING
    # In prose, a dash or a bracket opens a correction: "He paid - no, she did".
    is_field &= mark.word == ":" or (node.after.word != "," and bool(field.form))
    return node.lemma in negation.ANSWERS and is_field and is_last


def _leftwards(node: Node) -> Iterator[Node]:
    while node.word:
        yield node
        node = node.before


def _exclude(head: Node, cue: Node) -> None:
    head.is_excluded = True
    if not head.predicate:
        head.denial = cue


def _cue_of(phrase: Node) -> Node:
    """Return the word that makes a phrase negative."""
    cues = (node for node in (*phrase.markers, phrase.before) if node.lemma in negation.NEGATORS)
    return phrase.denial or (phrase if phrase.lemma in negation.NEGATORS else next(cues, phrase))


def _scope(cue: Node) -> list[Node]:
    """Return the heads that a "not" denies. Its neighbours are surer than its attachment."""
    if not cue.is_copy:
        if cue.before.lemma in AUXILIARIES and (heads := _verbs_of(cue.before)):
            return heads
        is_non_finite = cue.after.word == INFINITIVE or cue.after.form == "ng"
        if is_non_finite and (heads := _verbs_of(cue.after)):
            return heads
    return cue.hosts


def _verbs_of(node: Node) -> list[Node]:
    """Return a verb itself, or the verbs of an auxiliary."""
    if node.form:
        return [node]
    return [head for head in node.hosts if head.form and node.lemma in AUXILIARIES]
