"""The features that a reviewer asks for: the log spectrum, the usual indicators, and wavelet packet energies."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats, as_windows, whole_number
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks

FLOOR = 1e-12  # of a window's mean power: it keeps the logarithm finite, in any unit
STATISTICS = (
    *("Log RMS", "Log peak to peak", "Skewness", "Log kurtosis"),
    *("Crest factor", "Shape factor", "Impulse factor", "Clearance factor"),
    *("Spectral centroid", "RMS frequency", "Spectral spread", "Spectral entropy"),
)


def _relative(power: Floats) -> Floats:
    """Each row over its own mean. A constant window counts as flat."""
    mean = power.mean(axis=1, keepdims=True)
    return np.divide(power, mean, out=np.ones_like(power), where=mean > 0) + FLOOR


def _centred(windows: Floats) -> Floats:
    return windows - windows.mean(axis=-1, keepdims=True)


def log_spectrum(windows: Floats, *, segment: int) -> Floats:
    """Welch's power spectrum in dB, less its mean over the bins, from the first bin above 0 Hz to the last below half
    the rate. Segments have a Hann taper and overlap by half. White noise gives about 0 dB throughout.
    """
    segments = _centred(sliding_window_view(windows, segment, axis=1)[:, :: segment - segment // 2])
    segments *= np.hanning(segment + 1)[:-1]
    spectra = fft.rfft(segments)[..., 1 : (segment + 1) // 2]
    return _centred(10 * np.log10(_relative((spectra.real**2 + spectra.imag**2).sum(axis=1))))


def statistics(windows: Floats) -> Floats:
    """The `STATISTICS`, with frequencies in cycles per sample. A sine has kurtosis 1.5 and crest factor √2."""
    if not np.ptp(windows, axis=1).all():
        raise InputError("A window never changes, so it has no kurtosis or crest factor.")
    rms = windows.std(axis=1)
    standard = _centred(windows) / rms[:, np.newaxis]
    size, squared = np.abs(standard), standard**2
    peak, mean_size = size.max(axis=1), size.mean(axis=1)
    moments = [(squared * standard).mean(axis=1), np.log((squared**2).mean(axis=1))]
    factors = [peak, 1 / mean_size, peak / mean_size, peak / np.sqrt(size).mean(axis=1) ** 2]

    frequencies = fft.rfftfreq(windows.shape[1])[1:]
    shares = _relative(np.abs(fft.rfft(standard)[:, 1:]) ** 2) / len(frequencies)
    centroid, mean_square = np.vecdot(shares, frequencies), np.vecdot(shares, frequencies**2)
    spread = np.sqrt(np.maximum(mean_square - centroid**2, 0))
    entropy = -np.vecdot(shares, np.log(shares)) / np.log(len(frequencies))
    levels = [np.log(rms), np.log(np.ptp(windows, axis=1))]
    return np.column_stack([*levels, *moments, *factors, centroid, np.sqrt(mean_square), spread, entropy])


def wavelet_packets(windows: Floats, *, wavelet: str, level: int) -> Floats:
    """The energy of each of the 2^level packets in dB, less their mean, from the lowest band to the highest."""
    import pywt  # slow to import, and most runs never need it

    tree = pywt.WaveletPacket(_centred(windows), wavelet, mode="periodization", maxlevel=level, axis=1)
    energies = np.column_stack([np.vecdot(node.data, node.data) for node in tree.get_level(level, order="freq")])
    return _centred(10 * np.log10(_relative(energies)))


class LogSpectrum(WindowFeatures):
    """`log_spectrum`, whose `segment` is cut to the window's length if that is shorter. Loudness plays no part."""

    def __init__(self, segment: int = 512) -> None:
        self.segment = segment

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        whole_number(self.segment, "The number of samples in a segment", 8)
        segment = min(self.segment, as_windows(windows, min_length=8).shape[1])
        return in_blocks(lambda block: log_spectrum(block, segment=segment), windows)

    def _names(self) -> list[str]:
        return [f"Bin {number}" for number in range(1, (min(self.segment, self.n_features_in_) + 1) // 2)]


class Statistics(WindowFeatures):
    """`statistics`. They differ in unit, so standardise them."""

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        return in_blocks(statistics, as_windows(windows, min_length=8))

    def _names(self) -> list[str]:
        return list(STATISTICS)


class WaveletPackets(WindowFeatures):
    """`wavelet_packets`, for any discrete wavelet that PyWavelets knows. Loudness plays no part."""

    def __init__(self, wavelet: str = "db4", level: int = 5) -> None:
        self.wavelet = wavelet
        self.level = level

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        whole_number(self.level, "The level", 1, 12)
        windows = as_windows(windows, min_length=2**self.level)
        return in_blocks(lambda block: wavelet_packets(block, wavelet=self.wavelet, level=self.level), windows)

    def _names(self) -> list[str]:
        return [f"Band {number + 1}" for number in range(2**self.level)]
