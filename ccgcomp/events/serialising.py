"""Events as plain lists and dictionaries, for JSON and for spaCy's saved documents."""

from typing import Any

from ccgcomp.english.numbers.value import Value
from ccgcomp.events.records import Argument, Event, Link


def event_to_json(event: Event) -> dict[str, Any]:
    """Return an event with a key for each of its fields."""
    return _fields(event) | {
        "modality": list(event.modality),
        "arguments": list(map(_argument_to_json, event.arguments)),
        "links": list(map(_fields, event.links)),
    }


def event_from_json(fields: dict[str, Any]) -> Event:
    """Return the event that `event_to_json` was given."""
    nested: dict[str, Any] = {
        "modality": tuple(fields["modality"]),
        "arguments": tuple(map(_argument_from_json, fields["arguments"])),
        "links": tuple(Link(**link) for link in fields["links"]),
    }
    return Event(**fields | nested)


def _argument_to_json(argument: Argument) -> dict[str, Any]:
    return _fields(argument) | {
        "tokens": [argument.tokens.start, argument.tokens.stop],
        "value": argument.value and _fields(argument.value),
        "dependants": list(map(_argument_to_json, argument.dependants)),
    }


def _argument_from_json(fields: dict[str, Any]) -> Argument:
    nested: dict[str, Any] = {
        "tokens": range(*fields["tokens"]),
        "value": fields["value"] and Value(**fields["value"]),
        "dependants": tuple(map(_argument_from_json, fields["dependants"])),
    }
    return Argument(**fields | nested)


def _fields(record: Argument | Event | Link | Value) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__match_args__}
