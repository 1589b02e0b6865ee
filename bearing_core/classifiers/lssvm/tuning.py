"""The fitness of an LS-SVM over log₁₀ γ and log₁₀ σ², in closed form."""

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints

BOUNDS = np.array([[-1.0, -2.0], [2.0, 3.0]])  # γ from 0.1 to 100, σ² from 0.01 to 1000
# Steps of the lattice on which particles are scored, in decades.
GAMMA_STEP = 1 / 8
COARSEST_STEP, FINEST_STEP = 1 / 2, 1 / 16
GAMMAS = 10 ** np.arange(BOUNDS[0, 0], BOUNDS[1, 0] + GAMMA_STEP, GAMMA_STEP)


def snap(positions: Floats, global_best: Floats | None) -> Floats:
    """The nearest lattice points. Each σ² costs a factorisation, so its steps are fine only near the best."""
    steps = np.full(positions.shape, (GAMMA_STEP, COARSEST_STEP))
    if global_best is not None:
        away = np.abs(positions[:, 1] - global_best[1]).clip(FINEST_STEP, COARSEST_STEP)
        steps[:, 1] = 2 ** np.floor(np.log2(away))
    return np.round(positions / steps) * steps


class Fitness:
    """The error rate, as a mean over classes, plus a smooth term too small to outweigh one window's error."""

    def __init__(self, features: Floats, classes: Ints, codes: Floats, *, leave_one_out: bool) -> None:
        counts = np.bincount(classes)[classes]
        self._squared_distances = cdist(features, features, "sqeuclidean")
        self._classes = classes
        self._codes = codes
        self._shares = 1 / (counts * len(codes))
        # A class's only window cannot be left out, but it still has to be recognised.
        self._left_out = (counts > 1) & leave_one_out
        self._by_width: dict[float, Floats] = {}

    def __call__(self, positions: Floats) -> Floats:
        """The fitness at lattice points, given as rows of (log₁₀ γ, log₁₀ σ²)."""
        widths = positions[:, 1].tolist()
        for width in set(widths) - self._by_width.keys():
            self._by_width[width] = self.over_gammas(GAMMAS, 10**width)
        columns = np.rint((positions[:, 0] - BOUNDS[0, 0]) / GAMMA_STEP).astype(int).tolist()
        return np.array([self._by_width[width][column] for width, column in zip(widths, columns, strict=True)])

    def over_gammas(self, gammas: Floats, sigma2: float) -> Floats:
        """The fitness at each γ for one σ²."""
        outputs = self._outputs(gammas, sigma2)
        windows = np.arange(len(self._classes))
        matches = np.tensordot(self._codes, outputs, 1)
        own = matches[self._classes, windows]
        matches[self._classes, windows] = -np.inf
        margins = own - matches.max(axis=0)
        smooth = self._shares @ (1 - np.tanh(margins / 2)) / 2
        return self._shares @ (margins <= 0) + self._shares.min() * smooth

    def _outputs(self, gammas: Floats, sigma2: float) -> Floats:
        """Each machine's output for each window at each γ, of shape (n_machines, n_windows, n_gammas).

        One eigendecomposition of the kernel gives H⁻¹ = (K + I/γ)⁻¹ for every γ.
        """
        targets = self._codes[self._classes].T
        values, vectors = np.linalg.eigh(rbf(self._squared_distances, sigma2))
        inverse_values = 1 / (values[:, np.newaxis] + 1 / gammas)
        sides = np.vstack([np.ones(len(values)), targets]) @ vectors
        solved = vectors @ (sides[:, :, np.newaxis] * inverse_values)
        ones, total = solved[0], solved[0].sum(axis=0)
        alphas = solved[1:] - ones * (solved[1:].sum(axis=1, keepdims=True) / total)
        diagonal = vectors**2 @ inverse_values - ones**2 / total
        # A window's residual is α/γ, or, had it been left out, α over the diagonal of the bordered system's inverse.
        return targets[:, :, np.newaxis] - alphas / np.where(self._left_out[:, np.newaxis], diagonal, gammas)


def rbf(squared_distances: Floats, sigma2: float) -> Floats:
    """exp(−d²/σ²), kept above 1e-22: smaller values change no output, and slow the arithmetic severalfold."""
    return np.exp(np.maximum(squared_distances / -sigma2, -50))
