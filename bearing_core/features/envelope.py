"""Envelope spectra: how the loudness of a frequency band beats, whatever the band sounds like.

A damaged bearing rings some resonance at every impact. The resonance belongs to the machine, the rhythm to the fault.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.errors import InputError

ComplexSpectra = NDArray[np.complex64]
Band = tuple[float, float]  # lower and upper edge, as shares of half the sampling rate

SLIP = 0.02  # rolling elements slide a little, so a rhythm may be this far from its fault frequency


def as_orders(orders: FaultOrders | str | None) -> FaultOrders:
    if isinstance(orders, str):
        return FaultOrders.parse(orders)
    if not isinstance(orders, FaultOrders):
        raise InputError(f"The bearing must be given as its fault orders or as text such as '6205', not {orders!r}.")
    return orders


def check_rate(rate: float, *, rpm: float, highest: float) -> None:
    """Refuse a sampling rate at which no band can beat as fast as `highest`, in Hz."""
    if rate < 2 * highest:
        raise InputError(
            f"At {rpm:g} rpm this bearing's fault frequencies and their harmonics need a sampling rate of at least "
            f"{2 * highest:,.0f} Hz, not {rate:g} Hz."
        )


def normalised(samples: NDArray[np.floating]) -> NDArray[np.float32]:
    """Each row free of its offset and its gain, with a peak of 1. Single precision is then enough, and faster."""
    centred = samples - samples.mean(axis=-1, keepdims=True, dtype=np.float64)
    peak = np.abs(centred).max(axis=-1, keepdims=True)
    return (centred / np.where(peak > 0, peak, 1)).astype(np.float32)


def spectra_of(rows: NDArray[np.float32], *, tapered: float = 0.05) -> ComplexSpectra:
    """The Fourier transform of each row about its mean.

    A share of each end is `tapered`, or the step between the two ends would count as an impact. Half gives Hann.
    """
    return fft.rfft((rows - rows.mean(axis=1, keepdims=True)) * _taper(rows.shape[1], tapered))


def whitened(spectra: ComplexSpectra) -> ComplexSpectra:
    """Every frequency at one level (cepstral pre-whitening): tones and resonances go, the timing of impacts stays."""
    return spectra * (1 / np.maximum(np.abs(spectra), np.float32(1e-20)))


def halving_bands(narrowest: float, *, levels: int) -> list[Band]:
    """The whole range, then its halves, quarters and so on, each overlapping its neighbour by half."""
    widths = [2.0**-level for level in range(levels) if not level or 2.0**-level >= narrowest]
    return [(step * width / 2, step * width / 2 + width) for width in widths for step in range(round(2 / width) - 1)]


def envelope_depth(spectra: ComplexSpectra, band: Band, *, bins: int, tapered: float = 0.5, finer: int = 1) -> Floats:
    """The first `bins` of each row's squared-envelope spectrum in a band, at `finer` points per bin.

    The unit is modulation depth: power that varies as 1 + m·cos(2πft) gives m at f. Sharp impacts in silence give 2.
    """
    low, high = (round(edge * spectra.shape[1]) for edge in band)
    # Just enough points that no beat within the band folds back onto the bins that are kept.
    length = fft.next_fast_len(max(high - low, bins) + bins, real=True)
    analytic = fft.ifft(spectra[:, low:high], length)
    taper = _taper(length, tapered)
    envelopes = (analytic.real**2 + analytic.imag**2) * taper
    total = envelopes.sum(axis=1, keepdims=True)
    beats = fft.rfft(envelopes - total / taper.sum() * taper, finer * length)[:, : finer * bins]
    return np.abs(beats) * (2 / np.maximum(total, 1e-30, dtype=np.float64))


def _taper(length: int, share: float) -> NDArray[np.float32]:
    """Ones, with a raised cosine over a share of each end."""
    edge = max(1, int(share * length))
    taper = np.ones(length, dtype=np.float32)
    taper[:edge] = np.sin((np.arange(edge, dtype=np.float32) + 0.5) * (np.pi / 2 / edge)) ** 2
    taper[-edge:] = taper[:edge][::-1]
    return taper
