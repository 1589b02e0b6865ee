"""The whole recordings that the rigs' files hold. Pieces of one continuous recording are joined, and count as one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np

from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import Source
from bearing_core.data.public.catalogue import Record
from bearing_core.data.public.rigs import real_rigs
from bearing_core.data.recording import Recording
from bearing_core.errors import InputError
from bearing_core.memo import SHARED


@dataclass(frozen=True)
class KnownRecording:
    """A recording with the truth about it. Its rig, class, load and grade are in `record`."""

    record: Record
    sensor: str | None
    recording: Recording
    part: str | None  # "healthy" or the damaged part; None where nobody knows
    rpm: float  # nominal; `recording.rpm` is the measured speed where the file holds one
    orders: FaultOrders | None


def known_recordings(*names: str, every_sensor: bool = False) -> Iterator[KnownRecording]:
    """Every readable recording in the data folder, one at a time: of the rigs named, or else of all.

    The sensor is the one nearest to the bearing. What two rigs' tables both list comes once, with the later rig.
    """
    rigs = real_rigs()
    if unknown := [name for name in names if name not in rigs]:
        raise InputError(f"There is no rig {unknown[0]!r}; choose from {', '.join(rigs)}.")
    channels = {
        (record.path, sensor): record
        for name in names or rigs
        for record in whole_recordings(rigs[name].records.values())
        for sensor in (record.sensor, *(record.rig.sensors if every_sensor else ()))
    }
    for (_, sensor), record in channels.items():
        try:
            recording = read_whole(record, sensor)
        except InputError:  # not downloaded, damaged, or recorded without this sensor
            continue
        yield KnownRecording(record, sensor, recording, record.part_at(sensor), record.rpm, record.orders)


def whole_recordings(records: Iterable[Record]) -> list[Record]:
    """One record for each recording: of several pieces, the first that is here."""
    recordings: dict[str, list[Record]] = {}
    for record in records:
        recordings.setdefault(record.piece_of or record.file, []).append(record)
    return [next((piece for piece in pieces if piece.present), pieces[0]) for pieces in recordings.values()]


def read_whole(record: Record, sensor: str | None) -> Recording:
    """The longest unbroken run of its pieces that is here: joining across a gap would put a false impact there."""
    if not record.piece_of:
        return record.read(sensor)
    pieces: list[Recording | None] = []
    for piece in record.pieces:
        try:
            pieces.append(piece.read(sensor))
        except InputError:
            pieces.append(None)
    runs = [list(filter(None, run)) for _, run in groupby(pieces, key=bool)]
    run = max(runs, key=len) or [record.read(sensor)]  # with no piece readable, this raises the reason
    flaws = [flaw for piece in run for flaw in piece.flaws]
    if len(run) < len(pieces):
        flaws.append(f"Only {len(run)} of its {len(pieces)} pieces are used: another is missing or damaged.")
    samples = np.concatenate([piece.samples for piece in run])
    return replace(run[0], samples=samples, name=f"{record.path.parent.name}/{record.piece_of}", flaws=tuple(flaws))


def to_download(records: Iterable[Record], sensor: str | None = None) -> list[Record]:
    """The records that are missing or damaged, less those that would come without the sensor."""
    return [
        record
        for record in records
        if sensor not in record.lacks and not SHARED.get(("usable", record.version, record.sensor), record.is_usable)
    ]


def record_source(record: Record, sensor: str | None) -> Source:
    return Source(
        f"Record {record.piece_of or record.name}",
        record.label,
        (*(piece.version for piece in record.pieces), sensor),
        partial(read_whole, record, sensor),
        rpm=record.rpm,
        load=record.load,
        orders=record.orders,
        location=record.part,
        # One physical bearing serves every condition of a fault size.
        specimen=f"{record.bearing} {record.part} {record.size}",
        size=record.size,
    )
