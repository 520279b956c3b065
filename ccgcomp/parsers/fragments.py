"""What stands in for the parse of a sentence that has none."""

from collections.abc import Sequence

from ccgcomp.parsers.decoder import Scores
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.syntax.category import CONJ, NP, Category, N
from ccgcomp.syntax.combinators import Combinator, combine
from ccgcomp.syntax.derivation import Derivation, Leaf, Node, fragments


def best_fragments(scores: Scores, categories: Sequence[Category]) -> Derivation:
    """Give each word its best category, and join neighbours wherever application will do it."""
    stack: list[Derivation] = []
    for word, tag in zip(reversed(scores.words), scores.tags.argmax(1)[::-1], strict=True):
        phrase: Derivation = Leaf(categories[tag], word, lemma(word, categories[tag]))
        while stack and (joined := _joined(phrase, stack[-1])):
            phrase = joined
            stack.pop()
        stack.append(phrase)
    parts: list[Derivation] = []
    for phrase in reversed(stack):  # nouns are whole by now, and may be noun phrases
        while parts and (joined := _joined(_noun_phrase(parts[-1]), phrase)):
            phrase = joined
            parts.pop()
        parts.append(phrase)
    return fragments(parts)


def _noun_phrase(phrase: Derivation) -> Derivation:
    return Node(NP, (phrase,)) if phrase.category is N else phrase


def _joined(left: Derivation, right: Derivation) -> Derivation | None:
    for second in (right, _noun_phrase(right)):
        for category, rule in combine(left.category, second.category):
            is_join = rule.combinator is Combinator.COORDINATION and left.category is CONJ
            if rule.combinator in (Combinator.APPLICATION, Combinator.PUNCTUATION) or is_join:
                return Node(category, (left, second))
    return None
