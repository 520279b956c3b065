"""What an argument is: its words, and its name, quantifier and value."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ccgcomp.english.auxiliaries import MODALS
from ccgcomp.english.numbers.amounts import find_values
from ccgcomp.english.numbers.value import Value
from ccgcomp.events.english import QUANTIFIED, QUANTIFIERS, QUANTITY_NOUNS
from ccgcomp.events.extents import Extents
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.names import Names
from ccgcomp.events.records import Argument
from ccgcomp.syntax.term import Term

Offsets = Sequence[tuple[int, int]]

_ROOM = 1024  # shared out among an argument's dependants, so it limits their depth and number


class Quantity(NamedTuple):
    """A value, and the tokens that give it."""

    tokens: range
    value: Value


class Nominal(NamedTuple):
    """What a phrase says of its head, whatever role it has."""

    head: int
    """The node that it is about, which in "half of the seeds" is "seeds"."""
    name: range | None
    quantifier: str | None
    value: Value | None
    arcs: list[Arc]
    """The dependants that are left."""


class Arguments:
    """Describes the nodes of a term's graph as arguments."""

    def __init__(self, term: Term, text: str, offsets: Offsets) -> None:
        self.graph = WordGraph(term)
        self.extents = Extents(term.derivation, self.graph)
        self._text, self._offsets = text, offsets
        self.quantities = _quantities(text, offsets)
        """For each token that is part of a value."""
        self._names = Names(self.graph, self.extents, self.quantities, is_shouted=text.isupper())
        self.events: Mapping[int, int] = {}
        """The index of each node's event."""
        self.excluded: set[int] = set()
        """The nodes that are ruled out."""
        self._dropped: set[int] = set()
        self._nominals: dict[int, Nominal] = {}

    def build(self, arcs: Iterable[Arc], governor: int = -1, room: int = _ROOM) -> list[Argument]:
        """Return an argument for each arc of a token, but only one for each value or name."""
        arcs = list(arcs)
        if len(arcs) > 1:
            ranked = sorted(arcs, key=lambda arc: arc.role != "modifier")
            chosen = set({self._identity(arc): arc for arc in ranked}.values())
            arcs = [arc for arc in dict.fromkeys(arcs) if arc in chosen]
        room //= max(2, len(arcs))
        return [self._argument(arc, governor, room) for arc in arcs]

    def _identity(self, arc: Arc) -> object:
        token = self.graph.tokens[arc.node]
        if token in self.quantities:
            return self.quantities[token].tokens
        is_compound = self.graph.leaves[token].category.is_modifier
        return (is_compound and self.nominal(arc.node).name) or arc

    def _argument(self, arc: Arc, governor: int, room: int) -> Argument:
        graph = self.graph
        outer = graph.tokens[arc.node]
        tokens = self.extents.of(outer, governor)
        is_clause = arc.node in graph.predicates
        nominal = Nominal(arc.node, None, None, None, []) if is_clause else self.nominal(arc.node)
        quantity, head = self.quantities.get(outer), graph.tokens[nominal.head]
        for part in (nominal.name, quantity and quantity.tokens):
            if part and governor not in part:
                tokens = range(min(tokens.start, part.start), max(tokens.stop, part.stop))
        start, end = self._span(tokens)
        arcs = [
            arc
            for arc in nominal.arcs
            if (token := graph.tokens[arc.node]) != governor and token not in self._dropped
        ]
        return Argument(
            arc.role,
            graph.lemmas[head],
            self._text[start:end],
            start,
            end,
            head,
            tokens,
            (nominal.name and self._text[slice(*self._span(nominal.name))]) or None,
            nominal.quantifier,
            nominal.value,
            self.events.get(nominal.head),
            arc.node in self.excluded or arc.role == "without",
            tuple(self.build(arcs, head, room)) if 0 < len(arcs) <= room else (),
        )

    def drop(self, tokens: set[int]) -> None:
        """Leave some tokens out of the dependants of every argument."""
        self._dropped |= tokens

    def make_universal(self, node: int) -> None:
        """Give a phrase the quantifier `all`, as "nobody" has in "nobody did not sign"."""
        self._nominals[node] = self.nominal(node)._replace(quantifier="all")

    def _span(self, tokens: range) -> tuple[int, int]:
        return self._offsets[tokens.start][0], self._offsets[tokens.stop - 1][1]

    def nominal(self, node: int) -> Nominal:
        """Describe the phrase that a node heads."""
        nominal = self._nominals.get(node)
        if nominal is None:
            nominal = self._simple(node)
            if (whole := self._whole(nominal)) is not None:
                inner = self._simple(whole.node)
                quantifier = nominal.quantifier or self._quantity_noun(self.graph.tokens[node])
                value = inner.value if quantifier else nominal.value
                arcs = inner.arcs + [arc for arc in nominal.arcs if arc != whole]
                nominal = inner._replace(quantifier=quantifier, value=value, arcs=arcs)
            self._nominals[node] = nominal
        return nominal

    def _whole(self, part: Nominal) -> Arc | None:
        """Return the arc to "the seeds" in "most of the seeds" or in "3 kg of the seeds"."""
        token = self.graph.tokens[part.head]
        is_amount = token in self.quantities and part.value and part.value.amount is not None
        word = self.graph.words[token]
        is_quantifier = word in QUANTIFIERS or (word == "one" and part.quantifier)  # "every one"
        if not (is_amount or is_quantifier or self._quantity_noun(token)):
            return None
        wholes = [arc for arc in part.arcs if arc.role == "of"]
        return wholes[0] if len(wholes) == 1 else None

    def _quantity_noun(self, token: int) -> str | None:
        """Return the quantifier that "a lot" or "thousands" stands for."""
        before, word = self.graph.word(token - 1), self.graph.words[token]
        return QUANTITY_NOUNS.get(word) or QUANTITY_NOUNS.get(f"{before} {word}")

    def _simple(self, node: int) -> Nominal:
        """Describe a node's phrase, even if the node only says how much of something there is."""
        graph = self.graph
        token = graph.tokens[node]
        quantity = self.quantities.get(token)
        if quantity and self._is_pronoun_one(token, quantity):
            quantity = None
        name = None if quantity else self._names.around(token)
        arcs = self._arcs_leaving(node, quantity.tokens if quantity else name)
        value = quantity and quantity.value
        word = graph.words[token]
        marked = token if word in QUANTIFIERS or word in QUANTIFIED else None
        for arc in list(arcs):
            other = graph.tokens[arc.node]
            if arc.role != "modifier" or (other > token and node < graph.size):
                continue
            if (count := self.quantities.get(other)) and (count is quantity or not value):
                quantity, value = count, self._as_count(count.value, token)
                arcs.remove(arc)
            elif graph.words[other] in QUANTIFIERS and marked is None and not count:
                marked = other
                arcs.remove(arc)
        quantifier = None if marked is None else self._quantifier(marked)
        if quantifier and quantifier.startswith("not "):
            arcs = [arc for arc in arcs if graph.lemmas[arc.node] != "not"]
        if quantifier and word == "one":
            value = None
        return Nominal(node, name, quantifier, value or None, arcs)

    def _quantifier(self, token: int) -> str:
        word, before = self.graph.words[token], self.graph.word(token - 1)
        quantifier = QUANTIFIERS.get(word) or QUANTIFIED[word]
        if is_denied_quantifier(self.graph, token - 1) or (before, word) == ("a", "few"):
            return f"{before} {quantifier}"
        return quantifier

    def _is_pronoun_one(self, token: int, quantity: Quantity) -> bool:
        """Tell "the blue one" and "one should" from "one of them"."""
        is_one = self.graph.words[token] == "one" and len(quantity.tokens) == 1
        is_modified = self.extents.of(token).start < token
        is_generic = self.graph.lemma(token + 1) in MODALS
        return is_one and self.graph.word(token + 1) != "of" and (is_modified or is_generic)

    def _as_count(self, value: Value, noun: int) -> Value:
        """Read the number of "2000 people" as no year."""
        graph = self.graph
        is_plural = graph.words[noun] != graph.lemmas[noun] or graph.words[noun] == "people"
        is_bare = graph.word(self.extents.of(noun).start).isdigit()
        if value.date and value.date[4:] == "-XX-XX" and is_plural and is_bare:
            return Value(float(value.date[:4])) if value.date[:4].isdigit() else value
        return value

    def _arcs_leaving(self, node: int, tokens: range | None) -> list[Arc]:
        """Return a node's dependants, with those of any that are among some tokens for them."""
        graph = self.graph
        if not tokens or len(tokens) == 1:
            return list(graph.dependants[node])
        arcs, inside = [], [node]
        for member in inside:
            for arc in graph.dependants[member]:
                if graph.tokens[arc.node] not in tokens:
                    arcs.append(arc)
                elif arc.node not in inside:
                    inside.append(arc.node)
        return arcs


def is_denied_quantifier(graph: WordGraph, token: int) -> bool:
    """Tell whether a token is the "not" of "not all", which denies no event."""
    following = graph.word(token + 1)
    quantifier = QUANTIFIED.get(following, following)
    return (
        graph.word(token) == "not"
        and quantifier in ("all", "every", "both", "many", "much")
        and not (token and graph.leaves[token - 1].category.target.feature in ("dcl", "q"))
    )


def _quantities(text: str, offsets: Offsets) -> dict[int, Quantity]:
    quantities: dict[int, Quantity] = {}
    for start, end, value in find_values(text):
        first = bisect_right(offsets, start, key=lambda span: span[1])
        tokens = range(first, bisect_left(offsets, end, key=lambda span: span[0]))
        quantities |= dict.fromkeys(tokens, Quantity(tokens, value))
    return quantities
