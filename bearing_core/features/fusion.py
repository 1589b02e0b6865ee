"""The ten multifractal and alpha-stable features side by side, and their fusion by kernel PCA."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, TransformerMixin

from bearing_core.arrays import Floats, positive
from bearing_core.errors import InputError
from bearing_core.features.base import checked_features
from bearing_core.features.multifractal import MULTIFRACTAL_NAMES, Multifractal
from bearing_core.features.stable import STABLE_NAMES, AlphaStable

MAX_WINDOWS = 10_000
ROUNDING = 1e-11  # an eigenvalue below this share of the largest kernel value is none


class JointFeatures(Multifractal):
    """The five columns of `Multifractal`, whose parameters it takes, then the five of `AlphaStable`."""

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        return np.hstack([super()._measure(windows), AlphaStable()._measure(windows)])

    def _names(self) -> list[str]:
        return [*MULTIFRACTAL_NAMES, *STABLE_NAMES]


class KernelFusion(TransformerMixin, BaseEstimator):
    """Kernel PCA with the kernel exp(−gamma·|x − y|²), for standardised features.

    It keeps the fewest components whose shares of the variance add up to `contribution`. After `fit`, that number is
    `n_components_`, and `contributions_` holds all the shares, largest first. Windows that are all alike give one
    component, which is always zero.
    """

    def __init__(self, gamma: float = 0.01, contribution: float = 0.95) -> None:
        self.gamma = gamma
        self.contribution = contribution

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        positive(self.gamma, "The kernel's gamma")
        if positive(self.contribution, "The contribution") > 1:
            raise InputError(f"The contribution is a share of at most 1, not {self.contribution:g}.")
        features = checked_features(self, X, reset=True)
        if len(features) > MAX_WINDOWS:
            raise InputError(f"Kernel PCA can be fitted on at most {MAX_WINDOWS:,} windows, not {len(features):,}.")
        self.references_ = features.copy()
        kernel = self._kernel(features)
        self.kernel_means_ = kernel.mean(axis=0)
        values, vectors = (each[..., ::-1] for each in np.linalg.eigh(self._centred(kernel)))
        values = np.where(values > ROUNDING * np.abs(kernel).max(), values, 0)
        self.contributions_ = values[values > 0] / values.sum() if values.any() else np.ones(1)
        self.n_components_ = 1 + int((self.contributions_.cumsum()[:-1] < self.contribution - 1e-12).sum())
        kept = vectors[:, : self.n_components_]
        signs = np.sign(kept[np.abs(kept).argmax(axis=0), np.arange(self.n_components_)])  # the same on any machine
        self.projection_ = kept * signs / np.sqrt(np.where(values > 0, values, np.inf))[: self.n_components_]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return self._centred(self._kernel(checked_features(self, X, reset=False))) @ self.projection_

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        return np.array([f"Component {number + 1}" for number in range(self.n_components_)], dtype=object)

    def _centred(self, kernel: Floats) -> Floats:
        centred = kernel - self.kernel_means_
        return centred - centred.mean(axis=1, keepdims=True)

    def _kernel(self, features: Floats) -> Floats:
        """The kernel less one: centring removes the one anyway, and a wide kernel keeps its digits."""
        return np.expm1(-self.gamma * cdist(features, self.references_, "sqeuclidean"))
