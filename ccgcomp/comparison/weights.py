"""What each conflict weighs, by a small network; and the two figures that follow from that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ccgcomp.comparison.agreement import Floats
from ccgcomp.comparison.conflicts import Conflict
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.support.atomic import replacing

FILE = "weights.npz"

_DECISIVE = 6  # a total weight past which texts surely differ
_GROUPS = {
    **{"added": "lacking", "omitted": "lacking", "roles": "roles", "link": "roles"},
    **{
        kind: kind
        for kind in ("participant", "negation", "modality", "quantity", "circumstance", "opposite")
    },
}


@dataclass(frozen=True, eq=False)
class Weights:
    """Several networks side by side, as one. A conflict's weight is in nats, and never negative.

    The log-odds that two texts say the same are `prior`, less the weights of all their conflicts.
    """

    names: list[str]
    """The features that conflicts may have. Any other is ignored."""
    sparse: Floats
    """The first layer's row for each of `names`."""
    dense: Floats
    """The first layer, for the traits of a conflict's two words."""
    context: Floats
    """The first layer, for what is true of the whole pair of texts."""
    middle: Floats
    """The second layer of each network, with its bias in the last row."""
    output: Floats
    """The last layer of each network, with its bias at the end."""
    prior: Floats
    scale: Floats
    """What the networks' outputs are multiplied by, to calibrate `score`."""
    likeness: Floats
    """A linear model of the logit of `similarity`, over `likeness_features`."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def weigh(self, evidence: Evidence) -> Floats:
        """Return the weight of each conflict."""
        if not evidence.conflicts:
            return np.zeros(0, np.float32)
        features = feature_matrix(evidence.conflicts, self._rows)
        hidden = (
            features @ self.sparse + evidence.traits @ self.dense + evidence.context @ self.context
        )
        hidden = np.maximum(hidden, 0).reshape(len(hidden), len(self.middle), -1).transpose(1, 0, 2)
        hidden = np.maximum(hidden @ self.middle[:, :-1] + self.middle[:, -1:], 0)
        outputs = hidden @ self.output[:, :-1, None] + self.output[:, -1:, None]
        return np.logaddexp(0, outputs[..., 0]).mean(0) * evidence.trust * self.scale

    def score(self, weights: Floats) -> float:
        return float(expit(self.prior - weights.sum(dtype=float)))

    def similarity(self, evidence: Evidence, weights: Floats) -> float:
        if evidence.is_identical:
            return 1.0
        return float(expit(likeness_features(evidence, weights) @ self.likeness))

    @classmethod
    def open(cls, folder: Path) -> Weights:
        with np.load(folder / FILE) as file:
            arrays = {name: file[name].astype(np.float32) for name in file if name != "names"}
            return cls(file["names"].tobytes().decode().split("\n"), **arrays)

    def save(self, folder: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["names"] = np.frombuffer("\n".join(self.names).encode(), np.uint8)
        arrays["sparse"] = self.sparse.astype(np.float16)
        with replacing(folder / FILE) as partial, partial.open("wb") as file:
            np.savez_compressed(file, **arrays)


def feature_matrix(conflicts: Sequence[Conflict], columns: Mapping[str, int]) -> csr_array:
    """Return a row for each conflict, with those of its features that have a column."""
    starts, indices, values = [0], [], []
    for conflict in conflicts:
        for name, value in conflict.features.items():
            if value and name in columns:
                indices.append(columns[name])
                values.append(value)
        starts.append(len(indices))
    arrays = np.array(values, np.float32), np.array(indices, np.int32), np.array(starts, np.int32)
    return csr_array(arrays, (len(conflicts), len(columns)))


def likeness_features(evidence: Evidence, weights: Floats) -> Floats:
    """Describe a pair for `similarity`: how much the texts share, and their conflicts by kind."""
    totals = dict.fromkeys(_GROUPS.values(), 0.0)
    for conflict, weight in zip(evidence.conflicts, weights.tolist(), strict=True):
        totals[_GROUPS[conflict.kind]] += weight
    total = sum(totals.values())
    sums = [*totals.values(), min(total, _DECISIVE), (totals["quantity"] / (total + 0.5)) ** 3]
    return np.concatenate([evidence.context, evidence.likeness, np.log1p(sums)])
