"""The fitness of an LS-SVM over log₁₀ γ and log₁₀ σ², in closed form."""

import numpy as np
from scipy.linalg.lapack import ssyevd
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints

BOUNDS = np.array([[-1.0, -2.0], [2.0, 3.0]])  # γ from 0.1 to 100, σ² from 0.01 to 1000
# Steps of the lattice on which particles are scored, in decades.
GAMMA_STEP = 1 / 8
COARSEST_STEP, FINEST_STEP = 1, 1 / 4
GAMMAS = 10 ** np.arange(BOUNDS[0, 0], BOUNDS[1, 0] + GAMMA_STEP, GAMMA_STEP)
WIDTHS = 10 ** np.arange(BOUNDS[0, 1], BOUNDS[1, 1] + FINEST_STEP, FINEST_STEP)


def snap(positions: Floats, global_best: Floats | None) -> Floats:
    """The nearest lattice points. Each σ² costs a factorisation, so its steps are fine only near the best."""
    steps = np.empty_like(positions)
    steps[:] = GAMMA_STEP, COARSEST_STEP
    if global_best is not None:
        away = np.minimum(np.maximum(np.abs(positions[:, 1] - global_best[1]), FINEST_STEP), COARSEST_STEP)
        steps[:, 1] = np.exp2(np.floor(np.log2(away)))
    return np.rint(positions / steps) * steps


class Fitness:
    """The error rate, as a mean over classes, plus a smooth term too small to outweigh one window's error."""

    def __init__(self, features: Floats, classes: Ints, codes: Floats, *, leave_one_out: bool) -> None:
        counts = np.bincount(classes)[classes]
        # Single precision is far faster, and enough: no γ adds less than 0.01 to the kernel's eigenvalues.
        self._squared_distances = np.minimum(cdist(features, features, "sqeuclidean"), 1e30).astype(np.float32)
        self._classes = classes
        self._codes = codes.astype(np.float32)
        self._shares = 1 / (counts * len(codes))
        # A class's only window cannot be left out, but it still has to be recognised.
        self._left_out = (counts > 1) & leave_one_out
        self._sides = np.vstack([np.ones(len(classes), np.float32), self._codes[classes].T])
        self._lattice = np.full((len(GAMMAS), len(WIDTHS)), np.nan)

    def __call__(self, positions: Floats) -> Floats:
        """The fitness at lattice points, given as rows of (log₁₀ γ, log₁₀ σ²)."""
        gammas, widths = np.rint((positions - BOUNDS[0]) / (GAMMA_STEP, FINEST_STEP)).astype(np.intp).T
        if new := sorted(set(widths[np.isnan(self._lattice[0, widths])].tolist())):
            self._lattice[:, new] = self.over_grid(GAMMAS, WIDTHS[new]).T
        return self._lattice[gammas, widths]

    def over_grid(self, gammas: Floats, widths: Floats) -> Floats:
        """The fitness, with a row for each σ² and a column for each γ."""
        outputs = self._outputs(gammas.astype(np.float32), widths.astype(np.float32))
        windows = np.arange(len(self._classes))
        matches = (self._codes @ outputs.reshape(*outputs.shape[:2], -1)).reshape(len(widths), -1, *outputs.shape[2:])
        own = matches[:, self._classes, windows]
        matches[:, self._classes, windows] = -np.inf
        margins = own - matches.max(axis=1)
        return self._shares @ ((margins <= 0) + self._shares.min() / 2 * (1 - np.tanh(margins / 2)))

    def _outputs(self, gammas: Floats, widths: Floats) -> Floats:
        """Each machine's output for each window, of shape (n_widths, n_machines, n_windows, n_gammas).

        One eigendecomposition of a kernel gives H⁻¹ = (K + I/γ)⁻¹ for every γ.
        """
        kernels = rbf(self._squared_distances, widths[:, np.newaxis, np.newaxis])
        values, vectors, _ = map(np.array, zip(*(ssyevd(each.T, overwrite_a=True) for each in kernels), strict=True))
        vectors, inverse_values = vectors[:, np.newaxis], 1 / (values[:, np.newaxis, :, np.newaxis] + 1 / gammas)
        solved = vectors @ ((self._sides @ vectors[:, 0])[..., np.newaxis] * inverse_values)
        ones, totals = solved[:, :1], solved.sum(axis=2, keepdims=True)
        alphas = solved[:, 1:] - ones * (totals[:, 1:] / totals[:, :1])
        diagonal = vectors**2 @ inverse_values - ones**2 / totals[:, :1]
        # A window's residual is α/γ, or, had it been left out, α over the diagonal of the bordered system's inverse.
        return self._sides[1:, :, np.newaxis] - alphas / np.where(self._left_out[:, np.newaxis], diagonal, gammas)


def rbf(squared_distances: Floats, sigma2: float | Floats) -> Floats:
    """exp(−d²/σ²), kept above a floor: smaller values change no output, and slow the arithmetic severalfold."""
    floor = -50 if squared_distances.dtype == np.float64 else -18
    return np.exp(np.maximum(squared_distances / -sigma2, floor))
