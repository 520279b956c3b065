"""The pass that gives tokens the amounts, dates and times that they spell."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from ccgcomp.english.auxiliaries import MODALS
from ccgcomp.english.determiners import BEFORE_PRO_NOUN
from ccgcomp.english.inflection import is_plural
from ccgcomp.english.numbers import Value, find_values
from ccgcomp.english.prepositions import GENITIVE
from ccgcomp.english.pronouns import PRO_NOUN
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import Node, Quantity, Reading


def read_values(reading: Reading) -> None:
    """Set each node's `quantity`. The grammar settles what the characters alone leave open."""
    tokens = reading.tokens
    for start, end, value in find_values(reading.text):
        first = bisect_right(tokens, start, key=attrgetter("end"))
        own = range(first, bisect_left(tokens, end, key=attrgetter("start")))
        if len(own) == 1:
            if _is_pronoun(reading, tokens[first]):
                continue
            if value.date and _counts_a_noun(reading, tokens[first]):
                value = Value(int(tokens[first].word))
        for token in own:
            tokens[token].quantity = Quantity(own, value, start, end)
    for copy in reading.nodes[len(tokens) :]:
        copy.quantity = tokens[copy.token].quantity


def _is_pronoun(reading: Reading, node: Node) -> bool:
    """Tell "the blue one", "no one" and "one should" from "one of them"."""
    if node.word != PRO_NOUN:
        return False
    is_modified = not node.hosts and extent(reading, node).start < node.token
    is_alone = node.after.word != GENITIVE and (is_modified or node.after.lemma in MODALS)
    return is_alone or node.before.word in BEFORE_PRO_NOUN


def _counts_a_noun(reading: Reading, node: Node) -> bool:
    """Tell whether what looks like a year is the number of "2000 people"."""
    return node.word.isdecimal() and any(
        role == "modifier"
        and is_plural(noun.word, noun.lemma)
        and extent(reading, noun).start == node.token < noun.token
        for role, noun in node.governors
    )
