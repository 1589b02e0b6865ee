"""Grey relational analysis: a query takes the class of the reference whose features lie closest to its own.

Source: Advances in Mechanical Engineering, 2016, doi 10.1177/1687814016675583, equations 10–21.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats, positive
from bearing_core.classifiers.base import FeatureClassifier, chunks
from bearing_core.errors import InputError

TINY = np.finfo(np.float64).tiny
# A surplus below this is the rounding error of equal distances, and must not be scaled up into a weight.
LEAST_SURPLUS = 1e-12


class GreyExplanation(NamedTuple):
    """Every step from one query to its grades. Rows follow the classifier's `references_`.

    For several queries, each field gains a first axis, and the references run along the last.
    """

    distances: Floats  # (n_references, n_features)
    weights: Floats  # (n_features,), summing to 1
    rho: Floats
    smallest: Floats
    largest: Floats
    coefficients: Floats  # (smallest + rho·largest) / (distances + rho·largest)
    grades: Floats  # coefficients @ weights


class _GreyClassifier(FeatureClassifier):
    references: str

    def _weights_and_rho(self, distances: Floats, largest: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.references_, self.reference_positions_ = self._references(X, y, self.references)
        return self

    @property
    def reference_classes_(self) -> NDArray[Any]:
        return self.classes_[self.reference_positions_]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of the reference with the highest grade; of equals, the one stored first."""
        best = np.concatenate([relation.grades.argmax(axis=1) for relation in self._relate(X)])
        return self.reference_classes_[best]

    def grades(self, X: ArrayLike) -> Floats:
        """Each class's best grade, from 0 to 1, of shape (n_queries, n_classes) in the order of `classes_`."""
        relations = self._relate(X)
        order = np.argsort(self.reference_positions_)
        starts = np.searchsorted(self.reference_positions_[order], np.arange(len(self.classes_)))
        return np.concatenate([np.maximum.reduceat(each.grades[:, order], starts, axis=1) for each in relations])

    def explain(self, x: ArrayLike) -> GreyExplanation:
        """How the features of one window come to their grades."""
        query = np.atleast_2d(x)
        if len(query) != 1:
            raise InputError(f"One window is explained at a time, not {len(query):,}.")
        return GreyExplanation(*(step[0].T for step in next(self._relate(query))))

    def _relate(self, X: ArrayLike) -> Iterator[GreyExplanation]:
        queries = self._queries(X)
        by_feature = np.ascontiguousarray(self.references_.T)
        return (self._relation(chunk, by_feature) for chunk in chunks(queries, by_feature.size))

    def _relation(self, queries: Floats, by_feature: Floats) -> GreyExplanation:
        distances = by_feature - queries[:, :, np.newaxis]
        flat = np.abs(distances, out=distances).reshape(len(queries), -1)
        smallest, largest = flat.min(axis=1), flat.max(axis=1)
        weights, rho = self._weights_and_rho(distances, largest)
        # When every distance is zero, TINY turns 0/0 into the 1 of a perfect match.
        offset = np.maximum(rho * largest, TINY)[:, np.newaxis]
        scaled = flat + offset
        coefficients = np.divide(smallest[:, np.newaxis] + offset, scaled, out=scaled).reshape(distances.shape)
        grades = (weights[:, np.newaxis] @ coefficients)[:, 0]
        return GreyExplanation(distances, weights, rho, smallest, largest, coefficients, grades)


class GRA(_GreyClassifier):
    """Grey relation with equal weights and a fixed distinguishing coefficient `rho` (equations 10 and 11).

    `references="all"` stores every window; `"mean"` stores one mean per class.
    """

    def __init__(self, rho: float = 0.5, references: str = "all") -> None:
        self.rho = rho
        self.references = references

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if positive(self.rho, "The distinguishing coefficient ρ") > 1:
            raise InputError(f"The distinguishing coefficient ρ must be at most 1, not {self.rho!r}.")
        return super().fit(X, y)

    def _weights_and_rho(self, distances: Floats, largest: Floats) -> tuple[Floats, Floats]:
        return np.full(distances.shape[:2], 1 / distances.shape[1]), np.full(len(distances), float(self.rho))


class AGRA(_GreyClassifier):
    """Adaptive grey relation: each query sets its own entropy weights and ρ (equations 12–21).

    `references="all"` stores every window; `"mean"` stores one mean per class.
    """

    def __init__(self, references: str = "all") -> None:
        self.references = references

    def _weights_and_rho(self, distances: Floats, largest: Floats) -> tuple[Floats, Floats]:
        sums = distances @ np.ones(distances.shape[2])
        mean = sums.sum(axis=1) / distances[0].size
        ratio = np.divide(mean, largest, out=np.ones_like(mean), where=largest > 0)
        return _entropy_weights(distances, sums), np.where(largest > 3 * mean, 1.25, 1.75) * ratio


def _entropy_weights(distances: Floats, sums: Floats) -> Floats:
    """A feature weighs more the less evenly its distances are spread. If none tells references apart, all are equal."""
    logs = distances + TINY
    np.log(logs, out=logs)
    # ln M − E, where E = −Σ (d/S) ln(d/S) = ln S − Σ d ln d / S. Equation 15's division by ln M cancels in 17.
    sums = np.maximum(sums, TINY)
    surplus = np.log(distances.shape[2]) - np.log(sums) + np.vecdot(distances, logs) / sums
    surplus[(surplus < LEAST_SURPLUS) | (sums == TINY)] = 0
    surplus[~surplus.any(axis=1)] = 1
    return surplus / surplus.sum(axis=1, keepdims=True)
