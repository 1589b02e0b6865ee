"""Least-squares support vector machines with an RBF kernel, by hand-set parameters or tuned by a particle swarm.

Source: Xiong, Zhang, Lu, Mei and Liang, Shock and Vibration, 2016, doi 10.1155/2016/1232893.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints, positive, whole_number
from bearing_core.classifiers.base import FeatureClassifier, chunks, class_means
from bearing_core.classifiers.lssvm.coding import order_classes, output_codes
from bearing_core.classifiers.lssvm.swarm import minimise
from bearing_core.classifiers.lssvm.tuning import BOUNDS, Fitness, rbf, snap
from bearing_core.errors import InputError

MAX_WINDOWS = 5000  # memory grows with the square of this, and time with its cube
MAX_TUNING_WINDOWS = 500
MAX_SWARM = 10_000  # particles, and iterations
MAX_GAMMA = 1e9  # beyond it, I/γ is lost to rounding and copies of a window make the system singular


class _LeastSquaresSVM(FeatureClassifier):
    coding: str

    def _parameters(self, features: Floats, ranks: Ints, codes: Floats) -> tuple[float, float]:
        """γ and σ² for a knowledge base in which window i has the target `codes[ranks[i]]`."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, classes = self._knowledge_base(X, y)
        if len(features) > MAX_WINDOWS:
            raise InputError(f"An LS-SVM learns from at most {MAX_WINDOWS:,} windows, not {len(features):,}.")
        order = order_classes(features, classes)
        ranks = np.argsort(order)[classes]
        codes = output_codes(len(order), self.coding)
        self.gamma_, self.sigma2_ = self._parameters(features, ranks, codes)

        system = rbf(cdist(features, features, "sqeuclidean"), self.sigma2_)
        system[np.diag_indices_from(system)] += 1 / self.gamma_
        solved = np.linalg.solve(system, np.column_stack([np.ones(len(features)), codes[ranks]]))
        self.intercept_: Floats = solved[:, 1:].sum(axis=0) / solved[:, 0].sum()
        self.dual_coef_: Floats = solved[:, 1:] - solved[:, :1] * self.intercept_
        self.references_: Floats = features
        self.codes_: Floats = codes
        self.code_classes_: NDArray[Any] = self.classes_[order]
        return self

    def outputs(self, X: ArrayLike) -> Floats:
        """Each machine's output, of shape (n_queries, n_machines). Class `code_classes_[i]` aims at `codes_[i]`."""
        parts = chunks(self._queries(X), len(self.references_))
        kernels = (rbf(cdist(part, self.references_, "sqeuclidean"), self.sigma2_) for part in parts)
        # A matrix product would round differently with the number of queries.
        sums = [np.vecdot(kernel[:, np.newaxis], self.dual_coef_.T) for kernel in kernels]
        return np.concatenate(sums) + self.intercept_

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class whose code is nearest to the outputs."""
        nearest = cdist(self.outputs(X), self.codes_, "sqeuclidean").argmin(axis=1)
        return self.code_classes_[nearest]


class LSSVM(_LeastSquaresSVM):
    """An LS-SVM on standardised features, with the kernel exp(−d²/`sigma2`) and the penalty `gamma` on errors.

    `coding` is "moc" (minimum output coding) or "ovr" (one machine per class).
    """

    def __init__(self, gamma: float = 100.0, sigma2: float = 1.0, coding: str = "moc") -> None:
        self.gamma = gamma
        self.sigma2 = sigma2
        self.coding = coding

    def _parameters(self, features: Floats, ranks: Ints, codes: Floats) -> tuple[float, float]:
        if not 1 / MAX_GAMMA <= positive(self.gamma, "The penalty γ") <= MAX_GAMMA:
            raise InputError(f"The penalty γ must be from {1 / MAX_GAMMA:g} to {MAX_GAMMA:g}, not {self.gamma!r}.")
        return float(self.gamma), positive(self.sigma2, "The kernel width σ²")


class PSOLSSVM(_LeastSquaresSVM):
    """An LS-SVM on standardised features whose `gamma_` and `sigma2_` are found by a particle swarm.

    `fitness` is the "leave-one-out" error or the paper's "training" error; `history_` holds its best value after
    each iteration. Unless most classes have two different windows there is too little to tune on: then `tuned_` is
    False, `history_` is empty, and the machines nearly interpolate.
    """

    def __init__(
        self,
        particles: int = 40,
        iterations: int = 200,
        fitness: str = "leave-one-out",
        coding: str = "moc",
        random_state: int | None = 0,
    ) -> None:
        self.particles = particles
        self.iterations = iterations
        self.fitness = fitness
        self.coding = coding
        self.random_state = random_state

    def _parameters(self, features: Floats, ranks: Ints, codes: Floats) -> tuple[float, float]:
        if self.fitness not in ("leave-one-out", "training"):
            raise InputError(f"The fitness must be 'leave-one-out' or 'training', not {self.fitness!r}.")
        whole_number(self.particles, "The number of particles", 1, MAX_SWARM)
        whole_number(self.iterations, "The number of iterations", 1, MAX_SWARM)
        rng = np.random.default_rng(self.random_state)
        kept = _tuning_windows(features, ranks, rng)
        # Where most classes have one window, the few others would choose a kernel that suits only themselves.
        self.tuned_: bool = len(codes) > 1 and bool(np.mean(np.bincount(ranks[kept]) > 1) > 0.5)
        self.history_: Floats = np.empty(0)
        if not self.tuned_:
            return float(10 ** BOUNDS[1, 0]), _interpolating_width(class_means(features, ranks))
        fitness = Fitness(features[kept], ranks[kept], codes, leave_one_out=self.fitness == "leave-one-out")
        best, self.history_ = minimise(
            fitness, BOUNDS, snap=snap, particles=self.particles, iterations=self.iterations, rng=rng
        )
        return float(10 ** best[0]), float(10 ** best[1])


def _tuning_windows(features: Floats, ranks: Ints, rng: np.random.Generator) -> Ints:
    """The windows to tune on: no copies, which would vouch for each other when left out, and not too many."""
    distinct = np.unique(np.column_stack([ranks, features]), axis=0, return_index=True)[1]
    if len(distinct) <= MAX_TUNING_WINDOWS:
        return distinct
    shuffled = rng.permutation(distinct)
    n_classes = ranks.max() + 1
    each = max(2, MAX_TUNING_WINDOWS // n_classes)
    return np.concatenate([shuffled[ranks[shuffled] == rank][:each] for rank in range(n_classes)])


def _interpolating_width(centres: Floats) -> float:
    """A σ² at which each class's kernel reaches its neighbours, whatever the number of features."""
    squared = cdist(centres, centres, "sqeuclidean")
    nearest = squared.min(axis=1, where=squared > 0, initial=np.inf)
    return 2 * float(np.median(nearest)) if np.isfinite(nearest).all() else 1.0
