"""Ellipsis: takes a `Resolution`, and gives each site in it a copy of its antecedent.

The tree is then the full form's. Sites are resolved from left to right, so an antecedent may hold
sites of its own.

>>> from ccgcomp.syntax.category import NP, S, verb_phrase
>>> from ccgcomp.syntax.derivation import Leaf, Node, sequence
>>> from ccgcomp.syntax.resolve import resolve
>>> def clause(name, verb, lemma):
...     return Node(S, [Leaf(NP, name, name.lower()), Leaf(verb_phrase("dcl"), verb, lemma)])
>>> resolve(sequence([clause("Anna", "sings", "sing"), clause("Ben", "does", "do")]))
<Term sequence(sing@1(anna@0), do@3(sing@1.1)(ben@2))>
"""

from collections.abc import Callable
from functools import lru_cache

from ccgcomp.english import elision, pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.connectives import COMPARATIVE, CONJUNCTIONS
from ccgcomp.syntax.category import CONJ, NP, Category, Functor, N, S
from ccgcomp.syntax.ellipsis import gapping, nouns, sluicing, verb_phrases
from ccgcomp.syntax.phrases import Resolution


def resolve_ellipses(resolution: Resolution) -> None:
    """Find and fill every site. A word that cannot mark one costs a look-up or two."""
    for index, leaf in enumerate(resolution.leaves):
        if leaf.lemma in elision.CLUES and (resolver := _resolver(leaf.lemma, leaf.category)):
            resolver(resolution, index)
    if resolution.ellipses:
        resolution.ellipses.sort(key=lambda ellipsis: ellipsis.index)


@lru_cache(maxsize=1 << 12)
def _resolver(lemma: str, category: Category) -> Callable[[Resolution, int], None] | None:
    """Return the function that looks for a site at a word, if the word's category allows one."""
    if lemma in AUXILIARIES:
        is_complete = any(argument.target.bare is S for argument in category.arguments)
        return None if is_complete and not category.is_modifier else verb_phrases.resolve_site
    if lemma in CONJUNCTIONS:
        joins = category is CONJ or category.target is S or category.is_punctuation
        return gapping.resolve_conjunct if joins else None
    if lemma in elision.NOUNLESS:
        return nouns.resolve_noun if category.bare in (N, NP, Functor(NP, "\\", NP)) else None
    if lemma in pronouns.QUESTION_WORDS:
        return sluicing.resolve_sluice
    if lemma == COMPARATIVE:
        return verb_phrases.resolve_standard
    is_complement = category.target.feature not in (None, "X")
    return verb_phrases.resolve_marked if is_complement else gapping.resolve_fragment
