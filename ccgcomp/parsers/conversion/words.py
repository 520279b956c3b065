"""A dependency tree that can be rearranged."""

from __future__ import annotations

from dataclasses import dataclass, field

from ccgcomp.english.auxiliaries import PERFECT, PERFECT_CLITICS
from ccgcomp.english.inflection import is_participle
from ccgcomp.english.lemmas import lemma_of, normalised
from ccgcomp.english.punctuation import LIST_LABEL, is_punctuation
from ccgcomp.parsers.dependency import ROOT, DependencyTree
from ccgcomp.syntax.category import Atom, Category
from ccgcomp.syntax.derivation import Leaf

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
HELPERS = ("aux", "auxpass")


class IndexedLeaf(Leaf):
    """A leaf that knows where in its sentence it is."""

    __slots__ = ("index",)
    index: int


@dataclass(eq=False, slots=True)
class Word:
    index: int
    form: str
    lemma: str
    pos: str
    tag: str
    label: str
    is_mark: bool
    head: Word | None = None
    children: list[Word] = field(default_factory=list)
    """From left to right."""
    gap: bool = False
    """Whether its object has moved to the front of the clause."""
    before: Word | None = None
    after: Word | None = None
    """The marks next to its phrase, which may join it to its head."""

    @property
    def left(self) -> list[Word]:
        return [child for child in self.children if child.index < self.index]

    @property
    def right(self) -> list[Word]:
        return [child for child in self.children if child.index > self.index]

    def child(self, *labels: str) -> Word | None:
        for child in self.children:
            if child.label in labels:
                return child
        return None

    def descendants(self) -> list[Word]:
        """Return the words of its phrase: itself first, and each head before its dependants."""
        words = [self]
        for word in words:
            words += word.children
        return words

    def attach(self, head: Word | None, label: str | None = None) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head, self.label = head, label or self.label
        if head:
            head.children.append(self)
            head.children.sort(key=lambda word: word.index)

    def promote(self, label: str) -> None:
        """Take the place of its head, which becomes its dependant with this label."""
        head = self.head
        assert head
        self.attach(head.head, head.label)
        head.attach(self, label)

    @property
    def mark_category(self) -> Category:
        return Atom(self.form if self.form in ",;:" else "." if self.form[0] in ".!?" else ":")

    def leaf(self, category: Category) -> IndexedLeaf:
        leaf = IndexedLeaf(category, self.form, self.lemma, self.tag)
        leaf.index = self.index
        return leaf


def words_of(tree: DependencyTree) -> list[Word]:
    columns = zip(tree.words, tree.lemmas, tree.pos, tree.tags, tree.labels, strict=True)
    words = [
        Word(index, form, normalised(base), pos, tag, label, is_punctuation(form) and tag != "POS")
        for index, (form, base, pos, tag, label) in enumerate(columns)
    ]
    for word, head in zip(words, tree.heads, strict=True):
        if head != ROOT:
            word.head = words[head]
            words[head].children.append(word)
        if word.lemma.startswith("'") and word.pos in ("AUX", "VERB"):  # spaCy left a contraction
            is_perfect = (
                word.label == "aux" and words[head].tag == "VBN" and word.lemma in PERFECT_CLITICS
            )
            word.lemma = PERFECT if is_perfect else lemma_of(word.form, "VERB")
        elif word.label in HELPERS and is_participle(word.lemma):
            word.lemma = lemma_of(word.form, "VERB")
    depth = 0  # of brackets
    for before, word, after in zip([None, *words], words, words[1:], strict=False):
        depth = max(0, depth + (word.form == "(") - (word.form == ")"))
        if after.form == ")" and (not depth or (before and before.form == "(")):
            word.is_mark |= bool(LIST_LABEL.fullmatch(word.form))  # "(a)" means no more than ","
    return words
