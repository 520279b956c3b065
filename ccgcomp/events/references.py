"""What the pronouns of a text refer to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ccgcomp.events.pronouns.mentions import Mention, has_pronoun
from ccgcomp.events.pronouns.resolver import Resolver, shipped_resolver
from ccgcomp.syntax.term import Term


@dataclass(frozen=True)
class Antecedent:
    """A noun phrase that a pronoun stands for, up to its head noun: never another "he" or "it"."""

    text: str
    start: int
    end: int
    token: int
    """The position of its head noun; of the first, if it joins several."""
    tokens: range


@dataclass(frozen=True)
class Reference:
    """A third-person or reflexive pronoun. `start` and `end` count characters of the text."""

    text: str
    start: int
    end: int
    token: int
    antecedent: Antecedent | None
    """None if the text does not say who or what it is, or if it is an empty "it"."""

    def to_json(self) -> dict[str, Any]:
        def span(each: Reference | Antecedent) -> dict[str, Any]:
            return {"text": each.text, "start": each.start, "end": each.end}

        return span(self) | {"antecedent": self.antecedent and span(self.antecedent)}


def read_references(
    term: Term, text: str, offsets: Sequence[tuple[int, int]], resolver: Resolver | None = None
) -> list[Reference]:
    """Return a reference for each pronoun of a text, given each token's start and end."""
    if not has_pronoun(term.leaves):
        return []

    def span(mention: Mention) -> tuple[str, int, int, int]:
        start, end = offsets[mention.start][0], offsets[mention.end - 1][1]
        return text[start:end], start, end, mention.head

    def located(mention: Mention | None) -> Antecedent | None:
        return Antecedent(*span(mention), range(mention.start, mention.end)) if mention else None

    decisions = (resolver or shipped_resolver()).decisions(term)
    return [Reference(*span(pronoun), located(antecedent)) for pronoun, _, antecedent in decisions]
