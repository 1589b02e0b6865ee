"""The usual classifiers, set up to do well. The SVM and the network expect standardised input."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

from bearing_core.arrays import Floats
from bearing_core.classifiers.base import FeatureClassifier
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

    To scikit-learn's search it adds a grade for every class, where one neighbour's probabilities are only 0 or 1.
    """

    def __init__(self, references: str = "all") -> None:
        self.references = references

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.references_, self.reference_positions_ = self._references(X, y, self.references)
        self.search_ = NearestNeighbors(n_neighbors=1, algorithm="brute").fit(self.references_)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        queries = self._queries(X)
        return self.classes_[self.reference_positions_[self.search_.kneighbors(queries, return_distance=False)[:, 0]]]

    def grades(self, X: ArrayLike) -> Floats:
        """Each class's share of the inverse squared distances to the classes' nearest references."""
        queries = self._queries(X)
        members = (self.references_[self.reference_positions_ == at] for at in range(len(self.classes_)))
        squared = np.column_stack([cdist(queries, own, "sqeuclidean").min(axis=1) for own in members])
        closeness = np.divide(squared.min(axis=1, keepdims=True), squared, out=np.ones_like(squared), where=squared > 0)
        return closeness / closeness.sum(axis=1, keepdims=True)
