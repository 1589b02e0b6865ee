"""The recordings of a baseline that share a speed and a load, and the state of another recording against them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from bearing_core.arrays import Floats
from bearing_core.diagnosis.baseline.deviation import (
    ALARM,
    CHANGED,
    FAR_LOUDER,
    NORMAL,
    OTHER_CONDITIONS,
    BandChange,
    Deviation,
    NewLine,
    describe,
)
from bearing_core.diagnosis.baseline.limits import ALARM_DISTANCE, Limits, Tuning, distances
from bearing_core.diagnosis.baseline.profile import EDGES, SPEED_WANDER, EnvelopeLines, Profile, envelope_lines
from bearing_core.diagnosis.locate.tuning import TUNING as ENVELOPE
from bearing_core.features.envelope import QUARTERS
from bearing_core.features.indicators import Indicators, Segments

STOPPED = 10 ** (-10 / 20)  # of the baseline's RMS
LINE_WANDER = 0.03  # of an envelope line's frequency, with speed and slip


@dataclass(frozen=True, eq=False)
class Member:
    """One recording of a baseline."""

    profile: Profile
    lines: EnvelopeLines | None
    rpm: float | None
    load: float | None


@dataclass(frozen=True, eq=False)
class Query:
    """A recording as measured at the baseline's rate."""

    indicators: Indicators
    segments: Segments
    profile: Profile
    bands: int  # how many of the lowest can be compared
    rpm: float | None


class Reference:
    def __init__(self, members: Sequence[Member], rate: float, tuning: Tuning) -> None:
        usual = np.quantile([member.profile.rms for member in members], 0.75, method="lower")
        running = [member for member in members if member.profile.rms > STOPPED * usual]
        self._tuning, self._edges = tuning, (EDGES * rate / 2).tolist()
        self._limits = Limits([member.profile for member in running], tuning)
        self._speeds = [member.rpm for member in running if member.rpm]
        self._lines = [member.lines for member in running if member.lines]
        self._ceilings: dict[tuple[int, float], Floats] = {}

    def covers(self, rpm: float | None) -> bool:
        """A little off its speeds the load is another too, and that alone moves single bands far."""
        low, high = min(self._speeds, default=0), max(self._speeds, default=np.inf)
        return not rpm or low / (1 + SPEED_WANDER) <= rpm <= high * (1 + SPEED_WANDER)

    def _compared(self, query: Query) -> tuple[Floats, Floats, Floats]:
        """Each band's change, limit and distance."""
        changes, limits = self._limits.changes(query.profile), self._limits.limits(query.profile)
        return changes[: query.bands], limits[: query.bands], distances(changes, limits)[: query.bands]

    def distance(self, query: Query) -> float:
        return float(np.abs(self._compared(query)[2]).max())

    def judge(self, query: Query) -> Deviation:
        changes, limits, each = self._compared(query)
        rise, fall = (
            BandChange(self._edges[at], self._edges[at + 1], float(changes[at]), float(limits[at]), float(each[at]))
            for at in (int(each.argmax()), int(each.argmin()))
        )
        beyond = [rise] * (rise.distance > 1) + [fall] * (fall.distance < -1)
        band = beyond[0] if beyond else rise if rise.distance >= -fall.distance else fall
        loudness, spectra = query.profile.rms / self._limits.rms, (query.profile.spectrum, self._limits.spectrum)
        reason = "Every frequency band is within the baseline's limits."
        found = Deviation(NORMAL, reason, query.indicators, band, loudness, self._edges[-1], *spectra)
        if not beyond:
            return found
        if loudness < STOPPED:
            reason = (
                f"Its RMS is only {100 * loudness:.2g} % of the baseline's: the machine is stopped or idling, or the "
                "sensor is off or has another gain."
            )
            return replace(found, state=OTHER_CONDITIONS, reason=reason, running=False)

        covered, new_line = self.covers(query.rpm), None
        alarm = band.distance >= ALARM_DISTANCE and (covered or loudness >= FAR_LOUDER)
        if band.distance > 1 and not alarm:
            new_line = self._new_line(query)
            alarm = bool(new_line and (covered or new_line.depth >= ENVELOPE.strong_depth))
        uniform = rise.distance * fall.distance > 0 and bool((np.abs(changes - 20 * np.log10(loudness)) < limits).all())
        reason = describe(beyond, loudness, new_line, uniform=uniform)
        if not (query.rpm and self._speeds) and not new_line:
            reason += " The shaft speeds are not known, and another speed would also change the levels."
        return replace(found, state=ALARM if alarm else CHANGED, reason=reason, new_line=new_line)

    def _new_line(self, query: Query) -> NewLine | None:
        lines = envelope_lines(query.segments)
        new = lines.above_noise(self._tuning.line_chance) & (np.array(QUARTERS)[:, 1:] <= EDGES[query.bands])
        if new.any():
            new &= lines.depths > self._tuning.line_growth * self._ceiling(lines.hertz)
        deepest = np.max(lines.depths * new, axis=0)
        return NewLine(float(lines.hertz[deepest.argmax()]), float(deepest.max())) if new.any() else None

    def _ceiling(self, hertz: Floats) -> Floats:
        """The deepest that the members' envelope spectra are at or near these frequencies."""
        if (deepest := self._ceilings.get(key := (len(hertz), float(hertz[-1])))) is None:
            moved = np.outer(1 + np.linspace(-1, 1, 41) * LINE_WANDER, hertz)
            deepest = np.zeros((len(QUARTERS), len(hertz)))
            for lines in self._lines:
                places = np.minimum(np.rint(moved / lines.hertz[1]).astype(np.intp), len(lines.hertz) - 1)
                deepest = np.maximum(deepest, ndimage.maximum_filter1d(lines.depths, 3)[:, places].max(axis=1))
            self._ceilings = {key: deepest}
        return deepest
