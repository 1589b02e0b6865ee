"""From a user's file and what they say of it to a recording, or to the one sentence that says why not."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bearing_core.arrays import positive
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import SHORTEST_WINDOW
from bearing_core.data.readers import DEFAULT_LIMIT, Channel, ChannelNeeded, FileContents, RateNeeded, open_file
from bearing_core.data.recording import Recording
from bearing_core.data.units import normalise_unit
from bearing_core.data.user.archive import ListedFile, absolute, entries_among, is_knowledge_base, is_zip, passed_over
from bearing_core.data.user.names import load_in, speed_in
from bearing_core.data.user.pattern import details_by_pattern
from bearing_core.data.user.table import TABLE_NAME, Details, is_table, match_rows, read_details
from bearing_core.errors import InputError
from bearing_core.wording import some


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
        if is_knowledge_base(source := entry.fetch()):
            return f"{entry.name} is a knowledge base, not a recording: open it as the knowledge base."
        return open_file(source, name=entry.name, limit=limit)
    except InputError as error:
        return str(error)


def understand(
    name: str, contents: FileContents | str, stated: Details, defaults: Details, patterned: Details | None = None
) -> OwnFile:
    """A file with its details, taken from the first of these that gives them.

    What is `stated` of this one file; what the file states outright; the `defaults` typed for all files; what is
    inferred from the file's columns or its name. What a pattern reads from the name, `patterned`, ranks with
    `stated`, but gives way to `defaults`.
    """
    named = (patterned or Details()).over(Details(rpm=speed_in(name), load=load_in(name)))
    if patterned:
        untyped = {field: value for field, value in vars(patterned).items() if getattr(defaults, field) is None}
        stated = stated.over(Details(**untyped))
    details = stated.over(defaults).over(named)
    if isinstance(contents, str):
        return OwnFile(name, details, problem=contents)
    if not is_recording(contents):
        longest = max(len(channel.samples) for channel in contents.channels)
        problem = f"{name} is too short for a recording: it has {longest} samples, and {SHORTEST_WINDOW} are needed."
        return OwnFile(name, details, notes=contents.notes, problem=problem)
    wanted = stated.channel if len(contents.channels) == 1 else details.channel
    try:
        channel = contents.channel(wanted)
        outright, inferred = _own_details(channel)
        details = stated.over(outright).over(defaults).over(inferred).over(named)
        details = replace(details, channel=channel.name or None, unit=normalise_unit(details.unit))
        recording = contents.recording(details.rate, wanted)
        rpm = None if details.rpm is None else positive(details.rpm, "The shaft speed")
        orders = FaultOrders.parse(details.bearing) if details.bearing else None
    except (RateNeeded, ChannelNeeded) as question:
        return OwnFile(name, details, notes=contents.notes, problem=str(question), answerable=True)
    except InputError as error:
        problem = str(error) if name in str(error) else f"{name}: {error}"
        return OwnFile(name, details, notes=contents.notes, problem=problem, answerable=name not in str(error))
    flaws = (*recording.flaws, *_contradictions(details, stated, defaults, inferred.over(named)))
    if wanted is None and defaults.channel is not None:
        try:
            contents.channel(defaults.channel)
        except ChannelNeeded:
            flaws += (f"Its only channel, {channel.name!r}, is read, though {defaults.channel!r} was asked for.",)
    recording = replace(recording, rpm=rpm, unit=details.unit, flaws=flaws, load=details.load)
    return OwnFile(name, details, recording, orders, contents.notes)


def _own_details(channel: Channel) -> tuple[Details, Details]:
    """What a file states outright, and all that it gives, which may be inferred."""
    rate, rpm = channel.rate if channel.rate_is_stated else None, channel.rpm if channel.rpm_is_stated else None
    return Details(rate=rate, rpm=rpm, unit=channel.unit), Details(rate=channel.rate, rpm=channel.rpm)


def _contradictions(used: Details, stated: Details, typed: Details, inferred: Details) -> Iterator[str]:
    def differ(one: float | None, other: float | None) -> bool:
        return bool(one and other and abs(one / other - 1) > 0.001)

    change = f"To change it, give this file its own {{}} in the table of files ({TABLE_NAME})."
    for field, unit in (("rate", "Hz"), ("rpm", "rpm")):
        own, given = getattr(used, field), getattr(typed, field)
        if getattr(stated, field) is None and differ(own, given):
            said = f"The file's own {own:,g} {unit} is used, not the {given:,g} {unit} given for all files."
            yield f"{said} {change.format(field)}"
    if stated.unit is None and typed.unit and used.unit != normalise_unit(typed.unit):
        yield f"The file's own {used.unit} is used, not the {typed.unit} given for all files. {change.format('unit')}"
    if stated.rpm is None and used.rpm == typed.rpm and differ(used.rpm, inferred.rpm):
        yield f"The speed given, {used.rpm:,g} rpm, is used, not the {inferred.rpm:,g} rpm that the file suggests."


def holder_of(paths: Sequence[Path]) -> str:
    """The name of the folder or zip that the names of the files at these paths start from."""
    whole = [absolute(path) for path in paths]
    if len(whole) == 1 and (whole[0].is_dir() or is_zip(whole[0].name)):
        return whole[0].name if whole[0].is_dir() else whole[0].stem
    return Path(os.path.commonpath([path.parent for path in whole])).name


@dataclass(frozen=True, eq=False)
class UnreadFile:
    """A file with all that is said of it, as `understand` takes that."""

    name: str
    open: Callable[[], FileContents | str]
    stated: Details
    defaults: Details
    patterned: Details | None = None

    def understood(self, contents: FileContents | str) -> OwnFile:
        return understand(self.name, contents, self.stated, self.defaults, self.patterned)


def files_in(
    paths: Sequence[Path], defaults: Details, limit: int, pattern: str | None = None, remarks: list[str] | None = None
) -> Iterator[OwnFile]:
    """The `unread_files`, read one at a time."""
    return (file.understood(file.open()) for file in unread_files(paths, defaults, limit, pattern, remarks))


def unread_files(
    paths: Sequence[Path], defaults: Details, limit: int, pattern: str | None = None, remarks: list[str] | None = None
) -> Iterator[UnreadFile]:
    """Files, and those in folders and zips. A zip may unpack to `limit` bytes.

    Files that get no row, or do not fit the `pattern`, are counted in `remarks`.
    """
    remarks = [] if remarks is None else remarks
    entries = entries_among(paths, limit)
    remarks += passed_over(entries)
    entries = [entry for entry in entries if not entry.passed_over]
    tables = [entry for entry in entries if is_table(entry.name) and len(entries) > 1]
    entries = [entry for entry in entries if entry not in tables]
    names = [entry.name for entry in entries]
    listed: dict[str, Details] = {}
    for table in tables:
        listed |= read_details(table)
    stated, unmatched = match_rows(listed, names if listed else ())
    patterned = details_by_pattern(pattern, names, holder_of(paths)) if pattern else {}
    if pattern and (unfit := [name for name in names if name not in patterned]):
        remarks.append(f"The pattern {pattern} does not fit {some(unfit)}.")
    for entry in entries:
        read = partial(open_entry, entry, min(limit, DEFAULT_LIMIT))
        yield UnreadFile(entry.name, read, stated.get(entry.name, Details()), defaults, patterned.get(entry.name))
    for name in unmatched:
        problem = f"{TABLE_NAME} lists {name!r}, which names no one file here."
        yield UnreadFile(name, problem.__str__, listed[name], Details())
