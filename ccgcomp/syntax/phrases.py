"""The working copy of a derivation, on whose phrases `resolve` notes what they mean."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ccgcomp.english.connectives import COORDINATING_WORDS
from ccgcomp.english.elision import MARKERS
from ccgcomp.english.punctuation import OPENERS
from ccgcomp.syntax.category import NP, Category, Functor, N
from ccgcomp.syntax.combinators import SERIES, Combinator, Rule, identify
from ccgcomp.syntax.derivation import Derivation, Leaf
from ccgcomp.syntax.term import Neutral, ResolvedEllipsis


class Phrase:
    """A word or a step. Each occurrence is an object of its own, so it can have its own reading."""

    __slots__ = (
        "category",
        "children",
        "is_copy",
        "leaf",
        "parent",
        "reading",
        "rule",
        "size",
        "start",
    )

    def __init__(
        self,
        category: Category,
        start: int,
        leaf: Leaf | None = None,
        children: Sequence[Phrase] = (),
        rule: Rule | None = None,
        size: int = 1,
    ) -> None:
        self.category, self.leaf, self.children, self.rule = category, leaf, children, rule
        self.start = start
        """The position of its first token."""
        self.size = size
        self.is_copy = False
        """Whether it is a word that an ellipsis repeats."""
        self.parent: Phrase | None = None
        self.reading: Phrase | Call | Neutral | None = None
        """What it means, where that is not what its own words and steps would say."""

    @property
    def lemma(self) -> str:
        """The lemma of a word; that of a longer phrase is empty."""
        return self.leaf.lemma if self.leaf else ""

    @property
    def combinator(self) -> Combinator | None:
        return self.rule.combinator if self.rule else None

    @property
    def is_forward(self) -> bool:
        """Whether its functor, conjunction or punctuation mark is its left child."""
        return self.rule is not None and self.rule.forward

    @property
    def functor_first(self) -> Sequence[Phrase]:
        return self.children if self.is_forward else self.children[::-1]

    @property
    def is_adjunct(self) -> bool:
        """Whether it is a modifier or a later conjunct, whatever features it states."""
        category = self.category
        if not isinstance(category, Functor) or category.result.bare is not category.argument.bare:
            return False
        return category.is_modifier or category.target.feature in (None, "X", "nb")

    @property
    def head_noun(self) -> Phrase:
        """Its first noun that is no possessor, or else its first word."""
        phrase = self
        while phrase.children:
            nominal = [child for child in phrase.children if child.category.bare in (N, NP)]
            phrase = (nominal or phrase.children)[0]
        return phrase

    @property
    def end(self) -> int:
        """The position after its last token."""
        return self.start + self.size

    @property
    def text(self) -> str:
        return " ".join(word.leaf.word for word in self.words() if word.leaf)

    def words(self) -> Iterator[Phrase]:
        """Yield its words, from left to right."""
        waiting = [self]
        while waiting:
            phrase = waiting.pop()
            if phrase.leaf:
                yield phrase
            waiting += reversed(phrase.children or (() if phrase.leaf else phrase.operands()))

    def operands(self) -> Sequence[Phrase]:
        """Return the phrases that its meaning is made of: its reading's, or else its children."""
        match self.reading:
            case Call(word, arguments):
                return [word, *(each for each in arguments if isinstance(each, Phrase))]
            case Phrase() as reading:
                return [reading]
        return () if self.reading else self.children

    def ancestors(self) -> Iterator[Phrase]:
        """Yield the phrases that hold it, the smallest first."""
        phrase = self.parent
        while phrase:
            yield phrase
            phrase = phrase.parent

    def recast(self, category: Category) -> Phrase:
        """Return the same word at another category."""
        word = Phrase(category, self.start, self.leaf)
        word.is_copy = self.is_copy
        return word

    def graft(self, new: Phrase) -> None:
        """Give its place to another phrase, which then spans its tokens."""
        parent, self.reading = self.parent, new
        if new.leaf:  # whose start says which token it is
            return
        new.start, new.size = self.start, self.size
        if parent and parent.combinator in SERIES:
            self.category = new.category
        elif parent:
            parent.children = [new if child is self else child for child in parent.children]
            new.parent = parent

    def silence(self) -> None:
        """Make it mean nothing."""
        self.reading = Neutral(self.category)


class Call(NamedTuple):
    """A reading: a word applied to other phrases, or to the nth argument of the phrase read."""

    word: Phrase
    arguments: tuple[Phrase | Neutral | int, ...]


Slot = tuple[Category, Phrase | Neutral | int]
"""The category of an argument in a verb's frame, and its source, as a `Call` names that."""


def joined(category: Category, children: Sequence[Phrase], rule: Rule | None = None) -> Phrase:
    """Return a new step over phrases, which keep their own parents."""
    rule = rule or identify(category, *[child.category for child in children])
    size = sum(child.size for child in children)
    return Phrase(category, children[0].start, None, children, rule, size)


def step(category: Category, *children: Phrase, rule: Rule | None = None) -> Phrase:
    """Return a new step, which becomes the parent of its children."""
    phrase = joined(category, list(children), rule)
    for child in children:
        child.parent = phrase
    return phrase


def applied(functor: Phrase, argument: Phrase) -> Phrase:
    """Return a phrase applied to an argument, on whichever side it takes that."""
    category = functor.category
    assert isinstance(category, Functor)
    result = argument.category if functor.is_adjunct else category.result
    is_forward = category.slash == "/"
    children = (functor, argument) if is_forward else (argument, functor)
    return step(result, *children, rule=Rule(Combinator.APPLICATION, is_forward))


def called(category: Category, function: Phrase, *sources: Phrase | Neutral | int) -> Phrase:
    """Return a phrase that hands a function other phrases, and its own numbered arguments."""
    phrase = Phrase(category, function.start)
    phrase.reading = Call(function, sources)
    return phrase


def silent(category: Category) -> Phrase:
    phrase = Phrase(category, 0, size=0)
    phrase.silence()
    return phrase


class Leaves(list[Leaf]):
    """The tokens of a text, which may be asked about positions outside it."""

    def lemma(self, index: int) -> str:
        """Return a token's lemma, or "." outside the text."""
        return self[index].lemma if 0 <= index < len(self) else "."

    def ends_clause(self, index: int) -> bool:
        """Tell whether a clause can go no further than the token before an index."""
        if index >= len(self):
            return True
        leaf = self[index]
        is_break = leaf.is_punctuation and leaf.word not in OPENERS
        return is_break or leaf.lemma in COORDINATING_WORDS

    def pair(self, index: int) -> tuple[str, str]:
        """Return the lemmas of a token and the next."""
        return self.lemma(index), self.lemma(index + 1)

    def ends_with_marker(self, index: int) -> bool:
        """Tell whether a token is a "too" or the like, and ends its clause."""
        return self.lemma(index) in MARKERS and self.ends_clause(index + 1)


class Resolution:
    """A derivation while it is resolved. Most need no reading, so phrases are made on demand."""

    def __init__(self, derivation: Derivation) -> None:
        self.trees = derivation.postorder()
        self.leaves = Leaves([tree for tree in self.trees if isinstance(tree, Leaf)])
        self.ellipses: list[ResolvedEllipsis] = []
        self.new_words: list[Phrase] = []
        """The words that ellipses repeat, or give another category."""
        self.antecedents: dict[Phrase, Phrase] = {}
        """For each site that is resolved, the verb or the clause that was copied."""
        self.has_phrases = False

    @cached_property
    def phrases(self) -> list[Phrase]:
        """The phrase of each of `trees`."""
        self.has_phrases = True
        phrases: list[Phrase] = []
        stack: list[Phrase] = []
        tokens = 0
        for tree in self.trees:
            if isinstance(tree, Leaf):
                phrase = Phrase(tree.category, tokens, tree)
                tokens += 1
            else:
                children = stack[-len(tree.children) :]
                del stack[-len(children) :]
                rule = tree.rule  # type: ignore[attr-defined]
                phrase = Phrase(tree.category, children[0].start, None, children, rule, tree.size)
                for child in children:
                    child.parent = phrase
            stack.append(phrase)
            phrases.append(phrase)
        return phrases

    @cached_property
    def words(self) -> list[Phrase]:
        """The phrase of each of `leaves`."""
        return [phrase for phrase in self.phrases if phrase.leaf]

    def sentence_at(self, index: int) -> Phrase:
        """Return the sentence that holds a token."""
        root = self.phrases[-1]
        if root.combinator is not Combinator.SEQUENCE:
            return root
        return root.children[bisect_right(root.children, index, key=lambda each: each.start) - 1]

    def report(self, kind: str, start: int, end: int, meaning: str | None) -> None:
        """Record that some tokens are the site of an ellipsis."""
        site = " ".join(leaf.word for leaf in self.leaves[start:end])
        self.ellipses.append(ResolvedEllipsis(kind, site, meaning, start))

    def release(self) -> None:
        """Break the cycles among the phrases, so that they are freed without a collection."""
        for phrase in self.phrases if self.has_phrases else ():
            phrase.parent = None


def rebracket_above(phrase: Phrase, reach: int) -> None:
    """Rebracket up to `reach` steps above a phrase, so that a verb's phrases are constituents."""
    above, height = phrase.parent, 0
    while above and height < reach:
        above, height = (phrase.parent, 0) if rebracket(above) else (above.parent, height + 1)


def rebracket(top: Phrase) -> bool:
    """Turn `(f B g) x` into `f (g x)`, and `(T x) f` into `f x`. Tell whether anything changed.

    The step is changed in place, and keeps its words and its meaning.
    """
    waiting, is_changed = [top], False
    while waiting:
        phrase = waiting.pop()
        if phrase.combinator is not Combinator.APPLICATION or phrase.reading is not None:
            continue
        order = 1 if phrase.is_forward else -1
        functor, argument = phrase.children[::order]
        rule = functor.rule
        if rule is None or functor.reading is not None or rule.forward != phrase.is_forward:
            continue
        if rule.combinator is Combinator.RAISING:
            _replace_children(phrase, [functor.children[0], argument][::order])
        elif rule.combinator is Combinator.COMPOSITION and not rule.crossed:
            outer, inner = functor.children[::order]
            assert isinstance(inner.category, Functor)
            made = step(inner.category.result, *[inner, argument][::order])
            _replace_children(phrase, [outer, made][::order])
            waiting.append(made)
        else:
            continue
        waiting.append(phrase)
        is_changed = True
    return is_changed


def _replace_children(phrase: Phrase, children: list[Phrase]) -> None:
    made = joined(phrase.category, children)
    phrase.children, phrase.rule, phrase.size = children, made.rule, made.size
    for child in children:
        child.parent = phrase
