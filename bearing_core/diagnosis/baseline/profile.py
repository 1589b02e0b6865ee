"""What a baseline compares: a recording's level in each frequency band, and the lines of its envelope spectrum."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from bearing_core.arrays import Floats, Ints
from bearing_core.features.envelope import QUARTERS, envelope_spectra, noise_floor, whiten
from bearing_core.features.indicators import Segments
from bearing_core.features.spectrum import USUAL_BANDS, Singles

BANDS = 32
EDGES = np.array([1 / BANDS, *range(1, BANDS + 1)]) / BANDS  # as shares of half the rate; below the first lies drift
SPEED_WANDER = 0.01  # lines move this much at one speed setting, and may cross the edge of a band
DEEPEST = 1e-9  # of the whole power; below it lie only rounding errors
# In dB², of the level of a band of noise, times its number of lines. The taper makes 1.4 lines worth one.
LEVEL_VARIANCE = 1.4 * (10 / np.log(10)) ** 2
PIECES, SHORTEST_PIECE = 4, 2048  # four short transforms take a third of the time of one long one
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


def profile_of(segments: Segments, *, samples: int) -> Profile:
    """`samples` is the length of what was cut into the segments, which may overlap."""
    count, length = segments.rows.shape
    pieces = PIECES if length >= PIECES * SHORTEST_PIECE else 1
    lines = segments.power(pieces)
    starts, lower, upper, variance = _layout(lines.shape[1] - 1, pieces)
    sums = np.zeros((count, len(starts) + 1))
    np.cumsum(np.add.reduceat(lines, starts, axis=1), axis=1, dtype=np.float64, out=sums[:, 1:])
    total = float(sums[:, -1].sum()) / count
    power = sums[:, upper] - sums[:, lower] + (DEEPEST * total + 1e-300)
    levels = 10 * np.log10(power.sum(axis=0)) + (20 * math.log10(segments.peak or 1) - 10 * math.log10(count))
    wander = np.zeros(BANDS)
    if count > 1:
        wander = np.maximum(np.var(10 * np.log10(power[:, BANDS : 2 * BANDS]), axis=0, ddof=1) - variance, 0)
    return Profile(
        levels[: 3 * BANDS].reshape(3, BANDS),
        variance * (length / min(samples, count * length)),
        wander,
        segments.peak * total**0.5,
        levels[3 * BANDS :].astype(np.float32),
    )


@lru_cache(maxsize=4)
def _layout(last: int, pieces: int) -> tuple[Ints, Ints, Ints, Floats]:
    """The lines at which any band starts or ends; for each band its two places among those; and each band's variance.

    The bands come at three stretches of the frequency axis, and then the finer ones.
    """
    edges = np.outer([1 - SPEED_WANDER, 1, 1 + SPEED_WANDER], EDGES * last).round().astype(np.intp)
    edges = np.minimum(np.maximum(edges, np.arange(len(EDGES)) + 1), last)
    fine = np.arange(USUAL_BANDS + 1) * last // USUAL_BANDS
    lower, upper = np.append(edges[:, :-1], fine[:-1]), np.append(edges[:, 1:], fine[1:])
    starts = np.union1d(lower, upper)
    variance = LEVEL_VARIANCE / pieces / np.maximum(np.diff(edges[1]), 1)
    return starts, np.searchsorted(starts, lower), np.searchsorted(starts, upper), variance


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


def envelope_lines(segments: Segments) -> EnvelopeLines:
    rows = segments.rows[:: -(-len(segments.rows) // MOST_SEGMENTS)]
    bins = max(2, min(round(HIGHEST_LINE / segments.step), rows.shape[1] // 2 // len(QUARTERS)))
    depths = np.sqrt(np.mean(envelope_spectra(whiten(rows), bins=bins) ** 2, axis=0))
    return EnvelopeLines(np.arange(bins) * segments.step, depths, len(rows))
