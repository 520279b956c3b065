"""A sentence as a parser is shown it, without what its layout has already settled.

Labels are hidden, a long list is cut to one item, and so is the "no" of "Pets allowed: no". Each
goes back into the derivation afterwards, so that every token has its leaf.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ccgcomp.english import layout, negation
from ccgcomp.english.connectives import ADDITIVE, JUNCTIONS
from ccgcomp.english.determiners import COMMON_DETERMINERS
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import PREPOSITIONS
from ccgcomp.english.punctuation import BULLET, STOPS
from ccgcomp.parsers.conversion.steps import backward, conjoined, forward
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.parsers.tokens import JOINER, MARK, Tagged
from ccgcomp.syntax.category import (
    CONJ,
    DETERMINER,
    NP,
    VP,
    Atom,
    Category,
    N,
    S,
    modifier_of,
    verb_phrase,
)
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node

_LONG_LIST = 4  # items with a separator on each side
PASSIVE_VERB = verb_phrase("pss")


class _Built(NamedTuple):
    """A phrase, and the positions of its first and last shown words among the written ones."""

    phrase: Derivation
    first: int
    last: int


class Abridgement:
    """The words of one sentence that are to be parsed, and the way back to all of them."""

    def __init__(self, sentence: list[Tagged]) -> None:
        self.written = [word for word, _ in sentence]
        self.shown = {i: tagged for i, tagged in enumerate(sentence) if tagged[1] is not MARK}
        """What the parser sees, by position."""
        self._lists: dict[int, list[range]] = {}
        """The items that each of some words stands for."""
        self._answer: int | None = None
        self._read_items(sentence)
        self._read_field()
        for separator in ",;":
            for items in self._long_lists(separator):
                self._shorten(items)

    @staticmethod
    def may_change(sentence: list[Tagged]) -> bool:
        """Tell quickly whether a sentence has anything to hide: most have not."""
        count, has_colon = sentence.count, (":", None) in sentence[: layout.FIELD_WORDS + 1]
        is_long = max(count((",", None)), count((";", None))) > _LONG_LIST
        return has_colon or is_long or any(category for _, category in sentence)

    def _read_items(self, sentence: list[Tagged]) -> None:
        """Show the items of a list as running text, in which a lone verb takes no object."""
        hidden = [
            index for index, (_, category) in enumerate(sentence) if category in (MARK, JOINER)
        ]
        stem = next((self.written[index - 1] for index in hidden if index), "")
        for index, following in pairwise([*hidden, -1]):
            if sentence[index][1] is JOINER:
                self.shown[index] = ADDITIVE, None
            if index and index + 1 in self.shown and index + 1 != following:
                word, category = sentence[index + 1]
                word = word.lower() if word.istitle() and dictionary_lemmas(word.lower()) else word
                is_lone = following == index + 2 or self.written[index + 2 : index + 3] == [";"]
                is_lone_verb = is_lone and layout.takes_verbs(stem)
                self.shown[index + 1] = word, category or (VP if is_lone_verb else None)

    def _read_field(self) -> None:
        places = [index for index in self.shown if self.written[index] not in STOPS | {",", ";"}]
        words = [self.written[index] for index in places]
        if ":" not in words[1 : layout.FIELD_WORDS + 1]:
            return
        name, value = words[: words.index(":")], words[words.index(":") + 1 :]
        if not (name and 0 < len(value) <= layout.FIELD_WORDS and layout.is_field(name)):
            return
        last = places[len(name) - 1]
        if layout.ends_in_passive(name):
            self.shown[last] = self.shown[last][0], self.shown[last][1] or PASSIVE_VERB
        if len(value) == 1 and value[0].lower() in layout.ANSWERS:
            self._answer = places[-1]
            self.shown = {index: word for index, word in self.shown.items() if index <= last}

    def _long_lists(self, separator: str) -> Iterator[list[range]]:
        def is_item(span: range) -> bool:
            is_plain = all(self.shown.get(i) == (self.written[i], None) for i in span)
            return is_plain and layout.is_listed(self.written[span.start : span.stop])

        places = [index for index, word in self.shown.items() if word == (separator, None)]
        for is_list, run in groupby([range(a + 1, b) for a, b in pairwise(places)], is_item):
            if is_list and len(spans := list(run)) >= _LONG_LIST:
                yield spans

    def _shorten(self, items: list[range]) -> None:
        """Show one word for some items, with "and" on each side where the list goes on."""
        before, kept, after = items[0].start - 1, items[0][-1], items[-1].stop
        self._lists[kept] = items
        for index in range(before + 1, after):
            if index != kept:
                del self.shown[index]
        words, is_name = self.written, not self.written[kept].islower()
        has_verb = any("VERB" in dictionary_lemmas(word) for word in words[:before])
        is_opener = words[0].lower() in PREPOSITIONS and not has_verb and "," not in words[:before]
        is_adverb = before == 1 and dictionary_lemmas(words[0].lower()).keys() & {"ADV"}
        is_alike = before == 1 or is_name != words[before - 1].islower()
        if is_alike and not (is_opener or is_adverb) and layout.is_listed(words[:before][-1:]):
            self.shown[before] = ADDITIVE, None
        following = words[after + 1 : after + 2]
        if following and following[0] in JUNCTIONS:
            del self.shown[after]
        elif following and (
            not following[0].islower() if is_name else _goes_on(words[after + 1 :])
        ):
            self.shown[after] = ADDITIVE, None

    def restored(self, derivation: Derivation) -> Derivation:
        """Return the derivation of the written words, given that of the shown ones."""
        places = iter(self.shown)
        is_clause = derivation.category.target.bare is S
        answered = -1 if self._answer is None or is_clause else max(self.shown)

        def word(leaf: Leaf) -> _Built:
            index = next(places)
            phrase: Derivation = self._leaf(leaf, index)
            if index == answered and leaf.category is PASSIVE_VERB:
                return self._answered(_Built(phrase, index, index))
            return _Built(phrase, index, index)

        def step(node: Node, parts: list[_Built]) -> _Built:
            if len(parts) > 1:
                parts = list(map(self._expanded, parts))
            children = [part.phrase for part in parts]
            for place, (left, right) in enumerate(pairwise(parts)):
                is_conjunct = getattr(right.phrase, "rule", (None,))[0] is Combinator.COORDINATION
                side = place + (not is_conjunct)
                children[side] = self._marked(
                    children[side], left.last + 1, right.first, is_conjunct
                )
            return _Built(node.with_children(children), parts[0].first, parts[-1].last)

        whole = self._expanded(derivation.fold(word, step))
        if self._answer is not None and whole.last < self._answer:
            whole = self._answered(whole)
        phrase = self._marked(whole.phrase, whole.last + 1, len(self.written), is_after=True)
        return self._marked(phrase, 0, whole.first, is_after=False)

    def _leaf(self, leaf: Leaf, index: int) -> Leaf:
        word = self.written[index]
        if leaf.word.lower() == word.lower():
            return Leaf(leaf.category, word, leaf.lemma, leaf.pos)
        if word in ",;":
            return Leaf(Atom(word) if leaf.category is CONJ else leaf.category, word, word)
        return Leaf(leaf.category, word, BULLET)

    def _marked(self, phrase: Derivation, start: int, end: int, is_after: bool) -> Derivation:
        for word in self.written[start:end][:: 1 if is_after else -1]:
            mark = Leaf(MARK, word, lemma(word, MARK))
            phrase = Node(phrase.category, (phrase, mark) if is_after else (mark, phrase))
        return phrase

    def _answered(self, field: _Built) -> _Built:
        """Make a field's "yes" or "no" its modifier. To a verb, "no" is "not"."""
        assert self._answer is not None
        word, host = self.written[self._answer], field.phrase.category.bare
        denial = negation.PLAIN if host.target is S else negation.DETERMINER
        answer = Leaf(
            modifier_of(host, "\\"), word, word.lower() if layout.ANSWERS[word.lower()] else denial
        )
        phrase = self._marked(field.phrase, field.last + 1, self._answer, is_after=True)
        return _Built(backward(phrase, answer), field.first, self._answer)

    def _expanded(self, built: _Built) -> _Built:
        """Put a list in place of the word that stands for it."""
        if built.first != built.last or built.first not in self._lists:
            return built
        items = self._lists[built.first]
        return _Built(self._listed(items, built.phrase.category), items[0][0], items[-1][-1])

    def _listed(self, items: list[range], category: Category) -> Derivation:
        """Conjoin items by halves, so that no list is too deep."""
        if len(items) == 1:
            return _item(self.written[items[0].start : items[0].stop], category)
        half = len(items) // 2
        first, second = (self._listed(part, category) for part in (items[:half], items[half:]))
        separator = self.written[items[half].start - 1]
        return conjoined(first, Leaf(Atom(separator), separator, separator), second)


def _goes_on(words: Sequence[str]) -> bool:
    """Tell whether the words after a list's last separator start with one more item."""
    ends = (i for i, word in enumerate(words[:6]) if word in JUNCTIONS or word in STOPS)
    return layout.is_listed(words[: next(ends, 6)])


def _item(words: Sequence[str], category: Category) -> Derivation:
    """Build a list's item, whose last word is its head."""
    head = N if category.bare is NP else category
    has_determiner = (
        head is not category and len(words) > 1 and words[0].lower() in COMMON_DETERMINERS
    )
    phrase: Derivation = Leaf(head, words[-1], lemma(words[-1], head))
    for index in reversed(range(len(words) - 1)):
        own = DETERMINER if has_determiner and not index else modifier_of(head.bare, "/")
        phrase = forward(Leaf(own, words[index], lemma(words[index], own)), phrase)
    return phrase if head is category or has_determiner else Node(NP, (phrase,))
