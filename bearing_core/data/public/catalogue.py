"""What a rig is: a table with one line per file, and one row that says where the files come from and how to cut them.

docs/data.md describes the table's columns.
"""

import csv
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

import platformdirs

from bearing_core.data.bearings import FaultOrders
from bearing_core.data.recording import Recording
from bearing_core.errors import InputError
from bearing_core.memo import cached_property

HEALTHY = "healthy"

_path = lru_cache(maxsize=4096)(Path)  # each run of a page looks for every file, and building a path is slow


def data_folder() -> Path:
    return _path(os.environ.get("BEARING_LAB_DATA") or platformdirs.user_cache_dir("bearing-lab")).expanduser()


class Sensor(NamedTuple):
    title: str
    channel: str  # as the readers name it; "{variable}" stands for that column of the table


@dataclass(frozen=True, eq=False)
class Rig:
    """The first load, speed and sensor are the defaults. Only the simulated rig has no table."""

    name: str
    title: str
    table: Path | None
    classes: tuple[str, ...]  # those of the default data set
    rate: float
    window: int
    address: str = ""
    credit: str = ""
    folder: str = ""  # inside the data folder, if not its name
    suffix: str = ".mat"  # chooses the reader
    bearing: str = ""  # a designation or a geometry, as `FaultOrders.parse` takes them
    unit: str | None = None
    loads: tuple[float, ...] = ()
    load_unit: str = ""
    speeds: tuple[float, ...] = ()
    sensors: Mapping[str, Sensor] = field(default_factory=dict)
    grades: Mapping[str, str] = field(default_factory=dict)  # what the table's grades mean
    max_windows: int = 50
    spread: bool = False  # take those windows from the whole recording instead of from its start
    max_queries: int | None = None
    run_to_failure: bool = False  # snapshots in time order, with each sensor on a bearing of its own; no data set
    as_published: bool = False  # fixed by a paper: no options, no other conditions, and no change of rate

    @cached_property
    def records(self) -> dict[str, "Record"]:
        """Every line of the table, by name."""
        if not self.table:
            return {}
        with self.table.open(encoding="utf-8-sig", newline="") as table:
            return {record.name: record for record in map(self._record, csv.DictReader(table))}

    def _record(self, line: dict[str, str]) -> "Record":
        return Record(
            self,
            remote_path=line["file"],
            label=line["class"],
            part=line["part"] or None,
            rpm=float(line["rpm"]),
            rate=float(line["rate_hz"]),
            bytes=int(line["bytes"]),
            sha256=line["sha256"],
            size=line.get("size", ""),
            bearing=line.get("bearing") or self.bearing,
            sensor=line.get("sensor") or next(iter(self.sensors), None),
            load=float(line["load"]) if line.get("load") else None,
            variable=line.get("variable", ""),
            piece_of=line.get("recording", ""),
            snapshot=int(line["snapshot"]) if line.get("snapshot") else None,
            lacks=tuple(line.get("lacks", "").split()),
            grade=line.get("grade", ""),
            flaw=line.get("flaw", ""),
        )

    @cached_property
    def all_classes(self) -> tuple[str, ...]:
        labels = tuple(dict.fromkeys(record.label for record in self.records.values()))
        return labels if labels and not self.as_published else self.classes

    def needed(self, classes: Sequence[str] | None = None) -> list["Record"]:
        """The records behind some classes."""
        records = [record for record in self.records.values() if record.label in (classes or self.classes)]
        # A class that was recorded at the data set's rate does without its repeats at other rates.
        at_rate = {record.label for record in records if record.rate == self.rate}
        records = [record for record in records if record.rate == self.rate or record.label not in at_rate]
        records.sort(key=lambda record: record.load or 0)
        return [record for record in records if not self.as_published or record.is_at(*self.condition())]

    @property
    def path(self) -> Path:
        return _path(data_folder(), self.folder or self.name)

    def condition(self, load: float | None = None, speed: float | None = None) -> tuple[float | None, float | None]:
        """A load and a speed, with the default for each that is not given."""
        return next(iter(self.loads), None) if load is None else load, speed or next(iter(self.speeds), None)


@dataclass(frozen=True, eq=False)
class Record:
    """One file of a rig."""

    rig: Rig = field(repr=False)
    remote_path: str  # below the rig's address
    label: str
    part: str | None  # "healthy" or the damaged part; None where nobody knows
    rpm: float  # nominal
    rate: float
    bytes: int
    sha256: str
    size: str
    bearing: str
    sensor: str | None  # the one nearest to that bearing
    lacks: tuple[str, ...]  # the sensors that it was recorded without
    load: float | None
    variable: str
    piece_of: str  # the continuous recording that this file is a piece of, if any
    snapshot: int | None  # its number in a run to failure
    grade: str
    flaw: str

    @cached_property
    def file(self) -> str:
        return PurePosixPath(self.remote_path).name

    @property
    def name(self) -> str:
        return self.file.removesuffix(self.rig.suffix)

    @property
    def path(self) -> Path:
        return _path(self.rig.path, self.file)

    @property
    def url(self) -> str:
        return self.rig.address + quote(self.remote_path)

    @property
    def present(self) -> bool:
        return self.path.is_file()

    @property
    def version(self) -> tuple[object, ...]:
        """Changes whenever the file does."""
        if not self.present:
            return (str(self.path),)
        status = self.path.stat()
        return str(self.path), status.st_size, status.st_mtime_ns

    @cached_property
    def orders(self) -> FaultOrders | None:
        return FaultOrders.parse(self.bearing) if self.bearing else None

    @property
    def pieces(self) -> list["Record"]:
        """The files of its whole recording, in order."""
        if not self.piece_of:
            return [self]
        return [record for record in self.rig.records.values() if record.piece_of == self.piece_of]

    def part_at(self, sensor: str | None) -> str | None:
        """The true part for one sensor. A failing bearing shakes its neighbours, so their state is then unknown."""
        neighbour = self.rig.run_to_failure and sensor not in (None, self.sensor)
        return None if neighbour and self.part != HEALTHY else self.part

    def is_at(self, load: float | None, speed: float | None) -> bool:
        return load in (None, self.load) and speed in (None, self.rpm)

    def is_usable(self) -> bool:
        try:
            self.read()
        except InputError:
            return False
        return True

    def read(self, sensor: str | None = None) -> Recording:
        """One channel. Any file that holds it is accepted, whatever its checksum: copies are often saved anew."""
        return self.read_sensors([sensor])[0]

    def read_sensors(self, sensors: Sequence[str | None]) -> list[Recording]:
        """Several channels, for one reading of the file."""
        from bearing_core.data.readers import ChannelNeeded, open_file

        rig, title, contents, recordings = self.rig, f"{self.path.parent.name}/{self.file}", None, []
        for sensor in (each or self.sensor for each in sensors):
            where, channel = rig.sensors[sensor] if sensor else ("", "{variable}")
            channel = channel.format(variable=self.variable)
            no_channel = InputError(f"{self.file} holds no {where} channel ({channel}).")
            if not self.present:
                raise no_channel if sensor in self.lacks else InputError(f"{title} is not downloaded yet.")
            try:
                contents = contents or open_file(self.path.read_bytes(), name=self.name + rig.suffix)
                recording = contents.recording(self.rate, channel or None)
                recording.windows(rig.window)  # a text file that was cut short still reads
            except (InputError, OSError) as error:
                if isinstance(error, ChannelNeeded) and sensor != self.sensor:
                    raise no_channel from None
                raise InputError(f"{title} is damaged or is another file: download it again.") from error
            # In a file of the published size, what the reader says of its layout is the publisher's habit and no flaw.
            habits = contents.channel(channel or None).flaws if self.path.stat().st_size == self.bytes else ()
            flaws = (self.flaw,) if self.flaw else tuple(flaw for flaw in recording.flaws if flaw not in habits)
            rpm = recording.rpm or self.rpm
            recordings.append(
                replace(recording, name=title, channel=where, unit=rig.unit, rpm=rpm, flaws=flaws, load=self.load)
            )
        return recordings
