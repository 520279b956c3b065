"""The words of a text that carry its meaning, with the function words folded into them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ccgcomp.comparison import english
from ccgcomp.comparison.symbols import STOPS, is_code, is_label, is_sign, usual_spellings
from ccgcomp.english.auxiliaries import MODALS
from ccgcomp.english.casing import is_article
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.lemmas import base_form, dictionary_lemmas
from ccgcomp.english.numbers.amounts import find_values
from ccgcomp.english.numbers.value import Value
from ccgcomp.lexicon.spelling import standard
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.syntax.category import Functor
from ccgcomp.syntax.derivation import Leaf

Offsets = Sequence[tuple[int, int]]

CLASSES = "noun", "name", "verb", "adjective", "adverb", "value", "pronoun", "quantifier"

_CLASS_OF_PART = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective"}
_OPENERS = frozenset(marker.split()[0] for marker in english.MARKERS)
_LONGEST_MARKER = max(len(marker.split()) for marker in english.MARKERS)
_QUOTES = frozenset('"“”')
_PARTICLES = "up", "down", "off", "in", "on"
_AFTER_LETTER = "", ".", ",", ";", ")", "+", "-"  # none follows an article
_VERBAL = frozenset({"be", "do", "have"})
_FOCUSING = "only", "just"
_WITHIN_PHRASES = frozenset({"and", "or", "'s", "’s", "this", "these", "those", "-"})
_MODAL_WORDS = {
    w: sense for w, sense in english.MODALITIES.items() if w not in ("question", "reported")
}
_FUNCTION_WORDS = (
    english.SILENT | english.NEGATORS | english.COORDINATORS | {"have", "do", *_MODAL_WORDS}
)
_CLOSED = {
    **{form: (sense, "pronoun") for form, sense in english.PRONOUNS.items()},
    **{form: (sense, "quantifier") for form, sense in english.QUANTIFIERS.items()},
}
_MOST_PIECES = 5
_PIECE = re.compile(r"[^-‐‑\s]+")


class Marker(NamedTuple):
    """A function word that bears on a word, such as its preposition or its modal verb."""

    sense: str
    start: int
    end: int


@dataclass(eq=False, slots=True)
class Word:
    """A content word, or a whole amount or date."""

    key: str
    """The lemma in its standard spelling. Words with one key are the same word."""
    word_class: str
    start: int
    end: int
    token: int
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
    is_plural: bool = False
    is_event: bool = False
    is_auxiliary: bool = False
    """Whether it only says how far its infinitive holds, as "fail" does in "fail to start"."""
    governors: list[tuple[str, int]] = field(default_factory=list)
    """Each role that it has, and the position of the word that gives it."""
    dependants: list[tuple[str, int]] = field(default_factory=list)


class Cue(NamedTuple):
    """A word of negation or modality, and the position of the content word that follows it."""

    marker: Marker
    position: int


class WordReader:
    """Reads a text's tokens from left to right. It looks at their categories, but at no tree."""

    def __init__(
        self, text: str, leaves: Sequence[Leaf], offsets: Offsets, heads: set[int]
    ) -> None:
        self.words: list[Word] = []
        self.positions: dict[int, int] = {}
        """For each token, the position of its word, or of the last piece if it has hyphens."""
        self.lemmas = [leaf.lemma for leaf in leaves if leaf.word[0].isalnum()]
        self.negators: list[Cue] = []
        self.modals: list[Cue] = []
        self._text, self._leaves, self._offsets, self._heads = text, leaves, offsets, heads
        self._forms = [leaf.word.lower() for leaf in leaves]
        self._spellings = usual_spellings(leaves)
        capitals = sum(spelling[0].isupper() for spelling in self._spellings)
        self._has_names = capitals < max(5, len(leaves) - 1)
        self._glue: list[str] = []
        self._marker: Marker | None = None
        self._joiner: Marker | None = None
        self._sentence = 0
        self._is_joined = False
        self._read()

    def _read(self) -> None:
        values = {}
        for start, end, value in find_values(self._text):
            first = bisect_right(self._offsets, start, key=lambda span: span[1])
            stop = bisect_left(self._offsets, end, key=lambda span: span[0])
            values[first] = max(stop, first + 1), value
        token = 0
        while token < len(self._leaves):
            if self._forms[token] == "one" and self._form(token - 1) in ("no", "every", "any"):
                stop = token + 1
            elif token in values and self._forms[token] not in english.ORDINALS:
                stop, value = values[token]
                word = Word(_spelling(value), "value", *self._span(token, stop), token, value=value)
                self._add(word, stop)
                self._read_rest_of_value(word)
            elif is_label(self._forms, token):
                stop = token + 1
                self._read_label(token)
            elif not (stop := self._read_marker(token)):
                stop = token + 1
                if not self._read_function_word(token):
                    for word in self._content_words(token):
                        self._add(word, stop)
            token = stop

    def _read_rest_of_value(self, word: Word) -> None:
        """Keep the "lane" of "four-lane", though its token is a value's."""
        rest = self._text[word.start : word.end].rpartition("-")[2].lower()
        is_count = word.value and word.value.amount is not None and not word.value.unit
        if is_count and "-" in self._forms[word.token] and rest.isalpha() and not find_values(rest):
            start = word.end - len(rest)
            self._add(Word(_key(rest), "adjective", start, word.end, word.token), word.token + 1)

    def _read_label(self, token: int) -> None:
        """Keep the letter of "clause (b)" as a name, but not one that opens an item of a list."""
        last = self.words[-1] if self.words else None
        is_named = last and last.word_class in ("noun", "name", "value") and self._glue == ["("]
        is_last = self._form(token + 2) in ("", ".", ",", ";", "and", "or")
        if is_named or is_last or (last and is_label(self._forms, last.token)):
            self._add(
                Word(f"({self._forms[token]})", "name", *self._offsets[token], token), token + 1
            )

    def _span(self, first: int, stop: int) -> tuple[int, int]:
        return self._offsets[first][0], self._offsets[stop - 1][1]

    def _add(self, word: Word, stop: int) -> None:
        word.glue, word.is_joined = " ".join(self._glue), self._is_joined
        word.form = word.form or word.key
        if word.word_class == "verb" and self._is_joined and not self._opens_phrase():
            self._marker = None
        word.sentence, word.marker, word.joiner = self._sentence, self._marker, self._joiner
        for token in range(word.token, stop):
            self.positions[token] = len(self.words)
        self.words.append(word)
        self._glue, self._is_joined, self._joiner = [], True, None

    def _opens_phrase(self) -> bool:
        """Tell whether the last word could be followed by more of its phrase."""
        return self.words[-1].word_class in ("adjective", "adverb", "quantifier")

    def _form(self, token: int) -> str:
        return self._forms[token] if 0 <= token < len(self._forms) else ""

    def _read_marker(self, token: int) -> int:
        """Read a preposition or a conjunction of any length, and return the token after it."""
        form, category = self._forms[token], self._leaves[token].category
        if form not in _OPENERS:
            return 0
        for stop in range(min(token + _LONGEST_MARKER, len(self._forms)), token, -1):
            if sense := english.MARKERS.get(" ".join(self._forms[token:stop])):
                break
        else:
            return 0
        if stop == token + 1:
            if form == "to" and category.target.feature == "to":
                self._glue.append(form)
                self._marker, self._is_joined = None, False
                return stop
            takes_phrase = isinstance(category, Functor) and not category.is_modifier
            if form in english.ALSO_CONTENT and (part_of_speech(category) or not takes_phrase):
                return 0
        following = self._leaves[stop] if stop < len(self._leaves) else None
        is_last = not following or (following.is_punctuation and following.word not in "\"“‘'`(")
        if is_last and sense == "so":
            return stop
        if is_last or (
            form in _PARTICLES and stop == token + 1 and self._form(stop) in english.MARKERS
        ):
            self._add(Word(sense, "adverb", *self._span(token, stop), token), stop)
            return stop
        self._marker = Marker(sense, *self._span(token, stop))
        if sense in ("without", "instead of"):
            self.negators.append(Cue(self._marker, len(self.words)))
        self._glue.append(sense)
        self._is_joined = False
        return stop

    def _read_function_word(self, token: int) -> bool:
        """Take note of a token that is no content word, or return False."""
        leaf, form = self._leaves[token], self._forms[token]
        lemma, following = leaf.lemma, self._form(token + 1)
        if not self._is_function_word(token):
            return False
        if (lemma == "nor" or (lemma == "no" and self._joiner)) and self._is_in_denied_list():
            self._joiner = Marker("or", *self._offsets[token])  # "no A and no B" is "no A or B"
            self._glue, self._is_joined = ["or"], False
            return True
        if lemma in ("and", "or"):
            first = token - 2 * (self._glue[-2:] == ["and", "/"])
            self._joiner = Marker(
                "".join(self._forms[first : token + 1]), *self._span(first, token + 1)
            )
        elif lemma in english.NEGATORS or (form, following) == ("!", "="):
            if not (lemma == "not" and (following in _FOCUSING or self._form(token - 1) == "or")):
                self._joiner = None if self.negators else self._joiner  # "not A and not B"
                self.negators.append(Cue(Marker("not", *self._offsets[token]), len(self.words)))
        elif sense := "must" if (lemma, following) == ("have", "to") else _MODAL_WORDS.get(lemma):
            self.modals.append(Cue(Marker(sense, *self._offsets[token]), len(self.words)))
        if lemma in ARTICLES:
            if self._is_joined or self._glue[-1:] in (["and"], ["or"]):
                self._marker = None
        elif form not in _QUOTES:
            self._glue.append(lemma)
            if form not in _WITHIN_PHRASES:
                self._marker = None
        self._is_joined = False
        self._sentence += form in STOPS
        return True

    def _is_in_denied_list(self) -> bool:
        """Tell whether a "no" or a "neither" has been read in this sentence, and no verb since."""
        if not self.negators:
            return False
        marker, position = self.negators[-1]
        since = self.words[position:]
        return (
            self._text[marker.start : marker.end].lower() in ("no", "neither")
            and bool(since)
            and all(w.word_class != "verb" and w.sentence == self._sentence for w in since)
            and not any(set(w.glue.split()) & _VERBAL for w in since[1:])
        )

    def _is_function_word(self, token: int) -> bool:
        leaf, form = self._leaves[token], self._forms[token]
        if leaf.lemma not in _FUNCTION_WORDS:
            is_focus = form in _FOCUSING and token > 0 and self._leaves[token - 1].lemma == "not"
            is_mark = not (form[0].isalnum() or any(map(str.isalnum, form)))
            return is_focus or (is_mark and not is_sign(self._leaves, self._offsets, token))
        spelling = self._spellings[token]
        stands_out = len(form) > 1 or self._is_joined or self._is_letter_name(token)
        stands_out = stands_out or self._form(token + 1) in _AFTER_LETTER
        if spelling.isupper() and stands_out and self._is_name(token):
            return False  # as in "the WHO", "plan A" and "A sued B"
        if leaf.lemma in ("have", "do"):
            return token not in self._heads or self._form(token + 1) == "to"
        if leaf.lemma in MODALS:  # "a can", "Theresa May"
            is_name = spelling.istitle() and self._is_name(token)
            return not is_name and part_of_speech(leaf.category) != "NOUN"
        return True

    def _content_words(self, token: int) -> Iterator[Word]:
        """Yield a token's word or, if it has hyphens, a word for each piece."""
        leaf, form = self._leaves[token], self._forms[token]
        start, end = self._offsets[token]
        is_name = self._is_name(token)
        if form in _CLOSED and not (is_name and len(form) > 1 and self._spellings[token].isupper()):
            yield Word(*_CLOSED[form], start, end, token)
            return
        if is_code(form):
            yield Word(form.replace("-", ""), "name", start, end, token, form)
            return
        if not any(map(str.isalnum, form)):  # a sign, which excludes any other as a quantifier does
            yield Word(form, "quantifier", start, end, token)
            return
        part = part_of_speech(leaf.category)
        word_class = "name" if is_name else _CLASS_OF_PART.get(part, "adverb")
        is_whole = form.isalpha() or form in english.ORDINALS
        pieces = [] if is_whole else _PIECE.findall(form)
        if not 2 <= len(pieces) <= _MOST_PIECES or any(map(str.isdigit, form)):
            key = _key(form.replace(".", "") if is_name else leaf.lemma) or form
            word_class = "value" if key[0].isdigit() else word_class
            is_plural = word_class == "noun" and (leaf.lemma != form or form == "people")
            yield Word(key, word_class, start, end, token, form, is_plural=is_plural)
        elif (prefix := pieces[0]) in english.PREFIXES:
            yield Word(_key(leaf.lemma.replace("-", "", 1)), word_class, start, end, token, form)
        else:
            if prefix == "non":
                self.negators.append(Cue(Marker("non", start, end), len(self.words)))
            spans = [piece.span() for piece in _PIECE.finditer(self._text, start, end)]
            if len(spans) != len(pieces):  # a line breaks within a piece
                spans = [(start, end)] * len(pieces)
            for index, spelling in list(enumerate(pieces))[prefix == "non" :]:
                if spelling not in english.MARKERS or index == len(pieces) - 1:
                    part = "VERB" if spelling.endswith(("ed", "ing")) else "NOUN"
                    key = _key(spelling if is_name else base_form(spelling, part))
                    yield Word(key, word_class, *spans[index], token, spelling)

    def _is_letter_name(self, token: int) -> bool:
        """Tell whether a word is one capital letter that stands for a whole noun."""
        word, category = self._leaves[token].word, self._leaves[token].category
        if len(word) > 1 or not word.isupper() or word == "I":
            return False
        if word == "A" and "B" in self._spellings and not is_article(self._spellings, token):
            return True  # whatever the parser took it for
        return not category.arguments and part_of_speech(category) == "NOUN"

    def _is_name(self, token: int) -> bool:
        word, form = self._spellings[token], self._forms[token]
        if self._is_letter_name(token):
            return True
        if not self._has_names or word == form or form == "i":
            return False
        if token and self._forms[token - 1] not in STOPS:
            return True
        following = self._spellings[min(token + 1, len(self._leaves) - 1)]
        is_nominal = part_of_speech(self._leaves[token].category) == "ADJ"
        return not dictionary_lemmas(form) or (is_nominal and following.istitle())


@lru_cache(maxsize=1 << 16)
def _key(lemma: str) -> str:
    return english.ORDINALS.get(lemma) or standard(lemma)


def _spelling(value: Value) -> str:
    """Return a key that a value's other spellings share. A bare year is spelt as a number is."""
    amount = None if value.amount is None else f"{value.amount:.12g}"
    date = value.date and value.date.removesuffix("-XX-XX")
    parts = value.bound, amount, value.upper and f"{value.upper:.12g}", value.unit, date, value.time
    return " ".join(str(part) for part in parts if part)
