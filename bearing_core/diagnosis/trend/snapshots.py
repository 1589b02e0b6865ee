"""The recordings of one moment, read when they are needed, so that only one file is in memory at a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

from bearing_core.data.bearings import FaultOrders
from bearing_core.data.readers.choice import meanings
from bearing_core.data.recording import Recording
from bearing_core.data.user.files import OwnFile, UnreadFile
from bearing_core.data.user.table import Details

ONLY_LINE = ""
Progress = Callable[[str, int, int], None]  # what is being done, how many files of it are, and of how many


def quietly(doing: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


class Reading(NamedTuple):
    """Each channel by the name of its line. A file that cannot be read has one entry, with its problem."""

    channels: dict[str, OwnFile]
    started: datetime | None = None

    def of(self, line: str) -> OwnFile:
        return self.channels.get(line) or next(iter(self.channels.values()))


@dataclass(frozen=True, eq=False)
class Snapshot:
    name: str
    read: Callable[[], Reading]


def snapshot_of_recording(recording: Recording, name: str, orders: FaultOrders | None) -> Snapshot:
    return Snapshot(name, partial(Reading, {ONLY_LINE: OwnFile(name, Details(), recording, orders)}))


def snapshot_of_file(file: UnreadFile, usual_channel: str = "") -> Snapshot:
    """With several channels and none chosen it takes the `usual_channel` if it has that, and otherwise all."""
    return Snapshot(file.name, partial(_read, file, usual_channel))


def _read(file: UnreadFile, usual_channel: str) -> Reading:
    contents = file.open()
    if isinstance(contents, str):
        return Reading({ONLY_LINE: file.understood(contents)})
    chosen = file.stated.over(file.defaults).over(file.patterned or Details()).channel
    if chosen is not None or len(contents.channels) == 1:
        return Reading({ONLY_LINE: file.understood(contents)}, contents.started)

    names = [channel.name for channel in contents.channels]
    places = {line_name(name): place for place, name in enumerate(names)}
    if len(places) < len(names):
        places = {name: place for place, name in enumerate(names)}
    if usual_channel and len(meant := meanings(line_name(usual_channel), names, file.name)) == 1:
        places = {ONLY_LINE: meant[0]}
    channels = {
        line: replace(file, stated=replace(file.stated, channel=place)).understood(contents)
        for line, place in places.items()
    }
    return Reading(channels, contents.started)


def line_name(channel: str) -> str:
    """Without a leading record number, which differs from file to file as in X097_DE_time."""
    return re.sub(r"^X?\d{2,}_(?=.)", "", channel)
