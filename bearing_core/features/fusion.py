"""The ten multifractal and alpha-stable features side by side, and their fusion by kernel PCA."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from bearing_core.arrays import Floats, positive
from bearing_core.errors import InputError
from bearing_core.features.base import BLOCK_SAMPLES
from bearing_core.features.multifractal import MULTIFRACTAL_NAMES, Multifractal
from bearing_core.features.stable import STABLE_NAMES, AlphaStable

MAX_WINDOWS = 10_000
_LEADING = 16


class JointFeatures(Multifractal):
    """The five columns of `Multifractal`, whose parameters it takes, then the five of `AlphaStable`."""

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        return np.hstack([super()._measure(windows), AlphaStable()._measure(windows)])

    def _names(self) -> list[str]:
        return [*MULTIFRACTAL_NAMES, *STABLE_NAMES]


class KernelFusion(TransformerMixin, BaseEstimator):
    """Kernel PCA with the kernel exp(−gamma·|x − y|²), for standardised features.

    It keeps the fewest components whose shares of the variance add up to `contribution`. After `fit`, that number is
    `n_components_`, and `contributions_` holds the shares, largest first: all of them for a few hundred windows,
    and for more at least those kept. Windows that are all alike give one component, which is always zero.
    """

    def __init__(self, gamma: float = 0.01, contribution: float = 0.95) -> None:
        self.gamma = gamma
        self.contribution = contribution

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        positive(self.gamma, "The kernel's gamma")
        if positive(self.contribution, "The contribution") > 1:
            raise InputError(f"The contribution is a share of at most 1, not {self.contribution:g}.")
        features = self._checked(X, reset=True)
        if len(features) > MAX_WINDOWS:
            raise InputError(f"Kernel PCA can be fitted on at most {MAX_WINDOWS:,} windows, not {len(features):,}.")
        self.references_ = features.copy()
        kernel = self._kernel(features)
        self.kernel_means_ = kernel.mean(axis=0)
        self._centre(kernel)

        total = np.trace(kernel)
        if total < 1e-24:
            self.contributions_, self.n_components_ = np.ones(1), 1
            self.projection_ = np.zeros((len(features), 1))
        else:
            values, vectors = _leading_eigenpairs(kernel, self.contribution * total)
            self.contributions_ = values[values > 1e-12 * total] / total
            self.n_components_ = 1 + int((self.contributions_.cumsum()[:-1] < self.contribution - 1e-12).sum())
            kept = vectors[:, : self.n_components_]
            # An eigenvector's sign is arbitrary; fixing it keeps a plot from flipping between machines.
            signs = np.sign(kept[np.abs(kept).argmax(axis=0), np.arange(self.n_components_)])
            self.projection_ = kept * signs / np.sqrt(values[: self.n_components_])
        return kernel @ self.projection_

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "projection_")
        features = self._checked(X, reset=False)
        batches = gen_batches(len(features), BLOCK_SAMPLES // len(self.references_))
        return np.vstack([self._centre(self._kernel(features[batch])) @ self.projection_ for batch in batches])

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        return np.array([f"Component {number + 1}" for number in range(self.n_components_)], dtype=object)

    def _checked(self, X: ArrayLike, *, reset: bool) -> Floats:
        try:
            return validate_data(self, X, dtype=np.float64, reset=reset)
        except ValueError as error:
            raise InputError(str(error).splitlines()[0]) from None

    def _kernel(self, features: Floats) -> Floats:
        """The kernel less one: centring removes the one anyway, and a wide kernel keeps its digits."""
        kernel = cdist(features, self.references_, "sqeuclidean")
        kernel *= -self.gamma
        return np.expm1(kernel, out=kernel)

    def _centre(self, kernel: Floats) -> Floats:
        kernel -= self.kernel_means_
        kernel -= kernel.mean(axis=1, keepdims=True)
        return kernel


def _leading_eigenpairs(kernel: Floats, needed: float) -> tuple[Floats, Floats]:
    """Eigenvalues that add up to at least `needed`, largest first, and their eigenvectors."""
    from scipy.sparse.linalg import eigsh

    count = _LEADING
    while 16 * count <= len(kernel):
        values, vectors = eigsh(kernel, count, v0=np.random.default_rng(0).standard_normal(len(kernel)))
        if values.sum() >= needed:
            break
        count *= 4
    else:
        values, vectors = np.linalg.eigh(kernel)
    return values[::-1], vectors[:, ::-1]
