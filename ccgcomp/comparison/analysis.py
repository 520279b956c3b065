"""All that comparing needs to know of one text, which is worked out once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property

import numpy as np

from ccgcomp.comparison import english
from ccgcomp.comparison.agreement import LEVELS, TRAITS, Agreement, Floats
from ccgcomp.comparison.words import CLASSES, Cue, Marker, Word, WordReader
from ccgcomp.composition import Composition
from ccgcomp.events.reader import read_events
from ccgcomp.events.records import Argument, Event
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers.offsets import offsets

WORD_FEATURES = (*TRAITS, *CLASSES, "unlisted", "event", "auxiliary", "negated", "leaf", "joined")
CORE_ROLES = frozenset({"subject", "object", "indirect-object", "complement"})

_DENIES = TRAITS.index("denies")
_CLASS_COLUMNS = {name: WORD_FEATURES.index(name) for name in CLASSES}
_NOMINAL = "nominalisation", "participle"
_PREDICATES = "verb", "adjective"


class Analysis:
    """A text's content words, each with its roles, polarity and modality, and their vectors."""

    def __init__(self, composition: Composition, lexicon: Lexicon, agreement: Agreement) -> None:
        self.text, self._agreement = composition.text, agreement
        leaves = composition.term.leaves
        spans = composition.offsets or offsets(self.text, [leaf.word for leaf in leaves])
        self.lemmas = [leaf.lemma for leaf in leaves if not leaf.is_punctuation]
        events, phrases = read_events(composition.term, self.text, spans)
        reader = WordReader(self.text, leaves, spans, {event.token for event in events})
        self.words, self._positions = reader.words, reader.positions
        sentences = 1 + (self.words[-1].sentence if self.words else 0)
        self.confidence: float = composition.confidence ** (1 / sentences)
        """The chance that a sentence of the text is parsed rightly."""
        self.written = len(self.words)
        """How many words are written out. Those after them are copies, for ellipses."""
        self.implied: set[tuple[int, str, int]] = set()
        """Roles that a word has only through a verb, as "dog" has "in" in "the dog sat in it"."""
        self._read_events(events, phrases, reader)
        if any(word.word_class == "pronoun" for word in self.words):
            self._read_references(composition)

        words, rows = self.words, agreement.rows
        self.rows = np.array(
            [[rows.get(w.key) or rows.get(w.root, 0) for w in words]] * 2, np.int64
        )
        """Each word's row in the table of agreement, and below it the row of its root."""
        self.rows[1] = [
            rows.get(w.root, r) for w, r in zip(words, agreement.roots[self.rows[0]], strict=True)
        ]
        self.features = self._features()
        """`WORD_FEATURES`, for each word."""
        self.weights = np.square(self.features[:, 0]) + np.float32(0.05)
        """How much each word tells, by its rarity."""
        spellings = [word.key if " " not in word.key else word.root or word.key for word in words]
        self.vectors = _unit(lexicon.word_vectors(spellings).detach().cpu().numpy())
        self.topic = _unit(self.weights @ self.vectors)
        self.vector = _unit(composition.vector)
        self.by_key: dict[str, list[int]] = {}
        for position, word in enumerate(words):
            self.by_key.setdefault(word.key, []).append(position)
        self.negations = len({word.negation for word in words if word.negation})

    @cached_property
    def neighbours(self) -> Floats:
        """How closely each word is tied to each other, by roles and by nearness in its sentence."""
        positions = np.arange(len(self.words), dtype=np.float32)
        sentences = np.array([word.sentence for word in self.words])
        ties = np.float32(0.3) * np.exp(np.abs(positions[:, None] - positions) * np.float32(-0.25))
        ties *= sentences[:, None] == sentences
        for position, word in enumerate(self.words):
            for _, other in word.governors:
                ties[position, other] = ties[other, position] = 1
        np.fill_diagonal(ties, 0)
        return ties

    @cached_property
    def triples(self) -> set[tuple[str, str, str]]:
        """The keys of each governor and dependant, with the role. A pronoun has two keys."""
        words = self.words
        arcs = [(g, role, p) for p, word in enumerate(words) for role, g in word.governors]
        return {
            (words[governor].key, role, key)
            for governor, role, position in (*arcs, *self.implied)
            for key in self.keys_of(position)
        }

    def keys_of(self, position: int) -> tuple[str, ...]:
        """Return a word's key, and then that of its antecedent if it has one."""
        word = self.words[position]
        return (word.key,) if word.referent is None else (word.key, self.words[word.referent].key)

    def _read_events(
        self, events: list[Event], phrases: list[Argument], reader: WordReader
    ) -> None:
        heads = [self._head(event) for event in events]
        self._event_nouns = {event.token for event in events if event.kind == "nominalisation"}
        by_kind = sorted(zip(events, heads, strict=True), key=lambda pair: pair[0].kind in _NOMINAL)
        for event, head in by_kind:
            if head is not None and event.kind != "light":
                self._read_event(event, head, heads, reader)
            elif head is not None and event.token in self._positions:
                self.words[head].is_auxiliary = True
        for phrase in phrases:
            self._read_argument(phrase, heads, reader)
        for position, word in enumerate(self.words[: self.written - 1]):
            following = self.words[position + 1]
            is_loose = not (word.governors or word.is_event or word.word_class == "verb")
            if (
                is_loose
                and following.is_joined
                and following.word_class in ("noun", "name", "adjective")
            ):
                self._relate(position + 1, "modifier", position)  # as the parts of a name are
        self._read_idle_cues(reader)
        for word in self.words:
            self._read_infinitive(word)

    def _head(self, event: Event) -> int | None:
        """Return the position of an event's word. A bare "be" has its complement stand for it."""
        position = self._positions.get(event.token)
        if position is None:
            ranked = sorted(
                event.arguments, key=lambda a: (a.role == "subject", a.role != "complement")
            )
            return next(
                (self._positions[a.token] for a in ranked if a.token in self._positions), None
            )
        if not event.elided:
            return position
        word = copy(self.words[position])
        word.governors, word.dependants, word.modality, word.negation = [], [], {}, None
        self.words.append(word)
        return len(self.words) - 1

    def _read_event(
        self, event: Event, head: int, heads: list[int | None], reader: WordReader
    ) -> None:
        word = self.words[head]
        is_own = event.token in self._positions
        word.is_event, word.tense = event.kind != "participle", event.tense
        if is_own and event.kind == "nominalisation":
            word.root = event.predicate
        elif is_own and " " in event.predicate:
            self._join_particle(head, event.predicate)
        if event.negated:
            word.negation = self._nearest(reader.negators, head, "not")
        for name in event.modality:
            if sense := english.MODALITIES.get(name):
                word.modality[sense] = self._nearest(reader.modals, head, sense)
        arguments = [
            (_role(a.role), self._read_argument(a, heads, reader)) for a in event.arguments
        ]
        arguments += [(_role(link.kind), heads[link.event]) for link in event.links]
        subjects = [position for role, position in arguments if role == "subject"]
        for role, position in arguments:
            if position is None:
                continue
            is_place = role not in CORE_ROLES and role in english.MARKERS
            if event.kind in _NOMINAL and self._is_governed(position, head):
                self.implied.add((head, role, position))  # it may be a guess
            elif is_own or not (role == "subject" or is_place):
                self._relate(head, role, position)
            for subject in subjects:
                if subject is None or subject == position:
                    continue
                if is_place and not is_own:
                    self._relate(subject, role, position)
                elif is_place:
                    self.implied.add((subject, role, position))
                elif role == "complement" and not is_own:
                    self._relate(position, "subject", subject)
        if event.kind in ("adjective", "noun"):
            self.implied |= {(s, "modifier", head) for s in subjects if s is not None}

    def _is_governed(self, position: int, head: int) -> bool:
        """Tell whether a word has a role already, or governs this head."""
        word = self.words[position]
        return bool(word.governors) or any(other == head for _, other in word.dependants)

    def _join_particle(self, head: int, predicate: str) -> None:
        """Make a verb's key the phrasal verb, unless its particle is a word of its own already."""
        verb, _, particle = predicate.partition(" ")
        word = self.words[head]
        following = self.words[head + 1 : head + 5]
        if predicate in self._agreement.rows:
            word.key, word.root = predicate, verb
            for other in following:
                if other.marker and other.marker.sense == particle:
                    other.marker = None
                other.is_auxiliary |= other.key == particle

    def _read_argument(
        self, argument: Argument, heads: list[int | None], reader: WordReader
    ) -> int | None:
        """Relate a phrase's words to its head, and return the head's position."""
        position = self._positions.get(argument.token)
        if argument.event is not None and position is None:
            position = heads[argument.event]
        if position is None:
            return None
        if argument.negated:
            self.words[position].negation = self._nearest(reader.negators, position, "not")
        for dependant in () if argument.token in self._event_nouns else argument.dependants:
            other = self._read_argument(dependant, heads, reader)
            if other is not None:
                self._relate(position, _role(dependant.role), other)
                if dependant.role == "modifier":
                    self.implied.add((other, "subject", position))
        if argument.value or argument.quantifier:
            for token in range(argument.tokens.start, argument.token):
                other = self._positions.get(token)
                if other is not None and self.words[other].word_class in ("value", "quantifier"):
                    self._relate(position, "modifier", other)
                    break
        return position

    def _relate(self, governor: int, role: str, position: int) -> None:
        word = self.words[position]
        if governor != position and (role, governor) not in word.governors:
            word.governors.append((role, governor))
            self.words[governor].dependants.append((role, position))

    def _nearest(self, cues: Iterable[Cue], position: int, sense: str) -> Marker:
        """Return the cue that is nearest before a word, or else a marker on the word itself."""
        senses = ("not", "without", "instead of") if sense == "not" else (sense,)
        fitting = [cue for cue in cues if cue.marker.sense in senses]
        if not fitting:
            return Marker(sense, self.words[position].start, self.words[position].end)
        return min(
            fitting,
            key=lambda cue: abs(position - cue.position + 0.5) * (1 + (cue.position > position)),
        ).marker

    def _read_idle_cues(self, reader: WordReader) -> None:
        """Give each "not" or modal that no event took to the next word: the parse may be wrong."""
        if not self.written:
            return
        taken = {
            marker for word in self.words for marker in (word.negation, *word.modality.values())
        }
        for marker, position in reader.negators:
            if marker not in taken:
                word = self.words[min(position, self.written - 1)]
                word.negation = None if word.negation and marker.sense == "non" else marker
        for marker, position in reader.modals:
            if marker not in taken:
                later = self.words[position : position + 3] or self.words[-1:]
                word = next((word for word in later if word.is_event), later[0])
                word.modality.setdefault(marker.sense, marker)

    def _read_infinitive(self, word: Word) -> None:
        """Read "fail to start" as a denied "start", and "be required to pay" as "must pay"."""
        for other in self._infinitives(word):
            denies = (
                self._agreement.traits[self._agreement.rows.get(word.key, 0), _DENIES] > LEVELS / 2
            )
            sense = english.SEMI_MODALS.get(word.key)
            if not (
                denies
                or (
                    sense
                    and not other.glue.count(" ")
                    and self.words[self.words.index(other) - 1] is word
                )
            ):
                continue
            is_denied = denies != (bool(word.negation) != bool(other.negation))
            cue = word.negation or other.negation or Marker("not", word.start, word.end)
            if sense and not (word.negation and sense == "may"):  # "not allowed" is "forbidden"
                other.modality[sense] = Marker(sense, word.start, word.end)
            other.negation, other.tense = cue if is_denied else None, word.tense
            other.modality |= word.modality
            word.negation, word.modality, word.is_auxiliary = None, {}, True

    def _infinitives(self, word: Word) -> Iterator[Word]:
        if word.word_class in _PREDICATES:
            for role, position in word.dependants:
                other = self.words[position]
                if (
                    role in ("complement", "purpose")
                    and other.is_event
                    and "to" in other.glue.split()
                ):
                    yield other

    def _read_references(self, composition: Composition) -> None:
        for reference in composition.references:
            if reference.antecedent and reference.token in self._positions:
                word = self.words[self._positions[reference.token]]
                word.referent = self._positions.get(reference.antecedent.token)

    def _features(self) -> Floats:
        features = np.zeros((len(self.words), len(WORD_FEATURES)), np.float32)
        features[:, : len(TRAITS)] = self._agreement.traits[self.rows[0]] / LEVELS
        for row, word in zip(features, self.words, strict=True):
            if word.word_class in ("name", "value", "pronoun", "quantifier"):
                row[1 : len(TRAITS)] = 0
                row[0] = {"name": max(row[0], 0.6), "value": 0.65}.get(word.word_class, 0.15)
            if word.value:
                row[1] = bool(word.value.date or word.value.time)
            row[_CLASS_COLUMNS[word.word_class]] = 1
            row[-5:] = (
                word.is_event,
                word.is_auxiliary,
                bool(word.negation),
                not word.dependants,
                word.is_joined,
            )
        features[:, -6] = self.rows[0] == 0
        return features


def _role(role: str) -> str:
    return "of" if role == "possessor" else english.MARKERS.get(role, role)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(
        np.sqrt((vectors * vectors).sum(-1, keepdims=True)), np.float32(1e-20)
    )
