"""The classifier of the rhythm method."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats
from bearing_core.classifiers.base import FeatureClassifier, chunks, class_means

HALF_GRADE_DISTANCE = 0.25  # in modulation depth; it spreads the grades and changes no ranking


class NearestRhythm(FeatureClassifier):
    """The class whose mean is nearest, with grades.

    The features share one unit and are not standardised, which would blow up the rhythms that no class has. A mean,
    not the nearest shot, so that one bearing whose fault hardly beats does not claim every quiet window.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.means_ = class_means(*self._knowledge_base(X, y))
        return self

    def grades(self, X: ArrayLike) -> Floats:
        """Closeness of each window to each class in `classes_`, from 0 to 1."""
        blocks = chunks(self._queries(X), self.means_.size)
        squared = np.concatenate([((block[:, None] - self.means_) ** 2).sum(axis=2) for block in blocks])
        return 1 / (1 + squared / HALF_GRADE_DISTANCE**2)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.grades(X).argmax(axis=1)
        return self.classes_[best]
