"""The shape of a window's spectrum, and the beat of its envelope: the stateless half of the recommended method."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats, Ints, as_windows, positive
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks

Singles = NDArray[np.float32]

CURVES = ("levelled", "plain", "beat")
MOST_BANDS = 128
SAMPLES_PER_BAND = 8  # at the least, so that a short window gets fewer bands instead of wilder ones
FEWEST_SAMPLES = 128
OVERLAP = 3  # segments that share each sample
DEEPEST = 1e-12  # 120 dB below the mean band, where single precision ends
MOST_LIFT = 1e3  # a segment 30 dB below the others is a drop-out, not a gap between impacts
MOST_BEATS = 2048  # per window
BEAT_BLUR = 0.02  # of its frequency, since rolling elements slip and a load slows the shaft
BEAT_OFFSET = 0.6 / BEAT_BLUR  # keeps the blur above the transform's own resolution at the lowest beats


@dataclass(frozen=True, eq=False)
class Spectra:
    """Rows of `BandSpectrum`, taken apart. Each field has one row or number per window, and none has a unit of gain.

    The plain spectrum is ruled by the few hardest impacts. For the levelled one, each segment of the window is first
    brought to the same loudness, so that every impact and every gap has an equal say.
    """

    levelled: Floats  # dB above the mean band
    plain: Floats
    beat: Floats  # the envelope's spectrum, as a share above its own background, at `beat_centres`
    scatter: Floats  # the variance of a band's level by chance alone, in dB²; 0 for a constant window
    rate: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Spectra":
        bands, odd = divmod(rows.shape[1] - 2, len(CURVES))
        if odd or bands < band_count(FEWEST_SAMPLES) or (rows[:, -2] < 0).any() or (rows[:, -1] <= 0).any():
            raise InputError(f"These rows of {rows.shape[1]} features were not made by BandSpectrum.")
        return cls(rows[:, :bands], rows[:, bands : 2 * bands], rows[:, 2 * bands : -2], rows[:, -2], rows[:, -1])

    def __getitem__(self, rows: slice | Ints) -> "Spectra":
        return Spectra(*(field[rows] for field in vars(self).values()))


def band_count(length: int) -> int:
    """A power of two, for a quick transform."""
    return min(MOST_BANDS, 1 << (length // SAMPLES_PER_BAND).bit_length() - 1)


def band_centres(bands: int, rate: float) -> Floats:
    """In Hz. The band at 0 Hz is left out, and the last lies at half the rate."""
    return np.arange(1, bands + 1) * rate / (2 * bands)


def beat_centres(bands: int) -> Floats:
    """In beats per window. They are the same for every window length, so a change of speed moves any beat alike."""
    return np.geomspace(2 + BEAT_OFFSET, MOST_BEATS + BEAT_OFFSET, MOST_BANDS)[:bands] - BEAT_OFFSET


class _Analyser:
    """All that depends on the window length alone."""

    def __init__(self, length: int) -> None:
        bands = band_count(length)
        count = round(OVERLAP * (length / (2 * bands) - 1)) + 1
        self.starts: Ints = np.linspace(0, length - 2 * bands, count).round().astype(np.intp)
        self.taper = np.sin(np.pi * (np.arange(2 * bands, dtype=np.float32) + 0.5) / (2 * bands))
        self.scatter = self._scatter()

        beats, centres = np.arange(2, min(length // 8, MOST_BEATS) + 1), beat_centres(bands)
        held = np.flatnonzero(centres < beats[-1] + 0.5)
        self.too_quick = bands - len(held)  # beats that so short a window cannot hold are left at 0
        self.pooling = gaussian_weights(np.log(beats + BEAT_OFFSET), np.log(centres[held] + BEAT_OFFSET), BEAT_BLUR)
        self.background = gaussian_weights(held, held, len(held) / 12)

    def __call__(self, block: Floats) -> Floats:
        span = np.ptp(block, axis=1, keepdims=True)
        # Offset and unit go in double precision; what is left fits single precision, which is twice as quick.
        unit = ((block - block.mean(axis=1, keepdims=True)) / np.where(span, span, np.inf)).astype(np.float32)
        return np.column_stack([self._levels(unit), self._beat(unit), np.where(span, self.scatter, 0.0)])

    def _levels(self, unit: Singles) -> Singles:
        """Welch's method, once with the segments levelled and once as they are."""
        segments = sliding_window_view(unit, len(self.taper), axis=1)[:, self.starts]
        segments -= (segments @ self.taper / self.taper.sum())[..., None]  # or a stuck stretch would leak its offset
        segments *= self.taper
        power = np.abs(fft.rfft(segments))[..., 1:] ** 2 + np.float32(1e-30)
        loudness = np.exp(np.log(power).mean(axis=2))
        lift = 1 / (loudness / loudness.mean(axis=1, keepdims=True) + 1 / MOST_LIFT)
        spectra = np.stack([lift, np.ones_like(lift)], axis=1) @ power
        return 10 * np.log10(spectra / spectra.mean(axis=2, keepdims=True) + DEEPEST).reshape(len(unit), -1)

    def _beat(self, unit: Singles) -> Singles:
        """Differencing keeps the shaft's slow swing out of the envelope."""
        envelope = np.abs(np.diff(unit, append=unit[:, -1:]))
        amplitude = np.sqrt(np.abs(fft.rfft(envelope)[:, 2 : 2 + len(self.pooling)]) ** 2 @ self.pooling)
        background = amplitude @ self.background
        return np.pad((amplitude - background) / (background + np.float32(1e-20)), ((0, 0), (0, self.too_quick)))

    def _scatter(self) -> float:
        """Welch's variance for overlapping segments of Gaussian noise, carried over to dB²."""
        starts, taper = self.starts, self.taper
        shared = (np.correlate(taper, taper, "full")[len(taper) - 1 :] / (taper @ taper)) ** 2
        gaps = np.concatenate([starts[apart:] - starts[:-apart] for apart in range(1, OVERLAP + 1)])
        variance = (len(starts) + 2 * float(shared[gaps[gaps < len(taper)]].sum())) / len(starts) ** 2
        return (10 / np.log(10)) ** 2 * (variance + variance**2 / 2)


_analyser = lru_cache(maxsize=8)(_Analyser)


def gaussian_weights(positions: NDArray[np.number], centres: NDArray[np.number], width: float) -> Singles:
    """(position, centre): weighted means around each centre. The tails are cut, or a far peak would fill a valley."""
    gaps = np.abs(positions[:, None] - centres) / width
    weights = np.exp(-(gaps**2) / 2) * (gaps <= 4)
    return (weights / weights.sum(axis=0)).astype(np.float32)


class BandSpectrum(WindowFeatures):
    """One row per window, which `Spectra.of` takes apart. The rate only puts the bands on an axis in Hz."""

    def __init__(self, rate: float | None = None) -> None:
        self.rate = rate

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        rate = positive(self.rate, "The sampling rate")
        analyser = _analyser(as_windows(windows[:1], min_length=FEWEST_SAMPLES).shape[1])
        return in_blocks(lambda block: np.column_stack([analyser(block), np.full(len(block), rate)]), windows)

    def _names(self) -> list[str]:
        bands = range(1, band_count(getattr(self, "n_features_in_", MOST_BANDS * SAMPLES_PER_BAND)) + 1)
        return [*(f"{curve} {band}" for curve in CURVES for band in bands), "scatter", "rate"]
