"""Lemmas, from a word and its category."""

from collections.abc import Sequence
from functools import lru_cache

from ccgcomp.english.auxiliaries import CLIPPED, PERFECT
from ccgcomp.english.lemmas import lemma_of
from ccgcomp.english.punctuation import BULLET, LABEL, is_punctuation
from ccgcomp.syntax.category import NP, Category, Functor, N, S
from ccgcomp.syntax.derivation import Derivation, Leaf


def lemmatised(derivation: Derivation) -> Derivation:
    """Return the derivation with a lemma for every word that lacked one."""
    if derivation.has_lemmas:
        return derivation
    return derivation.fold(
        lambda w: w if w.lemma else Leaf(w.category, w.word, lemma(w.word, w.category), w.pos),
        lambda node, children: node.with_children(children),
    )


@lru_cache(maxsize=1 << 17)
def lemma(word: str, category: Category) -> str:
    if category.is_punctuation and LABEL.fullmatch(word) and not is_punctuation(word):
        return BULLET
    if (
        word.replace("’", "'") in CLIPPED
        and isinstance(category, Functor)
        and category.argument.target.feature == "pt"
    ):
        return PERFECT
    return lemma_of(word, part_of_speech(category))


@lru_cache(maxsize=1 << 12)
def part_of_speech(category: Category) -> str:
    target = category.target
    if target.bare is S:
        is_other = target.feature in (None, "X", "em", "qem", "wq", "for", "intj", "to")
        return "ADJ" if target.feature == "adj" else "" if is_other else "VERB"
    if not isinstance(category, Functor):
        return "NOUN" if target.bare in (N, NP) else ""
    if target.bare is N and category.slash == "/":
        return "ADJ" if category.argument.target.bare is N else "NOUN"
    return "NOUN" if category.is_modifier and target.bare in (N, NP) else ""


def respelt(derivation: Derivation, words: Sequence[str]) -> Derivation:
    """Return a derivation of `recased` words with the words as they were written."""
    written = iter(words)

    def respelt_leaf(leaf: Leaf) -> Derivation:
        word = next(written)
        is_name = derivation.category.target.bare is not S and word.istitle()  # "The United States"
        own = lemma(word, leaf.category) if is_name else leaf.lemma
        return Leaf(leaf.category, word, own, leaf.pos)

    return derivation.fold(respelt_leaf, lambda node, children: node.with_children(children))
