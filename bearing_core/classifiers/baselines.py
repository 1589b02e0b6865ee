"""The usual classifiers, set up to do well. The SVM and the network expect standardised input."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.svm import SVC

from bearing_core.arrays import Floats
from bearing_core.classifiers.base import FeatureClassifier, chunks
from bearing_core.classifiers.network import BPNetwork


def fair_svm() -> SVC:
    """An RBF support vector machine with C = 10, in which a class with few windows counts as much as any other."""
    return SVC(C=10, class_weight="balanced")


def bp_network() -> BPNetwork:
    """A back-propagation network with 20 hidden units."""
    return BPNetwork()


def forest() -> ExtraTreesClassifier:
    """100 extremely randomised trees, which each see every shot. A bootstrap sample would lack whole classes."""
    return ExtraTreesClassifier(100, class_weight="balanced", random_state=0)


class NearestNeighbour(FeatureClassifier):
    """The class of the nearest shot by Euclidean distance, or with `references="mean"` of the nearest class mean.

    It gives a grade for every class, where one neighbour's probabilities are only 0 or 1.
    """

    def __init__(self, references: str = "all") -> None:
        self.references = references

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.references_, self.reference_positions_ = self._references(X, y, self.references)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        parts, centre = chunks(self._queries(X), len(self.references_)), self.references_.mean(axis=0)
        # |q − r|² less the query's own |q|², about a centre that keeps large offsets from swallowing the digits.
        references = self.references_ - centre
        halves = np.vecdot(references, references) / 2
        nearest = np.concatenate([(halves - (part - centre) @ references.T).argmin(axis=1) for part in parts])
        return self.classes_[self.reference_positions_[nearest]]

    def grades(self, X: ArrayLike) -> Floats:
        """Each class's share of the inverse squared distances to the classes' nearest references."""
        queries = self._queries(X)
        members = (self.references_[self.reference_positions_ == at] for at in range(len(self.classes_)))
        squared = np.column_stack([cdist(queries, own, "sqeuclidean").min(axis=1) for own in members])
        closeness = np.divide(squared.min(axis=1, keepdims=True), squared, out=np.ones_like(squared), where=squared > 0)
        return closeness / closeness.sum(axis=1, keepdims=True)
