"""The data sets that come with the product, as one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import product

from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import Dataset, Source
from bearing_core.data.public import simulation
from bearing_core.data.public.catalogue import HEALTHY, SENSORS, UNITS, Record, catalogue, class_name
from bearing_core.errors import InputError
from bearing_core.memo import SHARED

ELEVEN_CLASSES = tuple(class_name(*fault) for fault in simulation.FAULTS)
SEVEN_STATES = ("Healthy", *(class_name(part, size) for part in ("inner", "outer", "ball") for size in (7, 21)))
HIT_SM_CLASSES = ("Healthy", *(class_name(part, arc, "°") for part in ("inner", "outer") for arc in (2, 5, 8)))


class NotDownloaded(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"The recordings of “{BUILTIN[name].title}” that this needs are not downloaded yet: "
            f"run `bearing-lab fetch --dataset {name}`."
        )


@dataclass(frozen=True)
class Builtin:
    """The first load, speed and sensor are the defaults. A set that is `as_published` has no options."""

    title: str
    rig: str
    classes: tuple[str, ...]
    rate: float = 12_000.0
    window: int = 2048
    loads: tuple[float, ...] = ()
    speeds: tuple[float, ...] = ()
    sensors: tuple[str, ...] = ()
    max_windows: int = 50
    max_queries: int | None = None
    as_published: bool = False

    @cached_property
    def records(self) -> list[Record]:
        """One record per class and condition. CWRU's 48 kHz repeats of faults are for browsing only."""
        if self.rig == "simulated":
            return []
        records = [r for r in catalogue(self.rig).values() if r.rate == self.rate or r.label == "Healthy"]
        return [r for r in records if r.label in self.classes and not r.load] if self.as_published else records

    @cached_property
    def all_classes(self) -> tuple[str, ...]:
        if self.as_published or not self.records:
            return self.classes
        order = (HEALTHY, "inner", "ball", "outer")
        records = sorted(self.records, key=lambda r: (r.bearing != "6205", order.index(r.location), r.size))
        return tuple(dict.fromkeys(record.label for record in records))

    def needed(self, classes: Sequence[str] | None = None) -> list[Record]:
        """The records behind some classes. The default load comes first, so a download that breaks off is of use."""
        records = [record for record in self.records if record.label in (classes or self.classes)]
        return sorted(records, key=lambda record: record.load or 0)


BUILTIN = {
    "cwru": Builtin("CWRU", "cwru", ELEVEN_CLASSES, loads=(0.0, 1.0, 2.0, 3.0), sensors=tuple(SENSORS)),
    "hit-sm": Builtin("HIT-SM", "hit-sm", HIT_SM_CLASSES, rate=51_200.0, window=8192, speeds=(900.0, 600.0, 1200.0)),
    "simulated": Builtin(
        "Simulated rig", "simulated", ELEVEN_CLASSES, loads=simulation.LOADS, speeds=simulation.SPEEDS
    ),
    "cwru-published-11": Builtin(
        "CWRU as published, 11 classes", "cwru", ELEVEN_CLASSES, max_queries=40, as_published=True
    ),
    "cwru-published-7": Builtin(
        "CWRU as published, 7 states", "cwru", SEVEN_STATES, window=6000, max_windows=20, as_published=True
    ),
}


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
    for option, offered in (("load", row.loads), ("speed", row.speeds), ("sensor", row.sensors)):
        if asked[option] is not None and asked[option] not in offered:
            choice = f"choose from {', '.join(map(str, offered))}" if offered else "it has no such choice"
            raise InputError(f"{row.title} has no {option} {asked[option]!r}: {choice}.")
    chosen = _chosen_classes(row, classes)
    load = next(iter(row.loads), None) if load is None else load
    speed = speed or next(iter(row.speeds), None)

    notes: list[str] = []
    if row.rig == "simulated":
        sources, related = _simulated_sources(chosen, load, speed)
    else:
        sources, related = _recorded_sources(name, chosen, load, speed, sensor or "DE", notes)
    if len(sources) < len(chosen):
        options["classes"] = [source.label for source in sources]  # so that a repeat elsewhere has the same classes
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
        unit=UNITS.get(row.rig),
        simulated=row.rig == "simulated",
        resampled=not row.as_published,
        max_windows=row.max_windows,
        max_queries=row.max_queries,
    )


def _chosen_classes(row: Builtin, classes: Sequence[str] | None) -> tuple[str, ...]:
    if classes is None:
        return row.classes
    wanted = {name.strip().lower(): name for name in ([classes] if isinstance(classes, str) else classes)}
    known = {name.lower(): name for name in row.all_classes}
    if unknown := [name for lowered, name in wanted.items() if lowered not in known]:
        raise InputError(f"{row.title} has no class {unknown[0]!r}; its classes are {', '.join(known.values())}.")
    if len(wanted) < 2:
        raise InputError("Choose at least two classes.")
    return tuple(name for lowered, name in known.items() if lowered in wanted)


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


def record_source(record: Record, sensor: str = "DE") -> Source:
    status = record.path.stat()
    return Source(
        f"Record {record.name}",
        record.label,
        (str(record.path), status.st_size, status.st_mtime_ns, sensor),
        partial(record.read, sensor),
        rpm=record.rpm,
        load=record.load,
        orders=FaultOrders.from_name(record.bearing),
        location=record.location,
        # One bearing serves every load and, probably, every position of a fault size.
        specimen=f"{record.bearing} {record.location} {record.size}",
        size=record.size,
    )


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
    name: str, classes: Sequence[str], load: float | None, speed: float | None, sensor: str, notes: list[str]
) -> tuple[Sources, Sources]:
    row = BUILTIN[name]
    sources, related, absent = [], [], []
    for record in sorted(row.needed(classes), key=lambda record: classes.index(record.label)):
        at_home = load in (None, record.load) and speed in (None, record.rpm)
        if not record.present:
            absent += [record.label] * at_home
        elif not at_home:
            related.append(record_source(record, sensor))
        elif reason := unreadable(source := record_source(record, sensor)):
            notes.append(f"{record.label} is left out: {reason}")
        else:
            sources.append(source)
    if len(sources) < (len(classes) if row.as_published else 2):
        raise NotDownloaded(name) if absent else InputError(" ".join(notes) or "Those classes have no such recordings.")
    if absent:
        notes.append(f"Left out until downloaded: {', '.join(absent)}.")
    kept = {source.label for source in sources}
    return tuple(sources), tuple(source for source in related if source.label in kept)
