"""The envelope spectrum, which every method shares: how the level of a frequency band varies with time.

Each impact in a damaged bearing rings some resonance. The resonance belongs to the machine, the rate to the fault.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.errors import InputError

ComplexSpectra = NDArray[np.complex64]
Depths = NDArray[np.float32]
Band = tuple[float, float]  # lower and upper edge, as shares of half the sampling rate

QUARTERS = ((0.0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1.0))
TAPERED, END_TAPER = 0.25, 0.05
WHITENING_WIDTH = 1 / 32  # of the whole frequency range
TONE_LIMIT = 5.0
CLIP_LIMIT = 1.4  # times the peak that a quarter of the spans reach, since a damaged ball strikes only now and then


def highest_harmonic(orders: FaultOrders) -> float:
    """The order up to which an envelope spectrum must reach to hold three harmonics of every fault frequency."""
    return 3.5 * max(orders.inner, orders.ball)


def check_rate(rate: float, *, rpm: float, orders: FaultOrders) -> None:
    """Refuse a sampling rate at which no envelope can reach the `highest_harmonic`."""
    highest = highest_harmonic(orders) * rpm / 60
    if rate < 2 * highest:
        raise InputError(
            f"At {rpm:g} rpm this bearing's fault frequencies and their harmonics need a sampling rate of at least "
            f"{2 * highest:,.0f} Hz, not {rate:g} Hz."
        )


def mean_and_peak(samples: NDArray[np.floating], axis: int | None = -1) -> tuple[Floats, Floats]:
    """The peak is about the mean, and exactly 0 for a constant. Both keep their axis."""
    mean = samples.mean(axis=axis, keepdims=True, dtype=np.float64)
    high, low = samples.max(axis=axis, keepdims=True), samples.min(axis=axis, keepdims=True)
    return np.where(high == low, high, mean), np.where(high == low, 0, np.maximum(high - mean, mean - low))


def scaled(samples: NDArray[np.floating], mean: Floats, peak: Floats) -> NDArray[np.float32]:
    """Free of offset and gain. Single precision is then enough, and faster."""
    return np.divide(samples - mean, np.where(peak > 0, peak, 1), out=np.empty(samples.shape, np.float32))


def normalised(samples: NDArray[np.floating]) -> NDArray[np.float32]:
    """Each row less its mean, with a peak of 1."""
    return scaled(samples, *mean_and_peak(samples))


def segments(samples: NDArray[np.floating], length: int) -> NDArray[np.floating]:
    """Rows of about `length` samples that cover a recording, overlapping by about as much as their tapers."""
    length = fft.prev_fast_len(min(len(samples), length), real=True)
    count = 1 + round((len(samples) - length) / (length * (1 - TAPERED)))
    return sliding_window_view(samples, length)[np.linspace(0, len(samples) - length, count).astype(np.intp)]


def transformed(signal: NDArray[np.float32]) -> ComplexSpectra:
    """The Fourier transform of each row. Untapered, the step between the two ends would count as an impact."""
    return fft.rfft(signal * taper(signal.shape[1], END_TAPER), overwrite_x=True)


def dithered(spectra: ComplexSpectra) -> ComplexSpectra:
    """Or whitening would blow up the rounding errors of a noise-free signal, which are periodic with it."""
    level = np.sqrt(np.vecdot(spectra, spectra).real / spectra.shape[1])
    return spectra + level[:, None] * _dither(2 * spectra.shape[1] - 2)


def flattened(spectra: ComplexSpectra, *, tone_limit: float) -> ComplexSpectra:
    """Each transform divided by its own running mean, so that no resonance outweighs the rest.

    Tones are cut down to `tone_limit` times that mean, since any two of them modulate the envelope. A limit of 0 sets
    every frequency to one level (cepstral pre-whitening).
    """
    level = np.abs(spectra)
    if tone_limit:
        mean = ndimage.uniform_filter1d(level, max(1, round(WHITENING_WIDTH * level.shape[1])), axis=1)
        level = np.maximum(mean, level / np.float32(tone_limit))
    return spectra * (1 / np.maximum(level, np.float32(1e-20)))


def whiten(rows: NDArray[np.floating], *, tone_limit: float = TONE_LIMIT) -> ComplexSpectra:
    """The `flattened` transform of each row. Gain and offset make no difference."""
    return flattened(dithered(transformed(normalised(rows))), tone_limit=tone_limit)


def envelope_spectra(
    spectra: ComplexSpectra,
    *,
    bins: int,
    bands: Sequence[Band] = QUARTERS,
    squared: bool = True,
    tapered: float = TAPERED,
    finer: int = 1,
    spans: int = 0,
) -> Depths:
    """The envelope spectrum of each row of `whiten` in each band, of shape (rows, bands, finer × bins).

    Point i lies at i / finer cycles per row. The unit is modulation depth: an envelope that varies as 1 + m·cos(2πft)
    gives m at f, and sharp impacts in silence give 2 at every harmonic. A share of each end is `tapered`; half gives
    Hann. Given a number of `spans` per row, each long enough to hold an impact, rare louder impacts are clipped.
    """
    depths = np.empty((len(spectra), len(bands), finer * bins), dtype=np.float32)
    for position, band in enumerate(bands):
        low, high = (round(edge * spectra.shape[1]) for edge in band)
        # Just enough points that no line of the squared envelope folds back onto the bins that are kept.
        length = fft.next_fast_len(max(high - low, bins) + bins, real=True)
        envelopes = np.abs(fft.ifft(spectra[:, low:high], length))
        if spans:
            peaks = envelopes[:, : length // spans * spans].reshape(len(spectra), spans, -1).max(axis=2)
            usual = np.sort(peaks, axis=1)[:, 3 * (spans - 1) // 4, None]
            np.minimum(envelopes, np.float32(CLIP_LIMIT) * usual, out=envelopes)
        if squared:
            envelopes *= envelopes
        weights = taper(length, tapered)
        envelopes *= weights
        total = envelopes.sum(axis=1, keepdims=True)
        envelopes -= total / weights.sum() * weights
        lines = fft.rfft(envelopes, finer * length)[:, : finer * bins]
        depths[:, position] = np.abs(lines) * (2 / np.maximum(total, np.float32(1e-30)))
    return depths


def noise_floor(spectra: NDArray[np.floating], width: int) -> NDArray[np.floating]:
    """The running median over `width` points of the last axis: the level between the lines."""
    points = spectra.shape[-1]
    width = min(width, points)
    step = max(1, width // 4)
    medians = np.sort(sliding_window_view(spectra, width, axis=-1)[..., ::step, :], axis=-1)[..., width // 2]
    places = np.clip((np.arange(points) - width // 2) / step, 0, medians.shape[-1] - 1)
    below = places.astype(np.intp)
    share = (places - below).astype(spectra.dtype)
    return medians[..., below] * (1 - share) + medians[..., np.ceil(places).astype(np.intp)] * share


@lru_cache(maxsize=4)
def _dither(length: int) -> ComplexSpectra:
    """White noise 60 dB below a transform of unit RMS."""
    noise = np.random.default_rng(0).standard_normal((1, length), dtype=np.float32)
    return transformed(noise) * np.float32(1e-3 / length**0.5)


def taper(length: int, share: float) -> NDArray[np.float32]:
    """Ones, with a raised cosine over a share of each end."""
    edge = max(1, int(share * length))
    weights = np.ones(length, dtype=np.float32)
    weights[:edge] = np.sin((np.arange(edge, dtype=np.float32) + 0.5) * (np.pi / 2 / edge)) ** 2
    weights[-edge:] = weights[:edge][::-1]
    return weights
