"""Multifractal detrended fluctuation analysis (Kantelhardt et al. 2002), and five features of its spectrum."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats, Ints, as_windows, whole_number
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures
from bearing_core.features.screening import measure_screened

MULTIFRACTAL_NAMES = ("Δα", "α₀", "Δf", "α_min", "α_max")
MIN_LENGTH = 128
MAX_ORDER = 5
MAX_Q = 20
MAX_GRID = 500
# Below this |q| the power mean has lost more digits than its limit, the logarithmic mean, is off by.
ZERO_Q = 1e-8


@dataclass(frozen=True, eq=False)
class MultifractalSpectra:
    """For each window, ln F_q(s) ≈ intercept + h(q) ln s and what follows from it.

    `fluctuations` has the shape (n_windows, n_q, n_scales), `alpha_0` (n_windows,) and the rest (n_windows, n_q).
    """

    scales: Ints
    q: Floats
    fluctuations: Floats
    h: Floats
    intercepts: Floats
    tau: Floats
    alpha: Floats
    f: Floats
    alpha_0: Floats

    @property
    def features(self) -> Floats:
        return spectrum_features(self.alpha, self.f, self.alpha_0)


def spectrum_features(alpha: Floats, f: Floats, alpha_0: Floats) -> Floats:
    """Δα, α₀, Δf = f(α_max) − f(α_min), α_min and α_max of each row's spectrum."""
    rows = np.arange(len(alpha))
    left, right = (rows, alpha.argmin(axis=1)), (rows, alpha.argmax(axis=1))
    return np.column_stack([alpha[right] - alpha[left], alpha_0, f[right] - f[left], alpha[left], alpha[right]])


def default_scales(length: int) -> Ints:
    """Twelve scales, evenly spaced in their logarithm, from 16 to 512 or to a quarter of a shorter window."""
    return np.unique(np.geomspace(16, min(512, length // 4), 12).round().astype(np.intp))


def mfdfa(
    windows: ArrayLike, *, scales: ArrayLike | None = None, q: ArrayLike | None = None, order: int = 1
) -> MultifractalSpectra:
    """The fluctuation functions and multifractal spectrum of each window.

    The profile (the running sum of the window less its mean) is cut from both ends into segments of s samples. F² is
    a segment's variance about a polynomial of degree `order`, and F_q(s) = mean(F^q)^(1/q) ~ s^h(q). Then
    τ = q·h − 1, α = dτ/dq and f = q·α − τ. White noise has h = 0.5 at every q.

    `q` defaults to −5, −4 … 5 and `scales` to `default_scales`; both come back sorted.
    """
    windows = as_windows(windows, min_length=MIN_LENGTH)
    whole_number(order, "The detrending order", 1, MAX_ORDER)
    sizes = default_scales(windows.shape[1]) if scales is None else _checked_scales(scales, order, windows.shape[1])
    moments = np.arange(-5.0, 6.0) if q is None else _checked_q(q)

    measure = partial(_log_means, scales=sizes, q=moments, order=order)
    means = measure_screened(measure, windows, min_length=max(sizes[-1], MIN_LENGTH // 2))
    if len(smooth := np.flatnonzero(np.isnan(means[:, -1]).any(axis=1))):
        raise InputError(f"Window {smooth[0] + 1} is so smooth that detrending of order {order} leaves nothing of it.")
    log_scales = np.log(sizes)
    centred = log_scales - log_scales.mean()
    slopes = means @ (centred / (centred @ centred))
    log_fluctuations, h, alpha = means[:, : len(moments)], slopes[:, : len(moments)], slopes[:, len(moments) : -1]
    tau = moments * h - 1
    return MultifractalSpectra(
        scales=sizes,
        q=moments,
        fluctuations=np.exp(log_fluctuations),
        h=h,
        intercepts=log_fluctuations.mean(axis=2) - h * log_scales.mean(),
        tau=tau,
        alpha=alpha,
        f=moments * alpha - tau,
        alpha_0=slopes[:, -1],
    )


class Multifractal(WindowFeatures):
    """Δα, α₀, Δf, α_min and α_max of each window's multifractal spectrum. The parameters are those of `mfdfa`."""

    def __init__(self, scales: ArrayLike | None = None, q: ArrayLike | None = None, order: int = 1) -> None:
        self.scales = scales
        self.q = q
        self.order = order

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        return mfdfa(windows, scales=self.scales, q=self.q, order=self.order).features

    def _names(self) -> list[str]:
        return list(MULTIFRACTAL_NAMES)


def _grid(values: ArrayLike, what: str) -> Floats:
    try:
        grid = np.unique(np.asarray(values, dtype=np.float64))
    except (TypeError, ValueError):
        raise InputError(f"{what} must be a list of numbers, not {values!r}.") from None
    if not 2 <= len(grid) <= MAX_GRID:
        raise InputError(f"{what} must hold from 2 to {MAX_GRID} different values, not {len(grid):,}.")
    return grid


def _checked_q(q: ArrayLike) -> Floats:
    grid = _grid(q, "q")
    if len(wrong := grid[~(np.abs(grid) <= MAX_Q)]):
        raise InputError(f"Each q must lie between -{MAX_Q} and {MAX_Q}, not {wrong[0]:g}.")
    return grid


def _checked_scales(scales: ArrayLike, order: int, length: int) -> Ints:
    grid = _grid(scales, "The scales")
    if len(wrong := grid[(grid != grid.round()) | (grid < order + 2)]):
        raise InputError(
            f"Each scale must be a whole number of at least {order + 2} samples for detrending of order {order}, "
            f"not {wrong[0]:g}."
        )
    if 2 * grid[-1] > length:
        raise InputError(
            f"A window of {length:,} samples is too short for the scale {grid[-1]:,.0f}: it must hold two segments."
        )
    return grid.astype(np.intp)


@lru_cache(maxsize=64)
def _trends(scale: int, order: int) -> Floats:
    """Orthonormal polynomials over one segment, as columns."""
    return np.linalg.qr(np.vander(np.linspace(-1, 1, scale), order + 1)).Q


def _variances(profiles: Floats, scale: int, order: int) -> Floats:
    """F² of each segment, counted from the start and, if that leaves samples over, from the end."""
    trends = _trends(scale, order)
    count, spare = divmod(profiles.shape[1], scale)
    sums = []
    for start in (0, spare) if spare else (0,):
        segments = profiles[:, start : start + count * scale].reshape(len(profiles), count, scale)
        total = np.vecdot(segments, segments)
        weights = trends.T @ segments.mT
        residual = total - np.einsum("wks,wks->ws", weights, weights)
        # Subtracting the trend's energy is quick, but leaves too few digits where the trend is nearly everything.
        if (delicate := residual < 1e-7 * total).any():
            chosen = segments[delicate]
            chosen -= chosen @ trends @ trends.T
            residual[delicate] = np.vecdot(chosen, chosen)
        sums.append(residual)
    return np.concatenate(sums, axis=1) / scale


def _peaks(rows: Floats) -> Floats:
    return np.maximum(rows.max(axis=1, keepdims=True), -rows.min(axis=1, keepdims=True))


def _log_means(windows: Floats, *, scales: Ints, q: Floats, order: int) -> Floats:
    """Rows over the scales, for each window: ln F_q for each q; d(q ln F_q)/dq for each q; and ln F_0.

    The derivative is the mean of ln F weighted by F^q. Its slope is α exactly, however coarse the grid of q.
    """
    profiles = windows - windows.mean(axis=1, keepdims=True)
    unit = _peaks(profiles)
    profiles /= unit
    np.cumsum(profiles, axis=1, out=profiles)

    variances = [_variances(profiles, scale, order) for scale in scales]
    sizes = [part.shape[1] for part in variances]
    per_scale = partial(np.add.reduceat, indices=np.cumsum([0, *sizes[:-1]]), axis=1, dtype=np.float64)
    squares = np.hstack(variances)
    # A segment that its trend fits to rounding error has no fluctuation to raise to a negative power.
    exact = squares <= (1e-13 * _peaks(profiles)) ** 2
    squares[exact] = 1
    fluctuations = np.sqrt(squares, out=squares)
    logs = np.log(fluctuations)
    counts = per_scale(~exact)
    counts[counts == 0] = np.nan
    log_mean = per_scale(logs) / counts

    means = np.repeat(log_mean[:, None], 2 * len(q) + 1, axis=1)
    powers, weighted, last = np.empty_like(logs), np.empty_like(logs), np.nan
    for row in np.flatnonzero(np.abs(q) >= ZERO_Q):
        if q[row] == last + 1:  # as on the usual grid, where a product then saves an exponential
            powers *= fluctuations
        else:
            np.exp(np.multiply(logs, q[row], out=powers), out=powers)
            powers[exact] = 0
        last = q[row]
        mean_power = per_scale(powers) / counts
        means[:, row] = np.log(mean_power) / q[row]
        means[:, len(q) + row] = per_scale(np.multiply(powers, logs, out=weighted)) / counts / mean_power
    return means + np.log(unit)[..., None]
