"""The working copy of a derivation, on whose phrases `resolve` notes what they mean."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import Combinator, Rule, identify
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

    def with_children(self, children: Sequence[Phrase]) -> Phrase:
        """Return the same step over other children."""
        is_series = self.combinator in (Combinator.FRAGMENTS, Combinator.SEQUENCE)
        return joined(self.category, children, self.rule if is_series else None)

    def silence(self) -> None:
        """Make it mean nothing."""
        self.reading = Neutral(self.category)


class Call(NamedTuple):
    """A reading: a word applied to other phrases, or to the nth argument of the phrase read."""

    word: Phrase
    arguments: tuple[Phrase | Neutral | int, ...]


def joined(category: Category, children: Sequence[Phrase], rule: Rule | None = None) -> Phrase:
    """Return a new step over phrases, which keep their own parents."""
    rule = rule or identify(category, *[child.category for child in children])
    size = sum(child.size for child in children)
    return Phrase(category, children[0].start, None, children, rule, size)


class Resolution:
    """A derivation while it is resolved. Most need no reading, so phrases are made on demand."""

    def __init__(self, derivation: Derivation) -> None:
        self.trees = derivation.postorder()
        self.leaves = [tree for tree in self.trees if isinstance(tree, Leaf)]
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
