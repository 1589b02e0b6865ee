"""The classifier of the rhythm method."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from bearing_core.arrays import Bools, Floats
from bearing_core.classifiers.base import FeatureClassifier, class_means

HALF_GRADE_DISTANCE = 0.25  # in modulation depth; it spreads the grades and changes no ranking
# In modulation depth above the other fault frequencies. A class's mean is far less noisy than one window.
PLAIN_IMPACTS, FAINT_IMPACTS = 0.25, 0.05


class NearestRhythm(FeatureClassifier):
    """The class whose mean is nearest, with grades.

    The features share one unit and are not standardised, which would blow up those that no class shows. A mean,
    not the nearest shot, so that one bearing whose fault hardly shows does not claim every quiet window.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.means_ = class_means(*self._knowledge_base(X, y))
        return self

    def grades(self, X: ArrayLike) -> Floats:
        """Closeness of each window to each class in `classes_`, from 0 to 1."""
        return 1 / (1 + cdist(self._queries(X), self.means_, "sqeuclidean") / HALF_GRADE_DISTANCE**2)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.grades(X).argmax(axis=1)
        return self.classes_[best]

    def declines(self, X: ArrayLike) -> Bools:
        """Which windows show plain impacts at a rate that no class has. Their depth differs between bearings."""
        rows, known = self._queries(X), self.means_.argmax(axis=1)[_prominence(self.means_) > FAINT_IMPACTS]
        return (_prominence(rows) > PLAIN_IMPACTS) & ~np.isin(rows.argmax(axis=1), known)

    def remark(self, label: Any) -> str | None:
        """What a diagnosis adds on a class, with {} for its name, or on a recording that is declined (None)."""
        if label is None:
            return "Its impacts repeat at a rate that no class has."
        faint = _prominence(self.means_[self.classes_ == label][0]) <= FAINT_IMPACTS
        return "{} is known only by its lack of regular impacts, and some faults lack them too." if faint else None


def _prominence(depths: Floats) -> Floats:
    return depths.max(axis=-1) - np.median(depths, axis=-1)
