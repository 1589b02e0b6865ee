"""From a rig and the options asked for to a data set."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import TypeVar

from bearing_core.data.dataset import Dataset, Source, chosen_classes
from bearing_core.data.public import simulation
from bearing_core.data.public.catalogue import Rig
from bearing_core.data.public.recordings import record_source, to_download, whole_recordings
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.user.names import is_only_healthy
from bearing_core.errors import InputError
from bearing_core.memo import SHARED

T = TypeVar("T")


class NotDownloaded(InputError):
    """`notes` says which files are here, but unreadable."""

    def __init__(self, rig: Rig, command: str, notes: Sequence[str]) -> None:
        self.notes = tuple(notes)
        needs = f"The recordings of “{rig.title}” that this needs are not downloaded yet"
        super().__init__(" ".join([f"{needs}: run `{command}`.", *notes]))


def load_builtin(
    name: str,
    *,
    classes: Sequence[str] | None = None,
    load: float | None = None,
    speed: float | None = None,
    sensor: str | None = None,
    window: int | None = None,
) -> Dataset:
    row = BUILTIN[name]
    asked = {"classes": classes, "load": load, "speed": speed, "sensor": sensor, "window": window}
    options: dict[str, object] = {option: value for option, value in asked.items() if value is not None}
    if row.as_published and options:
        raise InputError(f"“{row.title}” is fixed by its paper; use the data set cwru to change {', '.join(options)}.")
    load, speed = _chosen(row, "load", load, row.loads), _chosen(row, "speed", speed, row.speeds)
    sensor = _chosen(row, "sensor", sensor, tuple(row.sensors))
    chosen = row.classes if classes is None else chosen_classes(classes, row.all_classes, row.title)
    if classes is not None and len(chosen) < 2 and not is_only_healthy(chosen):
        raise InputError("Choose at least two classes, or the healthy one alone for a baseline.")

    notes: list[str] = []
    if row.table:
        sources, related = _recorded_sources(row, chosen, load, speed, sensor, notes)
    else:
        sources, related = _simulated_sources(chosen, load, speed)
    if len(kept := list(dict.fromkeys(source.label for source in sources))) < len(chosen):
        options["classes"] = kept  # so that a repeat elsewhere has the same classes
    if row.as_published:
        notes.append(
            "As in the paper, the healthy recording stays at 48 kHz while the faults are at 12 kHz, "
            "so its sampling rate alone gives it away."
        )
    return Dataset(
        name,
        row.title,
        sources,
        row.rate,
        row.window if window is None else window,
        related=related,
        options=options,
        notes=tuple(notes),
        unit=row.unit,
        simulated=not row.table,
        resampled=not row.as_published,
        max_windows=row.max_windows,
        load_unit=row.load_unit,
        spread=row.spread,
        max_queries=row.max_queries,
    )


def _chosen(row: Rig, option: str, asked: T | None, offered: Sequence[T]) -> T | None:
    for choice in offered:
        if asked in (None, choice) or str(asked).casefold() == str(choice).casefold():
            return choice
    if asked is None:
        return None
    choices = f"choose from {', '.join(map(str, offered))}" if offered else "it has no such choice"
    raise InputError(f"{row.title} has no {option} {asked!r}: {choices}.")


Sources = tuple[Source, ...]


@cache
def _simulated_source(run: simulation.SimulatedRun) -> Source:
    read, specimen = partial(simulation.simulate, run), f"{run.label} {run.specimen}"
    return Source(
        run.name, run.label, run, read, run.rpm, run.load, simulation.ORDERS, run.location, specimen, run.size
    )


def _simulated_sources(classes: Sequence[str], load: float | None, speed: float | None) -> tuple[Sources, Sources]:
    assert load is not None and speed is not None
    runs = [simulation.SimulatedRun(*fault, speed=speed, load=load) for fault in simulation.FAULTS]
    runs = [run for run in runs if run.label in classes]
    # One thing changes at a time, so that each test has one cause.
    changes: list[dict] = [
        *({"load": other} for other in simulation.LOADS if other != load),
        *({"speed": other} for other in simulation.SPEEDS if other != speed),
        *({"specimen": other} for other in simulation.SPECIMENS[1:]),
    ]
    related = [replace(run, **change) for change, run in product(changes, runs)]
    return tuple(map(_simulated_source, runs)), tuple(map(_simulated_source, related))


def unreadable(source: Source) -> str | None:
    """Why a source cannot be read, if it cannot."""

    def attempt() -> str | None:
        try:
            SHARED.get(("recording", source.content), source.read)
        except InputError as error:
            return str(error)
        return None

    return SHARED.get(("unreadable", source.content), attempt)


def _recorded_sources(
    row: Rig, classes: Sequence[str], load: float | None, speed: float | None, sensor: str | None, notes: list[str]
) -> tuple[Sources, Sources]:
    needed = row.needed(classes)
    sources, related, absent = [], [], []
    for record in sorted(whole_recordings(needed), key=lambda record: classes.index(record.label)):
        source = record_source(record, sensor)
        if not record.is_at(load, speed):
            related += [source] if record.present else []
        elif not record.present and sensor not in record.lacks:
            absent.append(record.label)
        elif reason := unreadable(source):
            notes.append(f"{record.label} is left out: {reason}")
        else:
            sources.append(source)
    here = [record for record in needed if record.is_at(load, speed)]
    if never := [label for label in classes if label not in {record.label for record in here}]:
        notes.append(f"Not recorded at this load and speed: {', '.join(never)}.")
    kept = {source.label for source in sources}
    if len(kept) < len(classes):
        wanted = to_download([record for record in here if record.label not in kept], sensor)
        command = f"bearing-lab fetch --dataset {row.name}" + ("" if set(classes) <= set(row.classes) else " --all")
        fewest = len(classes) if row.as_published else min(2, len(classes))
        if len(kept | {record.label for record in wanted}) < fewest:
            raise InputError(" ".join(notes))
        if len(kept) < fewest:
            raise NotDownloaded(row, command, notes)
        if absent:
            notes.append(f"Left out until downloaded: {', '.join(dict.fromkeys(absent))}.")
        if any(record.present for record in wanted):
            notes.append(f"To replace what is damaged, run: {command}")
    return tuple(sources), tuple(source for source in related if source.label in kept)
