"""The learnt judge of one edit, for those that no rule or table settles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit

from ccgcomp.comparison.agreement import Floats
from ccgcomp.comparison.conflicts import Features
from ccgcomp.support.atomic import replacing

FILE = "judge.npz"


def is_of_words(features: Features) -> bool:
    """Tell whether features are of an edit that replaces, adds or drops a content word."""
    return not features.keys().isdisjoint(("replaced", "lacking", "phrase", "form"))


@dataclass(frozen=True, eq=False)
class Judge:
    """A network with one hidden layer. It sees an edit and its neighbours, and no other edit."""

    names: list[str]
    """The features that it knows. Any other is ignored."""
    hidden: Floats
    """A row for each of `names`, and then the bias."""
    output: Floats
    """With the bias at the end."""
    threshold: Floats
    """The least probability that all the edits which it excuses in a sentence are equivalent."""
    word_threshold: Floats
    """The least probability for any one edit of content words that it may excuse."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def probabilities(self, edits: Sequence[Features]) -> list[float]:
        """Return, for the features of each edit, the probability that it keeps the meaning."""
        rows, layer = self._rows, np.tile(self.hidden[-1], (len(edits), 1))
        for own, features in zip(layer, edits, strict=True):
            known = [name for name in features if name in rows]
            own += np.array([features[n] for n in known]) @ self.hidden[[rows[n] for n in known]]
        return expit(np.maximum(layer, 0) @ self.output[:-1] + self.output[-1]).tolist()

    @classmethod
    def open(cls, folder: Path) -> Judge:
        with np.load(folder / FILE) as file:
            arrays = {name: file[name].astype(np.float32) for name in file if name != "names"}
            return cls(file["names"].tobytes().decode().split("\n"), **arrays)

    def save(self, folder: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["names"] = np.frombuffer("\n".join(self.names).encode(), np.uint8)
        arrays["hidden"] = self.hidden.astype(np.float16)
        with replacing(folder / FILE) as partial, partial.open("wb") as file:
            np.savez_compressed(file, **arrays)
