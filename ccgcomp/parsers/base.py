"""What every parser offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation


class Parse(NamedTuple):
    derivation: Derivation
    score: float
    """A log-probability, or minus infinity for fragments."""
    word_scores: NDArray[np.float32] | None = None
    """For each word, the log-probabilities of its category and of its head, if they are known."""


class Parser(ABC):
    def parse(
        self, texts: Sequence[str], root: Category | None = None
    ) -> list[Derivation | CcgcompError]:
        """Return for each text its best derivation, or the error that it alone met."""
        results = self.nbest(texts, 1, root)
        return [p if isinstance(p, CcgcompError) else p[0].derivation for p in results]

    @abstractmethod
    def nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> list[list[Parse] | CcgcompError]: ...
