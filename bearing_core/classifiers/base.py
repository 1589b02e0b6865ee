"""What the classifiers share: the checks on a knowledge base and on queries."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import InputError
from bearing_core.features.base import checked_features, is_plain

# Numbers in one temporary array: few enough to stay in the processor's cache.
CHUNK_NUMBERS = 2**16


def chunks(queries: Floats, numbers_per_query: int) -> Iterator[Floats]:
    """A few queries at a time, so that memory is bounded whatever their number."""
    rows = max(1, CHUNK_NUMBERS // numbers_per_query)
    return (queries[start : start + rows] for start in range(0, len(queries), rows))


def class_means(features: Floats, classes: Ints) -> Floats:
    """One row per class, for classes numbered from 0."""
    return np.array([features[classes == number].mean(axis=0) for number in range(classes.max() + 1)])


class FeatureClassifier(ClassifierMixin, BaseEstimator):
    """A classifier over (n_windows, n_features) that reports bad input as an `InputError`."""

    def _knowledge_base(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        """A checked copy of the features, and each window's position in `classes_`."""
        plain = is_plain(X) and type(y) is np.ndarray and y.dtype.kind == "i" and y.shape == np.shape(X)[:1]
        try:
            labels = np.asarray(y) if plain else validate_data(self, X, y, ensure_all_finite=False)[1]
            # Text and whole numbers are always classes, and the check would warn that one shot looks like regression.
            if labels.dtype.kind not in "Uiub" and not all(isinstance(label, str) for label in labels):
                check_classification_targets(labels)
        except ValueError as error:
            raise InputError(str(error)) from None
        self.classes_: NDArray[Any]
        self.classes_, classes = np.unique(labels, return_inverse=True)
        return checked_features(self, X, reset=True).copy(), classes

    def _references(self, X: ArrayLike, y: ArrayLike, kept: str) -> tuple[Floats, Ints]:
        """As `_knowledge_base` if "all" are kept, and one row per class for "mean"."""
        if kept not in ("all", "mean"):
            raise InputError(f"The references must be 'all' or 'mean', not {kept!r}.")
        features, classes = self._knowledge_base(X, y)
        return (features, classes) if kept == "all" else (class_means(features, classes), np.unique(classes))

    def _queries(self, X: ArrayLike) -> Floats:
        return checked_features(self, X, reset=False)
