"""Measuring one stretch of a recording: its envelope spectra, and the peaks that there are to explain."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, special

from bearing_core.arrays import Bools, Floats
from bearing_core.diagnosis.locate.tuning import Tuning
from bearing_core.features.envelope import (
    ComplexSpectra,
    dithered,
    envelope_spectra,
    flattened,
    noise_floor,
    normalised,
    segments,
    taper,
    transformed,
)

# The whole range, its overlapping quarters, and two low bands for recordings sampled far above their resonances.
BANDS = ((0.0, 1.0), *((step / 8, step / 8 + 0.25) for step in range(7)), (0.0, 0.125), (0.0, 0.0625))
HARMONICS = 4
FINER = 2  # points per bin
FALSE_ALARM = 1e-3  # the chance that noise lifts all the harmonics of some rate, in some band, over the noise level
MAX_PEAKS = 48
PEAK_WIDTH = 1.5  # bins, of a steady line at half its power
CAGE_TURNS = 3  # every fault strikes within this many turns, even the cage's
MAINS_HZ = np.outer((50, 60), np.arange(1, 7)).ravel()
MAINS_TOLERANCE = 0.002


@dataclass(frozen=True, eq=False)
class Peaks:
    """Strongest first."""

    hertz: Floats
    weights: Floats  # shares of all that there is to explain
    widths: Floats  # Hz


@dataclass(frozen=True, eq=False)
class Transform:
    """Of the signal's own segments. They overlap, so they are worth only so many `averages`."""

    rows: ComplexSpectra
    resolution: float  # Hz between bins
    averages: float

    def lines(self, bins: int, *, floor_bins: int) -> tuple[Floats, Floats, Floats]:
        """The peaks in the lowest `bins`: Hz, power over the floor, and width."""
        length = fft.next_fast_len(2 * bins + 8, real=True)
        slow = fft.irfft(self.rows, length) * taper(length, 0.5)  # the signal, with no more samples than these need
        spectra = fft.rfft(slow, FINER * length)[:, : FINER * bins]
        power = (np.abs(spectra).astype(np.float64) ** 2).mean(axis=0, keepdims=True)
        floor, noise = _levels(power, self.averages, tried=bins, width=FINER * floor_bins)
        return _peaks(power / floor - 1, (power - noise) / floor, self.resolution / FINER)


@dataclass(frozen=True, eq=False)
class Spectra:
    """One row per band, in squared modulation depth, and a point every `step` Hz."""

    power: Floats
    floor: Floats  # the mean of `power` between its lines
    noise: Floats  # what a line must exceed
    step: float
    peaks: Peaks
    signal_peaks: Peaks  # of the signal's own spectrum at low frequencies, where unbalance shows the shaft speed
    signal: Transform

    @property
    def highest(self) -> float:
        return (self.power.shape[1] - 1) * self.step

    def at(self, hertz: Floats) -> Floats:
        """Each band's power at these frequencies, give or take a point; nothing beyond the spectrum's end."""
        points = np.rint(hertz / self.step).astype(np.intp)[..., None] + np.arange(-1, 2)
        return self.power.take(points, axis=1, mode="clip").max(axis=-1) * (hertz < self.highest)

    def depths(self, harmonics: Floats, shaft: float | None) -> Floats:
        """Each band's typical depth over the harmonics in the last axis, less noise and the shaft's nearest line.

        Impacts have all their harmonics, so the mean is of square roots, which one deep line cannot carry.
        """
        background = self.noise.take(np.rint(harmonics / self.step).astype(np.intp), axis=1, mode="clip")
        if shaft:
            nearest = np.rint(harmonics / shaft) * shaft
            resolved = (np.abs(harmonics - nearest) > FINER * self.step) & (nearest > 0)
            beside = self.power.take(np.rint(nearest / self.step).astype(np.intp), axis=1, mode="clip")
            background = np.maximum(background, beside * resolved)
        return (np.maximum(self.at(harmonics) - background, 0) ** 0.25).mean(axis=-1) ** 2


def measure(samples: NDArray[np.floating], *, rate: float, shaft: float, highest: float, tuning: Tuning) -> Spectra:
    """Spectra up to `highest` Hz, averaged over segments, for a shaft that turns about `shaft` times a second."""
    rows = segments(samples, int(tuning.segment_turns * rate / shaft))
    length = rows.shape[1]
    turns, step = length / rate * shaft, rate / length / FINER
    bins = min(math.ceil(highest * length / rate), length // 2)
    signal = Transform(dithered(transformed(normalised(rows))), rate / length, len(samples) / length)
    spectra = flattened(signal.rows, tone_limit=tuning.tone_limit)
    each = envelope_spectra(spectra, bins=bins, bands=BANDS, finer=FINER, spans=int(turns / CAGE_TURNS)) ** 2
    power = each.mean(axis=0, dtype=np.float64)

    # A segment that holds a burst outweighs the others, and the average is then worth fewer of them.
    levels = each.mean(axis=2, dtype=np.float64) + 1e-30
    averages = np.minimum(levels.sum(axis=0) ** 2 / (levels**2).sum(axis=0), signal.averages)[:, None]
    floor, noise = _levels(power, averages, tried=len(BANDS) * bins, width=FINER * max(round(2 * turns), 64))
    hertz, energies, widths = _peaks(power - floor, power - noise, step)
    peaks = Peaks(hertz, energies / (energies.sum() or 1), widths)

    low = min(math.ceil((HARMONICS + 0.5) * turns), bins)
    hertz, ratios, widths = signal.lines(low, floor_bins=max(round(turns), 24))
    # A two-pole motor turns just below the frequency of its hum, and a four-pole one below half of it.
    hertz, ratios, widths = (column[~at_mains(hertz)] for column in (hertz, ratios, widths))
    # The floor has its share too, or a peak of noise in an empty spectrum would settle the speed.
    weights = np.sqrt(ratios) / (np.sqrt(ratios).sum() + math.sqrt(FINER * low))
    return Spectra(power, floor, noise, step, peaks, Peaks(hertz, weights, widths), signal)


def at_mains(hertz: Floats | float) -> Bools:
    """Whether frequencies are multiples of 50 or 60 Hz, up to the sixth, at which a rectifier ripples."""
    return np.asarray((np.abs(np.divide.outer(hertz, MAINS_HZ) - 1) <= MAINS_TOLERANCE).any(axis=-1))


def _levels(power: Floats, averages: Floats | float, *, tried: int, width: int) -> tuple[Floats, Floats]:
    """The mean of the noise, and what a line must exceed if so many rates are `tried`. Noise is gamma-distributed."""
    chance = (FALSE_ALARM / tried) ** (1 / HARMONICS)
    scale = noise_floor(power, width) / special.gammaincinv(averages, 0.5) + 1e-30
    return scale * averages, scale * special.gammainccinv(averages, chance)


def _peaks(above_floor: Floats, above_noise: Floats, step: float) -> tuple[Floats, Floats, Floats]:
    """The frequencies, heights and widths of the highest peaks of the bands' mean. Impacts show in many bands."""
    heights = np.maximum(above_noise, 0).mean(axis=0)
    tops = np.flatnonzero((heights > 0) & (heights == ndimage.maximum_filter1d(heights, 2 * FINER + 1)))
    tops = tops[(tops > 2 * FINER) & (tops < len(heights) - 1)]
    tops = tops[np.argsort(-heights[tops])[: 2 * MAX_PEAKS]]

    reach = 8 * FINER
    around = np.clip(tops[:, None] + np.arange(-reach, reach + 1), 0, len(heights) - 1)
    shapes = above_floor[above_noise[:, tops].argmax(axis=0)[:, None], around]
    # The top of a line is close to a parabola in log power.
    before, top, after = np.log(np.maximum(shapes[:, reach - 1 : reach + 2], 1e-2 * shapes[:, reach, None])).T
    hertz = step * (tops + np.clip((after - before) / np.maximum(2 * (2 * top - before - after), 1e-9), -1, 1))
    high = shapes > shapes[:, reach, None] / 2
    points = high[:, reach:].cumprod(axis=1).sum(axis=1) + high[:, reach - 1 :: -1].cumprod(axis=1).sum(axis=1)
    widths = step * np.maximum(points, FINER * PEAK_WIDTH)

    on_a_higher_one = np.tril(np.abs(hertz[:, None] - hertz) < widths, -1).any(axis=1)
    kept = np.flatnonzero(~on_a_higher_one)[:MAX_PEAKS]
    return hertz[kept], heights[tops[kept]], widths[kept]
