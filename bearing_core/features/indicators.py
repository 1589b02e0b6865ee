"""How loud and how spiky a recording is, in its own unit. No method sees these, so the methods stay free of gain."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.data.recording import Recording
from bearing_core.data.units import ACCELERATION, VELOCITY, normalise_unit
from bearing_core.features.envelope import TAPERED, taper
from bearing_core.features.spectrum import Singles

VELOCITY_BAND = (10.0, 1000.0)  # Hz, as in ISO 20816
SEGMENT_SECONDS, MOST_SEGMENTS = 1.0, 80  # they cover a minute, and are spread over a longer recording
TITLES = {"rms": "RMS", "peak": "Peak", "crest_factor": "Crest factor", "kurtosis": "Kurtosis"}
TITLES |= {"velocity_rms": "Velocity RMS"}


@dataclass(frozen=True)
class Indicators:
    """About the mean. A sine of height A has RMS A/√2, crest factor √2 and kurtosis 1.5; noise has kurtosis 3."""

    rms: float
    peak: float
    crest_factor: float | None  # None for a constant signal, as is the kurtosis
    kurtosis: float | None
    velocity_rms: float | None  # mm/s within VELOCITY_BAND; None unless the unit is known and that band was recorded
    unit: str | None  # of `rms` and `peak`

    def unit_of(self, name: str) -> str | None:
        return {"rms": self.unit, "peak": self.unit, "velocity_rms": "mm/s"}.get(name)

    def spelled(self, name: str) -> str | None:
        value = getattr(self, name)
        return None if value is None else f"{_three_digits(value):g} {self.unit_of(name) or ''}".strip()

    def __str__(self) -> str:
        return " · ".join(f"{title} {text}" for name, title in TITLES.items() if (text := self.spelled(name)))


def _three_digits(value: float) -> float:
    return float(f"{value:.3g}")


def indicator_record(found: Indicators | None) -> dict[str, float | str | None]:
    """Plain values, for JSON and CSV."""
    values = {name: getattr(found, name, None) for name in TITLES}
    rounded = {name: value and float(f"{value:.5g}") for name, value in values.items()}
    return {**rounded, "unit": found.unit if found else None}


def indicator_cells(found: Indicators | None) -> dict[str, str | None]:
    """With titles and units, for a table."""
    return {title: found.spelled(name) if found else None for name, title in TITLES.items()}


@dataclass(frozen=True, eq=False)
class PowerSpectrum:
    """Welch's estimate before its rows are averaged. Each row sums to the mean square of its segment, over `peak`²."""

    rows: Singles  # the segments, less their mean and over `peak`
    power: Singles
    step: float  # Hz
    peak: float


def power_spectrum(rows: Singles, *, rate: float, peak: float) -> PowerSpectrum:
    """Of rows that are free of their mean."""
    lines = fft.rfft(rows * _weights(rows.shape[1]), overwrite_x=True)
    return PowerSpectrum(rows, lines.real**2 + lines.imag**2, rate / rows.shape[1], peak)


@lru_cache(maxsize=4)
def _weights(length: int) -> Singles:
    weights = taper(length, TAPERED)
    return weights * np.float32((2 / length / float(weights @ weights)) ** 0.5)


def unit_peak(samples: NDArray[np.floating]) -> tuple[Singles, float]:
    """The samples less their mean and with a peak of 1, in single precision; and the peak that they had."""
    mean = samples.mean(dtype=np.float64)
    high, low = samples.max(), samples.min()
    if high == low:
        return np.zeros(samples.shape, np.float32), 0.0
    peak = float(max(high - mean, mean - low))
    return np.multiply(samples - mean, 1 / peak, out=np.empty(samples.shape, np.float32), casting="same_kind"), peak


def measure_level(recording: Recording) -> tuple[Indicators, PowerSpectrum]:
    signal, peak = unit_peak(recording.samples)
    length = max(1, round(SEGMENT_SECONDS * recording.rate))
    if len(signal) < 2 * length:
        rows = signal[None, : fft.prev_fast_len(len(signal), real=True)]
    else:
        length = fft.prev_fast_len(length, real=True)
        count = min(round(len(signal) / length / (1 - TAPERED)), MOST_SEGMENTS)
        rows = sliding_window_view(signal, length)[np.linspace(0, len(signal) - length, count).astype(np.intp)]
        rows -= rows.mean(axis=1, keepdims=True)
    spectrum, unit = power_spectrum(rows, rate=recording.rate, peak=peak), normalise_unit(recording.unit)
    squares = signal * signal
    mean_square = float(squares.sum()) / len(signal)
    squares *= squares
    crest, kurtosis = (mean_square**-0.5, float(squares.sum()) / len(signal) / mean_square**2) if peak else (None, None)
    return Indicators(peak * mean_square**0.5, peak, crest, kurtosis, _velocity_rms(spectrum, unit), unit), spectrum


def indicators(recording: Recording) -> Indicators:
    """RMS, peak, crest factor and kurtosis, and the velocity RMS from 10 to 1,000 Hz where the unit is known."""
    return measure_level(recording)[0]


def _velocity_rms(spectrum: PowerSpectrum, unit: str | None) -> float | None:
    """Acceleration becomes velocity by dividing each line by 2πf."""
    low, high = (edge / spectrum.step for edge in VELOCITY_BAND)
    if (unit not in ACCELERATION and unit not in VELOCITY) or round(low, 1) < 1 or high >= spectrum.power.shape[1]:
        return None
    lines = np.arange(round(low), round(high) + 1)
    power: Floats = spectrum.power[:, lines[0] : lines[-1] + 1].mean(axis=0, dtype=np.float64)
    gain = ACCELERATION[unit] / (2 * np.pi * spectrum.step * lines) if unit in ACCELERATION else VELOCITY[unit]
    return 1000 * spectrum.peak * float(np.sum(power * gain**2)) ** 0.5
