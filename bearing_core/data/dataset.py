"""Labelled recordings at one rate, cut into windows."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats, Ints
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.recording import Recording
from bearing_core.data.user.names import is_only_healthy
from bearing_core.errors import InputError
from bearing_core.memo import SHARED, Memo, cached_property, digest
from bearing_core.wording import counted

SHORTEST_WINDOW, LONGEST_WINDOW = 256, 65_536
# A load alone slows an induction motor by up to 4 %, which is not yet another speed.
SAME_SPEED = 1.05


@dataclass(frozen=True)
class Source:
    """A recording with its class and conditions, read when first needed. `content` changes whenever its samples do."""

    name: str
    label: str
    content: Hashable
    read: Callable[[], Recording] = field(compare=False, repr=False)
    rpm: float | None = None
    load: float | None = None
    orders: FaultOrders | None = None
    # What `unseen-bearing` needs: the faulty part, which physical bearing this is, and the group it is left out with.
    location: str | None = None
    specimen: str | None = None
    size: Hashable = None

    @property
    def part(self) -> str:
        """Its class in `unseen-bearing`: the faulty part where that is known."""
        return self.location.capitalize() if self.location else self.label


def speed_settings(speeds: Iterable[float | None]) -> dict[float | None, float | None]:
    """Names each shaft speed by the slowest of those close to it."""
    settings: dict[float | None, float | None] = {None: None}
    slowest = 0.0
    for rpm in sorted(set(filter(None, speeds))):
        slowest = rpm if rpm > slowest * SAME_SPEED else slowest
        settings[rpm] = slowest
    return settings


def chosen_classes(wanted: str | Iterable[str], known: Iterable[str], holder: str) -> tuple[str, ...]:
    """The `known` classes that are wanted, whatever their letter case."""
    asked = {name.strip().casefold(): name for name in ([wanted] if isinstance(wanted, str) else wanted)}
    classes = {name.casefold(): name for name in known}
    if unknown := [name for key, name in asked.items() if key not in classes]:
        raise InputError(f"{holder} has no class {unknown[0]!r}; its classes are {', '.join(classes.values())}.")
    return tuple(name for key, name in classes.items() if key in asked)


def in_bearing_groups(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Groups the physical bearings. A group has at most one bearing of each part, so the others give shots."""
    parts: dict[str, set[str]] = {}
    for source in sources:
        if source.specimen:
            parts.setdefault(source.specimen, set()).add(source.part.capitalize())
    groups: list[list[str]] = []
    for specimen, own in parts.items():
        free = next((group for group in groups if not any(parts[member] & own for member in group)), None)
        if free is None:
            groups.append(free := [])
        free.append(specimen)
    names = {specimen: ", ".join(group) for group in groups for specimen in group}
    return tuple(replace(source, size=names.get(source.specimen or "")) for source in sources)


@dataclass(frozen=True, eq=False)
class Dataset:
    """`sources` are the data set itself; `related` are its classes under other conditions, for the harder tests."""

    name: str
    title: str
    sources: tuple[Source, ...]
    rate: float
    window: int
    related: tuple[Source, ...] = ()
    options: Mapping[str, object] = field(default_factory=dict)  # what `load_dataset` needs to give this set again
    notes: tuple[str, ...] = ()
    unit: str | None = "g"
    simulated: bool = False
    resampled: bool = True
    max_windows: int = 50  # per recording
    spread: bool = False  # take those windows from the whole recording instead of from its start
    max_queries: int | None = None  # per class, in the same-recording test
    load_unit: str = ""
    precut: bool = False  # its windows came cut, so their length is no choice
    knows_recordings: bool = True  # False if a source is only a group of windows, of unknown origin and order
    memo: Memo = field(default=SHARED, repr=False)

    def __post_init__(self) -> None:
        usual = isinstance(self.window, int | np.integer) and SHORTEST_WINDOW <= self.window <= LONGEST_WINDOW
        if not usual and not self.precut:
            raise InputError(
                f"A window has {SHORTEST_WINDOW} to {LONGEST_WINDOW:,} samples; {self.window!r} is outside that."
            )
        if len(self.classes) < 2 and not is_only_healthy(self.classes):
            raise InputError(
                f"A data set needs at least two classes, or a healthy one alone; this one has {len(self.classes)}."
            )

    def comparable(self) -> Self:
        """Itself, unless it has no classes to tell apart."""
        if len(self.classes) < 2:
            raise InputError(
                "At least two classes are needed to compare methods. Healthy recordings alone make a baseline, for "
                "Diagnose or `bearing-lab learn`."
            )
        return self

    @staticmethod
    def from_arrays(
        windows: ArrayLike,
        labels: ArrayLike,
        *,
        rate: float,
        recording: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        load: ArrayLike | None = None,
        bearing: ArrayLike | None = None,
        orders: FaultOrders | str | None = None,
        name: str = "Your windows",
        unit: str | None = None,
    ) -> "Dataset":
        """From windows of shape (n_windows, n_samples) that share no sample, and one label each.

        `recording`, `speed` (rpm), `load` and `bearing` (which physical one) take a value per window or one for all,
        and make the harder tests available. Windows of one recording are taken to be in time order. `orders` is the
        type of bearing, such as "6205", unless the names in `bearing` say it.
        """
        from bearing_core.data.precut import precut_dataset

        facts = {"recording": recording, "speed": speed, "load": load, "bearing": bearing}
        return precut_dataset(windows, labels, rate, facts, orders, name, unit)

    def __repr__(self) -> str:
        classes = counted(len(self.classes), "class")
        return f"<{self.title}: {classes}, windows of {self.window} samples at {self.rate:g} Hz>"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source.label for source in self.sources))

    @cached_property
    def cut(self) -> Hashable:
        """Everything besides the recording that decides its windows."""
        return (self.rate, self.window, self.resampled, self.max_windows, self.spread)

    @cached_property
    def key(self) -> Hashable:
        chosen = sorted(self.options.keys() & {"load", "speed"})  # a test holds a condition that the user chose
        return digest((self.sources, self.related, self.cut, self.max_queries, chosen))

    @property
    def channels(self) -> list[str]:
        """The names of the channels that its recordings were read from."""
        return list(dict.fromkeys(filter(None, (self.original(source).channel for source in self.sources))))

    def conditions(self, sources: Sequence[Source]) -> list[str]:
        """The loads, shaft speeds and sensors of some of its recordings, in words. What is not known is left out."""
        loads = [f"{load:g}" for load in sorted({source.load for source in sources if source.load is not None})]
        speeds = [f"{rpm:,.0f}" for rpm in sorted({round(source.rpm) for source in sources if source.rpm})]
        sensors = self.channels
        stated = (
            (loads, f"load {_listed(loads)} {self.load_unit}".strip()),
            (speeds, f"{_listed(speeds)} rpm"),
            (sensors, f"sensor: {sensors[0]}" if len(sensors) == 1 else f"{len(sensors)} sensors"),
        )
        return [words for values, words in stated if values]

    def original(self, source: Source) -> Recording:
        return self.memo.get(("recording", source.content), source.read)

    def recording(self, source: Source) -> Recording:
        """The whole recording, at the data set's rate."""
        recording = self.original(source)
        if not self.resampled or recording.rate == self.rate:
            return recording
        return self.memo.get(("recording", source.content, self.rate), lambda: recording.at_rate(self.rate))

    def starts(self, source: Source) -> Ints:
        """The first sample of each window that the data set takes from a recording."""
        available = len(self.recording(source).windows(self.window))
        count = min(available, self.max_windows)
        return np.arange(count) * (available if self.spread else count) // count * self.window

    def spans(self, source: Source) -> list[tuple[float, float]]:
        """When each of those windows begins and ends, in seconds."""
        rate = self.recording(source).rate
        return [(start / rate, (start + self.window) / rate) for start in self.starts(source).tolist()]

    def windows_of(self, source: Source) -> Floats:
        """Each window has its mean removed: a sensor's offset can differ by class, and must not give it away."""
        windows = self.recording(source).windows(self.window)[self.starts(source) // self.window]
        return windows - windows.mean(axis=1, keepdims=True)

    @property
    def windows(self) -> Floats:
        return np.concatenate([self.windows_of(source) for source in self.sources])

    @cached_property
    def labels(self) -> NDArray[np.str_]:
        return np.repeat([source.label for source in self.sources], [len(self.starts(s)) for s in self.sources])

    @property
    def counts(self) -> dict[str, int]:
        return {name: int(np.sum(self.labels == name)) for name in self.classes}


def _listed(values: Sequence[str]) -> str:
    if len(values) > 3:
        return f"{values[0]} to {values[-1]}"
    return " and ".join(filter(None, (", ".join(values[:-1]), *values[-1:])))
