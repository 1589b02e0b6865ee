"""Fit stored spectra to windows, all pairs at once: window ≈ gain × tilt × shape + amount × noise floor.

Levels here are natural logarithms of power, in single precision. Arrays run over (shape, window, band).
"""

from dataclasses import dataclass

import numpy as np

from bearing_core.classifiers.fingerprint.bands import DB, Bands, bands_of, log_levels
from bearing_core.features.spectrum import Singles, Spectra

OUTLIER = 3 / DB  # a band that is farther off counts less and less: one stray line must not decide
NOISE_HEADROOM = 2.0  # how far a floor may rise above the window's lowest stretch, which chance has lowered
NOISY = 0.2  # a window with this share of its power in a white floor is compared by its plain spectrum alone
FLOOR_STEPS, FIT_STEPS = 4, 2
TILT_FEE = 0.02  # in the units of the misfit, so that a shape which fits as it is comes first
# A shape explains more than noise does if it saves as much as this many bands' worth of misfit.
BANDS_OF_EVIDENCE = 24


@dataclass(frozen=True, eq=False)
class Adapted:
    levels: Singles  # (window, band): the windows, as they were compared
    floor: Singles  # (window, band): power
    noise: Singles  # (shape, window): power added, in multiples of `floor`
    tilt: Singles  # (shape, window): level added at the top band, and taken from the first
    visible: Singles  # the shape's share of the adapted power; the rest is noise
    residual: Singles  # window less adapted shape

    def strain(self) -> Singles:
        """(shape, window): the mean misfit, plus the fee for the tilt."""
        bands = bands_of(self.levels.shape[1])
        return bands.mean(robust_square(self.residual @ bands.favour_detail)) + TILT_FEE * self.tilt**2


def robust_square(residual: Singles) -> Singles:
    """Cauchy's loss: the square of a small residual, the logarithm of a large one."""
    return np.log(1 + np.square(residual) / OUTLIER**2, dtype=np.float32) * np.float32(OUTLIER**2)


def adapt(windows: Spectra, shapes: Spectra) -> Adapted:
    bands = bands_of(windows.plain.shape[1])
    plain, levelled, stored = log_levels(windows.plain), log_levels(windows.levelled), log_levels(shapes.levelled)

    # Noise fills the gaps between impacts, and levelling then no longer does to a window what it did to the shapes.
    power = np.exp(plain)
    noisy = np.minimum(1, (power @ bands.power_blur).min(axis=1) / (NOISY * power.mean(axis=1)))[:, None]
    levels = levelled + noisy * (plain - levelled)
    shape = stored[:, None] + noisy * (log_levels(shapes.plain) - stored)[:, None]

    floor, most = _noise_floor(levels, bands)
    return Adapted(levels, floor, *_fit(levels, shape, floor, most, bands))


def noise_strain(windows: Spectra) -> Singles:
    """Per window: a shape that leaves less strain than this explains it clearly better than plain noise does."""
    count = windows.plain.shape[1]
    levels = DB * np.log(bands_of(count).noises, dtype=float)
    unused = np.zeros(len(levels))
    colours = Spectra(levels, levels, beat=0 * levels, scatter=unused, rate=unused)
    return adapt(windows, colours).strain().min(axis=0) / (1 + BANDS_OF_EVIDENCE / count)


def _noise_floor(window: Singles, bands: Bands) -> tuple[Singles, Singles]:
    """The mix of noise colours that runs along the window's valleys, and the largest multiple of it that fits."""
    ceiling = NOISE_HEADROOM * np.exp(window) @ bands.power_blur
    most = (ceiling[:, None] / bands.noises).min(axis=2)
    amounts = most / 2
    for _ in range(FLOOR_STEPS):
        inverse = 1 / (amounts @ bands.noises)
        above = np.minimum(window + np.log(inverse), OUTLIER / 2)  # peaks are signal, so they pull only a little
        amounts = np.minimum(most, amounts * np.exp((above * inverse) @ bands.noises.T / (inverse @ bands.noises.T)))
    floor = amounts @ bands.noises
    return floor, (ceiling / floor).min(axis=1)


def _fit(
    window: Singles, shape: Singles, floor: Singles, most: Singles, bands: Bands
) -> tuple[Singles, Singles, Singles, Singles]:
    """Gauss–Newton steps on gain, tilt and amount of noise, for all pairs at once."""
    power = np.exp(window)
    noise = most / NOISE_HEADROOM
    above_floor = np.maximum(power - noise[:, None] * floor, power / 10)
    gain = np.log(bands.mean(above_floor) / bands.mean(np.exp(shape)))
    tilt, noise = np.zeros_like(gain), np.broadcast_to(noise, gain.shape)
    line = np.stack([np.ones_like(bands.ramp), bands.ramp])

    for step in range(FIT_STEPS + 1):
        signal = np.exp(shape + np.stack([gain, tilt], axis=-1) @ line)
        model = signal + noise[..., None] * floor
        residual, visible = window - np.log(model), signal / model
        if step == FIT_STEPS:
            break
        # The first guess is too rough to tell outliers by.
        weight = 1 / (1 + np.square(residual) / OUTLIER**2) if step else np.float32(1)
        by_noise = floor / model
        on_signal, on_noise = weight * visible, weight * by_noise
        curvature, pull, coupling = (
            (bands.moments @ (on_signal * other).mT).swapaxes(0, 1) for other in (visible, residual, by_noise)
        )
        pull[1] -= TILT_FEE * tilt
        free, per_noise = _solve_line(curvature, pull), _solve_line(curvature, coupling)
        # Solve for the noise first: it has bounds, and gain and tilt must answer to the step that it really takes.
        noise_pull = bands.mean(on_noise, residual) - (coupling[:2] * free).sum(axis=0)
        noise_curvature = 1.01 * bands.mean(on_noise, by_noise) - (coupling[:2] * per_noise).sum(axis=0)
        more_noise = np.clip(noise + noise_pull / noise_curvature, 0, most) - noise
        more_gain, more_tilt = np.clip(free - per_noise * more_noise, -4, 4)
        gain, tilt, noise = gain + more_gain, tilt + more_tilt, noise + more_noise
    return noise, tilt, visible, residual


def _solve_line(curvature: Singles, pull: Singles) -> Singles:
    """The 2 × 2 normal equations of gain and tilt. The gain is held a little, for a shape lost in the noise."""
    of_gain, shared, of_tilt = curvature[0] + 1e-4, curvature[1], curvature[2] + TILT_FEE
    steps = np.stack([of_tilt * pull[0] - shared * pull[1], of_gain * pull[1] - shared * pull[0]])
    return steps / (of_gain * of_tilt - shared**2)
