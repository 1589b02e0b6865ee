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
from bearing_core.features.envelope import TAPERED, mean_and_peak, scaled, taper
from bearing_core.features.spectrum import Singles

VELOCITY_BAND = (10.0, 1000.0)  # Hz, as in ISO 20816
SEGMENT_SECONDS, MOST_SEGMENTS = 1.0, 80  # they cover a minute, and are spread over a longer recording
BLOCK_SAMPLES = 2**16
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
class Segments:
    """Stretches of one recording, each less its mean and over the recording's `peak`."""

    rows: Singles
    rate: float
    peak: float

    @property
    def step(self) -> float:
        """Between the lines of a row's spectrum, in Hz."""
        return self.rate / self.rows.shape[1]

    def power(self, pieces: int = 1) -> Singles:
        """Each row's power spectrum, which sums to its mean square. Averaging over `pieces` is coarser and faster."""
        length = fft.prev_fast_len(self.rows.shape[1] // pieces, real=True)
        cut = self.rows[:, : pieces * length].reshape(len(self.rows), pieces, length)
        lines = fft.rfft(cut * _weights(length, pieces), overwrite_x=True)
        return (lines.real**2 + lines.imag**2).sum(axis=1)


@lru_cache(maxsize=4)
def _weights(length: int, pieces: int) -> Singles:
    weights = taper(length, TAPERED)
    return weights * np.float32((2 / length / pieces / float(weights @ weights)) ** 0.5)


def _blocks(samples: NDArray[np.floating]) -> list[slice]:
    """So that no temporary is as long as a long recording."""
    return [slice(start, start + BLOCK_SAMPLES) for start in range(0, len(samples), BLOCK_SAMPLES)]


def unit_peak(samples: NDArray[np.floating]) -> tuple[Singles, float]:
    """The samples less their mean and with a peak of 1, in single precision; and the peak that they had."""
    mean, peak = mean_and_peak(samples, axis=None)
    signal = np.empty(samples.shape, np.float32)
    for block in _blocks(samples):
        signal[block] = scaled(samples[block], mean, peak)
    return signal, peak.item()


def segments_of(signal: Singles, peak: float, *, rate: float) -> Segments:
    """Of what `unit_peak` gives."""
    length = max(1, round(SEGMENT_SECONDS * rate))
    if len(signal) < 2 * length:
        return Segments(signal[None, : fft.prev_fast_len(len(signal), real=True)], rate, peak)
    length = fft.prev_fast_len(length, real=True)
    count = min(round(len(signal) / length / (1 - TAPERED)), MOST_SEGMENTS)
    rows = sliding_window_view(signal, length)[np.linspace(0, len(signal) - length, count).astype(np.intp)]
    rows -= rows.mean(axis=1, keepdims=True)
    return Segments(rows, rate, peak)


def measure_level(recording: Recording) -> tuple[Indicators, Segments]:
    signal, peak = unit_peak(recording.samples)
    segments, unit = segments_of(signal, peak, rate=recording.rate), normalise_unit(recording.unit)
    squares = (np.square(signal[block]) for block in _blocks(signal))
    second, fourth = np.sum([(each.sum(), each @ each) for each in squares], axis=0, dtype=float) / len(signal)
    crest, kurtosis = (float(second**-0.5), float(fourth / second**2)) if peak else (None, None)
    return Indicators(float(peak * second**0.5), peak, crest, kurtosis, _velocity_rms(segments, unit), unit), segments


def indicators(recording: Recording) -> Indicators:
    """RMS, peak, crest factor and kurtosis, and the velocity RMS from 10 to 1,000 Hz where the unit is known."""
    return measure_level(recording)[0]


def _velocity_rms(segments: Segments, unit: str | None) -> float | None:
    """Acceleration becomes velocity by dividing each line by 2πf."""
    low, high = (edge / segments.step for edge in VELOCITY_BAND)
    if (unit not in ACCELERATION and unit not in VELOCITY) or round(low, 1) < 1 or high >= segments.rows.shape[1] // 2:
        return None
    lines = np.arange(round(low), round(high) + 1)
    power: Floats = segments.power()[:, lines[0] : lines[-1] + 1].mean(axis=0, dtype=np.float64)
    gain = ACCELERATION[unit] / (2 * np.pi * segments.step * lines) if unit in ACCELERATION else VELOCITY[unit]
    return 1000 * segments.peak * float(np.sum(power * gain**2)) ** 0.5
