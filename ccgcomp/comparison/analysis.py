"""All that comparing needs to know of one text, which is worked out once."""

from __future__ import annotations

from functools import cached_property
from itertools import groupby

import numpy as np

from ccgcomp.comparison.agreement import LEVELS, TRAITS, Agreement, Floats, is_idiom
from ccgcomp.comparison.glossary import Glossary
from ccgcomp.comparison.literals import keeps_case
from ccgcomp.comparison.roles import Roles
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.comparison.words import CLASSES, OPEN_CLASSES, Word, Words
from ccgcomp.composition import Composition
from ccgcomp.english.auxiliaries import AUXILIARIES, COPULA
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import SETTINGS
from ccgcomp.english.pronouns import EXISTENTIAL, HEARER, POSSESSIVES, QUESTION_WORDS, SPEAKER
from ccgcomp.english.set_phrases import HOW_TO, WHAT, WHAT_MEANS
from ccgcomp.reading.graph import Node, Reading
from ccgcomp.support.arrays import unit_rows

WORD_FEATURES = (*TRAITS, *CLASSES, "unlisted", "event", "auxiliary", "negated", "leaf", "joined")

_NOT_IN_IDIOMS = ARTICLES | POSSESSIVES
_COMMON = 15_000  # rows of the table of agreement
_RARITY, _TIME = TRAITS.index("rarity"), TRAITS.index("time")
_LEAST_RARITY = {"name": 0.6, "value": 0.65, "pronoun": 0.15, "quantifier": 0.15}
"""For the classes whose words the table of agreement would mistake for others."""
_CLASS_FEATURES = dict(zip(CLASSES, np.eye(len(CLASSES)).tolist(), strict=True))


class Analysis:
    """A text's content words, each with its roles, polarity and modality, and their vectors."""

    def __init__(
        self,
        composition: Composition,
        vectors: WordVectors,
        agreement: Agreement,
        glossary: Glossary | None = None,
    ) -> None:
        self.reading = reading = composition.reading
        self.text, written = reading.text, Words(reading, glossary)
        self.words, self._positions = words, _ = written.words, written.positions
        self.marks, self._is_polite = written.marks, 0 in written.silent
        self.spellings = _spellings(reading)
        self.lemmas = [node.lemma for node in reading.tokens if node.word[0].isalnum()]
        self.written = len(words)
        """How many words are written out. Those after them are copies, for ellipses."""
        self.sentences = 1 + (words[-1].sentence if words else 0)
        self.confidence: float = composition.confidence ** (1 / self.sentences)
        """The chance that a sentence of the text is parsed rightly."""
        self.implied = Roles(reading, written, agreement).implied
        self.negations = len({word.negation for word in words if word.negation})
        self.by_key: dict[str, list[int]] = {}
        for position, word in enumerate(words):
            self.by_key.setdefault(word.key, []).append(position)

        table = agreement.rows
        rows = [table.get(word.key) or table.get(word.root, 0) for word in words]
        for word, row in zip(words, rows, strict=True):
            is_known = 0 < row < _COMMON or dictionary_lemmas(word.form)
            is_open = word.word_class in OPEN_CLASSES and not (
                word.is_term or word.node.sense or word.key == EXISTENTIAL
            )
            word.is_ordinary = is_open and bool(is_known)
        roots = agreement.roots[rows].tolist()
        roots = [table.get(word.root) or root for word, root in zip(words, roots, strict=True)]
        self.rows = np.array([rows, roots], np.int64)
        """Each word's row in the table of agreement, and below it the row of its root."""
        self.features = self._features((agreement.traits[rows] / LEVELS).tolist(), rows)
        """`WORD_FEATURES`, for each word."""
        self.weights = np.square(self.features[:, _RARITY]) + np.float32(0.05)
        """How much each word tells, by its rarity."""
        self.vectors = vectors.of(words)
        self.topic = unit_rows(self.weights @ self.vectors)
        self.vector = unit_rows(composition.vector)
        self.first_block = unit_rows(composition.vector[: vectors.lexicon.dim])
        """In the default model, this part of the vector is the topic."""

    @cached_property
    def by_sentence(self) -> list[tuple[tuple[str, ...], list[int]]]:
        """The keys and the positions of each sentence's words."""
        groups = groupby(range(self.written), lambda position: self.words[position].sentence)
        sentences = [list(positions) for _, positions in groups]
        return [(tuple(self.words[p].key for p in own), own) for own in sentences]

    @cached_property
    def idioms(self) -> list[set[int]]:
        """The positions of the words of each idiom, such as "sea lion" or "lost his temper"."""
        nodes = [n for n in self.reading.tokens if n.word not in _NOT_IN_IDIOMS]
        runs = (nodes[i : i + size] for size in (2, 3, 4) for i in range(len(nodes) - size + 1))
        return [
            {self._positions[node.token] for node in run if node.token in self._positions}
            for run in runs
            if is_idiom([run[0].lemma, *(node.word for node in run[1:])])
            or is_idiom([*(node.word for node in run[:-1]), run[-1].lemma])
            or is_idiom([node.word for node in run])
        ]

    @property
    def questions(self) -> int:
        return sum(mark.key == "?" and mark.node.before.word != "?" for mark in self.marks)

    @property
    def is_worded_as_question(self) -> bool:
        """Whether it is one sentence that asks, with or without its question mark."""
        first = self.reading.tokens[0]
        is_inverted = (
            not self._is_polite
            and first.lemma in AUXILIARIES
            and first.category.target.feature == "q"
        )
        opener = self.words[0].key if self.words else ""
        return self.sentences == 1 and (is_inverted or opener.partition(" ")[0] in QUESTION_WORDS)

    def asks_about(self, position: int) -> bool:
        """Tell whether the text asks what one noun is: "what is a moon", "what does moon mean"."""
        opener = self.words[0]
        is_bare = opener.key == WHAT and opener.node.after.lemma == COPULA
        is_last = position + 1 >= self.written or self.words[position + 1].glue in SETTINGS
        return position == 1 and is_last and (is_bare or opener.key == WHAT_MEANS)

    def is_asker(self, word: Word) -> bool:
        """Tell the "my" of "how do I reset my card", and the "your" of "how do you reset yours"."""
        opener = self.words[0]
        is_generic = HEARER in self.text[opener.start : opener.end].lower().split()
        return opener.key == HOW_TO and word.key == (HEARER if is_generic else SPEAKER)

    @property
    def has_signs(self) -> bool:
        return any(not word.key[0].isalnum() for word in self.words) or any(
            mark.key in "*/^" for mark in self.marks
        )

    @cached_property
    def neighbours(self) -> Floats:
        """How closely each word is tied to each other, by roles and by nearness in its sentence."""
        # A sentence's end counts as many words.
        positions = [position + 40 * word.sentence for position, word in enumerate(self.words)]
        line = np.array(positions, np.float32) * np.float32(0.25)
        ties = np.float32(0.3) * np.exp(-np.minimum(np.abs(line[:, None] - line), 30))
        for position, word in enumerate(self.words):
            ties[position, position] = 0
            for _, other in word.governors:
                ties[position, other] = ties[other, position] = 1
        return ties

    @cached_property
    def surroundings(self) -> Floats:
        """For each word, codes of the function words before and after it, and of its role."""
        afters = [word.glue for word in self.words[1 : self.written]]
        afters += ["."] * (len(self.words) - len(afters))
        return np.array(
            [
                (hash(word.glue), hash(after), hash(word.governors[0][0] if word.governors else ""))
                for word, after in zip(self.words, afters, strict=True)
            ]
        )

    def has_role(self, governor: str, role: str, keys: tuple[str, ...]) -> bool:
        """Tell whether any word of one key gives a role to a word of one of some others."""
        fillers = self._fillers.get((governor, role), ())
        return any(key in keys for position in fillers for key in self.keys_of(position))

    def keys_of(self, position: int) -> tuple[str, ...]:
        """Return a word's key, and then that of its antecedent if it has one."""
        word = self.words[position]
        own = word.node.referent
        referent = self._positions.get(own.head.token) if own else None
        return (word.key,) if referent is None else (word.key, self.words[referent].key)

    @cached_property
    def _fillers(self) -> dict[tuple[str, str], list[int]]:
        fillers: dict[tuple[str, str], list[int]] = {}
        arcs = [(g, role, p) for p, word in enumerate(self.words) for role, g in word.governors]
        for governor, role, position in (*arcs, *self.implied):
            fillers.setdefault((self.words[governor].key, role), []).append(position)
        return fillers

    def _features(self, features: list[list[float]], rows: list[int]) -> Floats:
        """Extend each word's traits to its `WORD_FEATURES`."""
        for own, word, row in zip(features, self.words, rows, strict=True):
            if least := _LEAST_RARITY.get(word.word_class):
                rarity = max(own[_RARITY], least) if word.word_class == "name" else least
                own[:] = [0.0] * len(TRAITS)
                own[_RARITY] = rarity if row or word.word_class != "name" else 1
                own[_TIME] = bool(word.value and (word.value.date or word.value.time))
            elif not row:
                own[_RARITY] = 0.9
            own += _CLASS_FEATURES[word.word_class]
            own += not row, word.is_event, word.is_auxiliary, bool(word.negation)
            own += not word.dependants, word.is_joined
        return np.array(features, np.float32).reshape(-1, len(WORD_FEATURES))


def _spellings(reading: Reading) -> list[str]:
    """Return a text's tokens less a final stop, and less the capitals that say nothing."""
    tokens = reading.tokens[: -1 if reading.tokens[-1].word == "." else None]
    return [
        node.leaf.word
        if node.leaf.word != node.word and _keeps_case(reading.text, node)
        else node.word
        for node in tokens
    ]


def _keeps_case(text: str, node: Node) -> bool:
    is_unit = node.quantity and not text.isupper() and len(node.word) < 6
    is_mixed = not (node.spelling.istitle() or node.spelling.isupper())
    return bool(is_unit) or is_mixed or keeps_case(text, node.start, node.end)
