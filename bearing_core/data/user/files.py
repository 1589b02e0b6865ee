"""From a user's file and what they say of it to a recording, or to the one sentence that says why not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bearing_core.arrays import positive
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import SHORTEST_WINDOW
from bearing_core.data.readers import DEFAULT_LIMIT, ChannelNeeded, FileContents, RateNeeded, open_file
from bearing_core.data.recording import Recording
from bearing_core.data.units import normalise_unit
from bearing_core.data.user.archive import ListedFile, entries_among
from bearing_core.data.user.names import number_before
from bearing_core.data.user.table import TABLE_NAME, Details, is_table, match_rows, read_details
from bearing_core.errors import InputError


@dataclass(frozen=True, eq=False)
class OwnFile:
    """A file as understood: it has a `recording` or a `problem`."""

    name: str
    details: Details
    recording: Recording | None = None
    orders: FaultOrders | None = None
    notes: tuple[str, ...] = ()
    problem: str | None = None
    answerable: bool = False  # the file is sound, and other details would solve the problem

    @property
    def facts(self) -> str:
        """What was understood, in a line."""
        if not (recording := self.recording):
            return ""
        facts = (
            f"{recording.seconds:,.4g} s at {recording.rate:,g} Hz",
            recording.channel and f"from “{recording.channel}”",
            recording.unit and f"in {recording.unit}",
            recording.rpm and f"{recording.rpm:,.0f} rpm",
            self.details.bearing and f"bearing {self.details.bearing}",
        )
        return " ".join([", ".join(str(fact) for fact in facts if fact) + ".", *self.notes])


def is_recording(contents: FileContents | str) -> bool:
    """Whether a file could give a window, unlike the notes and logbooks that lie among recordings."""
    return not isinstance(contents, str) and any(len(each.samples) >= SHORTEST_WINDOW for each in contents.channels)


def open_entry(entry: ListedFile, limit: int) -> FileContents | str:
    """What a file holds, or why it cannot be read."""
    try:
        return open_file(entry.fetch(), name=entry.name, limit=limit)
    except InputError as error:
        return str(error)


def understand(name: str, contents: FileContents | str, stated: Details, defaults: Details) -> OwnFile:
    """What is `stated` of this file wins over what the file says, and that over the `defaults` for all files."""
    suggested = Details(rpm=number_before("rpm", name) or None, load=number_before("hp", name))
    details = stated.over(suggested).over(defaults)
    if isinstance(contents, str):
        return OwnFile(name, details, problem=contents)
    if not is_recording(contents):
        longest = max(len(channel.samples) for channel in contents.channels)
        problem = f"{name} is too short for a recording: it has {longest} samples, and {SHORTEST_WINDOW} are needed."
        return OwnFile(name, details, notes=contents.notes, problem=problem)
    if len(contents.channels) == 1 and stated.channel is None:
        details = replace(details, channel=None)
    try:
        recording = _recording(contents, details.channel, stated.rate, defaults.rate)
        found = Details(rate=recording.rate, rpm=recording.rpm, unit=recording.unit)
        details = replace(stated.over(found).over(details), channel=recording.channel or None)
        details = replace(details, unit=normalise_unit(details.unit))
        rpm = None if details.rpm is None else positive(details.rpm, "The shaft speed")
        orders = FaultOrders.parse(details.bearing) if details.bearing else None
    except (RateNeeded, ChannelNeeded) as question:
        return OwnFile(name, details, notes=contents.notes, problem=str(question), answerable=True)
    except InputError as error:
        problem = str(error) if name in str(error) else f"{name}: {error}"
        return OwnFile(name, details, notes=contents.notes, problem=problem, answerable=name not in str(error))
    flaws = (*recording.flaws, *_overruled(details, stated, defaults))
    return OwnFile(name, details, replace(recording, rpm=rpm, unit=details.unit, flaws=flaws), orders, contents.notes)


def _recording(
    contents: FileContents, channel: str | int | None, rate: float | None, default: float | None
) -> Recording:
    try:
        return contents.recording(rate, channel)
    except RateNeeded:
        if default is None:
            raise
        return contents.recording(default, channel)


def _overruled(used: Details, stated: Details, defaults: Details) -> Iterator[str]:
    for name, unit in (("rate", "Hz"), ("rpm", "rpm")):
        own, default = getattr(used, name), getattr(defaults, name)
        if getattr(stated, name) is None and default and abs(own / default - 1) > 0.01:
            yield f"The file's own {own:,g} {unit} is used, not the {default:,g} {unit} given for all files."


def files_in(paths: Sequence[Path], defaults: Details, limit: int) -> Iterator[OwnFile]:
    """Files, and those in folders and zips, read one at a time. A zip may unpack to `limit` bytes."""
    entries = entries_among(paths, limit)
    tables = [entry for entry in entries if is_table(entry.name) and len(entries) > 1]
    entries = [entry for entry in entries if entry not in tables]
    names = [entry.name for entry in entries]
    listed: dict[str, Details] = {}
    for table in tables:
        listed |= read_details(table)
    stated, unmatched = match_rows(listed, names)
    for entry in entries:
        details = stated.get(entry.name, Details())
        yield understand(entry.name, open_entry(entry, min(limit, DEFAULT_LIMIT)), details, defaults)
    for name in unmatched:
        yield OwnFile(name, listed[name], problem=f"{TABLE_NAME} lists {name!r}, which names no one file here.")
