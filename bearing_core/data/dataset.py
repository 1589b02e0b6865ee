"""Labelled recordings at one rate, cut into windows."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats, Ints
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.recording import Recording
from bearing_core.errors import InputError
from bearing_core.memo import SHARED, Memo, digest

SHORTEST_WINDOW, LONGEST_WINDOW = 256, 65_536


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
    memo: Memo = field(default=SHARED, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.window, int | np.integer) or not SHORTEST_WINDOW <= self.window <= LONGEST_WINDOW:
            raise InputError(
                f"A window has {SHORTEST_WINDOW} to {LONGEST_WINDOW:,} samples; {self.window!r} is outside that."
            )
        if len(self.classes) < 2:
            raise InputError(f"A data set needs at least two classes; this one has {len(self.classes)}.")

    def __repr__(self) -> str:
        return f"<{self.title}: {len(self.classes)} classes, windows of {self.window} samples at {self.rate:g} Hz>"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source.label for source in self.sources))

    @cached_property
    def cut(self) -> Hashable:
        """Everything besides the recording that decides its windows."""
        return (self.rate, self.window, self.resampled, self.max_windows, self.spread)

    @cached_property
    def key(self) -> Hashable:
        return digest((self.sources, self.related, self.cut, self.max_queries))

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
