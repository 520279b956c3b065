"""Dependency trees to CCG derivations, in the built-in parser's categories."""

from ccgcomp.errors import LimitError
from ccgcomp.parsers.conversion.phrases import sentence
from ccgcomp.parsers.conversion.punctuation import restore_marks
from ccgcomp.parsers.conversion.repairs import repair
from ccgcomp.parsers.conversion.steps import NoStep
from ccgcomp.parsers.conversion.universal import from_universal
from ccgcomp.parsers.conversion.words import Word, words_of
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp.syntax.category import N
from ccgcomp.syntax.derivation import Derivation, fragments

MAX_WORDS = 250


def convert(tree: DependencyTree) -> Derivation:
    """Return a tree's derivation or, if it cannot be converted whole, its words as fragments."""
    if len(tree) <= MAX_WORDS:
        for with_gaps in (True, False):
            words = words_of(tree)
            if tree.scheme == "ud":
                from_universal(words)
            try:
                return restore_marks(sentence(repair(words, tree.scheme, with_gaps)), words)
            except (NoStep, LimitError, RecursionError):
                continue
    return fragments([_alone(word) for word in words_of(tree)])


def _alone(word: Word) -> Derivation:
    return word.leaf(word.mark_category if word.is_mark else N)
