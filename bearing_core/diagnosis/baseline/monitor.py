"""A baseline, and the state of a recording against it. The state depends on those two alone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.dataset import SAME_SPEED
from bearing_core.data.recording import SAME_RATE, TRUSTED_BAND, Recording
from bearing_core.data.units import in_unit, normalise_unit
from bearing_core.diagnosis.baseline.deviation import CHANGED, OTHER_CONDITIONS, Deviation
from bearing_core.diagnosis.baseline.limits import TUNING, Tuning
from bearing_core.diagnosis.baseline.profile import EDGES, envelope_lines, profile_of
from bearing_core.diagnosis.baseline.reference import Member, Query, Reference
from bearing_core.errors import InputError
from bearing_core.features.indicators import Segments, measure_level, segments_of, unit_peak

SAME_LOAD = 0.1  # loads that differ by less than this share are one
BEYOND_LOAD = 4.0  # twice the distance of an alarm: more than a slightly other speed and load account for
MOST_ENVELOPES = 30  # of the baseline's recordings, which is enough to know its own lines


class Baseline:
    """Recordings of one sensor on a healthy machine. It keeps what it measured of them, and no samples."""

    def __init__(self, rate: float, unit: str | None, tuning: Tuning = TUNING) -> None:
        self.rate, self.unit, self.tuning = rate, normalise_unit(unit), tuning
        self._members: list[Member] = []
        self._references: dict[tuple[int, ...], Reference] = {}
        self._conditions: dict[tuple[float | None, float | None], list[Reference]] = {}

    @classmethod
    def of(cls, recordings: Iterable[Recording], tuning: Tuning = TUNING) -> Self:
        first, *others = recordings
        baseline = cls(first.rate, first.unit, tuning)
        for recording in (first, *others):
            baseline.add(recording)
        return baseline

    def __len__(self) -> int:
        return len(self._members)

    def add(self, recording: Recording) -> None:
        if self._trusted_share(recording) < 1:
            raise InputError(
                f"{recording.name or 'A recording'} is sampled at {recording.rate:,g} Hz, and the baseline's first "
                f"recording at {self.rate:,g} Hz: a baseline has one sampling rate."
            )
        _, segments = measure_level(self._in_unit(recording))
        if not segments.peak:
            raise InputError(f"{recording.name or 'A recording'} never changes, so it cannot be part of a baseline.")
        self._join(segments, len(recording.samples), recording.rpm, recording.load)

    def add_windows(self, windows: Floats, rpm: float | None, load: float | None) -> None:
        """One recording of which only some windows are left, each less its mean."""
        rows, peak = unit_peak(windows)
        self._join(Segments(rows, self.rate, peak), rows.size, rpm, load)

    def _join(self, segments: Segments, samples: int, rpm: float | None, load: float | None) -> None:
        alike = sum(bool(member.lines) and _is_near(member, rpm, load) for member in self._members)
        lines = envelope_lines(segments) if alike < MOST_ENVELOPES else None
        self._members.append(Member(profile_of(segments, samples=samples), lines, rpm, load))
        self._references, self._conditions = {}, {}

    def _in_unit(self, recording: Recording) -> Recording:
        differs = self.unit and normalise_unit(recording.unit) not in (None, self.unit)
        return in_unit(recording, str(self.unit)) if differs else recording

    def _trusted_share(self, recording: Recording) -> float:
        """Of the baseline's frequency range. At another rate, the top of it shows one recorder's filter."""
        ratio = recording.rate / self.rate
        return 1.0 if abs(ratio - 1) <= SAME_RATE else TRUSTED_BAND * min(ratio, 1)

    def _references_for(self, rpm: float | None, load: float | None) -> list[Reference]:
        """What a recording leaves unsaid may be any of the baseline's conditions."""
        if (rpm, load) not in self._conditions:
            near = [member for member in self._members if _is_near(member, rpm, load)]
            conditions = {(rpm or each.rpm, each.load if load is None else load) for each in near}
            groups = {
                tuple(number for number, member in enumerate(self._members) if _is_near(member, *condition))
                for condition in conditions
            }
            self._conditions[rpm, load] = [self._reference(group) for group in sorted(groups)]
        return self._conditions[rpm, load]

    def _reference(self, group: tuple[int, ...]) -> Reference:
        if group not in self._references:
            members = [self._members[number] for number in group]
            self._references[group] = Reference(members, self.rate, self.tuning)
        return self._references[group]

    def judge(self, recording: Recording) -> Deviation:
        recording, share = self._in_unit(recording), self._trusted_share(recording)
        if not len(recording.samples):
            raise InputError(f"{recording.name or 'The recording'} has no samples.")
        indicators, segments = measure_level(recording)
        if not np.isfinite(indicators.peak):
            raise InputError(f"{recording.name or 'The recording'} holds a missing or infinite value (NaN or inf).")
        if not indicators.peak:
            reason = "The signal never changes: the machine is stopped, or the sensor is not connected."
            return Deviation(OTHER_CONDITIONS, reason, indicators, running=False)
        if not (references := self._references_for(recording.rpm, recording.load)):
            return Deviation(OTHER_CONDITIONS, self._uncovered(recording), indicators)
        if not (bands := int(np.searchsorted(EDGES[1:], share, side="right"))):
            raise InputError(
                f"{recording.name or 'The recording'} is sampled at {recording.rate:,g} Hz, too slowly for a baseline "
                f"at {self.rate:,g} Hz."
            )
        if share < 1:
            recording = recording.at_rate(self.rate)
            segments = segments_of(*unit_peak(recording.samples), rate=self.rate)
        query = Query(indicators, segments, profile_of(segments, samples=len(recording.samples)), bands, recording.rpm)
        reference = references[0] if len(references) == 1 else min(references, key=lambda each: each.distance(query))
        found = reference.judge(query)
        if found.state == CHANGED and not reference.covers(recording.rpm) and (found.distance or 0) < BEYOND_LOAD:
            return replace(found, state=OTHER_CONDITIONS, reason=f"{self._uncovered(recording)} {found.reason}")
        return found

    def _uncovered(self, recording: Recording) -> str:
        at_load = [member for member in self._members if _is_near(member, None, recording.load)]
        if at_load:
            asked, known = (
                f"{recording.rpm:,.0f} rpm",
                f"{_listed({round(each.rpm or 0) for each in at_load} - {0})} rpm",
            )
        else:
            asked, known = f"a load of {recording.load:g}", _listed({each.load or 0 for each in self._members})
        return f"It was taken at {asked}, and the baseline at {known}: add a healthy recording under these conditions."


def _is_near(member: Member, rpm: float | None, load: float | None) -> bool:
    if rpm and member.rpm and not 1 / SAME_SPEED <= rpm / member.rpm <= SAME_SPEED:
        return False
    if load is None or member.load is None:
        return True
    return abs(load - member.load) <= SAME_LOAD * max(abs(load), abs(member.load))


def _listed(values: set[float] | set[int]) -> str:
    spelled = [f"{value:,g}" for value in sorted(values)]
    return " or ".join(spelled) if len(spelled) <= 3 else f"{spelled[0]} to {spelled[-1]}"
