"""Copies of phrases, made for the site of an ellipsis."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import SERIES
from ccgcomp.syntax.phrases import Call, Phrase, Resolution, called, silent, step
from ccgcomp.syntax.term import Neutral

REACH = 60  # steps above a word that are looked at
MOST_WORDS = 100  # in one copy, so that a text grows by a bounded amount at each site


class Uncopyable(Exception):
    """The antecedent is too long, or it cannot be had without the site itself."""


class Copier:
    """Makes the copies for one site. They leave out whichever modifier holds the site."""

    def __init__(
        self, resolution: Resolution, site: Phrase | None, cuts: Mapping[Phrase, int] | None = None
    ) -> None:
        self.resolution = resolution
        self.path = {site, *islice(site.ancestors(), REACH)} if site else set()
        """The site, and the phrases that hold it."""
        self.cuts = cuts or {}
        """Steps that are to be left out, each with the child that is kept."""
        self._left = MOST_WORDS

    def word(self, word: Phrase, category: Category | None = None) -> Phrase:
        """Return a copy of a word, at another category if one is given."""
        self._left -= 1
        if self._left < 0:
            raise Uncopyable
        copy = word.recast(category or word.category)
        copy.is_copy = True
        self.resolution.new_words.append(copy)
        return copy

    def phrase(self, root: Phrase, changes: Mapping[Phrase, Phrase] | None = None) -> Phrase:
        """Return a copy of a phrase, with other phrases in place of some of its own."""
        made: list[Phrase] = []
        waiting: list[tuple[Phrase, int | None]] = [(root, None)]
        while waiting:
            phrase, count = waiting.pop()
            if count is not None:
                made[-count:] = [_rebuilt(phrase, made[-count:])]
            elif changes and phrase in changes:
                made.append(changes[phrase])
            elif phrase.size > 2 * MOST_WORDS and phrase not in self.path:
                raise Uncopyable
            elif isinstance(phrase.reading, Neutral):
                made.append(silent(phrase.category))
            elif phrase in self.cuts:
                waiting.append((phrase.children[self.cuts[phrase]], None))
            elif phrase in self.path and (host := _host(phrase, self.path)):
                waiting.append((host, None))
            elif parts := phrase.operands():
                waiting += (phrase, len(parts)), *((part, None) for part in reversed(parts))
            elif phrase in self.path:
                raise Uncopyable
            else:
                made.append(self.word(phrase))
        return made[0]

    def can_leave_out_site(self, phrase: Phrase) -> bool:
        """Tell whether a phrase is whole without the site: that is, it is inside a modifier."""
        while phrase in self.path and not _host(phrase, self.path):
            inner = [child for child in phrase.children if child in self.path]
            if not inner:
                return False
            phrase = inner[0]
        return True


def _host(step: Phrase, dropped: Collection[Phrase]) -> Phrase | None:
    """Return the child of a step that its other child modifies, if the other is to be dropped."""
    if len(step.children) == 2 and step.combinator not in SERIES:
        functor, argument = step.functor_first
        if functor in dropped and functor.is_adjunct:
            return argument
    return None


def _rebuilt(phrase: Phrase, parts: list[Phrase]) -> Phrase:
    if isinstance(phrase.reading, Call):
        word, *rest = parts
        sources = (rest.pop(0) if isinstance(x, Phrase) else x for x in phrase.reading.arguments)
        return called(phrase.category, word, *sources)
    if phrase.reading is not None:
        return parts[0]
    return step(phrase.category, *parts, rule=phrase.rule)


def wording(phrase: Phrase) -> str:
    """Return the words of a copy, less any punctuation at its end."""
    return " ".join(leaf.word for word in _words(phrase) if (leaf := word.leaf)).rstrip(" ,;.?!")


def _words(root: Phrase) -> Iterator[Phrase]:
    waiting = [root]
    while waiting:
        phrase = waiting.pop()
        if phrase.reading is None and phrase.leaf:
            yield phrase
        waiting += reversed(phrase.operands())
