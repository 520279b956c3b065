"""From a derivation to its term, by the grammar that no model should have to repeat."""

from functools import lru_cache, partial
from typing import Any

from ccgcomp.errors import LimitError
from ccgcomp.syntax.alternations import read_alternation, resolve_alternations
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import Rule
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.ellipsis import resolve_ellipses
from ccgcomp.syntax.phrases import Call, Phrase, Resolution
from ccgcomp.syntax.term import (
    STEPS,
    STEPS_PER_WORD,
    TOO_MANY_STEPS,
    Application,
    Combination,
    Reframing,
    Step,
    Term,
    Word,
)


def resolve(derivation: Derivation) -> Term:
    """Return the term of a derivation whose words have their lemmas.

    Ellipses get copies of their antecedents, and passives and datives the active verb's frame.
    """
    resolution = Resolution(derivation)
    resolve_ellipses(resolution)
    resolve_alternations(resolution)
    for word in resolution.new_words:
        read_alternation(word)
    if resolution.has_phrases:
        steps = _read_steps(resolution.phrases[-1])
        resolution.release()
    else:
        steps = _written_steps(resolution.trees)
    return Term(tuple(steps), tuple(resolution.leaves), tuple(resolution.ellipses), derivation)


def _written_steps(trees: list[Any]) -> list[Step]:
    """Return the steps of a derivation in which nothing has a reading, given its postorder."""
    steps: list[Step] = []
    token = 0
    for tree in trees:
        if not tree.children:
            steps.append(_word((token, 0, tree.category)))
            token += 1
        elif tree.rule.combinator:
            steps.append(_step(tree))
        else:
            steps.append(_APPLICATIONS[tree.rule.forward])
    return steps


def _read_steps(root: Phrase) -> list[Step]:
    """Return the steps of a phrase, with each reading in place of the phrase that has it."""
    most = STEPS + STEPS_PER_WORD * root.size
    copies, is_used = [0] * root.size, [False] * root.size
    steps: list[Step] = []
    waiting: list[Phrase | Step] = [root]
    while waiting:
        phrase = waiting.pop()
        if not isinstance(phrase, Phrase):
            steps.append(phrase)
        elif phrase.reading is not None:
            # Only readings can repeat a phrase.
            if len(steps) + len(waiting) > most:
                raise LimitError(TOO_MANY_STEPS)
            reading = phrase.reading
            waiting += _call(reading, phrase.category) if isinstance(reading, Call) else [reading]
        elif phrase.children:
            waiting.append(_step(phrase))
            waiting += reversed(phrase.children)
        else:
            token = phrase.start
            if phrase.is_copy or is_used[token]:
                copies[token] += 1
                steps.append(Word(token, copies[token], phrase.category))
            else:
                is_used[token] = True
                steps.append(_word((token, 0, phrase.category)))
    return steps


def _call(call: Call, category: Category) -> list[Phrase | Step]:
    """Return the step of a call and its operands, the last first."""
    sources = tuple(source if isinstance(source, int) else None for source in call.arguments)
    phrases = [source for source in call.arguments if not isinstance(source, int)]
    return [Reframing(category, sources), *reversed(phrases), call.word]


def _step(node: Any) -> Step:
    """Return the step of a derivation's node, or of a phrase."""
    rule = node.rule
    if rule.combinator:  # that of application is empty
        return _combination(rule, node.category, *[child.category for child in node.children])
    return _APPLICATIONS[rule.forward]


_APPLICATIONS = Application.BACKWARD, Application.FORWARD
_word = partial(tuple.__new__, Word)  # from a tuple of its fields, in half the time of `Word`


@lru_cache(maxsize=1 << 12)
def _combination(rule: Rule, category: Category, *children: Category) -> Combination:
    return Combination(rule, category, children)
