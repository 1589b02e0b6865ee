"""What a baseline compares: a recording's level in each frequency band, and the lines of its envelope spectrum."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from bearing_core.arrays import Floats, Ints
from bearing_core.features.envelope import QUARTERS, envelope_spectra, noise_floor, whiten
from bearing_core.features.indicators import PowerSpectrum
from bearing_core.features.spectrum import USUAL_BANDS, Singles

BANDS = 32
EDGES = np.array([1 / BANDS, *range(1, BANDS + 1)]) / BANDS  # as shares of half the rate; below the first lies drift
SPEED_WANDER = 0.01  # lines move this much at one speed setting, and may cross the edge of a band
DEEPEST = 1e-9  # of the whole power; below it lie only rounding errors
# In dB², of the level of a band of noise, times its number of lines. The taper makes 1.4 lines worth one.
LEVEL_VARIANCE = 1.4 * (10 / np.log(10)) ** 2
HIGHEST_LINE = 1000.0  # Hz
FEWEST_CYCLES = 4  # per segment; a slower line is only a drift
MOST_SEGMENTS = 4
FLOOR_POINTS = 64


@dataclass(frozen=True, eq=False)
class Profile:
    """It keeps no samples."""

    levels: Floats  # dB per band; the rows are for a frequency axis that is shrunk, as it is, and stretched
    noise: Floats  # the variance of a level that the recording's finite length alone causes, in dB²
    wander: Floats  # the variance between its segments beyond that
    rms: float
    spectrum: Singles  # dB in finer bands, to look at


def profile_of(spectrum: PowerSpectrum, *, samples: int) -> Profile:
    """`samples` is the length of what was cut into the spectrum's segments, which may overlap."""
    count, length = spectrum.rows.shape
    places, widths = _band_places(length)
    sums = np.cumsum(spectrum.power, axis=1, dtype=np.float64)
    total, gain = float(sums[:, -1].mean()), 20 * np.log10(spectrum.peak or 1)
    floor = DEEPEST * total + 1e-300
    bands = np.diff(sums[:, places]) + floor
    fine = np.diff(sums[:, np.arange(USUAL_BANDS + 1) * (length // 2) // USUAL_BANDS]).mean(axis=0) + floor
    variance = LEVEL_VARIANCE / widths
    wander = np.zeros(len(widths))
    if count > 1:
        wander = np.maximum(np.var(10 * np.log10(bands[:, 1]), axis=0, ddof=1) - variance, 0)
    levels, shown = 10 * np.log10(bands.mean(axis=0)) + gain, (10 * np.log10(fine) + gain).astype(np.float32)
    return Profile(levels, variance * length / samples, wander, spectrum.peak * total**0.5, shown)


@lru_cache(maxsize=4)
def _band_places(length: int) -> tuple[Ints, Floats]:
    """The last line below each edge, and how many lines each band holds. Every band has one at least."""
    edges = np.outer([1 - SPEED_WANDER, 1, 1 + SPEED_WANDER], EDGES * (length // 2)).round().astype(np.intp)
    order = np.arange(len(EDGES))
    places = np.minimum(np.maximum(edges, order), length // 2)
    return places, np.maximum(np.diff(places[1]), 1).astype(np.float64)


@dataclass(frozen=True, eq=False)
class EnvelopeLines:
    """Modulation depth, one row for each quarter of the frequency range."""

    hertz: Floats
    depths: Singles
    averages: int

    def above_noise(self, chance: float) -> np.ndarray:
        """Where a line stands. Noise alone puts one anywhere with this `chance`, as its power is gamma-distributed."""
        ratio = special.gammainccinv(self.averages, chance / self.depths.size) / special.gammaincinv(self.averages, 0.5)
        return (self.depths > np.sqrt(ratio) * noise_floor(self.depths, FLOOR_POINTS)) & (
            self.hertz >= FEWEST_CYCLES * self.hertz[1]
        )


def envelope_lines(spectrum: PowerSpectrum) -> EnvelopeLines:
    rows = spectrum.rows[:: -(-len(spectrum.rows) // MOST_SEGMENTS)]
    bins = max(2, min(round(HIGHEST_LINE / spectrum.step), rows.shape[1] // 2 // len(QUARTERS)))
    depths = np.sqrt(np.mean(envelope_spectra(whiten(rows), bins=bins) ** 2, axis=0))
    return EnvelopeLines(np.arange(bins) * spectrum.step, depths, len(rows))
