"""Ellipsis: each site is given a copy of its antecedent, so that the tree is the full form's.

Sites are resolved from left to right, so an antecedent may hold sites of its own.
"""

from collections.abc import Callable

from ccgcomp.syntax.ellipsis import comparatives, gapping, nouns, sluicing, verb_phrases
from ccgcomp.syntax.ellipsis.words import MARKERS, NOUNLESS, QUESTION_WORDS
from ccgcomp.syntax.english import AUXILIARIES
from ccgcomp.syntax.phrases import Resolution

# For each lemma that may mark a site, the function that looks at it.
_RESOLVERS: dict[str, Callable[[Resolution, int], None]] = {
    **dict.fromkeys(AUXILIARIES, verb_phrases.resolve_site),
    **dict.fromkeys(["and", "but", "or", "nor", ",", ";"], gapping.resolve_conjunct),
    **dict.fromkeys([*MARKERS, "well"], gapping.resolve_fragment),
    **dict.fromkeys(QUESTION_WORDS, sluicing.resolve_sluice),
    **dict.fromkeys(NOUNLESS, nouns.resolve_noun),
    "than": comparatives.resolve_standard,
}


def resolve_ellipses(resolution: Resolution) -> None:
    """Find and fill every site. A word that marks none costs one look-up."""
    for index, leaf in enumerate(resolution.leaves):
        if leaf.lemma in _RESOLVERS:
            _RESOLVERS[leaf.lemma](resolution, index)
    resolution.ellipses.sort(key=lambda ellipsis: ellipsis.index)
