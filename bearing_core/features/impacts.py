"""What short frames of a signal show of its impacts, however irregular they are and whatever the speed."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from bearing_core.features.envelope import taper
from bearing_core.features.spectrum import Singles

FRAME_BANDS, IMPULSE_BANDS = 48, 16
QUIETEST = 1e-3  # a frame 30 dB below the rest is a dropout, not a gap between impacts
LEVELLING_SPREAD = 0.25  # samples per band of the spectrum that follows, which a quicker gain would blur


@dataclass(frozen=True, eq=False)
class Frames:
    """`levels[row, frame, band]` is the logarithm of the power over that band's mean. `loudness` is its mean."""

    rows: Singles
    levels: Singles
    loudness: Singles

    @classmethod
    def of(cls, rows: Singles) -> "Frames":
        """Each has twice `FRAME_BANDS` samples, and shares half of them with the next."""
        centres = np.linspace(0, rows.shape[1], rows.shape[1] // FRAME_BANDS, endpoint=False).astype(np.intp)
        padded = np.concatenate([rows[:, FRAME_BANDS:0:-1], rows, rows[:, : -FRAME_BANDS - 1 : -1]], axis=1)
        frames = sliding_window_view(padded, 2 * FRAME_BANDS, axis=1)[:, centres]
        frames *= taper(2 * FRAME_BANDS, 0.5)
        power = np.square(np.abs(fft.rfft(frames)[..., 1:]))
        power /= _mean_over_time(power)[:, None] + np.float32(1e-30)
        power += np.float32(QUIETEST)
        levels = np.log(power, out=power)
        return cls(rows, levels, levels @ np.full(FRAME_BANDS, 1 / FRAME_BANDS, dtype=np.float32))

    def impulsiveness(self) -> Singles:
        """For each of `IMPULSE_BANDS`, ln(mean power / geometric mean power), less what Gaussian noise gives."""
        by_band = -_mean_over_time(self.levels).reshape(len(self.rows), IMPULSE_BANDS, -1).mean(axis=2)
        return (by_band - np.float32(np.euler_gamma)) * self.rows.any(axis=1, keepdims=True)

    def ringing(self) -> Singles:
        """How much more than the others each band rises in the loud frames: the resonances that the impacts ring."""
        swings = self.loudness - self.loudness.mean(axis=1, keepdims=True)
        swings /= np.sqrt(np.vecdot(swings, swings) * swings.shape[1] + np.float32(1e-3))[:, None]
        rises = (swings[:, None] @ self.levels)[:, 0]
        return rises - rises.mean(axis=1, keepdims=True)

    def levelled(self, bands: int) -> Singles:
        """The rows at one loudness throughout, for a spectrum of so many `bands`."""
        power = np.exp(self.loudness)
        power = np.where(power < 2 * QUIETEST, power.mean(axis=1, keepdims=True), power)  # a dropout is not lifted
        gains = ndimage.gaussian_filter1d(power, LEVELLING_SPREAD * bands / FRAME_BANDS) ** np.float32(-0.5)
        # Fourier interpolation leaves no corners in the gain, which would spread a strong tone over every band.
        return self.rows * fft.irfft(fft.rfft(gains, norm="forward"), self.rows.shape[1], norm="forward")


def _mean_over_time(values: Singles) -> Singles:
    return np.full(values.shape[1], 1 / values.shape[1], dtype=np.float32) @ values  # far quicker than `mean`
