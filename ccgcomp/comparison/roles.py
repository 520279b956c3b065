"""What events say of each content word: its roles, polarity, modality and tense."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cache
from itertools import product

from ccgcomp.comparison import english
from ccgcomp.comparison.agreement import LEVELS, TRAITS, Agreement
from ccgcomp.comparison.words import Cue, Marker, Word, WordReader
from ccgcomp.english.verbs import object_control
from ccgcomp.events.reader import Reading
from ccgcomp.events.records import Argument, Event

CORE_ROLES = frozenset({"subject", "object", "indirect-object", "complement"})

_DENIES = TRAITS.index("denies")
_NOMINAL = "nominalisation", "participle"
_DENIALS = "not", "without", "instead of"
_REACH = 4  # words after a verb, within which its particle is sought


class RoleReader:
    """Marks the words that a `WordReader` has read, and adds a word for each elided event."""

    def __init__(self, reader: WordReader, agreement: Agreement) -> None:
        self._reader, self._agreement = reader, agreement
        self._words, self._positions = reader.words, reader.positions
        self._written = len(reader.words)
        self._implied: set[tuple[int, str, int]] = set()
        self._heads: list[int | None] = []
        """The position of each event's word."""
        self._event_nouns: set[int] = set()

    def read(self, reading: Reading) -> set[tuple[int, str, int]]:
        """Mark the words, and return the roles that are only implied: governor, role, dependant."""
        events, words = reading.events, self._words
        self._heads = [self._head(event) for event in events]
        self._event_nouns = {event.token for event in events if event.kind == "nominalisation"}
        headed = zip(events, self._heads, strict=True)
        for event, head in sorted(headed, key=lambda pair: pair[0].kind in _NOMINAL):
            if head is not None and event.kind != "light":
                self._read_event(event, head)
                self._read_arguments(event, head)
            elif head is not None and event.token in self._positions:
                words[head].is_auxiliary = True
        for phrase in reading.phrases:
            self._read_argument(phrase)
        for position in range(self._written - 1):
            word, following = words[position : position + 2]
            is_loose = not (word.governors or word.is_event or word.word_class == "verb")
            is_nominal = following.word_class in ("noun", "name", "adjective")
            if is_loose and is_nominal and following.is_joined:
                self._relate(position + 1, "modifier", position)  # as the parts of a name are
        if words:
            self._read_idle_cues()
        for position, word in enumerate(words):
            for role, other in word.dependants:
                glue = words[other].glue
                is_bare = (word.key, glue) in (("need", "not"), ("need", "not be"))
                if role in ("complement", "purpose") and ("to" in glue.split() or is_bare):
                    self._read_infinitive(word, words[other], is_next=other == position + 1)
                elif role == "from" and _prevents(word, words[other], self._agreement):
                    _hand_down(word, words[other], "may", denies=True)
        return self._implied

    def _head(self, event: Event) -> int | None:
        """Return the position of an event's word. A bare "be" has its complement stand for it."""
        position = self._positions.get(event.token)
        if position is None:
            written = [each for each in event.arguments if each.token in self._positions]
            written.sort(key=lambda each: (each.role == "subject", each.role != "complement"))
            return self._positions[written[0].token] if written else None
        if not event.elided:
            return position
        word = copy(self._words[position])
        word.governors, word.dependants, word.modality, word.negation = [], [], {}, None
        self._words.append(word)
        return len(self._words) - 1

    def _read_event(self, event: Event, head: int) -> None:
        word = self._words[head]
        word.is_event, word.tense = event.kind != "participle", event.tense
        if event.kind == "nominalisation":
            word.root = event.predicate
        elif " " in event.predicate and event.token in self._positions:
            self._join_particle(head, event.predicate)
        if event.negated:
            word.negation = self._nearest(self._reader.negators, head, *_DENIALS)
        for name in event.modality:
            if sense := english.MODALITIES.get(name):
                marker = self._nearest(self._reader.modals, head, sense)
                if name == "have to" and word.negation and word.negation.start < marker.start:
                    sense = english.OPTIONAL
                word.modality[sense] = marker

    def _read_arguments(self, event: Event, head: int) -> None:
        """Relate an event's arguments to its word or, if that is "be", to one another."""
        is_copula = event.token not in self._positions
        arcs = [(each.role, self._read_argument(each)) for each in event.arguments]
        arcs += [(link.kind, self._heads[link.event]) for link in event.links]
        arguments = [(_role(role), position) for role, position in arcs if position is not None]
        subjects = [position for role, position in arguments if role == "subject"]
        for role, position in arguments:
            is_place = role in english.MARKERS
            if event.kind in _NOMINAL and self._is_governed(position, head):
                self._implied.add((head, role, position))  # it may be a guess
            elif not (is_copula and (role == "subject" or is_place)):
                self._relate(head, role, position)
            for subject in subjects:
                if is_place and is_copula:
                    self._relate(subject, role, position)
                elif is_place:
                    self._implied.add((subject, role, position))
                elif is_copula and role == "complement":
                    self._relate(position, "subject", subject)
        if event.kind == "verb" and not event.negated:
            roles = english.CAUSATIVES.get(event.predicate, ())
            effects = [position for role in roles for own, position in arguments if own == role]
            for effect, cause in product(effects[:1], subjects[:1]):
                self._relate(effect, "because", cause)
        if event.kind in ("adjective", "noun"):
            self._implied.update((subject, "modifier", head) for subject in subjects)

    def _is_governed(self, position: int, head: int) -> bool:
        """Tell whether a word has a role already, or governs this head."""
        word = self._words[position]
        return bool(word.governors) or any(other == head for _, other in word.dependants)

    def _join_particle(self, head: int, predicate: str) -> None:
        """Make a verb's key the phrasal verb, if the table of agreement has that."""
        verb, _, particle = predicate.partition(" ")
        if predicate in self._agreement.rows:
            self._words[head].key, self._words[head].root = predicate, verb
            for other in self._words[head + 1 : head + 1 + _REACH]:
                if other.marker and other.marker.sense == particle:
                    if other is self._words[head + 1]:
                        self._words[head].end = other.marker.end
                    other.marker = None
                elif other.key == particle:
                    other.is_auxiliary = True
                    if other is self._words[head + 1]:
                        self._words[head].end = other.end

    def _read_argument(self, argument: Argument) -> int | None:
        """Relate a phrase's words to its head, and return the head's position."""
        position = self._positions.get(argument.token)
        if argument.event is not None and position is None:
            position = self._heads[argument.event]
        if position is None:
            return None
        if argument.negated:
            marker = self._nearest(self._reader.negators, position, *_DENIALS)
            self._words[position].negation = marker
        for dependant in () if argument.token in self._event_nouns else argument.dependants:
            if (other := self._read_argument(dependant)) is not None:
                self._relate(position, _role(dependant.role), other)
                if dependant.role == "modifier":
                    self._implied.add((other, "subject", position))
        if argument.value or argument.quantifier:
            for token in range(argument.tokens.start, argument.token):
                other = self._positions.get(token)
                if other is not None and self._words[other].word_class in ("value", "quantifier"):
                    self._relate(position, "modifier", other)
                    break
        return position

    def _relate(self, governor: int, role: str, position: int) -> None:
        word = self._words[position]
        if governor != position and (role, governor) not in word.governors:
            word.governors.append((role, governor))
            self._words[governor].dependants.append((role, position))

    def _nearest(self, cues: Iterable[Cue], position: int, *senses: str) -> Marker:
        """Return the nearest cue of some senses, rather before a word than after; or the word."""

        def distance(cue: Cue) -> float:
            return abs(position - cue.position + 0.5) * (1 + (cue.position > position))

        word = self._words[position]
        own = Cue(Marker(senses[0], word.start, word.end), position)
        fitting = (cue for cue in cues if cue.marker.sense in senses)
        return min(fitting, key=distance, default=own).marker

    def _read_idle_cues(self) -> None:
        """Give each "not" or modal that no event took to the next word: the parse may be wrong."""
        words = self._words
        taken = {marker for word in words for marker in (word.negation, *word.modality.values())}
        for marker, position in self._reader.negators:
            if marker not in taken:
                word = words[min(position, self._written - 1)]
                is_second = word.is_event and word.negation not in taken and "," not in word.glue
                cancels = word.negation and (marker.sense == "non" or is_second)
                word.negation = None if cancels else marker
        for marker, position in self._reader.modals:
            if marker not in taken:
                later = words[position : position + 3] or words[-1:]
                word = next((word for word in later if word.is_event), later[0])
                word.modality.setdefault(marker.sense, marker)

    def _read_infinitive(self, word: Word, infinitive: Word, *, is_next: bool) -> None:
        """Read "fail to start" as a denied "start", and "be required to pay" as "must pay"."""
        denies = _denies(word.key, self._agreement)
        sense = english.SEMI_MODALS.get(word.key) if is_next else None
        if (denies or sense) and infinitive.is_event and word.word_class != "noun":
            forbids = denies and _controls_object(word, infinitive)
            _hand_down(word, infinitive, "may" if forbids else sense, denies=denies)


def _hand_down(word: Word, verb: Word, sense: str | None, *, denies: bool) -> None:
    """Make a word an auxiliary, by giving the verb below it its denial, tense and modality."""
    is_denied = denies != bool(word.negation)
    cue = word.negation or verb.negation or Marker("not", word.start, word.end)
    if sense:
        sense = english.DENIED_MODALITIES.get(sense, sense) if is_denied else sense
        verb.modality[sense] = Marker(sense, word.start, word.end)
    verb.negation, verb.tense = cue if is_denied != bool(verb.negation) else None, word.tense
    verb.modality |= word.modality
    word.negation, word.modality, word.is_auxiliary = None, {}, True


def _controls_object(word: Word, verb: Word) -> bool:
    """Tell whether a word's object is who does the verb below it, as in "forbade him to go"."""
    return any(
        role == "object" and ("subject", position) in verb.dependants
        for role, position in word.dependants
    )


def _prevents(word: Word, gerund: Word, agreement: Agreement) -> bool:
    """Tell whether two words are the verbs of "barred it from selling"."""
    has_object = any(role == "object" for role, _ in word.dependants)
    is_gerund = gerund.form.endswith("ing") and gerund.glue == "from"
    return has_object and is_gerund and word.key in _preventing(agreement)


@cache
def _preventing(agreement: Agreement) -> frozenset[str]:
    """Return the verbs with "from" that agree with one that denies. "Exempt" is not among them."""
    verbs = [verb for verb, prepositions in object_control().items() if "from" in prepositions]
    denying = [verb for verb in verbs if _denies(verb, agreement)]
    return frozenset(
        verb
        for verb, other in product(verbs, denying)
        if verb == other or agreement.between(verb, other)["synonym"] > 0.5
    )


def _denies(lemma: str, agreement: Agreement) -> bool:
    return bool(agreement.traits[agreement.rows.get(lemma, 0), _DENIES] > LEVELS / 2)


def _role(role: str) -> str:
    return "of" if role == "possessor" else english.MARKERS.get(role, role)
