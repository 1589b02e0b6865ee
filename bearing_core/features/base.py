"""What every feature family shares: it learns nothing, and it works through a batch in cache-sized blocks."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from bearing_core.arrays import Floats, as_windows
from bearing_core.errors import InputError

BLOCK_SAMPLES = 2**17


def in_blocks(measure: Callable[[Floats], NDArray[Any]], windows: NDArray[np.floating]) -> NDArray[Any]:
    """`measure` over a few windows at a time, so that its temporaries stay small whatever the batch."""
    rows = max(1, BLOCK_SAMPLES // windows.shape[1])
    blocks = (windows[start : start + rows] for start in range(0, len(windows), rows))
    return np.concatenate([measure(block.astype(np.float64, copy=False)) for block in blocks])


class WindowFeatures(TransformerMixin, BaseEstimator):
    """A stateless step from (n_windows, n_samples) to (n_windows, n_features). `fit` only notes the window length."""

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        raise NotImplementedError

    def _names(self) -> list[str]:
        raise NotImplementedError

    def _checked(self, X: ArrayLike) -> NDArray[np.floating]:
        windows = as_windows(X)
        if windows.shape[1] != getattr(self, "n_features_in_", windows.shape[1]):
            raise InputError(
                f"These windows have {windows.shape[1]:,} samples, but the model was fitted on windows of "
                f"{self.n_features_in_:,}."
            )
        return windows

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.n_features_in_: int = as_windows(X).shape[1]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return self._measure(self._checked(X))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        return np.array(self._names(), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
