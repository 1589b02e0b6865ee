"""The shape of a spectrum, in equal frequency bands and free of gain."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats

Singles = NDArray[np.float32]

USUAL_BANDS, FINE_BANDS = 128, 192
FINE_WINDOW = 4096  # samples, from which a window has enough frames for more bands
SAMPLES_PER_BAND = 8  # at the least, so that a short window gets fewer bands instead of wilder ones
OVERLAP = 3  # frames that share each sample
DEEPEST = 1e-12  # 120 dB below the mean band, where single precision ends
MOST_LIFT = 1e3  # a frame 30 dB below the others is a dropout, not a gap between impacts


def band_count(length: int) -> int:
    """How many bands a window of `length` samples gets."""
    if length >= FINE_WINDOW:
        return FINE_BANDS
    return min(USUAL_BANDS, 1 << (length // SAMPLES_PER_BAND).bit_length() - 1)


def band_centres(bands: int, rate: float) -> Floats:
    """In Hz. The band at 0 Hz is left out, and the last lies at half the rate."""
    return np.arange(1, bands + 1) * rate / (2 * bands)


def band_spectra(rows: Singles, bands: int) -> Singles:
    """Welch's spectrum of each row as power over the mean band: first levelled and then plain, side by side.

    The plain spectrum is ruled by the few hardest impacts, and how hard they are changes with speed. For the levelled
    one every frame is first brought to one loudness. White noise gives 1 in every band, and a constant row `DEEPEST`.
    """
    length = 2 * bands
    count = round(OVERLAP * (rows.shape[1] / length - 1)) + 1
    starts = np.linspace(0, rows.shape[1] - length, count).round().astype(np.intp)
    taper = np.sin(np.pi * (np.arange(length, dtype=np.float32) + 0.5) / length) ** 2
    frames = sliding_window_view(rows, length, axis=1)[:, starts]
    frames -= (frames @ taper / taper.sum())[..., None]  # or a stuck stretch would leak its offset
    frames *= taper
    power = np.abs(fft.rfft(frames))[..., 1:] ** 2 + np.float32(1e-30)
    loudness = np.exp(np.log(power).mean(axis=2))
    lift = 1 / (loudness / loudness.mean(axis=1, keepdims=True) + 1 / MOST_LIFT)
    spectra = np.stack([lift, np.ones_like(lift)], axis=1) @ power
    spectra *= rows[:, None].any(axis=2, keepdims=True) / spectra.mean(axis=2, keepdims=True)
    return spectra.reshape(len(rows), -1) + np.float32(DEEPEST)
