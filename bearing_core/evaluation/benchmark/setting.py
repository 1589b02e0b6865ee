"""What a benchmark is run on, and under which rules."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bearing_core.arrays import whole_number
from bearing_core.data.dataset import Dataset, Source
from bearing_core.data.loading import load_dataset
from bearing_core.data.public.builtin import NotDownloaded, unreadable
from bearing_core.data.public.catalogue import Rig
from bearing_core.data.public.rigs import BUILTIN, real_rigs
from bearing_core.errors import InputError
from bearing_core.evaluation.comparison import MAX_DRAWS
from bearing_core.memo import SHARED, cached_property, digest

ALL = "all"
LARGEST_SPEED_ERROR = 50


@dataclass(frozen=True)
class Rules:
    shots: int = 1
    ways: int | None = None
    draws: int = 30
    seed: int = 0
    use_speed: bool = True
    geometry: bool = False  # whether a knowledge base is told the bearing
    speed_error: float = 0.0  # per cent, in the speed that is stated for a whole recording

    def __post_init__(self) -> None:
        ranges = {"shots": (1, None), "draws": (1, MAX_DRAWS), "seed": (0, None), "ways": (2, None)}
        for name, (low, high) in ranges.items():
            if name != "ways" or self.ways is not None:
                object.__setattr__(self, name, whole_number(getattr(self, name), f"The {name}", low, high))
        if not isinstance(self.speed_error, int | float) or not abs(self.speed_error) <= LARGEST_SPEED_ERROR:
            raise InputError(f"The speed error is at most ±{LARGEST_SPEED_ERROR} %, not {self.speed_error!r}.")
        object.__setattr__(self, "speed_error", float(self.speed_error))

    def stated(self, rpm: float | None) -> float | None:
        """The shaft speed that comes with a recording which is to be diagnosed."""
        return rpm * (1 + self.speed_error / 100) if rpm and self.use_speed else None


class LeftOut(NamedTuple):
    dataset: str
    test: str  # empty for all
    method: str  # likewise
    reason: str


@dataclass(frozen=True, eq=False)
class Entry:
    """A data set in the benchmark. A run to failure has no classes, and so only its rig."""

    title: str
    dataset: Dataset | None
    rig: Rig | None = None  # if it is public
    whole_rig: bool = False  # taken as it comes, so that recordings outside its classes count too

    @classmethod
    def of(cls, dataset: Dataset, title: str = "") -> "Entry":
        title = title or dataset.title
        if dataset.simulated and "simulated" not in title.lower():
            title += " (simulated)"
        return cls(title, dataset, BUILTIN.get(dataset.name) if dataset.memo is SHARED else None)

    @cached_property
    def files(self) -> list[tuple[Any, ...]]:
        """The path, size and time of each public file that is here."""
        return [record.version for record in self.rig.records.values() if record.present] if self.rig else []

    @cached_property
    def key(self) -> str:
        data = self.dataset
        facts = data and (data.key, data.unit, data.precut, data.knows_recordings, data.simulated)
        return digest((facts, self.files, self.whole_rig))

    @cached_property
    def sensor(self) -> str:
        if not self.dataset:
            return "one on each bearing"
        channels = dict.fromkeys(self.dataset.original(source).channel for source in self.dataset.sources)
        return ", ".join(filter(None, channels)) or "not stated"

    @property
    def sources(self) -> list[Source]:
        """Its recordings under every condition."""
        assert self.dataset
        readable = (source for source in self.dataset.related if self.dataset.simulated or not unreadable(source))
        return [*self.dataset.sources, *readable]


def gather(datasets: Any = None) -> tuple[list[Entry], list[LeftOut]]:
    """From names, folders and data sets: one, a list, or a dict by titles. "all" is every public rig."""
    if isinstance(datasets, Mapping):
        given = [(str(title), each) for title, each in datasets.items()]
    elif isinstance(datasets, str):
        given = [("", name.strip()) for name in ([datasets] if os.path.isdir(datasets) else datasets.split(","))]  # noqa: PTH112
    else:
        given = [("", each) for each in (datasets if isinstance(datasets, Iterable) else [datasets or ALL])]
    entries: dict[str, Entry] = {}
    left_out = []
    for title, each in given:
        if not isinstance(each, str | os.PathLike | Dataset) or each == "":
            raise InputError(f"A data set is a name, a folder or a Dataset, not {each!r:.60}.")
        for name in real_rigs() if each == ALL else [each]:
            try:
                entry = _entry(name, "" if each == ALL else title)
                entries.setdefault(entry.key, entry)
            except InputError as error:
                if each != ALL:
                    raise
                left_out.append(LeftOut(real_rigs()[str(name)].title, "", "", _absence(error, str(name))))
    if not entries and left_out:
        return [Entry.of(load_dataset("simulated"))], left_out
    if not entries:
        raise InputError("Choose at least one data set.")
    return _titled_apart(entries.values()), left_out


def _entry(given: Any, title: str) -> Entry:
    if isinstance(given, Dataset):
        return Entry.of(given, title)
    rig = real_rigs().get(given)
    if rig and rig.run_to_failure:
        if not (entry := Entry(title or rig.title, None, rig, whole_rig=True)).files:
            raise NotDownloaded(rig, f"bearing-lab fetch --dataset {rig.name}", ())
        return entry
    return replace(Entry.of(load_dataset(given), title), whole_rig=bool(rig))


def _absence(error: InputError, name: str) -> str:
    absent = isinstance(error, NotDownloaded) and not error.notes
    return f"Not downloaded: bearing-lab fetch --dataset {name}" if absent else str(error)


def _titled_apart(entries: Iterable[Entry]) -> list[Entry]:
    titled, seen = [], Counter[str]()
    for entry in entries:
        seen[entry.title] += 1
        titled.append(replace(entry, title=f"{entry.title} ({seen[entry.title]})") if seen[entry.title] > 1 else entry)
    return titled
