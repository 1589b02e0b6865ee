"""The classifiers that the first paper compares itself with, set up to do well. Both expect standardised input."""

import warnings
from typing import Self

from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC


class BPNetwork(MLPClassifier):
    """A network for which the limit on iterations is a budget, so reaching it is nothing to warn of."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return super().fit(X, y)


def fair_svm() -> SVC:
    """An RBF support vector machine with C = 10, in which a class with few windows counts as much as any other."""
    return SVC(C=10, class_weight="balanced")


def bp_network(random_state: int = 0) -> BPNetwork:
    """A back-propagation network with 20 hidden units, trained by L-BFGS, which suits a handful of windows."""
    return BPNetwork((20,), activation="tanh", solver="lbfgs", alpha=0.01, max_iter=200, random_state=random_state)
