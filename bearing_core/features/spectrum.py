"""The shape of a window's spectrum: the stateless half of the recommended method."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats, Ints, as_windows, positive
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks

MOST_BANDS = 128
SAMPLES_PER_BAND = 8  # at the least, so that a short window gets fewer bands instead of wilder ones
SHORTEST_WINDOW = 128
OVERLAP = 3  # segments that share each sample
DEEPEST = 1e-12  # 120 dB below the mean band, where single precision ends
MOST_LIFT = 1e3  # a segment 30 dB below the others is a drop-out, not a gap between impacts


@dataclass(frozen=True, eq=False)
class Spectra:
    """Rows of `BandSpectrum`, taken apart. Levels are in dB above the window's mean band, one row per window."""

    levelled: Floats
    plain: Floats
    scatter: Floats  # variance of a band's level by chance alone, in dB²; 0 for a constant window
    rate: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Spectra":
        bands, odd = divmod(rows.shape[1] - 2, 2)
        if odd or bands < band_count(SHORTEST_WINDOW) or (rows[:, -2] < 0).any() or (rows[:, -1] <= 0).any():
            raise InputError(f"These rows of {rows.shape[1]} features were not made by BandSpectrum.")
        return cls(rows[:, :bands], rows[:, bands:-2], rows[:, -2], rows[:, -1])

    def __getitem__(self, rows: slice | Ints) -> "Spectra":
        return Spectra(self.levelled[rows], self.plain[rows], self.scatter[rows], self.rate[rows])


def band_count(length: int) -> int:
    """A power of two, for a quick transform."""
    return min(MOST_BANDS, 1 << (length // SAMPLES_PER_BAND).bit_length() - 1)


def band_centres(bands: int, rate: float) -> Floats:
    """In Hz. The band at 0 Hz is left out, and the last lies at half the rate."""
    return np.arange(1, bands + 1) * rate / (2 * bands)


def band_levels(windows: NDArray[np.floating]) -> Floats:
    """Two Welch spectra per window and their scatter, in the order of `Spectra`. Gain and offset do not enter.

    The plain spectrum is ruled by the few hardest impacts. For the levelled one, each segment is first brought to the
    same mean level in dB, so that every impact and every gap has an equal say.
    """
    length = as_windows(windows, min_length=SHORTEST_WINDOW).shape[1]
    segment = 2 * band_count(length)
    starts = np.linspace(0, length - segment, round(OVERLAP * (length / segment - 1)) + 1).round().astype(int)
    taper = np.sin(np.pi * (np.arange(segment, dtype=np.float32) + 0.5) / segment)
    return in_blocks(partial(_levels, starts=starts, taper=taper, scatter=_scatter(starts, taper)), windows)


def _levels(block: Floats, starts: Ints, taper: NDArray[np.float32], scatter: float) -> Floats:
    span = np.ptp(block, axis=1, keepdims=True)
    # Offset and unit go in double precision; what is left fits single precision, which is twice as quick.
    unit = ((block - block.mean(axis=1, keepdims=True)) / np.where(span, span, np.inf)).astype(np.float32)
    segments = sliding_window_view(unit, len(taper), axis=1)[:, starts]
    segments *= taper
    power = np.abs(fft.rfft(segments))[..., 1:] ** 2 + np.float32(1e-30)
    loudness = np.exp(np.log(power).mean(axis=2))
    lift = 1 / (loudness / loudness.mean(axis=1, keepdims=True) + 1 / MOST_LIFT)
    spectra = np.stack([lift, np.ones_like(lift)], axis=1) @ power
    levels = 10 * np.log10(spectra / spectra.mean(axis=2, keepdims=True) + DEEPEST)
    return np.column_stack([levels.reshape(len(block), -1), np.where(span, scatter, 0.0)])


def _scatter(starts: Ints, taper: NDArray[np.float32]) -> float:
    """Welch's variance for overlapping segments of Gaussian noise, carried over to dB²."""
    shared = (np.correlate(taper, taper, "full")[len(taper) - 1 :] / (taper @ taper)) ** 2
    gaps = np.concatenate([starts[apart:] - starts[:-apart] for apart in range(1, OVERLAP + 1)])
    variance = (len(starts) + 2 * float(shared[gaps[gaps < len(taper)]].sum())) / len(starts) ** 2
    return (10 / np.log(10)) ** 2 * (variance + variance**2 / 2)


class BandSpectrum(WindowFeatures):
    """One row per window, which `Spectra.of` takes apart. The rate only puts the bands on an axis in Hz."""

    def __init__(self, rate: float | None = None) -> None:
        self.rate = rate

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        rate = positive(self.rate, "The sampling rate")
        return np.column_stack([band_levels(windows), np.full(len(windows), rate)])

    def _names(self) -> list[str]:
        bands = range(1, band_count(getattr(self, "n_features_in_", MOST_BANDS * SAMPLES_PER_BAND)) + 1)
        return [*(f"{view} {band}" for view in ("levelled", "plain") for band in bands), "scatter", "rate"]
