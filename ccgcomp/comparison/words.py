"""The units that are aligned: a reading's content words, each with the function words before it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from ccgcomp.comparison.glossary import Glossary
from ccgcomp.english import negation, prepositions
from ccgcomp.english.auxiliaries import (
    CLIPPED,
    EPISTEMIC,
    INFINITIVE,
    MODALS,
    PASSIVE_GERUND,
    PERFECT,
    SINGULARS,
)
from ccgcomp.english.connectives import ADDITIVE, ALTERNATIVE, JUNCTIONS, PURPOSE_PHRASE
from ccgcomp.english.determiners import ARTICLES, QUANTIFIER_SENSES, WITHIN_PHRASES
from ccgcomp.english.inflection import HYPHENATED, PREFIXES, is_participle, is_past
from ccgcomp.english.lemmas import base_form
from ccgcomp.english.numbers import Value
from ccgcomp.english.numbers.words import ORDINALS
from ccgcomp.english.pronouns import PERSONAL, QUESTION_WORDS
from ccgcomp.english.punctuation import BULLET, DASHES, QUOTES, STOPS
from ccgcomp.english.set_phrases import HOW_TO, WHERE_TO, set_phrases
from ccgcomp.lexicon.spelling import standard
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.reading.graph import Node, Reading
from ccgcomp.reading.symbols import is_code, is_label

CLASSES = "noun", "name", "verb", "adjective", "adverb", "value", "pronoun", "quantifier"
OPEN_CLASSES = frozenset({"noun", "verb", "adjective", "adverb"})
INFINITIVE_KEY = "infinitive"

_CLASS_OF_PART = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective"}
_CLOSED = {
    **{form: (sense, "pronoun") for form, sense in PERSONAL.items()},
    **{form: (sense, "quantifier") for form, sense in QUANTIFIER_SENSES.items()},
    **{form: (form.removesuffix("m"), "quantifier") for form in QUESTION_WORDS},
}
_MODIFYING = "adjective", "adverb", "quantifier"
_MOST_PIECES = 5
_PIECE = re.compile(r"[^-‐‑\s]+")


class Marker(NamedTuple):
    """A function word that bears on a word, such as its preposition or its modal verb."""

    sense: str
    start: int
    end: int


@dataclass(eq=False, slots=True)
class Word:
    """A content word, a piece of one that has hyphens, or a whole amount or date."""

    key: str
    """The lemma in its standard spelling. Words with one key are the same word."""
    word_class: str
    start: int
    end: int
    node: Node
    form: str = ""
    value: Value | None = None
    sentence: int = 0
    glue: str = ""
    """The function words and marks between the word before and this, but for articles."""
    is_joined: bool = False
    """Whether it follows the word before with nothing between, not even an article."""
    marker: Marker | None = None
    """The preposition or conjunction that opens its phrase."""
    joiner: Marker | None = None
    """The "and" or the "or" between the word before and this."""
    root: str = ""
    """The verb of a noun that names an event, or of a verb with a particle."""
    negation: Marker | None = None
    modality: dict[str, Marker] = field(default_factory=dict)
    tense: str | None = None
    is_event: bool = False
    is_auxiliary: bool = False
    """Whether it only says how far its infinitive holds, as "fail" does in "fail to start"."""
    folded: Literal["modal", "light", "particle"] | None = None
    """How an auxiliary's whole meaning has passed to another word, if it has."""
    is_ordinary: bool = False
    """Whether it is an open-class word of the dictionary, and so no name, code or term of art."""
    is_term: bool = False
    """Whether it is a term of the glossary or a set phrase, which may be several tokens."""
    governors: list[tuple[str, int]] = field(default_factory=list)
    """Each role that it has, and the position of the word that gives it."""
    dependants: list[tuple[str, int]] = field(default_factory=list)

    @property
    def has_loose_particle(self) -> bool:
        """Whether its key has a particle that stands apart from it, as in "turn it on"."""
        return " " in self.key and bool(self.root) and self.end == self.node.end

    @property
    def is_year(self) -> bool:
        return self.word_class == "value" and len(self.key) == 4 and self.key.isdigit()

    @property
    def is_plural(self) -> bool:
        return self.word_class == "noun" and self.node.is_plural and self.end == self.node.end


class Mark(NamedTuple):
    """A function word or a mark of punctuation, and where it stands among the words."""

    node: Node
    key: str
    """Marks with one key say the same."""
    next: int
    """The position of the word after it."""
    owner: int
    """The position of the word that it marks, or -1."""


def marker_of(node: Node) -> Marker:
    """Return a function word's sense, and its offsets with those of the rest of its phrase."""
    last = node
    while last.after.function == "part":
        last = last.after
    return Marker(node.sense or negation.PLAIN, node.start, last.end)


class Words:
    """A reading's words in the order of the text, which is a second witness beside the parse."""

    def __init__(self, reading: Reading, glossary: Glossary | None = None) -> None:
        self.words: list[Word] = []
        self.positions: dict[int, int] = {}
        """For each token of a word, the word's position: the last piece's, if it has hyphens."""
        self._reading = reading
        self._glue: list[str] = []
        self._marker: Marker | None = None
        self._joiner: Marker | None = None
        self._sentence = 0
        self._is_joined = False
        self.silent: set[int] = set()
        """The tokens of set phrases, whose grammar says nothing of the text."""
        phrases = {
            own.start: (own, key, True)
            for own, key in set_phrases(reading.words(0, len(reading.tokens)))
        }
        if glossary:
            phrases |= {
                own.start: (own, key, False) for own, key in glossary.terms_in(reading.tokens)
            }
        is_polite = 0 in phrases and not phrases[0][1] and reading.tokens[0].lemma in MODALS
        function_words, stop = [], 0
        for node in reading.tokens:
            if node.token in phrases and node.token >= stop and node.function != "part":
                stop = self._add_phrase(*phrases[node.token])
            elif node.token < stop or _is_bullet(node):
                continue
            elif node.function == "part":
                if node.owner and node.owner.token in self.positions:
                    self.positions[node.token] = len(self.words) - 1
            elif node.function:
                function_words += [(node, len(self.words))] * (
                    not _is_idle(node) and not (node.word == "?" and is_polite)
                )
                self._pass_over(node)
            else:
                for word in self._words_of(node):
                    self._add(word)
        self.marks = [
            Mark(
                node,
                self._mark_key(node),
                following,
                self.positions.get(node.owner.token, -1) if node.owner else -1,
            )
            for node, following in function_words
        ]

    def _add_phrase(self, tokens: range, key: str, is_set: bool) -> int:
        """Add one word for a term or a form of question, or none for a polite phrase."""
        nodes = self._reading.tokens[tokens.start : tokens.stop]
        if key:
            head = nodes[0] if is_set else next((n for n in nodes if n.predicate), nodes[-1])
            word_class = "verb" if head.form else "noun"
            if is_set:
                word_class = "quantifier" if key in (*_CLOSED, HOW_TO, WHERE_TO) else "adverb"
            self._add(Word(key, word_class, nodes[0].start, nodes[-1].end, head, is_term=True))
            self.positions |= dict.fromkeys(tokens, len(self.words) - 1)
        if is_set:
            self.silent.update(tokens)
            for token in tokens:
                self.positions.pop(token, None)
        return tokens.stop

    def _mark_key(self, node: Node) -> str:
        marker = marker_of(node)
        phrase = " ".join(self._reading.text[node.start : marker.end].lower().split())
        if node.function == "tense":
            if node.lemma == INFINITIVE:
                return INFINITIVE_KEY
            word = CLIPPED.get(node.word, node.word) if node.lemma == PERFECT else node.word
            is_present = word == node.lemma or not is_past(word) or node.lemma in MODALS
            is_plain = (is_present and word != PASSIVE_GERUND) or word[0] in "'’"
            return node.lemma if is_plain else SINGULARS.get(word, word)
        if node.function == "polarity" and node.sense == negation.PLAIN:
            return negation.PRONOUN_SENSES.get(phrase.replace(" ", "-"), node.lemma)
        if phrase in prepositions.LOOSE:
            return phrase
        if node.sense == PURPOSE_PHRASE and phrase.endswith(f" {INFINITIVE}"):
            return INFINITIVE_KEY
        if node.word == EPISTEMIC:
            return EPISTEMIC
        if node.word[0] in DASHES:
            return "-"
        return node.sense or (ADDITIVE if node.word == "&" else node.lemma)

    def _add(self, word: Word) -> None:
        word.glue, word.is_joined = " ".join(self._glue), self._is_joined
        word.form = word.form or word.key
        is_after_head = self._is_joined and self.words[-1].word_class not in _MODIFYING
        if word.word_class == "verb" and is_after_head:
            self._marker = None
        word.sentence, word.marker, word.joiner = self._sentence, self._marker, self._joiner
        self.positions[word.node.token] = len(self.words)
        self.words.append(word)
        self._glue, self._is_joined, self._joiner = [], True, None

    def _pass_over(self, node: Node) -> None:
        """Note a function word for the words after it."""
        if node.sense in prepositions.SENSES:
            self._marker = marker_of(node)
            self._glue.append(node.sense)
        elif node.sense in JUNCTIONS and node.lemma != node.sense:  # "no A and no B"
            self._joiner, self._glue = marker_of(node), [ALTERNATIVE]
        elif node.lemma in ARTICLES:
            if self._is_joined or not JUNCTIONS.isdisjoint(self._glue[-1:]):
                self._marker = None
        elif node.word not in QUOTES:
            self._glue.append(node.lemma)
            if node.word not in WITHIN_PHRASES:
                self._marker = None
            if node.sense in JUNCTIONS:
                first = node.before.before if node.before.word == "/" else node  # "and/or"
                sense = "".join(self._reading.words(first.token, node.token + 1))
                self._joiner = Marker(sense, first.start, node.end)
        self._is_joined = False
        self._sentence += node.word in STOPS

    def _words_of(self, node: Node) -> Iterator[Word]:
        form, (sense, start, end) = node.word, marker_of(node)
        if node.quantity:
            value = node.quantity.value
            yield Word(_spelling(value), "value", start, end, node, value=value)
            rest = form.rpartition("-")[2] if "-" in form and end == node.end else ""
            if rest.isalpha() and node.quantity.end < end:  # the "lane" of "four-lane"
                yield Word(_key(rest), "adjective", end - len(rest), end, node)
        elif node.sense:
            yield Word(sense, "adverb", start, end, node)
        elif is_label(node):
            if self._is_reference(node):
                yield Word(f"({form})", "name", start, end, node)
        elif form in _CLOSED and not (node.is_name and node.spelling.isupper()):
            yield Word(*_CLOSED[form], start, end, node)
        elif is_code(form):
            yield Word(form.replace("-", ""), "name", start, end, node, form)
        elif not any(map(str.isalnum, form)):  # a sign excludes any other, as a quantifier does
            yield Word(form, "quantifier", start, end, node)
        else:
            yield from self._pieces(node)

    def _is_reference(self, label: Node) -> bool:
        """Tell the letter of "clause (b)" from one that opens an item of a list."""
        last, following = self.words[-1] if self.words else None, label.after.after
        is_named = last and last.word_class in ("noun", "name", "value") and self._glue == ["("]
        is_last = following.word in ("", ".", ",", ";", *JUNCTIONS)
        return bool(is_named or is_last or (last and is_label(last.node)))

    def _pieces(self, node: Node) -> Iterator[Word]:
        """Yield a token's word or, if it has hyphens, a word for each piece."""
        form, start, end = node.word, node.start, node.end
        is_name = node.is_name and node.spelling != form  # as its capitals may be for emphasis
        part = part_of_speech(node.category)
        word_class = "name" if is_name else _CLASS_OF_PART.get(part, "adverb")
        pieces = [] if form.isalpha() or form in ORDINALS else _PIECE.findall(form)
        if not 2 <= len(pieces) <= _MOST_PIECES or any(map(str.isdigit, form)):
            key = _key(form.replace(".", "") if is_name else node.lemma) or form
            yield Word(key, "value" if key[0].isdigit() else word_class, start, end, node, form)
        elif pieces[0] in PREFIXES:
            is_kept = any(form.startswith(word.removesuffix("e")) for word in HYPHENATED)
            key = node.lemma if is_kept else _key(node.lemma.replace("-", "", 1))
            yield Word(key, word_class, start, end, node, form)
        else:
            spans = [piece.span() for piece in _PIECE.finditer(self._reading.text, start, end)]
            if len(spans) != len(pieces):  # a line breaks within a piece
                spans = [(start, end)] * len(pieces)
            denial = Marker(pieces[0], start, end) if pieces[0] == negation.PREFIX else None
            for index, spelling in list(enumerate(pieces))[bool(denial) :]:
                if spelling not in prepositions.LOCATING or index in (0, len(pieces) - 1):
                    part = "VERB" if is_participle(spelling) else "NOUN"
                    key = _key(spelling if is_name else base_form(spelling, part))
                    yield Word(key, word_class, *spans[index], node, spelling, negation=denial)
                    denial = None


def _is_bullet(node: Node) -> bool:
    """Tell an item's label from what may be a number's sign."""
    may_be_sign = node.word in "<>+-–" and node.after.quantity
    return node.lemma == BULLET and not (node.quantity or may_be_sign)


def _is_idle(node: Node) -> bool:
    """Tell whether a token is a word of "not only" or of "or not", which say nothing."""
    is_before = node.word == ALTERNATIVE and node.after.is_idle
    return node.is_idle or is_before or (node.before.is_idle and node.word in negation.FOCUSING)


@lru_cache(maxsize=1 << 16)
def _key(lemma: str) -> str:
    return ORDINALS.get(lemma) or standard(lemma)


def _spelling(value: Value) -> str:
    """Return a key that a value's other spellings share. A bare year is spelt as a number is."""
    return str(value).replace(",", "").replace("-XX-XX", "")
