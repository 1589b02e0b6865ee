"""Naming the damaged part along a trend. That takes ten times as long as reading a file, so not every file is asked."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bearing_core.data.user.files import OwnFile
from bearing_core.diagnosis.baseline import ALARM, NORMAL
from bearing_core.diagnosis.locate import locate_fault
from bearing_core.diagnosis.trend.result import Point, Trend
from bearing_core.diagnosis.trend.snapshots import Progress, Snapshot, quietly
from bearing_core.errors import InputError

EARLIEST, UNUSUAL, CHARTED = 4, 8, 100  # per line: the first alarms, more of those not normal, and of all


def with_parts(trend: Trend, progress: Progress = quietly) -> Trend:
    """With the envelopes examined of the first alarms, of others that are not normal, and of the latest recording."""

    def chosen(line: list[Point]) -> list[Point]:
        alarms = [point for point in line if point.state == ALARM]
        return [*alarms[:EARLIEST], *_spread([point for point in line if point.state != NORMAL], UNUSUAL), *line[-1:]]

    return _with_envelopes(trend, chosen, progress)


def with_depths(trend: Trend, line: str | None = None, progress: Progress = quietly) -> Trend:
    """With envelopes examined all along one line, or along every line, as charts and tables need."""
    return _with_envelopes(
        trend, lambda points: [point for point in _spread(points, CHARTED) if line in (None, point.line)], progress
    )


def _with_envelopes(trend: Trend, choose: Callable[[list[Point]], list[Point]], progress: Progress) -> Trend:
    """No state changes. A recording between two that name one part, with none normal between, gets that part."""
    lines = [
        [point for point in points if point.has_bearing and point.deviation and point.deviation.running]
        for points in trend.lines.values()
    ]
    known = {point: point for point in trend if point.examined}
    wanted: defaultdict[Snapshot, list[Point]] = defaultdict(list)
    for point in dict.fromkeys(point for line in lines for point in choose(line) if point not in known):
        wanted[point.snapshot].append(point)
    for done, (snapshot, points) in enumerate(wanted.items()):
        progress("Examining envelopes", done, len(wanted))
        reading = snapshot.read()
        known |= {point: _examined(point, reading.of(point.line)) for point in points}
    for line in lines:
        for start, end in pairwise([place for place, point in enumerate(line) if point in known]):
            part = known[line[start]].part
            agreed = part == known[line[end]].part and all(point.state != NORMAL for point in line[start:end])
            known |= {point: replace(point, part=part if agreed else None) for point in line[start + 1 : end] if part}
    return replace(trend, points=tuple(known.get(point, point) for point in trend))


def _spread(points: Sequence[Point], count: int) -> list[Point]:
    """The first, the last, and evenly between."""
    return [points[round(place)] for place in np.linspace(0, len(points) - 1, min(count, len(points)))]


def _examined(point: Point, file: OwnFile) -> Point:
    point = replace(point, part=None, examined=True)
    if not (recording := file.recording):
        return point
    try:
        evidence = locate_fault(recording.samples, rate=recording.rate, rpm=recording.rpm, orders=file.orders)
    except InputError as error:
        return replace(point, notes=(*point.notes, str(error)))
    return replace(point, part=evidence.location, depths=evidence.depths)
