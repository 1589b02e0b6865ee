"""The shape of a window's spectrum: the stateless half of the recommended method."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bearing_core.arrays import Floats, as_windows, positive
from bearing_core.features.base import WindowFeatures, in_blocks

BANDS = 128


def band_levels(windows: NDArray[np.floating]) -> Floats:
    """Power in equal bands up to half the sampling rate, in dB above the mean band."""

    def measure(block: Floats) -> Floats:
        centred = block - block.mean(axis=1, keepdims=True)
        segments = sliding_window_view(centred, 2 * BANDS, axis=1)[:, ::BANDS] * np.hanning(2 * BANDS)
        power = (np.abs(np.fft.rfft(segments)[..., 1:]) ** 2).mean(axis=1) + 1e-300
        return 10 * np.log10(power / power.mean(axis=1, keepdims=True) + 1e-12)

    return in_blocks(measure, as_windows(windows, min_length=2 * BANDS))


class BandSpectrum(WindowFeatures):
    """One row per window: its band levels in dB, then the sampling rate, which puts them on an axis in Hz."""

    def __init__(self, rate: float) -> None:
        self.rate = rate

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        rate = positive(self.rate, "The sampling rate")
        return np.column_stack([band_levels(windows), np.full(len(windows), rate)])

    def _names(self) -> list[str]:
        return [*(f"band {band + 1}" for band in range(BANDS)), "rate"]
