"""The density of the alpha-stable law in Nolan's S0 form, which is continuous in all four parameters."""

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, positive
from bearing_core.errors import InputError

MIN_ALPHA = 0.15
# The integral is singular at α = 1 and the density is not, so it is interpolated across this gap.
_GAP = 2e-4
_TABLE = np.linspace(-60, 60, 2401)
_LEVELS = np.array([1e-10, 1e-6, 1e-3, 0.03, 0.3, 1.2, 4, 12, 36])
_BREAKS = np.array([-12, -6, -2, 2, 6, 12])
_PANEL_NODES, _PANEL_WEIGHTS = leggauss(8)
_PEAK_NODES, _PEAK_WEIGHTS = leggauss(48)


def skew_phase(t: Floats, alpha: Floats) -> Floats:
    """tan(πα/2)·(t^α − t), the phase of the standard characteristic function per unit of β, for t > 0."""
    excess = np.where(alpha == 1, 1e-100, alpha - 1)
    return -t * np.expm1(excess * np.log(t)) / np.tan(np.pi / 2 * excess)


def stable_density(x: ArrayLike, alpha: float, beta: float, gamma: float = 1.0, delta: float = 0.0) -> Floats:
    """The density at `x`, from Nolan's (1997) integral, whose relative error stays small far into the tails.

    α = 2 is a Gaussian of variance 2γ², and α = 1 with β = 0 is Cauchy's law.
    """
    if not MIN_ALPHA <= alpha <= 2 or not -1 <= beta <= 1:
        raise InputError(f"α must lie between {MIN_ALPHA} and 2, and β between -1 and 1, not {alpha:g} and {beta:g}.")
    z = (np.asarray(x, dtype=np.float64) - delta) / positive(gamma, "The scale γ")
    if not np.isfinite(z).all():
        raise InputError("The points of a density and its location δ must be finite (no NaN or inf).")
    if alpha == 2:
        return np.exp(-(z**2) / 4) / (2 * np.sqrt(np.pi) * gamma)
    if abs(alpha - 1) < _GAP:
        share = (alpha - 1 + _GAP) / (2 * _GAP)
        return ((1 - share) * _standard(z, 1 - _GAP, beta) + share * _standard(z, 1 + _GAP, beta)) / gamma
    return _standard(z, alpha, beta) / gamma


def standard_peaks(alpha: Floats, beta: Floats) -> Floats:
    """The height of each law's mode at γ = 1.

    Near the mode the inverse Fourier integral hardly oscillates, so one short rule serves a whole batch.
    """
    smooth = alpha >= 0.7
    peaks = np.empty(len(alpha))
    peaks[~smooth] = [_sharp_peak(a, b) for a, b in zip(alpha[~smooth], beta[~smooth], strict=True)]
    alpha, beta = alpha[smooth, None], beta[smooth, None]

    root = 2 * (_PEAK_NODES + 1)  # t^α = root², from 0 to 16
    t = root ** (2 / alpha)
    weights = _PEAK_WEIGHTS * np.exp(-(root**2)) * 4 * t / (np.pi * alpha * root)
    skew = beta * skew_phase(t, alpha)
    mode = -0.45 * beta * np.minimum(2 - alpha, 1.2)
    for _ in range(4):  # Newton's method on 1/density, which is nearly a parabola
        phase = mode * t - skew
        even, odd = weights * np.cos(phase), weights * np.sin(phase)
        height, slope, bend = even.sum(axis=1), -np.vecdot(odd, t), -np.vecdot(even, t * t)
        mode += (slope * height / (2 * slope**2 - height * bend))[:, None]
    peaks[smooth] = height
    return peaks


def _sharp_peak(alpha: float, beta: float) -> float:
    low, high = -1.0, 1.0
    for _ in range(8):
        x = np.linspace(low, high, 21)
        density = _standard(x, alpha, beta)
        low, high = x[density.argmax()] + np.array([-1, 1]) * (x[1] - x[0])
    return float(density.max())


def _standard(z: Floats, alpha: float, beta: float) -> Floats:
    offset = z + beta * np.tan(np.pi * alpha / 2)
    density = np.empty(z.shape)
    for sign, side in ((1, offset >= 0), (-1, offset < 0)):
        # The formula is 0/0 at an offset of zero, where the density is smooth.
        density[side] = _one_side(np.maximum(sign * offset[side], 1e-12), alpha, sign * beta)
    return density


def _one_side(offset: Floats, alpha: float, beta: float) -> Floats:
    """α / (π |α − 1| offset) · ∫ g·exp(−g) dθ, where g = offset^(α/(α−1)) · V(θ) is monotonic in θ.

    The integrand can be a narrow spike, or crowd against either end. So θ is stretched by a logit, and the panels of
    the quadrature end where g passes fixed levels, read from one table of V.
    """
    tilt = np.arctan(beta * np.tan(np.pi * alpha / 2))
    span = np.pi / 2 + tilt / alpha
    if span < 1e-12 or not len(offset):  # a wholly skewed law with α < 1 has nothing on this side
        return np.zeros(len(offset))
    # How far each angle stays short of π: sines near π would otherwise lose all their digits.
    short, short_scaled = (gap if gap > 1e-12 else 0.0 for gap in (np.pi - span, np.pi - alpha * span))

    def log_v_and_stretch(logit: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(logit)
        after = span / (1 + odds)
        before = after * odds
        rest = short_scaled + (alpha - 1) * after if alpha > 1 else short + (1 - alpha) * before
        cosine = np.sin(np.minimum(after, short + before))
        sine = np.sin(np.minimum(alpha * before, short_scaled + alpha * after))
        mixed = np.sin(np.minimum(alpha * before + after, rest))
        return np.log(np.cos(tilt) * cosine / sine) / (alpha - 1) + np.log(mixed / sine), before * after / span

    logits = _TABLE if alpha < 1 else _TABLE[::-1]
    table = np.maximum.accumulate(log_v_and_stretch(logits)[0])
    shift = alpha / (alpha - 1) * np.log(offset)[:, None]
    edges = np.interp(np.logaddexp(table[0], np.log(_LEVELS) - shift), table, logits)
    edges = np.sort(np.hstack([edges, np.tile(_BREAKS, (len(offset), 1))]))
    half = np.diff(edges)[..., None] / 2
    log_v, stretch = log_v_and_stretch(edges[:, :-1, None] + half * (_PANEL_NODES + 1))
    g = np.exp(np.minimum(log_v + shift[..., None], 7))
    integral = ((g * np.exp(-g) * stretch * half) @ _PANEL_WEIGHTS).sum(axis=1)
    return alpha / (np.pi * abs(alpha - 1) * offset) * integral
