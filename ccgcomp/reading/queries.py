"""Search by role: which events have a predicate, and given phrases in given roles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.lemmas import base_form, dictionary_lemmas, normalised
from ccgcomp.english.numbers import Value, find_values
from ccgcomp.english.prepositions import DATIVE, GENITIVE
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.spelling import standard
from ccgcomp.reading.events import Argument, Event
from ccgcomp.reading.graph import Reading
from ccgcomp.reading.happened import VERDICTS
from ccgcomp.reading.knowledge import noun_model


class Read(Protocol):
    """A text with its reading and its events, as a `Composition` is."""

    @property
    def reading(self) -> Reading: ...

    @property
    def events(self) -> list[Event]: ...


@dataclass(frozen=True)
class Query:
    """A pattern for events, which holds whatever their voice, and whether a verb or a noun.

    Args:
        predicate: A verb in any form, or a noun that names its event. None matches any.
        roles: What each role must hold: a head noun with any of its modifiers, a name or part of
            one, or an amount or a date in any spelling. A pronoun is read as its antecedent.
        happened: `yes`, `no` or `unknown`, to match only the events of which the text says so.

    >>> from ccgcomp import Composer
    >>> composition = Composer.load().compose("Bolivia was accused by Chile. Peru accused Chile.")
    >>> [e.start for e in Query("accuse", {"object": "Bolivia"}).find(composition)]
    [12]
    """

    predicate: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    happened: str | None = None

    def __post_init__(self) -> None:
        if self.happened not in (None, *VERDICTS.values()):
            raise CcgcompError(f"happened must be yes, no or unknown, not {self.happened!r}")

    def find(self, composition: Read) -> list[Event]:
        """Return the events of a composition that match, in order.

        Args:
            composition: A text as `Composer.compose` gives it.

        >>> from ccgcomp import Composer
        >>> composition = Composer.load().compose("Anna sued Ben, and Ben paid Anna.")
        >>> [event.predicate for event in Query(roles={"subject": "Ben"}).find(composition)]
        ['pay']
        """
        events = [e for e in composition.events if self.happened in (None, e.happened)]
        if self.predicate is not None:
            predicates = _predicates(self.predicate)
            events = [event for event in events if _standard(event.predicate) in predicates]
        if not (events and self.roles):
            return list(events)
        return [event for event in events if self._has_roles(event, composition.reading)]

    def _has_roles(self, event: Event, reading: Reading) -> bool:
        def holds(argument: Argument, wanted: str) -> bool:
            if referent := reading.tokens[argument.token].referent:
                text = reading.span(referent.tokens)[0]
                if _names(wanted, referent.head.lemma, text if text.istitle() else None, text):
                    return True
            return _is(argument, wanted)

        return all(
            any(holds(each, wanted) for each in event.arguments if _plays(each, role))
            for role, wanted in self.roles.items()
        )


@lru_cache(maxsize=64)
def _predicates(wanted: str) -> frozenset[str]:
    """Return the predicates that a word may stand for, as "sold" and "sale" do for "sell"."""
    first, *particles = normalised(wanted).split() or [""]
    lemmas = {first, base_form(first, "VERB"), base_form(first, "NOUN")}
    if "VERB" not in dictionary_lemmas(first):
        lemmas |= {noun.verb for lemma in lemmas if (noun := noun_model().nouns.get(lemma))}
    return frozenset(_standard(" ".join([lemma, *particles])) for lemma in lemmas)


@lru_cache(maxsize=1 << 14)
def _standard(predicate: str) -> str:
    return " ".join(map(standard, predicate.split()))


def _plays(argument: Argument, role: str) -> bool:
    """Tell whether an argument has a role. The "to" of a dative has become `indirect-object`."""
    return argument.role == role or (role, argument.role) == (DATIVE, "indirect-object")


def _is(argument: Argument, wanted: str) -> bool:
    if (value := _value(wanted)) and argument.value and _agree(value, argument.value):
        return True
    # A name may follow the head, as in "the president, Evo Morales".
    named = [
        other
        for other in argument.dependants
        if other.role == "modifier" and other.name and other.token > argument.token
    ]
    return any(_names(wanted, each.head, each.name, each.text) for each in (argument, *named))


def _names(wanted: str, head: str, name: str | None, phrase: str) -> bool:
    """Tell whether some words pick out a phrase, as "Calder" does "Calder Energy"."""
    words = _words(wanted)
    if not words or not set(words) <= {*_words(phrase), head}:
        return False
    # "The Bank of England" is not England.
    before_of = _words(re.split(rf"(?i)\b{GENITIVE}\b", name or "")[0])
    return bool({head, *_words(head), *before_of}.intersection(words[-1:] if not name else words))


@lru_cache(maxsize=1 << 12)
def _words(text: str) -> tuple[str, ...]:
    words: Iterable[str] = re.findall(r"\w+|%", normalised(text))
    return tuple(base_form(word, "NOUN") for word in words if word not in ARTICLES)


@lru_cache(maxsize=64)
def _value(wanted: str) -> Value | None:
    """Return the value that a text is, with nothing beside it."""
    whole = (m.value for m in find_values(wanted) if m.end - m.start == len(wanted.strip()))
    return next(whole, None)


def _agree(wanted: Value, given: Value) -> bool:
    """Tell whether two values match. A date holds its days, so "2016" finds "5 March 2016"."""
    return given == wanted or (wanted.date is not None and given.relation(wanted) == "narrower")
