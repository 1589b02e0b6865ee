"""A back-propagation network with one hidden layer. A paper's rerun fits hundreds, so each step is kept lean."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax

from bearing_core.arrays import Floats, positive, whole_number
from bearing_core.classifiers.base import FeatureClassifier
from bearing_core.classifiers.lbfgs import minimise

GRADIENT_TOLERANCE = 1e-4
MAX_ITERATIONS = 10_000


class BPNetwork(FeatureClassifier):
    """Tanh units and a softmax on standardised features, trained by L-BFGS, which suits a handful of windows.

    It minimises the mean cross-entropy plus `alpha` / (2 · windows) times the sum of the squared weights, as
    scikit-learn's `MLPClassifier` does. `max_iter` is a budget, so reaching it is nothing to warn of.
    """

    def __init__(
        self, hidden: int = 20, alpha: float = 0.01, max_iter: int = 200, random_state: int | None = 0
    ) -> None:
        self.hidden = hidden
        self.alpha = alpha
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, classes = self._knowledge_base(X, y)
        whole_number(self.hidden, "The number of hidden units", 1)
        whole_number(self.max_iter, "The number of iterations", 1, MAX_ITERATIONS)
        chance = np.random.RandomState(self.random_state)
        # Glorot's starting weights. The last row of a layer is its biases.
        sizes = (features.shape[1], self.hidden), (self.hidden, len(self.classes_))
        start = [np.sqrt(6 / (ins + outs)) * chance.uniform(-1, 1, (ins + 1) * outs) for ins, outs in sizes]
        loss = _Loss(features, np.eye(len(self.classes_))[classes], self.hidden, positive(self.alpha, "The penalty α"))
        weights, self.loss_, self.n_iter_ = minimise(
            loss, np.concatenate(start), iterations=self.max_iter, tolerance=GRADIENT_TOLERANCE
        )
        self.layers_ = loss.layers(weights)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        queries, (first, second) = self._queries(X), self.layers_
        return softmax(np.tanh(queries @ first[:-1] + first[-1]) @ second[:-1] + second[-1], axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class _Loss:
    """The loss and its gradient. Arrays hold a window in each column, so that sums over classes run along rows."""

    def __init__(self, features: Floats, targets: Floats, hidden: int, alpha: float) -> None:
        self._inputs = np.vstack([features.T, np.ones(len(features))])
        self._units = np.ones((hidden + 1, len(features)))
        self._targets = np.ascontiguousarray(targets.T) / len(features)
        self._shares, self._ones = np.full(len(features), 1 / len(features)), np.ones(len(self._targets))
        self._split = len(self._inputs) * hidden
        self._penalties = np.full(self._split + len(self._units) * len(self._targets), alpha / len(features))
        for layer in self.layers(self._penalties):
            layer[-1] = 0

    def layers(self, weights: Floats) -> tuple[Floats, Floats]:
        first, second = weights[: self._split], weights[self._split :]
        return first.reshape(len(self._inputs), -1), second.reshape(len(self._units), -1)

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        first, second = self.layers(weights)
        units = np.tanh(first.T.dot(self._inputs), out=self._units[:-1], dtype=np.float32)  # ten times as fast
        logits = second.T.dot(self._units)
        logits -= np.maximum.reduce(logits)
        errors = np.exp(logits)
        totals = self._ones.dot(errors)
        errors *= self._shares / totals
        errors -= self._targets
        gradient = self._penalties * weights
        loss = np.log(totals).dot(self._shares) - np.vdot(logits, self._targets) + gradient.dot(weights) / 2
        of_first, of_second = self.layers(gradient)
        of_second += self._units.dot(errors.T)
        of_first += self._inputs.dot((second[:-1].dot(errors) * (1 - units * units)).T)
        return loss, gradient
