"""What the classifiers share: the checks on a knowledge base and on queries."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import InputError

# Numbers in one temporary array: few enough to stay in the processor's cache.
CHUNK_NUMBERS = 2**15
LARGEST_FEATURE = 1e150  # squared distances still fit a float


def chunks(queries: Floats, numbers_per_query: int) -> Iterator[Floats]:
    """A few queries at a time, so that memory is bounded whatever their number."""
    rows = max(1, CHUNK_NUMBERS // numbers_per_query)
    return (queries[start : start + rows] for start in range(0, len(queries), rows))


def class_means(features: Floats, classes: Ints) -> Floats:
    """One row per class, for classes numbered from 0."""
    return np.array([features[classes == number].mean(axis=0) for number in range(classes.max() + 1)])


def _sound(features: Floats) -> Floats:
    sound = np.abs(features) <= LARGEST_FEATURE
    if not sound.all():
        row, column = np.argwhere(~sound)[0]
        raise InputError(
            f"Feature {column + 1} of window {row + 1} is {features[row, column]:g}, "
            f"but must be a number within ±{LARGEST_FEATURE:g}, not NaN or inf."
        )
    return features


class FeatureClassifier(ClassifierMixin, BaseEstimator):
    """A classifier over (n_windows, n_features) that reports bad input as an `InputError`."""

    def _knowledge_base(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        """A checked copy of the features, and each window's position in `classes_`."""
        try:
            features, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite=False, copy=True)
            # Text and whole numbers are always classes, and the check would warn that one shot looks like regression.
            if labels.dtype.kind not in "Uiub" and not all(isinstance(label, str) for label in labels):
                check_classification_targets(labels)
        except ValueError as error:
            raise InputError(str(error)) from None
        self.classes_: NDArray[Any]
        self.classes_, classes = np.unique(labels, return_inverse=True)
        return _sound(features), classes

    def _references(self, X: ArrayLike, y: ArrayLike, kept: str) -> tuple[Floats, Ints]:
        """As `_knowledge_base` if "all" are kept, and one row per class for "mean"."""
        if kept not in ("all", "mean"):
            raise InputError(f"The references must be 'all' or 'mean', not {kept!r}.")
        features, classes = self._knowledge_base(X, y)
        return (features, classes) if kept == "all" else (class_means(features, classes), np.unique(classes))

    def _queries(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        try:
            features = validate_data(self, X, reset=False, dtype=np.float64, order="C", ensure_all_finite=False)
        except ValueError as error:
            raise InputError(str(error)) from None
        return _sound(features)
