"""Tables that belong to one model, so that two models' tensors of one name never collide.

A lexicon stores such a table as `OWNER:NAME`. The owner is a model's name with a digest of its
declarations, as in `mine@3fa94c1e:W`. That model sees the table as `W`, and no other sees it.
"""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

PARAMETERS = "(parameters)"  # the table with a row for each learnt parameter

T = TypeVar("T")


def owner_name(model: str, source: str) -> str:
    """Return the owner that stands for a model with this name and these declarations."""
    return f"{model}@{hashlib.sha256(source.encode()).hexdigest()[:8]}"


def stored_name(owner: str | None, name: str) -> str:
    return f"{owner}:{name}" if owner else name


def split_name(stored: str) -> tuple[str, str]:
    """Return a table's owner, which is empty if it is for all models, and its own name."""
    owner, _, name = stored.rpartition(":")
    return owner, name


def find_owner(wanted: str, tables: Iterable[str]) -> str | None:
    """Return the owner whose tables a model takes: itself, or itself before an edit or a rename."""
    owners = {owner for stored in tables if (owner := split_name(stored)[0])}
    if wanted in owners:
        return wanted
    model, _, digest = wanted.rpartition("@")
    renamed = [owner for owner in owners if owner.endswith(f"@{digest}")]
    edited = [owner for owner in owners if owner.rpartition("@")[0] == model]
    if len(renamed) == 1:
        return renamed[0]
    if len(edited) == 1:
        log.warning("model %s has changed since it was trained, and uses what it learnt", model)
        return edited[0]
    if rivals := sorted(renamed + edited):
        log.warning("model %s uses none of what %s learnt: train it", model, " and ".join(rivals))
    return None


class OwnersView(Mapping[str, T], Generic[T]):
    """The tables that are for all models, with one owner's in place of any of the same name."""

    def __init__(self, tables: Mapping[str, T], owner: str | None) -> None:
        self._tables = tables
        parts = {stored: split_name(stored) for stored in tables}
        self.stored_names = {name: name for own, name in parts.values() if not own}
        self.stored_names |= {name: stored for stored, (own, name) in parts.items() if own == owner}

    def __getitem__(self, name: str) -> T:
        return self._tables[self.stored_names[name]]

    def __contains__(self, name: object) -> bool:
        return name in self.stored_names

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored_names)

    def __len__(self) -> int:
        return len(self.stored_names)
