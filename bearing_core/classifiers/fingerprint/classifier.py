"""The recommended classifier: which stored signature is most like the query's?"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from bearing_core.arrays import Bools, Floats, Ints, Rows
from bearing_core.classifiers.base import FeatureClassifier
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.classifiers.fingerprint.loss import Weighing, weigh
from bearing_core.classifiers.fingerprint.patterns import PatternFit, Patterns, StoredPatterns
from bearing_core.classifiers.fingerprint.spectra import NoisyVersions, SpectralFit, fit_spectra, without_trend
from bearing_core.data.recording import RATE_TOLERANCE
from bearing_core.errors import InputError
from bearing_core.features.base import sound
from bearing_core.features.signature import ASSUMED_RPM, ORDERS, Signatures
from bearing_core.features.spectrum import band_centres

MOST_CONDITIONS = 4  # signatures per class besides its mean
CHANCE_DB = 12  # about twice what two spectra of one noise differ by, if each had one sample to a band
BLOCK_PAIRS = 4096  # of a query and a signature: enough to hide NumPy's overhead, few enough to stay in the cache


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


@dataclass(frozen=True, eq=False)
class Queries(Rows):
    """All of a comparison that depends on the queries alone."""

    spectra: NoisyVersions
    patterns: Patterns
    varies: Bools
    rate: Floats


class Fingerprint(FeatureClassifier):
    """The nearest signature, over rows of `SignatureFeatures`. Queries never affect each other.

    `priors` say how likely each class is beforehand, in the order of `classes_`, and against a mean of 1.
    """

    def __init__(self, constants: Constants | None = None, priors: ArrayLike = 1) -> None:
        self.constants = constants
        self.priors = priors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, classes = self._knowledge_base(X, y)
        self.constants_ = self.constants or Constants()
        shots = Signatures.of(rows)
        self.rate_ = float(shots.rate[0])
        self._check_rates(shots.rate)
        varies = shots.varies
        groups = [_groups(shots, classes == number, varies) for number in range(len(self.classes_))]
        self.signatures_ = Signatures.of(np.array([rows[group].mean(axis=0) for own in groups for group in own]))
        counts = np.array([len(own) for own in groups])[:, None]
        self.owned_: Ints = counts.cumsum(axis=0) - counts + np.arange(counts.max()) % counts
        self.spectra_ = NoisyVersions.of(self.signatures_, self.constants_)
        self.patterns_ = StoredPatterns(Patterns.of(self.signatures_, self.constants_))
        return self

    def ready(self, rows: Floats) -> Queries:
        """In place of the rows, for asking many knowledge bases about the same windows. It needs no fitting."""
        signatures, constants = Signatures.of(sound(rows)), self.constants or Constants()
        spectra, patterns = NoisyVersions.of(signatures, constants), Patterns.of(signatures, constants)
        return Queries(spectra, patterns, signatures.varies, signatures.rate)

    def weigh(self, X: ArrayLike | Queries) -> Weighing:
        """The loss of every class for every row, and the probabilities that follow."""
        queries = X if isinstance(X, Queries) else self._queries(X)
        size = max(1, BLOCK_PAIRS // len(self.signatures_))
        parts = (queries[start : start + size] for start in range(0, len(queries), size))
        blocks = [self._weigh(part if isinstance(part, Queries) else self.ready(part))[0] for part in parts]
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
        rows = self._queries(rows)
        query, ready = Signatures.of(rows), self.ready(rows)
        found, spectra, patterns = self._weigh(ready)
        pair = 0, found.signature[0]
        stored, cleaner = self.signatures_[found.signature[0]], spectra.query_share[pair] < spectra.stored_share[pair]
        noisy_query = ready.spectra.in_full(np.zeros(1, int), spectra.noise[pair])
        noisy_stored = self.spectra_.in_full(found.signature[0], spectra.noise[pair])
        gap = np.where(cleaner[:, None], stored.levels - noisy_query, noisy_stored - query.levels)
        stretched = zip(self.patterns_.stretches(ready.patterns)[found.signature[0]], stored.patterns, strict=True)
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

    def _weigh(self, queries: Queries) -> tuple[Weighing, SpectralFit, PatternFit]:
        self._check_rates(queries.rate)
        spectra = fit_spectra(queries.spectra, self.spectra_, self.constants_)
        patterns = self.patterns_.fit(queries.patterns)
        found = weigh(spectra, patterns, self.owned_, self.constants_, self.priors)
        found.same_fault[~queries.varies] = 0
        return found, spectra, patterns

    def _check_rates(self, rates: Floats) -> None:
        other = rates[np.abs(rates / self.rate_ - 1) > RATE_TOLERANCE]
        if len(other):
            raise InputError(f"A window at {other[0]:g} Hz cannot be compared with shots at {self.rate_:g} Hz.")


def _groups(shots: Signatures, own: Bools, varies: Bools) -> list[Ints]:
    """The shots of one class that are averaged: all of them, and those of each operating condition among them."""
    members = np.flatnonzero(own & varies if varies[own].any() else own)
    kinds = [kind for known in (True, False) if len(kind := members[shots.has_speed[members] == known])]
    if len(members) == len(kinds):
        return kinds
    conditions = 2 * _conditions(shots[members]) + shots.has_speed[members]
    groups = [members[conditions == condition] for condition in np.unique(conditions)]
    return kinds if len(groups) == len(kinds) else [*kinds, *groups]


def _conditions(shots: Signatures) -> Ints:
    """A number for each shot, which it shares with those whose spectra differ from its own only by chance."""
    samples = shots.turns * shots.rate * 60 / np.where(shots.has_speed, shots.rpm, ASSUMED_RPM)
    by_chance = CHANCE_DB * shots.levels.shape[1] / np.sqrt(samples.max())
    centred = shots.levels - shots.levels.mean(axis=0)
    if (
        2 * np.linalg.eigvalsh(centred @ centred.T)[-1] <= by_chance**2
    ):  # no two of Ward's clusters can be farther apart
        return np.zeros(len(centred), dtype=np.intp)
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and seldom needed

    tree = linkage(centred, "ward")
    return fcluster(tree, min(1 + int(np.sum(tree[:, 2] > by_chance)), MOST_CONDITIONS), "maxclust")


def _reason(found: Weighing, *, varies: bool) -> str | None:
    if not varies:
        return "The window is constant, so it has no spectrum."
    declined = Fingerprint.declines_by_grades(found.same_fault)[0]
    return "It is not clearly more like one class than like the others." if declined else None
