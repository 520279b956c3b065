"""Whole proper names, such as "Calder Energy", "Bank of England" and "Flight 17"."""

from collections.abc import Container
from functools import cached_property

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.events.english import NAME_JOINERS, NEVER_NAMES
from ccgcomp.events.extents import Extents
from ccgcomp.events.graph import WordGraph
from ccgcomp.events.knowledge import knowledge
from ccgcomp.syntax.category import NP, N

_LONGEST = 12  # words on either side of a name's head
_BEFORE_SENTENCE = "", ".", "!", "?", ":", '"', "“"


class Names:
    """Finds names by their capitals.

    Args:
        values: The tokens that are part of an amount or a date.
        is_shouted: Whether the text is all in capitals, which then say nothing.
    """

    def __init__(
        self, graph: WordGraph, extents: Extents, values: Container[int], *, is_shouted: bool
    ) -> None:
        self._graph, self._extents, self._values = graph, extents, values
        self._is_shouted = is_shouted

    @cached_property
    def _inner_capitals(self) -> set[str]:
        """The words that have a capital somewhere within a sentence of this text."""
        graph = self._graph
        inner = (n for n in range(graph.size) if graph.word(n - 1) not in _BEFORE_SENTENCE)
        return {graph.words[token] for token in inner if graph.leaves[token].word.istitle()}

    def around(self, head: int) -> range | None:
        """Return the run of capitalised words around a token, within its phrase."""
        graph = self._graph
        if graph.words[head] == graph.leaves[head].word or not self._is_capitalised(head):
            return None
        phrase = self._extents.of(head)
        for host in graph.hosts.get(head, ()):
            if head < host < graph.size:  # each word of "Calder Energy shares" modifies "shares"
                phrase = range(self._extents.of(host).start, host)
        first, last = self._end(head, phrase, -1), self._end(head, phrase, 1)
        is_opener = graph.word(head - 1) in _BEFORE_SENTENCE and graph.leaves[head].word.istitle()
        is_plain = is_opener and graph.words[head] not in self._inner_capitals
        if first == last and is_plain and self._is_common(head):
            return None
        return range(first, last + 1 + (last + 1 in phrase and graph.words[last + 1].isdigit()))

    def _end(self, head: int, phrase: range, step: int) -> int:
        words, end = self._graph.words, head
        while end + step in phrase and abs(end - head) < _LONGEST:
            beyond = end + step * (1 + (words[end + step] in NAME_JOINERS))
            if beyond not in phrase or not self._is_capitalised(beyond):
                break
            if words[end + step] == "of" and not dictionary_lemmas(words[min(end, beyond)]):
                break  # as in "Okafor of Norvex"
            end = beyond
        return end

    def _is_capitalised(self, token: int) -> bool:
        leaf, word = self._graph.leaves[token], self._graph.words[token]
        is_acronym = len(word) > 1 and leaf.word.isupper() and not self._is_shouted
        return (
            leaf.word[:2] != word[:2]
            and leaf.category.target.bare in (N, NP)
            and (is_acronym or word not in NEVER_NAMES)
            and token not in self._values
            and not (self._is_shouted and self._is_common(token))
        )

    def _is_common(self, token: int) -> bool:
        word = self._graph.words[token]
        return bool(dictionary_lemmas(word)) and word not in knowledge().capitalised
