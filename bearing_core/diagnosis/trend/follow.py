"""Judging a machine's recordings one at a time against the first few, or against a knowledge base."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from bearing_core.data.bearings import FaultOrders
from bearing_core.data.recording import Recording
from bearing_core.data.user.files import OwnFile, UnreadFile, unread_files
from bearing_core.data.user.folders import FOLDER_LIMIT
from bearing_core.data.user.table import Details
from bearing_core.diagnosis.baseline import ALARM, CHANGED, Baseline
from bearing_core.diagnosis.trend.order import Times, as_given, put_in_order, times_in_names
from bearing_core.diagnosis.trend.parts import with_depths, with_parts
from bearing_core.diagnosis.trend.result import Point, Trend
from bearing_core.diagnosis.trend.snapshots import (
    ONLY_LINE,
    Progress,
    Snapshot,
    line_name,
    quietly,
    snapshot_of_file,
    snapshot_of_recording,
)
from bearing_core.errors import InputError
from bearing_core.wording import counted, printable

if TYPE_CHECKING:  # it needs scikit-learn, which takes a second to load
    from bearing_core.diagnosis.knowledge_base import KnowledgeBase

DEFAULT_BASELINE = 10
Place = str | os.PathLike[str]


def trend(
    files: Place | Iterable[Place] | Iterable[Recording],
    *,
    baseline: int | KnowledgeBase = DEFAULT_BASELINE,
    rate: float | None = None,
    rpm: float | None = None,
    bearing: str | None = None,
    unit: str | None = None,
    channel: str | int | None = None,
    pattern: str | None = None,
    thorough: bool = False,
    progress: Progress = quietly,
) -> Trend:
    """Files, folders and zips are put in time order; recordings are taken as they come.

    `baseline` is how many of the earliest are known to be healthy, or a knowledge base with a healthy class. The
    options after it are for files that do not state their own. With a `bearing` the damaged part is named, and a
    `thorough` trend also has each part's envelope depth all along, as the charts need.
    """
    given = [files] if isinstance(files, str | os.PathLike) else list(files)
    defaults = Details(rate=rate, rpm=rpm, bearing=bearing, channel=channel, unit=unit).checked()
    recordings = [each for each in given if isinstance(each, Recording)]
    paths = [Path(each) for each in given if isinstance(each, str | os.PathLike)]
    if not given or len(given) not in (len(recordings), len(paths)):
        raise InputError("A trend needs files or folders, or else recordings as `read_recording` gives them.")
    remarks: list[str] = []
    if recordings:
        snapshots = [
            snapshot_of_recording(
                replace(each, rpm=each.rpm or rpm, unit=each.unit or unit),
                each.name or f"Recording {number}",
                FaultOrders.of(bearing),
            )
            for number, each in enumerate(recordings, 1)
        ]
    else:
        snapshots = snapshots_of(_unread(paths, defaults, pattern, remarks), baseline)
    found = replace(follow(snapshots, baseline, in_order=bool(recordings), progress=progress), notes=tuple(remarks))
    return with_depths(found, progress=progress) if thorough else found


def _unread(paths: Sequence[Path], defaults: Details, pattern: str | None, remarks: list[str]) -> list[UnreadFile]:
    """Among other paths, one that leads nowhere costs only its own row."""
    exists = {path: path.exists() for path in paths}
    there = [path for path in exists if exists[path]] or paths[:1]
    missing = [printable(str(path)) for path in exists if not exists[path]]
    files = list(unread_files(there, defaults, FOLDER_LIMIT, pattern, remarks))
    lost = (
        UnreadFile(name, f"There is no file or folder at {name!r}.".__str__, Details(), defaults) for name in missing
    )
    return [*files, *lost]


def _knowledge_base(baseline: int | KnowledgeBase) -> KnowledgeBase | None:
    if isinstance(baseline, int | np.integer) and baseline >= 1:
        return None
    from bearing_core.diagnosis.knowledge_base import KnowledgeBase

    if not isinstance(baseline, KnowledgeBase):
        raise InputError(f"The baseline is a number of recordings from 1 up, or a knowledge base, not {baseline!r}.")
    return baseline


def snapshots_of(files: Iterable[UnreadFile], baseline: int | KnowledgeBase) -> list[Snapshot]:
    """A knowledge base speaks of one sensor, so of several channels it takes the one that it was learnt from."""
    shots = base.healthy_shots if (base := _knowledge_base(baseline)) else []
    learnt = {line_name(shot.channel) for shot in shots}
    usual = learnt.pop() if len(learnt) == 1 else ""
    return [snapshot_of_file(file, usual) for file in files]


def follow(
    snapshots: Sequence[Snapshot],
    baseline: int | KnowledgeBase,
    *,
    in_order: bool = False,
    progress: Progress = quietly,
) -> Trend:
    base = _knowledge_base(baseline)
    source = base.baseline if base else cast(int, baseline)
    names = [snapshot.name for snapshot in snapshots]
    named = times_in_names(names)
    order = as_given(len(names)) if in_order else put_in_order(names, named, [None] * len(names))
    run = _Run(snapshots, order.positions, source, progress)
    if not in_order and any(
        run.recorded
    ):  # times in the contents are known only now, and seldom make other files the baseline
        order = put_in_order(names, named, run.recorded)
        if set(order.positions[: len(run.opening)]) != set(run.opening):
            run = _Run(snapshots, order.positions, source, progress)
    points = [
        replace(point, number=number, time=order.times[position])
        for number, position in enumerate(order.positions, 1)
        for point in run.points[position]
    ]
    if not any(point.deviation for point in points):
        raise InputError(next((point.problem for point in points if point.problem), "There are no recordings."))
    if isinstance(source, Baseline):
        said = f"The baseline is the knowledge base's {counted(len(source), 'healthy recording')}."
    elif (most := max(map(len, run.baselines.values()), default=0)) < source:
        raise InputError(
            f"The baseline is to be the first {source:,} recordings, but only {most:,} can be used: choose fewer."
        )
    else:
        said = f"The baseline is the first {f'{source:,} recordings' if source > 1 else 'recording'}."
        if most == len(order.positions):
            said += " That is all of them, so none is left that could raise an alarm: choose a smaller baseline."
    rates = {line: each.rate for line, each in run.baselines.items()}
    return with_parts(Trend(tuple(points), order.said, said, rates, bool(base and base.simulated)), progress)


class _Run:
    """One pass over the files in a given order. Those of the baseline are read again once it is complete."""

    def __init__(
        self, snapshots: Sequence[Snapshot], positions: Sequence[int], baseline: int | Baseline, progress: Progress
    ) -> None:
        self.wanted = 0 if isinstance(baseline, Baseline) else baseline
        self.known = baseline if isinstance(baseline, Baseline) else None
        self.baselines: dict[str, Baseline] = {}
        self.recorded: Times = [None] * len(snapshots)
        self.points: dict[int, list[Point]] = {}
        self.opening: Sequence[int] = ()  # the files up to the baseline's last
        waiting: dict[int, set[str]] = {}
        for done, position in enumerate(positions):
            progress("Reading", done, len(positions))
            channels, self.recorded[position] = self._read(snapshots[position])
            if any(file.recording and self._is_open(line) for line, file in channels.items()):
                waiting[position] = {line for line, file in channels.items() if self._joins(line, file)}
                self.opening = positions[: done + 1]
            else:
                self.points[position] = self._judged(snapshots[position], channels, set())
        for position, members in waiting.items():
            self.points[position] = self._judged(snapshots[position], self._read(snapshots[position])[0], members)

    def _read(self, snapshot: Snapshot) -> tuple[dict[str, OwnFile], datetime | None]:
        """A reader sets a dead sensor aside, and the one channel that is then left stays on its own line."""
        channels, started = snapshot.read()
        if (only := channels.get(ONLY_LINE)) and only.recording:
            line = line_name(only.recording.channel)
            channels = {line if line in self.baselines else ONLY_LINE: only}
        return channels, started

    def _is_open(self, line: str) -> bool:
        return len(self.baselines.get(line, ())) < self.wanted

    def _joins(self, line: str, file: OwnFile) -> bool:
        if not (recording := file.recording) or not self._is_open(line):
            return False
        baseline = self.baselines.get(line) or Baseline(recording.rate, recording.unit)
        try:
            baseline.add(recording)
        except InputError:  # it is judged like any later one, which gives its state or its problem
            return False
        self.baselines[line] = baseline
        return True

    def _judged(self, snapshot: Snapshot, channels: dict[str, OwnFile], members: set[str]) -> list[Point]:
        points = [self._point(snapshot, line, file, line in members) for line, file in channels.items()]
        if all(point.problem for point in points):
            return points if len({point.problem for point in points}) > 1 else [replace(points[0], channel=None)]
        problem = "{} has no signal in {!r}: its sensor may be off.".format
        silent = [line for line in self.baselines if line not in channels and line != ONLY_LINE]
        return points + [Point(snapshot, line, line, problem=problem(snapshot.name, line)) for line in silent]

    def _point(self, snapshot: Snapshot, line: str, file: OwnFile, in_baseline: bool) -> Point:
        if not (recording := file.recording):
            return Point(snapshot, line, line or None, problem=file.problem)
        channel, facts = line or recording.channel or None, (recording.rpm, bool(file.orders), recording.flaws)
        baseline = self.baselines.setdefault(line, self.known) if self.known else self.baselines.get(line)
        try:
            if not baseline:
                raise InputError(f"{snapshot.name} never changes, and its channel has no baseline.")
            deviation = baseline.judge(recording)
        except InputError as error:
            return Point(snapshot, line, channel, None, str(error), False, *facts)
        if in_baseline and deviation.state == ALARM:  # it was given as healthy
            reason = f"It stands out from the rest of the baseline. {deviation.reason}"
            deviation = replace(deviation, state=CHANGED, reason=reason)
        return Point(snapshot, line, channel, deviation, None, in_baseline, *facts)
