"""A participle or infinitive that opens a sentence, read as being about the sentence's subject."""

from ccgcomp.syntax.bracketing import rebracket, rebracket_above
from ccgcomp.syntax.category import NP, VP, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.phrases import Phrase, Resolution, joined

_OPENER = Functor(S, "/", S)
_ADVERB = Functor(VP, "\\", VP)
_UNTENSED = ("ng", "pss", "to")
_REACH = 8  # marks and modifiers that may stand between the phrase and its clause


def read_openers(resolution: Resolution) -> None:
    """Give a reading to each participle or infinitive that opens a sentence."""
    if _OPENER not in [tree.category for tree in resolution.trees]:
        return
    if any(leaf.category.target.feature in _UNTENSED for leaf in resolution.leaves):
        for phrase in resolution.phrases:
            if phrase.category is _OPENER:
                _read_opener(phrase)


def _read_opener(phrase: Phrase) -> None:
    """Read "Having lost, they left" and "After losing, they left" as if the phrase came last."""
    adverb = _as_adverb(phrase) if phrase.reading is None else None
    if adverb and (predicate := _predicate_after(phrase)):
        alone = Phrase(
            predicate.category, predicate.start, predicate.leaf, predicate.children, predicate.rule
        )
        alone.size, alone.reading = predicate.size, predicate.reading
        alone.is_copy = predicate.is_copy
        predicate.reading = joined(predicate.category, [alone, adverb])
        phrase.silence()


def _is_untensed(category: Category) -> bool:
    return category.bare is VP and category.target.feature in _UNTENSED


def _as_adverb(phrase: Phrase) -> Phrase | None:
    match phrase.children:
        case [participle] if _is_untensed(participle.category):
            return joined(_ADVERB, [participle])
        case [word, participle] if word.leaf and _is_untensed(participle.category):
            if word.category.arguments[1:] == (S,) and word.reading is None:
                opener = word.recast(Functor(_ADVERB, "/", participle.category))
                return joined(_ADVERB, [opener, participle])
    return None


def _predicate_after(phrase: Phrase) -> Phrase | None:
    """Return the verb phrase of the first clause that a sentence's modifier applies to."""
    while phrase.parent and phrase.parent.combinator is Combinator.PUNCTUATION:
        phrase = phrase.parent
    rebracket_above(phrase, _REACH)
    step = phrase.parent
    if not step or step.combinator is not Combinator.APPLICATION or step.children[0] is not phrase:
        return None
    clause = step.children[1]
    for _ in range(_REACH):
        rebracket(clause)
        if len(clause.children) != 2 or clause.reading is not None:
            return None
        left, right = clause.children
        if left.category.bare is NP and right.category.bare is VP:
            return right
        if not (left.category.bare is S or right.category.bare is S):
            return None
        clause = left if left.category.bare is S else right
    return None
