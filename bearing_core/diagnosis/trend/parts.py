"""Naming the damaged part along a trend. That takes ten times as long as reading a file, so not every file is asked."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bearing_core.data.user.files import OwnFile
from bearing_core.diagnosis.baseline import ALARM, NORMAL
from bearing_core.diagnosis.locate import locate_fault
from bearing_core.diagnosis.trend.result import Point
from bearing_core.diagnosis.trend.snapshots import Snapshot
from bearing_core.errors import InputError

EARLIEST, UNUSUAL, CHARTED = 8, 16, 100  # per line: the first alarms, more of those not normal, and more of all


def with_parts(points: Sequence[Point], *, thorough: bool, progress: Callable[[int, int], None]) -> list[Point]:
    """No state changes here. A recording between two that name one part, with none normal between, gets that part."""
    lines = defaultdict(list)
    for point in points:
        if point.has_bearing and point.deviation and point.deviation.running:
            lines[point.line].append(point)
    wanted: defaultdict[Snapshot, list[Point]] = defaultdict(list)
    for line in lines.values():
        unusual, alarms = [each for each in line if each.state != NORMAL], [e for e in line if e.state == ALARM]
        chosen = [*alarms[:EARLIEST], *_spread(unusual, UNUSUAL), *_spread(line, CHARTED if thorough else 0), line[-1]]
        for point in dict.fromkeys(chosen):
            wanted[point.snapshot].append(point)

    examined: dict[Point, Point] = {}
    for done, (snapshot, asked) in enumerate(wanted.items()):
        progress(done, len(wanted))
        channels = snapshot.read().channels
        for point in asked:
            file = channels.get(point.line) or next(iter(channels.values()))
            examined[point] = _examined(point, file)
    for line in lines.values():
        for start, end in pairwise([place for place, point in enumerate(line) if point in examined]):
            part = examined[line[start]].part
            if part and part == examined[line[end]].part and all(each.state != NORMAL for each in line[start:end]):
                examined |= {each: replace(each, part=part) for each in line[start + 1 : end]}
    return [examined.get(point, point) for point in points]


def _spread(points: Sequence[Point], count: int) -> list[Point]:
    """The first, the last, and evenly between."""
    return [points[round(place)] for place in np.linspace(0, len(points) - 1, min(count, len(points)))]


def _examined(point: Point, file: OwnFile) -> Point:
    if not (recording := file.recording):
        return point
    try:
        evidence = locate_fault(recording.samples, rate=recording.rate, rpm=recording.rpm, orders=file.orders)
    except InputError as error:
        return replace(point, notes=(*point.notes, str(error)))
    return replace(point, part=evidence.location, depths=evidence.depths)
