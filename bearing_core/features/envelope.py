"""Envelope spectra: how the loudness of a frequency band beats, whatever the band sounds like.

A damaged bearing rings some resonance at every impact. The resonance belongs to the machine, the rhythm to the fault.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.errors import InputError

Spectra = NDArray[np.complex64]
Band = tuple[float, float]  # lower and upper edge, as shares of half the sampling rate

DITHER = 3e-4  # 80 dB below the peak


def as_orders(orders: FaultOrders | str | None) -> FaultOrders:
    if isinstance(orders, str):
        return FaultOrders.parse(orders)
    if not isinstance(orders, FaultOrders):
        raise InputError(f"The bearing must be given as its fault orders or as text such as '6205', not {orders!r}.")
    return orders


def spectra_of(windows: NDArray[np.floating], *, tapered: float = 0.05) -> Spectra:
    """The Fourier transform of each row, free of its offset and its gain.

    A share of each end is `tapered`, or the step between the two ends would count as an impact. Half gives Hann.
    """
    centred = windows - windows.mean(axis=1, keepdims=True, dtype=np.float64)
    peak = np.abs(centred).max(axis=1, keepdims=True)
    scaled = (centred / np.where(peak > 0, peak, 1)).astype(np.float32)
    # Whitening would blow up rounding errors, which beat in time with a noise-free tone. Faint noise buries them.
    scaled += DITHER * (np.random.default_rng(0).random(windows.shape[1], dtype=np.float32) - 0.5)
    edge = max(1, int(tapered * windows.shape[1]))
    ramp = hann(2 * edge)[:edge]
    scaled[:, :edge] *= ramp
    scaled[:, -edge:] *= ramp[::-1]
    return fft.rfft(scaled)


def whitened(spectra: Spectra) -> Spectra:
    """Every frequency at one level (cepstral pre-whitening): tones and resonances go, the timing of impacts stays."""
    return spectra * (1 / np.maximum(np.abs(spectra), np.float32(1e-20)))


def hann(length: int) -> NDArray[np.float32]:
    return (np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 2).astype(np.float32)


def halving_bands(narrowest: float, *, levels: int) -> list[Band]:
    """The whole range, then its halves, quarters and so on, each overlapping its neighbour by half."""
    widths = [2.0**-level for level in range(levels) if not level or 2.0**-level >= narrowest]
    return [(step * width / 2, step * width / 2 + width) for width in widths for step in range(round(2 / width) - 1)]


def squared_envelopes(spectra: Spectra, band: Band, *, bins: int) -> NDArray[np.float32]:
    """Each row's squared envelope in a band, on just enough points to keep its first `bins` Fourier bins exact."""
    low, high = (round(edge * spectra.shape[1]) for edge in band)
    analytic = fft.ifft(spectra[:, low:high], fft.next_fast_len(max(high - low, bins) + bins, real=True))
    return analytic.real**2 + analytic.imag**2


def envelope_power(spectra: Spectra, band: Band, *, bins: int) -> Floats:
    """The first `bins` of each row's squared-envelope spectrum, as squared modulation depth.

    A band whose power varies as 1 + m·cos(2πft) gives m² at f. Sharp impacts in silence give 4, the most there is.
    """
    envelopes = squared_envelopes(spectra, band, bins=bins)
    taper = hann(envelopes.shape[1])
    taper /= taper.sum()
    level = (envelopes @ taper)[:, None]
    beats = fft.rfft((envelopes - level) * taper)[:, :bins]
    return (2 * np.abs(beats).astype(np.float64) / np.maximum(level, 1e-30)) ** 2
