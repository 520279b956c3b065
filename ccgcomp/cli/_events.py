"""The queries of `ccgcomp events`, and events written out in each of its formats."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import IO, Any, NamedTuple

import click

from ccgcomp.cli._outputs import encoded
from ccgcomp.composition import Composition
from ccgcomp.drawing.escaping import csv_lines, printable
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.events import Argument, Event, Query
from ccgcomp.reading.dependencies import ROLES
from ccgcomp.reading.events import event_to_json
from ccgcomp.support.settings import without_clashes
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Node
from ccgcomp.syntax.formats.json_lines import json_line

_EVENT_COLUMNS = "predicate", "kind", "negated", "tense", "modality", "elided", "links"
_ARGUMENT_COLUMNS = "role", "head", "text", "start", "end", "name", "quantifier", "value"
_SHARED_COLUMNS = "input", "sentence", "event", *_EVENT_COLUMNS
_HEADER = *_SHARED_COLUMNS, *_ARGUMENT_COLUMNS, "antecedent", "happened"


class Match(NamedTuple):
    """An event to print."""

    number: int
    """Its index among its text's events."""
    event: Event
    sentence: str
    antecedents: dict[int, str]
    """What each pronoun of the text stands for, by its token."""


def read_query(
    predicate: str | None,
    subject: str | None,
    object_: str | None,
    roles: Sequence[str],
    happened: str | None,
) -> Query | None:
    """Return the query that the options make, or None if they ask for everything."""
    pairs = [(name, x) for name, x in (("subject", subject), ("object", object_)) if x is not None]
    for role in roles:
        name, sign, phrase = role.partition("=")
        if not sign:
            raise click.UsageError(f"--role {role!r} is not NAME=PHRASE, as in against=Bolivia")
        pairs.append((" ".join(name.lower().replace("_", "-").split()), phrase))
    for name, phrase in [*pairs, ("predicate", "any" if predicate is None else predicate)]:
        if not phrase.strip():
            raise click.UsageError(f"the {name} to look for is empty")
        if name not in ROLES and name != "predicate":
            hint = suggestion(name, sorted(ROLES)) or ": use subject, object or a preposition"
            raise click.UsageError(f"unknown role {name!r}{hint}")
    is_search = predicate or pairs or happened
    return Query(predicate, without_clashes(pairs), happened) if is_search else None


class Writer:
    """Writes each input's events, and counts the inputs that have any."""

    def __init__(self, file: IO[bytes], format_: str, *, keeps_failures: bool) -> None:
        self._file, self._format, self._is_complete = file, format_, keeps_failures
        self.count = 0
        if format_ in ("csv", "tsv"):
            file.write(encoded(csv_lines([_HEADER], format_)))

    def write(self, number: int, text: str, part: Any) -> None:
        """Write the nth input's part, or its error. Unless searching, JSON has every input."""
        if self._format == "json":
            if isinstance(part, CcgcompError):
                part = {"text": text, "events": [], "references": [], "error": str(part)}
            if part["events"] or self._is_complete:
                self._file.write(encoded(json_line({"input": number, **part}) + "\n"))
            self.count += bool(part["events"])
        elif part and not isinstance(part, CcgcompError):
            if self._format in ("csv", "tsv"):
                self._file.write(encoded(csv_lines(([number, *row] for row in part), self._format)))
            else:
                self._file.write(encoded("\n" * bool(self.count) + part))
            self.count += 1


def rendered_as(format_: str, query: Query | None, composition: Composition) -> Any:
    """Return a composition's part of the output, for a `Writer`."""
    chosen = list(enumerate(composition.events))
    if query:
        matching = set(query.find(composition))
        chosen = [(number, event) for number, event in chosen if event in matching]
    references = composition.references if chosen or not query else []
    if format_ == "json":
        return {
            "text": composition.text,
            "events": [{"index": number, **event_to_json(event)} for number, event in chosen],
            "references": [reference.to_json() for reference in references],
        }
    antecedents = {each.token: each.antecedent.text for each in references if each.antecedent}
    starts, sentences = _sentences(composition)
    matches = [
        Match(number, event, sentences[bisect_right(starts, _last_token(event)) - 1], antecedents)
        for number, event in chosen
    ]
    if format_ in ("csv", "tsv"):
        return [row for match in matches for row in _rows(match)]
    return "".join(f"{printable(line)}\n" for line in _lines(matches, composition.events))


def _last_token(event: Event) -> int:
    """Return the token that places an event. An elided event is placed by its arguments."""
    return max([event.token, *(argument.token for argument in event.arguments if event.elided)])


def _sentences(composition: Composition) -> tuple[list[int], list[str]]:
    """Return the first token and the text of each sentence."""
    tree, offsets = composition.derivation, composition.offsets
    if not (offsets and isinstance(tree, Node) and tree.rule.combinator is Combinator.SEQUENCE):
        return [0], [composition.text]
    bounds = [0, *accumulate(sentence.size for sentence in tree.children)]
    spans = ((offsets[first][0], offsets[end - 1][1]) for first, end in pairwise(bounds))
    return bounds[:-1], [composition.text[start:end] for start, end in spans]


def _lines(matches: Sequence[Match], events: Sequence[Event]) -> Iterator[str]:
    sentence = None
    for number, event, own, antecedents in matches:
        if own is not sentence:
            yield " ".join((sentence := own).split())
        notes = [event.tense, *event.modality, "elided" * event.elided]
        notes += event.kind * (event.kind != "verb"), f"happened: {event.happened}"
        title = f"  [{number}] {'not ' * event.negated}{event.predicate}"
        yield f"{title}  ({', '.join(filter(None, notes))})"
        rows = [(each.role, _described(each, antecedents)) for each in event.arguments]
        rows += [
            (link.kind, f"[{link.event}] {events[link.event].predicate}") for link in event.links
        ]
        width = max((len(label) for label, _ in rows), default=0)
        yield from (f"      {label:<{width}}  {description}" for label, description in rows)


def _described(argument: Argument, antecedents: dict[int, str]) -> str:
    text = " ".join(argument.text.split())
    event = None if argument.event is None else f"[{argument.event}]"
    meanings = antecedents.get(argument.token), str(argument.value or ""), event
    return " = ".join(dict.fromkeys([text, *filter(None, meanings)]))


def _rows(match: Match) -> Iterator[list[Any]]:
    """Yield a row for each argument of an event, or one row if it has none."""
    event = match.event
    cells = {name: getattr(event, name) for name in _EVENT_COLUMNS}
    cells["modality"] = "; ".join(event.modality)
    cells["links"] = "; ".join(f"{link.kind} {link.event}" for link in event.links)
    shared = [match.sentence, match.number, *cells.values()]
    for argument in event.arguments:
        own = [getattr(argument, name) for name in _ARGUMENT_COLUMNS[:-1]]
        value = str(argument.value or "")
        yield [*shared, *own, value, match.antecedents.get(argument.token), event.happened]
    if not event.arguments:
        yield [*shared, *[None] * (len(_ARGUMENT_COLUMNS) + 1), event.happened]
