"""The built-in runs to failure: a real one, and a simulated one that needs no download."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from bearing_core.data.public import simulation
from bearing_core.data.public.catalogue import Record
from bearing_core.data.public.rigs import RUNS_TO_FAILURE
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.table import Details
from bearing_core.diagnosis.trend.follow import DEFAULT_BASELINE, follow
from bearing_core.diagnosis.trend.result import Point, Trend
from bearing_core.diagnosis.trend.snapshots import ONLY_LINE, Progress, Reading, Snapshot, quietly
from bearing_core.errors import InputError

if TYPE_CHECKING:
    from bearing_core.diagnosis.knowledge_base import KnowledgeBase

SIMULATED = "simulated"
EXAMPLES = {name: rig.title for name, rig in RUNS_TO_FAILURE.items()} | {SIMULATED: "Simulated run to failure"}
SIMULATED_START, SIMULATED_STEP = datetime(2020, 1, 6), timedelta(hours=2)
SIMULATED_ABOUT = "A simulated bearing, recorded every two hours. Half-way through, its outer race begins to wear."


def is_here(name: str) -> bool:
    return name == SIMULATED or all(record.present for record in RUNS_TO_FAILURE[name].records.values())


def example_trend(
    name: str,
    baseline: "int | KnowledgeBase" = DEFAULT_BASELINE,
    *,
    sensor: str | None = None,
    progress: Progress = quietly,
) -> Trend:
    """Of one of the `EXAMPLES`, at every sensor or at one."""
    if name == SIMULATED:
        count = simulation.RUN_SNAPSHOTS
        snapshots = [Snapshot(f"Simulated snapshot {n}", partial(_simulated, n)) for n in range(count)]
        found = follow(snapshots, baseline, progress=progress)
        return replace(found, simulated=True, notes=(SIMULATED_ABOUT,))
    rig = RUNS_TO_FAILURE[name]
    if sensor is not None and sensor not in rig.sensors:
        raise InputError(f"{rig.title} has no channel {sensor!r}: choose from {', '.join(rig.sensors)}.")
    if not any(record.present for record in rig.records.values()):
        raise InputError(f"{rig.title} is not downloaded yet: run `bearing-lab fetch --dataset {name}`.")
    sensors = [sensor] if sensor else list(rig.sensors)
    snapshots = [Snapshot(record.file, partial(_real, record, sensors)) for record in rig.records.values()]
    return replace(follow(snapshots, baseline, progress=progress), notes=(rig.credit,))


def _simulated(number: int) -> Reading:
    recording = simulation.snapshot(number, wear=simulation.wear_at(number))
    file = OwnFile(recording.name, Details(bearing="6205"), recording, simulation.ORDERS)
    return Reading({ONLY_LINE: file}, SIMULATED_START + number * SIMULATED_STEP)


def _real(record: Record, sensors: list[str]) -> Reading:
    try:
        recordings = record.read_sensors(sensors)
    except InputError as error:
        return Reading({ONLY_LINE: OwnFile(record.file, Details(), problem=str(error))})
    return Reading({each.channel: OwnFile(record.file, Details(), each, record.orders) for each in recordings})


def first_doubling(points: list[Point]) -> Point | None:
    """Where the RMS is first twice the baseline's, which is when a plain level meter would warn."""
    return next((point for point in points if point.deviation and (point.deviation.loudness or 0) >= 2), None)
