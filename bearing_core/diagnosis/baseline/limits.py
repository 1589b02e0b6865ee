"""How far a band's level may stray from the baseline's: a prediction interval, from its scatter and its size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from bearing_core.arrays import Floats
from bearing_core.diagnosis.baseline.profile import Profile

DOUBLING_DB = 20 * np.log10(2)
ALARM_DISTANCE = 2.0
FEWEST_TO_TRIM, TRIMMED = 5, 0.1


@dataclass(frozen=True)
class Tuning:
    """`python -m benchmarks.trend` chooses `wander` with each rig left out. The others state a policy."""

    wander: float = 0.4  # dB: the least standard deviation of a band between recordings of a sound machine
    wander_weight: int = 10  # in recordings: how well that is taken to be known
    chance: float = 0.01  # that any band of a sound recording passes its limit
    line_chance: float = 1e-5  # that noise passes for a new envelope line, which makes a change an alarm
    line_growth: float = 1.5  # an envelope line this many times deeper than any near it in the baseline is new


TUNING = Tuning()


class Limits:
    """For the baseline's recordings under one condition."""

    def __init__(self, profiles: Sequence[Profile], tuning: Tuning) -> None:
        levels, count = np.array([profile.levels[1] for profile in profiles]), len(profiles)
        self.count, self.centre = count, np.median(levels, axis=0)
        self.rms = float(np.median([profile.rms for profile in profiles]))
        self.spectrum = np.median([profile.spectrum for profile in profiles], axis=0)
        self._noise = np.mean([profile.noise for profile in profiles], axis=0)
        squares = np.sort((levels - self.centre) ** 2, axis=0)
        if count >= FEWEST_TO_TRIM:  # winsorised, so that one knock on the housing does not blind the baseline
            squares = np.minimum(squares, squares[-1 - int(np.ceil(TRIMMED * count))])
        between = squares.sum(axis=0) / max(count - 1, 1) - self._noise
        within = np.median([profile.wander for profile in profiles], axis=0)
        self._wander = np.maximum(np.maximum(between, within), tuning.wander**2)
        self._quantile = special.stdtrit(tuning.wander_weight + count - 1, 1 - tuning.chance / 2 / len(self.centre))

    def limits(self, profile: Profile) -> Floats:
        """In dB per band. A shorter recording, and a smaller baseline, get wider ones."""
        return self._quantile * np.sqrt(self._wander + profile.noise + (self._wander + self._noise) / self.count)

    def changes(self, profile: Profile) -> Floats:
        """In dB per band: what is left of the difference when the lines may have moved a little."""
        differences = profile.levels - self.centre
        return np.maximum(differences.min(axis=0), 0) + np.minimum(differences.max(axis=0), 0)


def distances(changes: Floats, limits: Floats) -> Floats:
    """Signed: 1 at the limit, and 2 at twice the limit or at twice its amplitude, whichever comes first."""
    size = np.abs(changes)
    beyond = 1 + (size - limits) / np.minimum(limits, DOUBLING_DB)
    return np.sign(changes) * np.maximum(size / limits, beyond)
