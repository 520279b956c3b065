"""Needless composition and raising undone, so that a verb's phrases are whole constituents."""

from ccgcomp.syntax.category import Functor
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.phrases import Phrase, joined


def rebracket_above(phrase: Phrase, reach: int) -> None:
    """Rebracket the steps above a phrase, up to `reach` of them."""
    step, height = phrase.parent, 0
    while step and height < reach:
        step, height = (phrase.parent, 0) if rebracket(step) else (step.parent, height + 1)


def rebracket(top: Phrase) -> bool:
    """Turn `(f B g) x` into `f (g x)`, and `(T x) f` into `f x`. Tell whether anything changed.

    The step is changed in place, and keeps its words and its meaning.
    """
    waiting, is_changed = [top], False
    while waiting:
        step = waiting.pop()
        if step.combinator is not Combinator.APPLICATION or step.reading is not None:
            continue
        order = 1 if step.is_forward else -1
        functor, argument = step.children[::order]
        rule = functor.rule
        if rule is None or functor.reading is not None or rule.forward != step.is_forward:
            continue
        if rule.combinator is Combinator.RAISING:
            _replace_children(step, [functor.children[0], argument][::order])
        elif rule.combinator is Combinator.COMPOSITION and not rule.crossed:
            outer, inner = functor.children[::order]
            assert isinstance(inner.category, Functor)
            applied = Phrase(inner.category.result, min(inner.start, argument.start))
            _replace_children(applied, [inner, argument][::order])
            _replace_children(step, [outer, applied][::order])
            waiting.append(applied)
        else:
            continue
        waiting.append(step)
        is_changed = True
    return is_changed


def _replace_children(step: Phrase, children: list[Phrase]) -> None:
    made = joined(step.category, children)
    step.children, step.rule, step.size = children, made.rule, made.size
    for child in children:
        child.parent = step
