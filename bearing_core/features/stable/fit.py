"""The alpha-stable law fitted by regression on the empirical characteristic function (Koutrouvelis 1980)."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats, as_windows
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures
from bearing_core.features.screening import measure_screened
from bearing_core.features.stable.density import MIN_ALPHA, skew_phase, standard_peaks

STABLE_NAMES = ("α", "β", "γ", "δ", "peak")
MIN_LENGTH = 128
# Where the characteristic function of the standardised samples is read. Multiples of the first, so powers give them.
_T = 0.1 * np.arange(1, 11)


def fit_stable(samples: ArrayLike, *, centred: bool = False) -> Floats:
    """α, β, γ and δ in the S0 form, as columns, for each row of `samples`, less its mean if `centred`.

    ln(−ln |φ(t)|) = α ln t + α ln γ gives α and γ, and arg φ(t) = δt + β tan(πα/2)((γt)^α − γt) gives β and δ.
    Gaussian samples have α = 2, β = 0 and γ = σ/√2.
    """
    windows = as_windows(samples, min_length=MIN_LENGTH)
    fits = measure_screened(partial(_fit, centred=centred), windows, min_length=MIN_LENGTH // 2)
    if len(unfit := np.flatnonzero(fits[:, 0] <= MIN_ALPHA)):
        raise InputError(
            f"Window {unfit[0] + 1} is so nearly silent between its impacts that no stable law with α above "
            f"{MIN_ALPHA} fits it."
        )
    return fits


class AlphaStable(WindowFeatures):
    """α, β, γ, δ and the peak density of the stable law fitted to each window, after its mean is removed."""

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        fits = fit_stable(windows, centred=True)
        return np.column_stack([fits, standard_peaks(fits[:, 0], fits[:, 1]) / fits[:, 2]])

    def _names(self) -> list[str]:
        return list(STABLE_NAMES)


def _fit(windows: Floats, *, centred: bool) -> Floats:
    length = windows.shape[1]
    ordered = np.sort(windows)
    low, location, high = ordered[:, [int(0.28 * length), length // 2, int(0.72 * length)]].T
    # This spread is close to γ whatever α is (Fama and Roll 1971).
    scale = np.where(high > low, (high - low) / 1.654, np.abs(ordered - location[:, None]).mean(axis=1))
    # Quantiles of quantised samples jump from level to level, so a rough fit standardises for the real one.
    stride = max(1, length // 500)
    for samples in (ordered[:, stride // 2 :: stride], ordered):
        alpha, beta, gamma, delta = _regress(_characteristic(samples, location, scale), length)
        location, scale = location + scale * delta, scale * gamma
    return np.column_stack([alpha, beta, scale, location - windows.mean(axis=1) if centred else location])


def _characteristic(windows: Floats, location: Floats, scale: Floats) -> NDArray[np.complex128]:
    """mean(exp(itz)) of the standardised samples z. Single precision is far finer than the sampling error."""
    angles = windows - location[:, None]
    angles *= (_T[0] / scale)[:, None]
    angles = np.clip(angles, -1e30, 1e30, out=angles).astype(np.float32)
    first = np.empty(angles.shape, dtype=np.complex64)
    first.real, first.imag = np.cos(angles), np.sin(angles)
    power = first.copy()
    sums = [power.sum(axis=1)]
    for _ in _T[1:]:
        power *= first
        sums.append(power.sum(axis=1))
    return np.column_stack(sums).astype(np.complex128) / windows.shape[1]


def _regress(characteristic: NDArray[np.complex128], length: int) -> tuple[Floats, Floats, Floats, Floats]:
    log_t = np.log(_T)
    decay = np.log(-np.log(np.clip(np.abs(characteristic), 1e-6, 1 - 1e-6)))
    centred = log_t - log_t.mean()
    alpha = np.clip(decay @ centred / (centred @ centred), MIN_ALPHA, 2)
    gamma = np.exp(decay.mean(axis=1) / alpha - log_t.mean())

    phase = np.unwrap(np.angle(characteristic))
    skew = skew_phase(gamma[:, None] * _T, alpha[:, None])
    distinct = skew - np.outer(skew @ _T / (_T @ _T), _T)  # the part of the skew that no shift can imitate
    # Towards α = 2 the skew vanishes and β would be noise over nothing. A ridge as large as that noise takes it to 0.
    beta = np.vecdot(distinct, phase) / (np.vecdot(distinct, distinct) + 3 / length)
    beta = np.where(alpha < 2, np.clip(beta, -1, 1), 0.0)
    return alpha, beta, gamma, (phase - beta[:, None] * skew) @ _T / (_T @ _T)
