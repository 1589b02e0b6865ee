"""Labelled windows that can be kept in a file, and asked about new recordings.

A knowledge base holds samples and never features, so it outlives changes to the methods.
"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from bearing_core.arrays import positive
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import SHORTEST_WINDOW, Dataset
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.recording import SAME_RATE, TRUSTED_BAND, Recording
from bearing_core.data.units import in_unit, normalise_unit
from bearing_core.data.user.classes import spelled_alike
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.names import part_named
from bearing_core.data.user.overlap import Ends
from bearing_core.diagnosis import encoding, storage
from bearing_core.diagnosis.baseline import Baseline
from bearing_core.diagnosis.judge import Judge
from bearing_core.diagnosis.shots import (
    CLASS_STRETCH_SAMPLES,
    Shot,
    at_rate,
    baseline_of_shots,
    check_shots,
    recordings_of,
    shots_of_dataset,
    shots_of_recordings,
    shots_of_windows,
    stretch_room,
    stretches_of,
)
from bearing_core.diagnosis.verdict import Verdict, minding_level, verdict_against, verdict_on
from bearing_core.errors import InputError
from bearing_core.memo import cached_property
from bearing_core.models import METHODS, RECOMMENDED, Method
from bearing_core.wording import printable

DEFAULT_SHOTS = 10
BASELINE_RECORDINGS = 100  # by default a baseline has a shot from each recording, up to this many
LOWEST_RATE_SHARE = 0.2  # of the knowledge base's rate


class MissingMethod(InputError):
    """A sound file names a method that is not installed. It opens once another method is given."""


@dataclass(frozen=True, eq=False)
class KnowledgeBase:
    """It never changes: the methods that add or remove something give a new one."""

    shots: tuple[Shot, ...]
    rate: float
    method: str = RECOMMENDED
    unit: str | None = None
    simulated: bool = False
    _narrowed: dict[float, Judge] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        check_shots(self.shots)
        object.__setattr__(self, "rate", positive(self.rate, "The sampling rate"))
        object.__setattr__(self, "method", Method.parse(self.method).name)
        object.__setattr__(self, "unit", normalise_unit(self.unit and printable(self.unit)))

    def __repr__(self) -> str:
        return f"<Knowledge base: {self}>"

    def __str__(self) -> str:
        return (
            f"{'a healthy baseline' if self.is_baseline else f'{len(self.classes)} classes'}, "
            f"{len(self.shots):,} {'simulated ' if self.simulated else ''}shots of "
            f"{self.window:,} samples at {self.rate:,g} Hz, method {self.method}"
        )

    @classmethod
    def from_dataset(cls, dataset: Dataset, *, shots: int | None = None, method: str = RECOMMENDED) -> Self:
        """Up to `shots` windows per class, spread over its recordings and over time. See `default_shots`."""
        chosen = shots_of_dataset(dataset, default_shots(dataset) if shots is None else shots)
        return cls(chosen, dataset.rate, method, dataset.unit, dataset.simulated).fitted()

    @classmethod
    def from_windows(
        cls,
        windows: ArrayLike,
        labels: Sequence[object],
        *,
        rate: float,
        method: str = RECOMMENDED,
        unit: str | None = None,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
        simulated: bool = False,
    ) -> Self:
        """Every window of shape (n_windows, n_samples) becomes a shot. Labels become text."""
        return cls(shots_of_windows(windows, labels, rpm, orders), rate, method, unit, simulated).fitted()

    @cached_property
    def counts(self) -> dict[str, int]:
        """Shots per class."""
        return dict(Counter(shot.label for shot in self.shots))

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.counts)

    @property
    def is_baseline(self) -> bool:
        """Whether it holds healthy recordings alone. It then gives a recording a state, not a class."""
        return len(self.counts) == 1

    @cached_property
    def healthy_shots(self) -> list[Shot]:
        return [shot for shot in self.shots if part_named(shot.label) == HEALTHY]

    @cached_property
    def baseline(self) -> Baseline:
        """Of its healthy shots, whatever other classes it has."""
        if not self.healthy_shots:
            raise InputError(f"A baseline needs a healthy class, and the classes are {', '.join(self.classes)}.")
        return baseline_of_shots(self.healthy_shots, self.rate, self.unit)

    @property
    def window(self) -> int:
        return len(self.shots[0].samples)

    @property
    def nbytes(self) -> int:
        """The memory that its samples take."""
        return sum(shot.samples.nbytes for shot in self.shots) + sum(each.nbytes for each in stretches_of(self.shots))

    @cached_property
    def _judge(self) -> Judge:
        return Judge(Method.parse(self.method), self.shots, self.rate)

    @cached_property
    def _ends(self) -> Ends:
        return Ends([shot.samples for shot in self.shots])

    @cached_property
    def _loudest_healthy(self) -> float | None:
        return max((float(shot.samples.std()) for shot in self.healthy_shots), default=None)

    def fitted(self) -> Self:
        """Itself, with its method fitted now, so that shots which the method cannot use are refused now."""
        self.baseline if self.is_baseline else self._judge  # noqa: B018
        return self

    def with_method(self, method: str) -> Self:
        return replace(self, method=method).fitted()

    def add(
        self,
        label: str,
        *recordings: Recording,
        shots: int = DEFAULT_SHOTS,
        orders: FaultOrders | None = None,
        simulated: bool = False,
    ) -> Self:
        """With up to `shots` more windows of `recordings`, for a new class or one that it has."""
        return self._joined(label, [(recording, orders) for recording in recordings], shots, simulated).fitted()

    def add_files(self, label: str, files: Sequence[OwnFile], *, shots: int = DEFAULT_SHOTS) -> Self:
        """As `add`, for files that each come with their own bearing."""
        if problem := next((file.problem for file in files if file.problem), None):
            raise InputError(problem)
        recordings = [(replace(file.recording, name=file.name), file.orders) for file in files if file.recording]
        return self._joined(label, recordings, shots, simulated=False).fitted()

    def add_dataset(self, dataset: Dataset, *, shots: int | None = None) -> Self:
        """With up to `shots` more windows for each class of a data set."""
        grown, shots = self, default_shots(dataset) if shots is None else shots
        for label in dataset.classes:
            grown = grown._joined(label, recordings_of(dataset, label), shots, dataset.simulated, stretch_room(dataset))
        return grown.fitted()

    def _joined(
        self,
        label: str,
        recordings: Sequence[tuple[Recording, FaultOrders | None]],
        shots: int,
        simulated: bool,
        room: int = CLASS_STRETCH_SAMPLES,
    ) -> Self:
        for recording, _ in recordings:
            if recording.rate < self.rate * (1 - SAME_RATE):
                raise InputError(
                    f"{recording.name or 'The recording'} is sampled at {recording.rate:,g} Hz, so it lacks the upper "
                    f"bands of shots at {self.rate:,g} Hz: build a new knowledge base at the lower rate."
                )
        brought = [(self._in_unit(recording).at_rate(self.rate), orders) for recording, orders in recordings]
        (label,) = spelled_alike([str(label)], self.classes)
        added = shots_of_recordings(label, brought, self.window, shots, besides=self.shots, room=room)
        return replace(self, shots=self.shots + added, simulated=self.simulated or simulated)

    def positions_of(self, label: str) -> list[int]:
        """Where a class's shots are in `shots`."""
        (label,) = spelled_alike([str(label)], self.classes)
        if label not in self.counts:
            raise InputError(f"The knowledge base has no class {label!r}; its classes are {', '.join(self.classes)}.")
        return [position for position, shot in enumerate(self.shots) if shot.label == label]

    def without_class(self, label: str) -> Self:
        return self.without_shots(*self.positions_of(label))

    def without_shots(self, *positions: int) -> Self:
        """Without the shots at these positions in `shots`, counted from 0."""
        if unknown := [position for position in positions if position not in range(len(self.shots))]:
            raise InputError(f"The shots are numbered 0 to {len(self.shots) - 1}, so there is no shot {unknown[0]!r}.")
        return replace(self, shots=tuple(shot for place, shot in enumerate(self.shots) if place not in positions))

    def diagnose(self, recording: Recording, *, orders: FaultOrders | str | None = None) -> Verdict:
        """Uses the recording's `rpm` if it has one. With `orders`, the envelope can name a part that no shot has."""
        if not isinstance(recording, Recording):
            raise InputError(
                f"A diagnosis needs a recording, as `read_recording` gives, not a {type(recording).__name__}."
            )
        notes = []
        brought = self._in_unit(recording)
        if recording.unit and brought.unit != normalise_unit(recording.unit):
            notes.append(f"Converted from {recording.unit} to the knowledge base's {self.unit}.")
        judge = None if self.is_baseline else self._judge_for(recording)
        if _differ(recording.rate, self.rate):
            top = judge.rate / 2 if judge else TRUSTED_BAND * min(recording.rate, self.rate) / 2
            notes.append(
                f"The recording is sampled at {recording.rate:,g} Hz and the knowledge base at {self.rate:,g} Hz, so "
                f"they were compared in the bands that both hold, below {top:,.0f} Hz."
                + (" Classes may be more alike there." if recording.rate < self.rate and not self.is_baseline else "")
            )
        if recording.seconds < (judge.window / judge.rate if judge else self.window / self.rate):
            raise InputError(
                f"{recording.name or 'The recording'} lasts {recording.seconds:.3g} s, less than the knowledge base's "
                f"window of {self.window / self.rate:.3g} s."
            )
        if judge:
            verdict = minding_level(verdict_on(brought, orders, judge), self._loudest_healthy)
        else:
            verdict = verdict_against(self.baseline, self.classes[0], brought, orders)
        notes += verdict.notes
        if own := self._ends.held_by(recording.samples):
            notes.append(f"It holds {len(own)} of the knowledge base's own shots, so this is no independent test.")
        return replace(verdict, simulated=self.simulated, notes=tuple(notes))

    def _in_unit(self, recording: Recording) -> Recording:
        return in_unit(recording, self.unit) if self.unit and normalise_unit(recording.unit) else recording

    def _judge_for(self, recording: Recording) -> Judge:
        """At another rate, the shots and the recording both come down to the bands that both hold unfiltered."""
        if not _differ(recording.rate, self.rate):
            return self._judge
        lowest = self.rate * max(LOWEST_RATE_SHARE, SHORTEST_WINDOW / self.window / TRUSTED_BAND)
        if recording.rate < min(lowest, self.rate):
            raise InputError(
                f"{recording.name or 'The recording'} is sampled at {recording.rate:,g} Hz, too slowly for a knowledge "
                f"base at {self.rate:,g} Hz: it needs at least {min(lowest, self.rate):,.0f} Hz."
            )
        if lowest > self.rate:
            return self._judge  # its windows are too short to lose any samples
        rate = TRUSTED_BAND * min(recording.rate, self.rate)
        if not (judge := self._narrowed.get(rate)):
            self._narrowed.clear()  # a batch mostly has one rate
            judge = self._narrowed[rate] = Judge(Method.parse(self.method), at_rate(self.shots, self.rate, rate), rate)
        return judge

    def to_bytes(self) -> bytes:
        settings = {"rate": self.rate, "method": self.method, "unit": self.unit, "simulated": bool(self.simulated)}
        return encoding.encode(settings, self.shots)

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write_atomically(Path(path), self.to_bytes())

    @classmethod
    def from_bytes(
        cls, content: bytes, *, name: str = "The file", limit: float = storage.SIZE_LIMIT, method: str | None = None
    ) -> Self:
        return cls._unpacked(content, name, limit, method)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, method: str | None = None) -> Self:
        """With the method that the file names, or else with `method`."""
        if not Path(path).is_file():
            raise InputError(f"There is no knowledge base at {os.fspath(path)!r}.")
        return cls._unpacked(Path(path), Path(path).name, storage.SIZE_LIMIT, method)

    @classmethod
    def _unpacked(cls, source: Path | bytes, name: str, limit: float, method: str | None) -> Self:
        settings, shots = encoding.decode(source, name, limit)
        saved_method = settings.pop("method")
        try:
            base = cls(shots, **settings)
        except InputError as error:
            raise storage.damaged(name, str(error)) from None
        if not method and saved_method not in METHODS:
            raise MissingMethod(
                f"{name} uses the method {saved_method[:90]!r}, which is not installed: load its plug-in, update "
                "Bearing Lab, or open the file with another method."
            )
        return replace(base, method=method or saved_method)


def default_shots(dataset: Dataset) -> int:
    """Ten per class. A baseline gets one from each recording if that is more, as its limits rest on their scatter."""
    return max(DEFAULT_SHOTS, min(len(dataset.sources), BASELINE_RECORDINGS) if len(dataset.classes) == 1 else 0)


def _differ(rate: float, other: float) -> bool:
    return abs(rate / other - 1) > SAME_RATE
