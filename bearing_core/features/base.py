"""What every feature family shares: it learns nothing, and it works through a batch in cache-sized blocks."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bearing_core.arrays import Floats, as_windows
from bearing_core.errors import InputError

BLOCK_SAMPLES = 2**17
LARGEST_FEATURE = 1e150  # squared distances still fit a float


def in_blocks(measure: Callable[[Floats], NDArray[Any]], windows: NDArray[np.floating]) -> NDArray[Any]:
    """`measure` over a few windows at a time, so that its temporaries stay small whatever the batch."""
    rows = max(4, BLOCK_SAMPLES // windows.shape[1])  # SciPy transforms four at once nearly as fast as one
    blocks = (windows[start : start + rows] for start in range(0, len(windows), rows))
    return np.concatenate([measure(block.astype(np.float64, copy=False)) for block in blocks])


def is_plain(X: ArrayLike) -> bool:
    """Whether scikit-learn would take it as it is, after checks that cost as much as fitting a few shots."""
    return type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0 and X.flags.c_contiguous


def sound(features: Floats) -> Floats:
    if not -LARGEST_FEATURE <= features.min() <= features.max() <= LARGEST_FEATURE:
        row, column = np.argwhere(~(np.abs(features) <= LARGEST_FEATURE))[0]
        raise InputError(
            f"Feature {column + 1} of window {row + 1} is {features[row, column]:g}, "
            f"but must be a number within ±{LARGEST_FEATURE:g}, not NaN or inf."
        )
    return features


def checked_features(step: BaseEstimator, X: Any, *, reset: bool) -> Floats:
    """Rows of features for a step that learns from them now (`reset`), or that has learnt from some as wide."""
    if is_plain(X) and not hasattr(step, "feature_names_in_"):
        if reset:
            step.n_features_in_ = X.shape[1]
        if X.shape[1] == getattr(step, "n_features_in_", None):
            return sound(X)
    if not reset:
        check_is_fitted(step)
    try:
        return sound(validate_data(step, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite=False))
    except ValueError as error:
        raise InputError(str(error)) from None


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
