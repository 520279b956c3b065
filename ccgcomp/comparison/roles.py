"""A reading's edges and attributes, carried over to the words that are aligned."""

from __future__ import annotations

from copy import copy
from functools import cache
from itertools import pairwise, product

from ccgcomp.comparison.agreement import LEVELS, TRAITS, Agreement
from ccgcomp.comparison.words import Marker, Word, Words, marker_of
from ccgcomp.english import auxiliaries, negation, prepositions
from ccgcomp.english.connectives import CAUSE, PURPOSE
from ccgcomp.english.punctuation import STOPS
from ccgcomp.english.set_phrases import MATERIAL
from ccgcomp.english.verbs import BENEFACTIVE_VERBS, object_control
from ccgcomp.reading.graph import Node, Reading
from ccgcomp.reading.knowledge import word_classes

_DENIES = TRAITS.index("denies")
_NOMINAL = "nominalisation", "participle"
_REACH = 4  # words after a verb, within which its particle is sought


class Roles:
    """Marks a text's words with their roles, and adds a word for each elided event."""

    def __init__(self, reading: Reading, words: Words, agreement: Agreement) -> None:
        self._agreement, self._words, self._positions = agreement, words.words, words.positions
        self.implied: set[tuple[int, str, int]] = set()
        """Roles that a word has only through a verb, as "dog" has "in" in "the dog sat in it"."""
        self._modals = [node for node in reading.tokens if node.function == "modality"]
        self._modals = [node for node in self._modals if node.token not in words.silent]
        self._marks = words.marks
        self._is_request = bool(words.silent)
        self._members: dict[int, int] = {}
        self._seen: set[Node] = set()
        written = list(self._words)
        self._heads = {
            event: self._head(event)
            for event in reading.predicates
            if event.token not in words.silent
        }
        for node in reading.tokens:
            if node.denial and not node.predicate and node.token in self._positions:
                self._deny(self._words[self._positions[node.token]], node.denial)
        for event, head in sorted(self._heads.items(), key=lambda pair: pair[0].kind in _NOMINAL):
            if head is not None and event.kind != "light":
                self._read_event(event, head)
                self._read_arguments(event, head)
            elif head is not None and event.token in self._positions:
                self._words[head].is_auxiliary, self._words[head].folded = True, "light"
        for root in reading.roots:
            self._read_phrase(root)
        for position, (word, following) in enumerate(pairwise(written)):
            is_loose = not (word.governors or word.is_event or word.word_class == "verb")
            is_nominal = following.word_class in ("noun", "name", "adjective")
            if is_loose and is_nominal and following.is_joined:
                self._relate(position + 1, "modifier", position)  # as the parts of a name are
        for group, members in self._members.items():  # "a group of men"
            self.implied.update((p, role, members) for role, p in self._words[group].governors)
        taken = {marker for word in self._words for marker in word.modality.values()}
        for node in self._modals:  # adverbs, and verbs where the parse is wrong
            owner = self._positions.get(node.owner.token) if node.owner else None
            if owner is not None and (marker := marker_of(node)) not in taken:
                self._words[owner].modality.setdefault(marker.sense, marker)
        for position, word in enumerate(self._words):
            self._fold_into_infinitive(position, word)

    def _head(self, event: Node) -> int | None:
        """Return the position of an event's word. A bare "be" has its complement stand for it."""
        position = self._positions.get(event.token)
        if position is None:
            arcs = [arc for arc in event.arguments if arc.node.about.token in self._positions]
            arcs.sort(key=lambda arc: (arc.role == "subject", arc.role != "complement"))
            return self._positions[arcs[0].node.about.token] if arcs else None
        if not event.elided:
            return position
        word = copy(self._words[position])
        word.governors, word.dependants, word.modality, word.node = [], [], {}, event
        self._words.append(word)
        return len(self._words) - 1

    def _read_event(self, event: Node, head: int) -> None:
        word, predicate = self._words[head], str(event.predicate)
        word.is_event, word.tense = event.kind != "participle", event.tense or word.tense
        if event.kind == "nominalisation":
            word.root = predicate
        elif " " in predicate and event.token in self._positions:
            self._join_particle(head, predicate)
        if event.denial:
            self._deny(word, event.denial)
        for name in event.modality:
            if sense := "question" if name == "question" else auxiliaries.MODALITIES.get(name):
                own = (node for node in self._modals if node.sense == sense)
                modal = min(own, key=lambda node: abs(node.token + 1 - event.token), default=None)
                if self._is_request and not modal:
                    continue
                marker = marker_of(modal) if modal else Marker(sense, word.start, word.end)
                is_denied = word.negation and word.negation.start < marker.start
                is_optional = name == auxiliaries.NECESSITY and is_denied
                word.modality[auxiliaries.OPTIONAL if is_optional else sense] = marker

    @staticmethod
    def _deny(word: Word, cue: Node) -> None:
        is_cancelled = word.negation and word.negation.sense == negation.PREFIX
        word.negation = None if is_cancelled else marker_of(cue)

    def _read_arguments(self, event: Node, head: int) -> None:
        """Relate an event's arguments to its word or, if that is "be", to one another."""
        is_copula = event.token not in self._positions
        arcs = [(role, self._read_phrase(node)) for role, node in event.arguments]
        arcs += [(kind, self._heads.get(other)) for kind, other in event.links]
        arguments = [(_role(role), position) for role, position in arcs if position is not None]
        arguments = [
            (self._role_of(event, role, p), p)
            for role, p in arguments
            if not self._is_beside(role, p)
        ]
        subjects = [position for role, position in arguments if role == "subject"]
        for role, position in arguments:
            is_place = role in prepositions.SENSES
            if event.kind in _NOMINAL and self._is_governed(position, head):
                self.implied.add((head, role, position))  # it may be a guess
            elif not (is_copula and (role == "subject" or is_place)):
                self._relate(head, role, position)
            for subject in subjects:
                if is_place and is_copula:
                    self._relate(subject, role, position)
                elif is_place:
                    self.implied.add((subject, role, position))
                elif is_copula and role == "complement":
                    self._relate(position, "subject", subject)
        if event.kind == "verb" and not event.denial:
            roles = auxiliaries.CAUSATIVES.get(str(event.predicate), ())
            effects = [position for role in roles for own, position in arguments if own == role]
            for effect, cause in product(effects[:1], subjects[:1]):
                self._relate(effect, CAUSE, cause)
        if event.form in ("ng", "pss") and event.kind == "verb":  # "a car that is burning"
            own = (
                p
                for role, p in arguments
                if role == ("subject" if event.form == "ng" else "object")
            )
            self.implied.update((position, "modifier", head) for position in own)
        if (event.word, event.after.word) == MATERIAL:  # "a bowl made of glass"
            made = [
                [p for own, p in arguments if own == role]
                for role in ("object", prepositions.GENITIVE)
            ]
            self.implied.update((thing, "modifier", stuff) for thing, stuff in product(*made))
        if event.kind in ("adjective", "noun"):
            self.implied.update((subject, "modifier", head) for subject in subjects)

    def _role_of(self, event: Node, role: str, position: int) -> str:
        """Give a passive's phrases their roles in the active, however they were parsed."""
        word, stranded = self._words[position], event.after
        is_passive = event.category.target.feature == "pss"
        if role == "object" and is_passive and stranded.word in prepositions.VAGUE:
            is_last = stranded.after.word in ("", *STOPS, prepositions.AGENT)
            if is_last and stranded.word not in prepositions.PARTICLES:  # "it was paid for"
                return _role(stranded.word)
        is_open = is_passive and all(arc.role != "subject" for arc in event.arguments)
        is_party = word.word_class in ("noun", "name", "pronoun") and not word.node.predicate
        is_benefit = role == prepositions.BENEFICIARY and event.predicate in BENEFACTIVE_VERBS
        if is_benefit and is_party and event.fillers("object"):  # "bought a book for Ben"
            return _role("indirect-object")
        return "subject" if role == prepositions.AGENT and is_open and is_party else role

    def _is_beside(self, role: str, position: int) -> bool:
        """Tell a clause that only a mark joins to another, which is thus no part of it."""
        word = self._words[position]
        return role == "modifier" and word.word_class == "verb" and word.node.form == "dcl"

    def _is_governed(self, position: int, head: int) -> bool:
        """Tell whether a word has a role already, or governs this head."""
        word = self._words[position]
        return bool(word.governors) or any(other == head for _, other in word.dependants)

    def _join_particle(self, head: int, predicate: str) -> None:
        """Make a verb's key the phrasal verb, if the table of agreement has that."""
        verb, _, particle = predicate.partition(" ")
        if predicate in self._agreement.rows:
            self._words[head].key, self._words[head].root = predicate, verb
            own = (
                m
                for m in self._marks
                if m.node.word == particle and head < m.next <= head + _REACH + 1
            )
            if mark := next(own, None):
                self._marks.remove(mark)
            for other in self._words[head + 1 : head + 1 + _REACH]:
                if other.marker and other.marker.sense == particle:
                    if other is self._words[head + 1]:
                        self._words[head].end = other.marker.end
                    other.marker = None
                elif other.key == particle:
                    other.is_auxiliary, other.folded = True, "particle"
                    if other is self._words[head + 1]:
                        self._words[head].end = other.end

    def _read_phrase(self, top: Node) -> int | None:
        """Relate the words of a phrase to their heads, and return the position of its own head."""
        waiting = [top]
        while waiting:
            node = waiting.pop()
            position = self._position(node)
            if position is None or node in self._seen:
                continue
            self._seen.add(node)
            for role, other in node.modifiers if node.about.kind != "nominalisation" else ():
                if (dependant := self._position(other)) is not None:
                    self._relate(position, _role(role), dependant)
                    waiting.append(other)
                    if role == prepositions.GENITIVE and node.lemma in word_classes().collections:
                        self._members[position] = dependant
                    if role == "modifier":
                        self.implied.add((dependant, "subject", position))
            counts = [node] if node.about is not node else [other for _, other in node.dependants]
            for count in sorted(counts) if node.value or node.quantifier else ():
                own = self._positions.get(count.token, position)
                if own < position and self._words[own].word_class in ("value", "quantifier"):
                    self._relate(position, "modifier", own)
                    break
        return self._position(top)

    def _position(self, node: Node) -> int | None:
        head = node.about
        own = self._heads.get(head.events[0]) if head.events else None
        return self._positions.get(head.token, own)

    def _relate(self, governor: int, role: str, position: int) -> None:
        word = self._words[position]
        if governor != position and (role, governor) not in word.governors:
            word.governors.append((role, governor))
            self._words[governor].dependants.append((role, position))

    def _fold_into_infinitive(self, position: int, word: Word) -> None:
        """Read "fail to start" as a denied "start", and "be required to pay" as "must pay"."""
        for role, other in word.dependants:
            verb = self._words[other]
            has_to = auxiliaries.INFINITIVE in verb.glue.split()
            is_infinitive = has_to or (word.key, verb.glue) in auxiliaries.BARE_INFINITIVES
            if role in ("complement", PURPOSE) and is_infinitive:
                denies = _denies(word.key, self._agreement)
                sense = auxiliaries.SEMI_MODALS.get(word.key) if other == position + 1 else None
                if (denies or sense) and verb.is_event and word.word_class != "noun":
                    if denies and _controls_object(word, verb):
                        sense = auxiliaries.POSSIBLE
                    _hand_down(word, verb, sense, denies=denies)
            elif role == prepositions.SOURCE and _prevents(word, verb, self._agreement):
                _hand_down(word, verb, auxiliaries.POSSIBLE, denies=True)


def _hand_down(word: Word, verb: Word, sense: str | None, *, denies: bool) -> None:
    """Make a word an auxiliary, by giving the verb below it its denial, tense and modality."""
    is_denied = denies != bool(word.negation)
    cue = word.negation or verb.negation or Marker(negation.PLAIN, word.start, word.end)
    if sense:
        sense = auxiliaries.DENIED_MODALITIES.get(sense, sense) if is_denied else sense
        verb.modality[sense] = Marker(sense, word.start, word.end)
    verb.negation, verb.tense = cue if is_denied != bool(verb.negation) else None, word.tense
    verb.modality |= word.modality
    word.negation, word.modality, word.is_auxiliary = None, {}, True
    word.folded = "modal" if sense or word.key in auxiliaries.FAILING else None


def _controls_object(word: Word, verb: Word) -> bool:
    """Tell whether a word's object is who does the verb below it, as in "forbade him to go"."""
    return any(
        role == "object" and ("subject", position) in verb.dependants
        for role, position in word.dependants
    )


def _prevents(word: Word, gerund: Word, agreement: Agreement) -> bool:
    """Tell whether two words are the verbs of "barred it from selling"."""
    has_object = any(role == "object" for role, _ in word.dependants)
    is_gerund = gerund.form.endswith("ing") and gerund.glue == prepositions.SOURCE
    return has_object and is_gerund and word.key in _preventing(agreement)


@cache
def _preventing(agreement: Agreement) -> frozenset[str]:
    """Return the verbs with "from" that agree with one that denies. "Exempt" is not among them."""
    verbs = [verb for verb, own in object_control().items() if prepositions.SOURCE in own]
    denying = [verb for verb in verbs if _denies(verb, agreement)]
    return frozenset(
        verb
        for verb, other in product(verbs, denying)
        if verb == other or agreement.between(verb, other)["synonym"] > 0.5
    )


def _denies(lemma: str, agreement: Agreement) -> bool:
    return bool(agreement.traits[agreement.rows.get(lemma, 0), _DENIES] > LEVELS / 2)


def _role(role: str) -> str:
    return prepositions.GENITIVE if role == "possessor" else prepositions.SENSES.get(role, role)
