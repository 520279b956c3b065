"""How far the phrase of a head word extends, by the derivation."""

from ccgcomp.english.connectives import FINAL_ADDITIVES
from ccgcomp.english.prepositions import PREPOSITIONS
from ccgcomp.english.punctuation import CLOSERS, is_punctuation
from ccgcomp.reading.graph import Node, Reading
from ccgcomp.syntax.category import NP, Category, Functor, N, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.phrases import Phrase

_SERIES = Combinator.FRAGMENTS, Combinator.SEQUENCE


def extent(reading: Reading, node: Node, outside: int = -1) -> range:
    """Return the tokens of the largest phrase that a node heads and that lacks the token `outside`.

    So the subject of "sold" in "the man who sold the car" is "the man".
    """
    head = reading.tokens[node.token]
    projections = head.projections = head.projections or _projected(reading, head)
    for tokens in reversed(projections):
        if outside not in tokens:
            return tokens if len(tokens) == 1 else _trimmed(reading, tokens, head.token)
    return projections[0]


def modifies(reading: Reading, verb: Node, noun: Node) -> bool:
    """Tell whether a verb lies in a noun's own phrase, as that of a relative clause does."""
    return verb.form is not None and verb.token in extent(reading, noun)


def _projected(reading: Reading, head: Node) -> list[range]:
    """Return a token's phrases, each within the next. None takes in another conjunct."""
    phrase = reading.phrases.words[head.token]
    start, end = head.token, head.token + 1
    projections = [range(start, end)]
    grows_left = grows_right = True
    while (parent := phrase.parent) and (combinator := parent.combinator) not in _SERIES:
        if len(parent.children) == 1:
            if not (_is_nominal(phrase.category) and _is_nominal(parent.category)):
                break
        elif combinator is Combinator.COORDINATION:
            if phrase is parent.children[0] or not parent.parent:
                break
            grows_left, parent = False, parent.parent
        else:
            is_left = parent.children[0] is phrase
            sibling = parent.children[is_left]
            if sibling.combinator is Combinator.COORDINATION:
                grows_right = False
            elif combinator is not Combinator.PUNCTUATION:
                if not _is_head(head, phrase, sibling, parent.is_forward == is_left):
                    break
                if is_left and grows_right:
                    end = sibling.start + sibling.size
                elif not is_left and grows_left:
                    start = sibling.start
                projections.append(range(start, end))
        phrase = parent
    return projections


def _is_head(head: Node, phrase: Phrase, sibling: Phrase, is_functor: bool) -> bool:
    if is_functor:
        return not _is_adjunct(phrase.category)
    functor = sibling.category
    if _is_adjunct(functor):
        return isinstance(functor, Functor) and functor.argument.bare.size <= phrase.category.size
    if _is_nominal(phrase.category):
        is_determiner = functor.bare == Functor(NP, "/", N) or _makes_adverb(sibling)
        return phrase.category.bare is N and is_determiner
    is_marker = any(marker.index == sibling.start for marker in head.markers)
    is_clause = functor.target.bare is S and functor.target.feature is not None
    return (is_marker and is_clause) or sibling.combinator is Combinator.RAISING


def _trimmed(reading: Reading, tokens: range, head: int) -> range:
    """Drop a final "too", and the marks at either end that close no bracket or quotation."""
    nodes, start, end = reading.tokens, tokens.start, tokens.stop
    while start < head and _is_mark(nodes[start]):
        start += 1
    while end - 1 > head and (_is_mark(nodes[end - 1]) or nodes[end - 1].word in FINAL_ADDITIVES):
        end -= 1
    if end - start > 2 and (closer := nodes[end - 1].after.word) in CLOSERS.values():
        words = reading.words(start, end)
        opened = sum(CLOSERS.get(word) == closer for word in words)
        end += opened % 2 if closer in CLOSERS else opened > words.count(closer)
    return range(start, end)


def _is_mark(node: Node) -> bool:
    return not node.word.isalnum() and is_punctuation(node.word)


def _is_nominal(category: Category) -> bool:
    return category.bare is N or category.bare is NP


def _makes_adverb(word: Phrase) -> bool:
    """Tell whether a word makes its noun an adverb, as "last" does in "left last week"."""
    category = word.category
    makes_modifier = isinstance(category, Functor) and category.result.is_modifier
    return makes_modifier and category.target.bare is S and word.lemma not in PREPOSITIONS


def _is_adjunct(category: Category) -> bool:
    """Tell an adverb from a verb that takes a verb phrase, by the features that verbs state."""
    if not (isinstance(category, Functor) and category.result.bare is category.argument.bare):
        return False
    target = category.target
    return target.bare is not S or (
        target.feature in (None, "X", "adj") and target is category.argument.target
    )
