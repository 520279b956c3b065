"""The grammar that no model should repeat: ellipsis, passives and datives."""

from ccgcomp.syntax.alternations import resolve_alternations
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.ellipsis import resolve_verb_phrases
from ccgcomp.syntax.gapping import resolve_gaps
from ccgcomp.syntax.readings import Resolution


def resolve(derivation: Derivation) -> Resolution:
    """The derivation's words must have their lemmas."""
    resolution = Resolution(derivation)
    resolve_verb_phrases(resolution)
    resolve_gaps(resolution)
    resolution.ellipses.sort(key=lambda ellipsis: ellipsis.index)
    resolve_alternations(resolution)
    return resolution
