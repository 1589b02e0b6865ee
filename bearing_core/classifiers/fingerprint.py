"""The recommended classifier: which stored spectrum, at some gain and under some noise, looks like the query?"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from bearing_core.arrays import Bools, Floats, as_windows

LIMIT_DB = 4.0


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why one query got its class. Curves are in dB over `hertz`; 2-D arrays have one row per class."""

    classes: NDArray[Any]
    grades: Floats
    declined: bool
    hertz: Floats
    query: Floats
    adapted: Floats
    misfit: Floats

    @property
    def ranking(self) -> NDArray[np.intp]:
        """Positions in `classes`, closest first."""
        return np.argsort(-self.grades, kind="stable")

    @property
    def label(self) -> Any:
        """The closest class, whether or not the query is declined."""
        return self.classes[self.ranking[0]]


class Fingerprint(ClassifierMixin, BaseEstimator):
    """Nearest signature over rows of `BandSpectrum`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows = as_windows(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.n_features_in_ = rows.shape[1]
        self.signatures_ = np.array([rows[codes == code, :-1].mean(axis=0) for code in range(len(self.classes_))])
        self.hertz_ = np.linspace(0, rows[0, -1] / 2, rows.shape[1])[1:]
        return self

    def _score(self, X: ArrayLike) -> tuple[Floats, Floats]:
        check_is_fitted(self)
        levels = as_windows(X)[:, None, :-1]
        query, stored = 10 ** (levels / 10), 10 ** (self.signatures_ / 10)
        noises = (self.hertz_ / self.hertz_[-1]) ** -np.arange(3.0)[:, None]
        floor = (query[..., None, :] / noises).min(axis=-1).repeat(len(stored), axis=1)
        gain = np.full((len(query), len(stored), 1), 0.5)
        for _ in range(8):
            ratio = query / (gain * stored + floor @ noises)
            gain *= (ratio**2 / query * stored).sum(-1, keepdims=True) / (ratio / query * stored).sum(-1, keepdims=True)
            floor *= ((ratio**2 / query) @ noises.T) / ((ratio / query) @ noises.T)
        adapted = 10 * np.log10(gain * stored + floor @ noises)
        return adapted, (levels - adapted) ** 2

    def grades(self, X: ArrayLike) -> Floats:
        """Closeness of each row to each class, from 0 to 1. Below one half, a class is no match."""
        return 1 / (1 + self._score(X)[1].mean(axis=-1) / LIMIT_DB**2)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.classes_[self.grades(X).argmax(axis=1)]

    def declines(self, X: ArrayLike) -> Bools:
        """Which rows are unlike anything in the knowledge base."""
        return self.grades(X).max(axis=1) < 0.5

    def explain(self, x: ArrayLike) -> Explanation:
        """What decided for one row."""
        row = np.reshape(x, (1, -1))
        adapted, misfit = self._score(row)
        declined = bool(self.declines(row)[0])
        return Explanation(
            self.classes_, self.grades(row)[0], declined, self.hertz_, row[0, :-1], adapted[0], misfit[0]
        )

    def signatures(self) -> tuple[Floats, Floats]:
        """Band centres in Hz, and each class's mean stored spectrum in dB, in the order of `classes_`."""
        check_is_fitted(self)
        return self.hertz_, self.signatures_
