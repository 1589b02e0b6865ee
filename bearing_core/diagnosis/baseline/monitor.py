"""A baseline, and the state of a recording against it. The state depends on those two alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from scipy import ndimage

from bearing_core.arrays import Floats
from bearing_core.data.dataset import SAME_SPEED
from bearing_core.data.recording import SAME_RATE, TRUSTED_BAND, Recording
from bearing_core.data.units import in_unit, normalise_unit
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
from bearing_core.diagnosis.baseline.limits import ALARM_DISTANCE, TUNING, Limits, Tuning, distances
from bearing_core.diagnosis.baseline.profile import (
    EDGES,
    SPEED_WANDER,
    EnvelopeLines,
    Profile,
    envelope_lines,
    profile_of,
)
from bearing_core.diagnosis.locate.tuning import TUNING as ENVELOPE
from bearing_core.diagnosis.shots import Shot, by_recording
from bearing_core.errors import InputError
from bearing_core.features.envelope import QUARTERS
from bearing_core.features.indicators import PowerSpectrum, measure_level, power_spectrum, unit_peak

STOPPED = 10 ** (-10 / 20)  # of the baseline's RMS
LINE_WANDER = 0.03  # of an envelope line's frequency, with speed and slip
SAME_LOAD = 0.1  # loads that differ by less than this share are one
MOST_ENVELOPES = 30  # of the baseline's recordings, which is enough to know its own lines


@dataclass(frozen=True, eq=False)
class Member:
    """One recording of a baseline."""

    profile: Profile
    lines: EnvelopeLines | None
    rpm: float | None
    load: float | None


class _Reference:
    """The members that a recording is compared with."""

    def __init__(self, members: Sequence[Member], tuning: Tuning) -> None:
        self.limits = Limits([member.profile for member in members], tuning)
        self.speeds = [member.rpm for member in members if member.rpm]
        self._lines = [member.lines for member in members if member.lines]
        self._ceilings: dict[tuple[int, float], Floats] = {}

    def covers(self, rpm: float | None) -> bool:
        low, high = min(self.speeds, default=0), max(self.speeds, default=np.inf)
        return not rpm or low / (1 + SPEED_WANDER) <= rpm <= high * (1 + SPEED_WANDER)

    def ceiling(self, hertz: Floats) -> Floats:
        """The deepest that the members' envelope spectra are at or near these frequencies."""
        if (key := (len(hertz), float(hertz[-1]))) not in self._ceilings:
            moved = np.outer(1 + np.linspace(-1, 1, 41) * LINE_WANDER, hertz)
            deepest = np.zeros((len(QUARTERS), len(hertz)))
            for lines in self._lines:
                places = np.minimum(np.rint(moved / lines.hertz[1]).astype(np.intp), len(lines.hertz) - 1)
                deepest = np.maximum(deepest, ndimage.maximum_filter1d(lines.depths, 3)[:, places].max(axis=1))
            self._ceilings = {key: deepest}
        return self._ceilings[key]


class Baseline:
    """Recordings of one sensor on a healthy machine. It keeps what it measured of them, and no samples."""

    def __init__(self, rate: float, unit: str | None, tuning: Tuning = TUNING) -> None:
        self.rate, self.unit, self.tuning = rate, normalise_unit(unit), tuning
        self._members: list[Member] = []
        self._references: dict[tuple[int, ...], _Reference] = {}
        self._conditions: dict[tuple[float | None, float | None], list[_Reference]] = {}

    @classmethod
    def of(cls, recordings: Iterable[Recording], tuning: Tuning = TUNING) -> Self:
        first, *others = recordings
        baseline = cls(first.rate, first.unit, tuning)
        for recording in (first, *others):
            baseline.add(recording)
        return baseline

    @classmethod
    def of_shots(cls, shots: Sequence[Shot], rate: float, unit: str | None) -> Self:
        """Each recording counts once: by its stretch where that has its level, or else by its windows."""
        baseline = cls(rate, unit)
        for own in by_recording(shots):
            shot = own[0]
            if shot.stretch is not None and shot.stretch_peak:
                samples = shot.stretch.astype(np.float64) * shot.stretch_peak
                baseline.add(Recording(samples, rate, rpm=shot.rpm, load=shot.load))
            else:
                rows, peak = unit_peak(np.array([each.samples for each in own]))
                baseline._join(power_spectrum(rows, rate=rate, peak=peak), rows.size, shot.rpm, shot.load)
        return baseline

    def __len__(self) -> int:
        return len(self._members)

    @property
    def edges(self) -> Floats:
        """Of the bands, in Hz."""
        return EDGES * self.rate / 2

    def add(self, recording: Recording) -> None:
        if self._trusted_share(recording) < 1:
            raise InputError(
                f"{recording.name or 'A recording'} is sampled at {recording.rate:,g} Hz, and the baseline's first "
                f"recording at {self.rate:,g} Hz: a baseline has one sampling rate."
            )
        _, spectrum = measure_level(self._in_unit(recording))
        if not spectrum.peak:
            raise InputError(f"{recording.name or 'A recording'} never changes, so it cannot be part of a baseline.")
        self._join(spectrum, len(recording.samples), recording.rpm, recording.load)

    def _join(self, spectrum: PowerSpectrum, samples: int, rpm: float | None, load: float | None) -> None:
        alike = sum(bool(member.lines) and _is_near(member, rpm, load) for member in self._members)
        lines = envelope_lines(spectrum) if alike < MOST_ENVELOPES else None
        self._members.append(Member(profile_of(spectrum, samples=samples), lines, rpm, load))
        self._references, self._conditions = {}, {}

    def _in_unit(self, recording: Recording) -> Recording:
        return in_unit(recording, self.unit) if self.unit and normalise_unit(recording.unit) else recording

    def _trusted_share(self, recording: Recording) -> float:
        """Of the baseline's frequency range. At another rate, the top of it shows one recorder's filter."""
        ratio = recording.rate / self.rate
        return 1.0 if abs(ratio - 1) <= SAME_RATE else TRUSTED_BAND * min(ratio, 1)

    def _references_for(self, rpm: float | None, load: float | None) -> list[_Reference]:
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

    def _reference(self, group: tuple[int, ...]) -> _Reference:
        if group not in self._references:
            members = [self._members[number] for number in group]
            usual = np.quantile([member.profile.rms for member in members], 0.75, method="lower")
            running = [member for member in members if member.profile.rms > STOPPED * usual]
            self._references[group] = _Reference(running, self.tuning)
        return self._references[group]

    def judge(self, recording: Recording) -> Deviation:
        recording, share = self._in_unit(recording), self._trusted_share(recording)
        if not len(recording.samples):
            raise InputError(f"{recording.name or 'The recording'} has no samples.")
        indicators, spectrum = measure_level(recording)
        if not np.isfinite(indicators.peak):
            raise InputError(f"{recording.name or 'The recording'} holds a missing or infinite value (NaN or inf).")
        if not indicators.peak:
            reason = "The signal never changes: the machine is stopped, or the sensor is not connected."
            return Deviation(OTHER_CONDITIONS, reason, indicators, running=False)
        if not (references := self._references_for(recording.rpm, recording.load)):
            return Deviation(OTHER_CONDITIONS, self._uncovered(recording), indicators)
        compared = EDGES[1:] <= share
        if not compared.any():
            raise InputError(
                f"{recording.name or 'The recording'} is sampled at {recording.rate:,g} Hz, too slowly for a baseline "
                f"at {self.rate:,g} Hz."
            )
        if share < 1:
            recording = recording.at_rate(self.rate)
            _, spectrum = measure_level(recording)
        profile = profile_of(spectrum, samples=len(recording.samples))

        def farthest(reference: _Reference) -> float:
            limits = reference.limits
            return np.abs(distances(limits.changes(profile), limits.limits(profile))[compared]).max()

        reference = references[0] if len(references) == 1 else min(references, key=farthest)
        changes, limits = reference.limits.changes(profile)[compared], reference.limits.limits(profile)[compared]
        each, loudness = distances(changes, limits), profile.rms / reference.limits.rms
        beyond = [place for place, sign in ((each.argmax(), 1), (each.argmin(), -1)) if sign * each[place] > 1]
        bands = [
            BandChange(*self.edges[place : place + 2].tolist(), *(float(row[place]) for row in (changes, limits, each)))
            for place in beyond or [np.abs(each).argmax()]
        ]
        band, usual = bands[0], reference.limits.spectrum
        found = partial(
            Deviation, indicators=indicators, band=band, loudness=loudness, spectrum=profile.spectrum, usual=usual
        )
        if loudness < STOPPED and each.min() < -1:
            reason = f"Its RMS is only {100 * loudness:.2g} % of the baseline's: the machine is stopped or idling, or "
            return found(OTHER_CONDITIONS, reason + "the sensor is off or has another gain.", running=False)

        # A little off the baseline's speeds, the load is another too, and that alone moves single bands far.
        covered, new_line = reference.covers(recording.rpm), None
        alarm = band.distance >= ALARM_DISTANCE and (covered or loudness >= FAR_LOUDER)
        if band.distance > 1 and not alarm:
            new_line = self._new_line(envelope_lines(spectrum), reference, share)
            alarm = bool(new_line and (covered or new_line.depth >= ENVELOPE.strong_depth))
        state = ALARM if alarm else NORMAL if abs(band.distance) <= 1 else CHANGED
        uniform = (
            state != NORMAL
            and bool((np.abs(changes - 20 * np.log10(loudness)) < limits).all())
            and (each * np.sign(band.distance)).min() > 0
        )
        deviation = found(state, describe(state, bands, loudness, new_line, bool(uniform)), new_line=new_line)
        if state == CHANGED and not covered:
            return replace(deviation, state=OTHER_CONDITIONS, reason=f"{self._uncovered(recording)} {deviation.reason}")
        return deviation

    def _new_line(self, lines: EnvelopeLines, reference: _Reference, share: float) -> NewLine | None:
        new = lines.above_noise(self.tuning.chance) & (np.array(QUARTERS)[:, 1:] <= share)
        if new.any():
            new &= lines.depths > self.tuning.line_growth * reference.ceiling(lines.hertz)
        deepest = np.max(lines.depths * new, axis=0)
        return NewLine(float(lines.hertz[deepest.argmax()]), float(deepest.max())) if new.any() else None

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
