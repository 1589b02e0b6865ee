"""The recommended classifier: which stored spectrum, adapted to the query's conditions, looks most like it?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from bearing_core.arrays import Bools, Floats, Ints
from bearing_core.classifiers.base import FeatureClassifier, class_means
from bearing_core.classifiers.fingerprint.bands import DB
from bearing_core.classifiers.fingerprint.match import Match, match
from bearing_core.classifiers.fingerprint.signatures import Signatures
from bearing_core.classifiers.fingerprint.verdict import Doubt, judge
from bearing_core.data.recording import RATE_TOLERANCE
from bearing_core.errors import InputError
from bearing_core.features.spectrum import Spectra, band_centres

HALF_GRADE_DB = 2.2
BLOCK_NUMBERS = 2**18  # in one array of the match: enough to hide NumPy's overhead, few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why one query got its class. Curves are in dB over `hertz`; an array has one row per class unless it says so."""

    classes: NDArray[Any]
    grades: Floats
    hertz: Floats  # one per band
    query: Floats  # one per band
    adapted: Floats  # the class's closest signature, after the three changes below and a gain
    noise: Floats  # the floor that was added; -inf for none
    cleaner: Bools  # the query is cleaner than the shots, so it was given their noise before the comparison
    tilt: Floats  # dB added from the first band to the last
    speed_change: Floats  # by which the lines were moved: -0.03 is 3 % slower
    misfit: Floats  # what each band counts against the class, in dB²
    beat: Floats  # how alike the envelopes beat, from 0 to 1, at the speed that suits best
    distance: float  # from the closest class, in dB beyond chance
    limit: float  # the largest distance that would be accepted
    reason: Doubt | None  # why the query is declined, as a sentence

    @property
    def declined(self) -> bool:
        return self.reason is not None

    @property
    def ranking(self) -> Ints:
        """Positions in `classes`, closest first."""
        return np.argsort(-self.grades, kind="stable")

    @property
    def label(self) -> Any:
        """The closest class, whether or not the query is declined."""
        return self.classes[self.ranking[0]]


class Fingerprint(FeatureClassifier):
    """The nearest signature, over rows of `BandSpectrum`. It has no settings, and queries never affect each other."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, classes = self._knowledge_base(X, y)
        shots = Spectra.of(rows)
        self.rate_ = float(shots.rate[0])
        self.hertz_ = band_centres(shots.plain.shape[1], self.rate_)
        self.signatures_ = Signatures.pool(self._at_own_rate(shots), classes)
        return self

    def grades(self, X: ArrayLike) -> Floats:
        """(n_queries, n_classes), from 0 to 1 for a perfect fit. A misfit of `HALF_GRADE_DB` gives one half."""
        return np.concatenate([self._grades(found) for _, found in self._matches(X)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The closest class, even for a row that `declines` marks."""
        closest = self.grades(X).argmax(axis=1)
        return self.classes_[closest]

    def declines(self, X: ArrayLike) -> Bools:
        """Which rows are unlike anything in the knowledge base."""
        doubts = [judge(queries, self.signatures_, found).doubt for queries, found in self._matches(X)]
        return np.concatenate(doubts).astype(bool)

    def explain(self, x: ArrayLike) -> Explanation:
        """What decided for one row."""
        rows = np.atleast_2d(x)
        if len(rows) != 1:
            raise InputError(f"One window is explained at a time, not {len(rows):,}.")
        query, found = next(self._matches(rows))
        verdict = judge(query, self.signatures_, found)
        own = self.signatures_.owners == np.arange(len(self.classes_))[:, None]
        closest = np.where(own, found.cost[:, 0], np.inf).argmin(axis=1), 0
        mean_band = np.exp(found.query[0], dtype=float).mean()
        levels = DB * (found.query[0] - np.log(mean_band))
        with np.errstate(divide="ignore"):
            noise = DB * np.log(found.noise[closest][:, None] * found.floor[0] / mean_band)
        cleaner = found.cleaner[closest]
        lent = np.log(found.visible[closest], where=cleaner[:, None], out=np.zeros_like(noise))
        return Explanation(
            classes=self.classes_,
            grades=self._grades(found)[0],
            hertz=self.hertz_,
            query=levels,
            adapted=levels - DB * (found.residual[closest] + lent),
            noise=noise,
            cleaner=cleaner,
            tilt=2 * DB * found.tilt[closest].astype(float),
            speed_change=found.speed_change[closest],
            misfit=DB**2 * found.misfit[closest].astype(float),
            beat=found.beat[closest],
            distance=float(verdict.distance[0]),
            limit=float(verdict.limit[0]),
            reason=verdict.doubt[0],
        )

    def signatures(self) -> tuple[Floats, Floats]:
        """Band centres in Hz, and the mean of each class's signatures in dB, in the order of `classes_`."""
        check_is_fitted(self)
        return self.hertz_, class_means(self.signatures_.spectra.levelled, self.signatures_.owners)

    def _matches(self, X: ArrayLike) -> Iterator[tuple[Spectra, Match]]:
        queries = self._at_own_rate(Spectra.of(self._queries(X)))
        rows = max(1, BLOCK_NUMBERS // self.signatures_.spectra.plain.size)
        for start in range(0, len(queries.rate), rows):
            block = queries[start : start + rows]
            yield block, match(block, self.signatures_)

    def _grades(self, found: Match) -> Floats:
        return 1 / (1 + self.signatures_.by_class(found.cost).T * (DB / HALF_GRADE_DB) ** 2)

    def _at_own_rate(self, spectra: Spectra) -> Spectra:
        other = spectra.rate[np.abs(spectra.rate / self.rate_ - 1) > RATE_TOLERANCE]
        if len(other):
            raise InputError(f"A window at {other[0]:g} Hz cannot be compared with shots at {self.rate_:g} Hz.")
        return spectra
