"""The recommended classifier: which stored signature is most like the query's?"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from bearing_core.arrays import Bools, Floats, Ints
from bearing_core.classifiers.base import FeatureClassifier
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.classifiers.fingerprint.loss import Weighing, weigh
from bearing_core.classifiers.fingerprint.patterns import PatternFit, StoredPatterns
from bearing_core.classifiers.fingerprint.spectra import NoisyVersions, SpectralFit, fit_spectra, without_trend
from bearing_core.data.recording import RATE_TOLERANCE
from bearing_core.errors import InputError
from bearing_core.features.signature import ASSUMED_RPM, ORDERS, Signatures
from bearing_core.features.spectrum import band_centres

MOST_CONDITIONS = 4  # signatures per class besides its mean
BLOCK_PAIRS = 1024  # of a query and a signature: enough to hide NumPy's overhead, few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why one query got its class. An array has one row or number per class unless it is the query's own."""

    classes: NDArray[Any]
    grades: Floats
    loss: Floats
    same_bearing: Floats
    hertz: Floats
    query: Floats  # dB over `hertz`
    adapted: Floats  # the class's closest signature, with the noise, gain and tilt that fit it to the query
    cleaner: Bools  # the query is cleaner than the shots, so it was given their noise instead
    masked: Floats  # the share that added noise hides
    misfit: Floats  # dB²
    pattern: Floats  # the query's, over ORDERS
    patterns: Floats  # the class's, stretched to fit it
    similarity: Floats
    has_speed: bool  # of the query and of every signature
    rpm: float  # at which ORDERS lie: the query's, or the assumed one
    reason: str | None  # why the query is declined

    @property
    def declined(self) -> bool:
        return self.reason is not None

    @property
    def ranking(self) -> Ints:
        """Positions in `classes`, closest first."""
        return np.argsort(self.loss, kind="stable")

    @property
    def label(self) -> Any:
        """The closest class, whether or not the query is declined."""
        return self.classes[self.ranking[0]]


class Fingerprint(FeatureClassifier):
    """The nearest signature, over rows of `SignatureFeatures`. Queries never affect each other."""

    def __init__(self, constants: Constants | None = None) -> None:
        self.constants = constants

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, classes = self._knowledge_base(X, y)
        self.constants_ = self.constants or Constants()
        self.rate_ = float(Signatures.of(rows).rate[0])
        shots = self._signatures(rows)
        groups = [_groups(shots, np.flatnonzero(classes == number)) for number in range(len(self.classes_))]
        self.signatures_ = Signatures.of(np.array([rows[group].mean(axis=0) for own in groups for group in own]))
        counts = np.array([len(own) for own in groups])[:, None]
        self.owned_: Ints = counts.cumsum(axis=0) - counts + np.arange(counts.max()) % counts
        self.spectra_ = NoisyVersions(self.signatures_, self.constants_)
        self.patterns_ = StoredPatterns(self.signatures_, self.constants_)
        return self

    def weigh(self, X: ArrayLike) -> Weighing:
        """The loss of every class for every row, and the probabilities that follow."""
        queries = self._signatures(self._queries(X))
        batches = gen_batches(len(queries.rate), max(1, BLOCK_PAIRS // len(self.signatures_.rate)))
        blocks = [self._weigh(queries[batch])[0] for batch in batches]
        return Weighing(*(np.concatenate([getattr(block, f.name) for block in blocks]) for f in fields(Weighing)))

    def grades(self, X: ArrayLike) -> Floats:
        """(n_queries, n_classes): the probability of each class's fault. What is left of 1 is for none of them."""
        return self.weigh(X).same_fault

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The closest class, even for a row that `declines` marks."""
        closest = self.weigh(X).loss.argmin(axis=1)
        return self.classes_[closest]

    def declines(self, X: ArrayLike) -> Bools:
        """Which rows more likely than not belong to none of the classes."""
        return self.declines_by_grades(self.grades(X))

    @staticmethod
    def declines_by_grades(grades: Floats) -> Bools:
        return grades.sum(axis=1) < 0.5

    def explain(self, x: ArrayLike) -> Explanation:
        """What decided for one row."""
        rows = np.atleast_2d(x)
        if len(rows) != 1:
            raise InputError(f"One window is explained at a time, not {len(rows):,}.")
        query = self._signatures(self._queries(rows))
        found, spectra, patterns = self._weigh(query)
        pair = 0, found.signature[0]
        stored, cleaner = self.signatures_[found.signature[0]], spectra.query_share[pair] < spectra.stored_share[pair]
        noisy_query = NoisyVersions(query, self.constants_).in_full(np.zeros(1, int), spectra.noise[pair])
        noisy_stored = self.spectra_.in_full(found.signature[0], spectra.noise[pair])
        gap = np.where(cleaner[:, None], stored.levels - noisy_query, noisy_stored - query.levels)
        stretched = zip(patterns.stretch[pair], stored.patterns, strict=True)
        return Explanation(
            classes=self.classes_,
            grades=found.same_fault[0],
            loss=found.loss[0],
            same_bearing=found.same_bearing[0],
            hertz=band_centres(query.levels.shape[1], self.rate_),
            query=query.levels[0],
            adapted=query.levels + gap @ without_trend(gap.shape[1]),
            cleaner=cleaner,
            masked=1 - (spectra.query_share * spectra.stored_share)[pair].astype(float),
            misfit=found.misfit[0],
            pattern=query.patterns[0],
            patterns=np.array([np.interp(ORDERS, ORDERS * by, pattern, 0, 0) for by, pattern in stretched]),
            similarity=found.similarity[0],
            has_speed=bool(patterns.has_speed.all()),
            rpm=float(query.rpm[0]) or ASSUMED_RPM,
            reason=_reason(found, varies=bool(query.varies[0])),
        )

    def signatures(self) -> tuple[Floats, Floats]:
        """Band centres in Hz, and each class's mean spectrum in dB, in the order of `classes_`."""
        check_is_fitted(self)
        levels = self.signatures_.levels[self.owned_[:, 0]]
        return band_centres(levels.shape[1], self.rate_), levels

    def _weigh(self, queries: Signatures) -> tuple[Weighing, SpectralFit, PatternFit]:
        spectra = fit_spectra(NoisyVersions(queries, self.constants_), self.spectra_)
        patterns = self.patterns_.fit(queries)
        found = weigh(spectra, patterns, self.owned_, self.constants_)
        found.same_fault[~queries.varies] = 0
        return found, spectra, patterns

    def _signatures(self, rows: Floats) -> Signatures:
        signatures = Signatures.of(rows)
        other = signatures.rate[np.abs(signatures.rate / self.rate_ - 1) > RATE_TOLERANCE]
        if len(other):
            raise InputError(f"A window at {other[0]:g} Hz cannot be compared with shots at {self.rate_:g} Hz.")
        return signatures


def _groups(shots: Signatures, members: Ints) -> list[Ints]:
    """The shots of one class that are averaged: all of them, and those of each operating condition among them."""
    members = members[shots.varies[members]] if shots.varies[members].any() else members
    kinds = [kind for known in (True, False) if len(kind := members[shots.has_speed[members] == known])]
    if len(members) == len(kinds):
        return kinds
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and one shot never needs it

    conditions = fcluster(linkage(shots.levels[members], "ward"), MOST_CONDITIONS, "maxclust")
    conditions = 2 * conditions + shots.has_speed[members]
    return [*kinds, *(members[conditions == condition] for condition in np.unique(conditions))]


def _reason(found: Weighing, *, varies: bool) -> str | None:
    if not varies:
        return "The window is constant, so it has no spectrum."
    declined = Fingerprint.declines_by_grades(found.same_fault)[0]
    return "It is not clearly more like one class than like the others." if declined else None
