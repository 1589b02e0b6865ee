"""The classifiers that the first paper compares itself with, set up to do their best. Both expect standardised input."""

from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC


def fair_svm() -> SVC:
    """An RBF support vector machine with C = 10."""
    return SVC(C=10)


def bp_network(random_state: int = 0) -> MLPClassifier:
    """A back-propagation network with 20 hidden units."""
    return MLPClassifier((20,), activation="tanh", solver="lbfgs", alpha=0.01, max_iter=500, random_state=random_state)
