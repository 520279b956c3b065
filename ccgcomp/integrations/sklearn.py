"""A scikit-learn transformer from texts to their vectors."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ccgcomp.composer import Composer, Item
from ccgcomp.support.devices import Device

__all__ = ["ComposerTransformer"]


class ComposerTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a list or a column of texts into an array with a row for each.

    Args:
        model, lexicon, parser, device, params: As for `Composer.load`.
        normalize: Whether to scale each row to length 1.
        workers: How many processes share the work.

    >>> transformer = ComposerTransformer("cas", params={"alpha": 0.3})
    >>> transformer.fit_transform(["dogs chase cats", "cats chase dogs"]).shape
    (2, 256)
    """

    def __init__(
        self,
        model: str | Path = "default",
        *,
        lexicon: str | Path | None = None,
        parser: str = "builtin",
        device: Device = None,
        params: Mapping[str, float] | None = None,
        normalize: bool = False,
        workers: int = 1,
    ) -> None:
        self.model, self.lexicon, self.parser, self.device = model, lexicon, parser, device
        self.params, self.normalize, self.workers = params, normalize, workers

    def fit(self, X: Iterable[Item], y: object = None) -> Self:
        """Load the model and the lexicon. Nothing is learnt from the texts."""
        self.composer_ = Composer.load(
            self.model, self.lexicon, self.parser, self.device, self.params
        )
        self._n_features_out = self.composer_.dim
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """Return the vector of each text. A table may stand for its only column."""
        check_is_fitted(self)
        if isinstance(X, Item):
            raise TypeError("expected a list or a column of texts, found a single text")
        texts = np.asarray(X, object)[:, 0] if getattr(X, "shape", ())[1:] == (1,) else X
        return self.composer_.encode(
            texts, normalize_embeddings=self.normalize, workers=self.workers
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
