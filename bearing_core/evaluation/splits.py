"""The tests: which windows may be shots, and which are then asked about. No sample is ever on both sides."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.data.dataset import Dataset, Source, speed_settings
from bearing_core.data.public.builtin import unreadable
from bearing_core.errors import InputError
from bearing_core.evaluation.draws import Fold, Split

T = TypeVar("T")
K = TypeVar("K")
Condition = Callable[[Source], Hashable]
CONDITION_NAMES = {"load": "load {:g}", "speed": "{:.0f} rpm"}

_class, _location, _specimen = attrgetter("label"), attrgetter("part"), attrgetter("specimen")


class Unavailable(InputError):
    """The data set cannot support a test. The message says why."""


class Windows:
    """The windows of some recordings, numbered in one run."""

    def __init__(self, dataset: Dataset, sources: Sequence[Source], label: Callable[[Source], str]) -> None:
        self.sources, self.label = sources, label
        self.classes = tuple(dict.fromkeys(map(label, sources)))
        self.starts = [dataset.starts(source) for source in sources]
        counts = list(map(len, self.starts))
        self.source_of = np.repeat(np.arange(len(sources)), counts)
        self._numbers = dict(zip(sources, np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1]), strict=True))

    def of(self, sources: Iterable[Source]) -> Ints:
        return np.concatenate([self._numbers[source] for source in sources])

    def split(self, folds: list[Fold]) -> Split:
        labels = np.array([self.classes.index(self.label(source)) for source in self.sources])[self.source_of]
        return Split(self.classes, labels, self.source_of, np.concatenate(self.starts), tuple(folds))


def grouped(members: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for member in members:
        groups.setdefault(key(member), []).append(member)
    return groups


def _with_related(dataset: Dataset, *held: Condition) -> list[Source]:
    """The data set, and the related recordings that differ from it in nothing `held`."""
    home = {tuple(key(source) for key in held) for source in dataset.sources}
    alike = (source for source in dataset.related if tuple(key(source) for key in held) in home)
    return [*dataset.sources, *(source for source in alike if dataset.simulated or not unreadable(source))]


def _own(dataset: Dataset) -> list[Source]:
    return list(dataset.sources)


def _whole(dataset: Dataset) -> list[Source]:
    if not dataset.knows_recordings:
        raise Unavailable("It needs to know which recording each window was cut from.")
    return _own(dataset)


def _same_recording(dataset: Dataset, sources: list[Source]) -> Split:
    windows = Windows(dataset, sources, _class)
    pools = tuple((windows.of(members),) for members in grouped(sources, _class).values())
    if min(len(pool[0]) for pool in pools) < 2:
        raise Unavailable("A class has only one window, so none is left to test: choose shorter windows.")
    return windows.split([Fold("", pools, windows.of(sources), spare=dataset.max_queries or len(windows.source_of))])


def _later_in_time(dataset: Dataset, sources: list[Source]) -> Split:
    windows = Windows(dataset, sources, _class)
    halves = {source: np.array_split(windows.of([source]), 2) for source in sources}
    if not all(len(late) for _, late in halves.values()):
        raise Unavailable("A recording has only one window, so it has no later half: choose shorter windows.")
    pools = tuple((np.concatenate([halves[s][0] for s in members]),) for members in grouped(sources, _class).values())
    return windows.split([Fold("", pools, np.concatenate([late for _, late in halves.values()]))])


def _several_recordings(dataset: Dataset) -> list[Source]:
    _whole(dataset)
    sources = _with_related(dataset)
    if sum(len(members) > 1 for members in grouped(sources, _class).values()) < 2:
        raise Unavailable("It needs a second recording of at least two classes.")
    return sources


def _other_recording(dataset: Dataset, sources: list[Source]) -> Split:
    windows = Windows(dataset, sources, _class)
    pools = tuple(tuple(windows.of([s]) for s in members) for members in grouped(sources, _class).values())
    return windows.split([Fold("", pools, windows.of(sources))])


def _complete_conditions(sources: list[Source], condition: Condition) -> dict:
    """Only a condition that has every class gives shots: one with fewer would make the task easier."""
    classes = set(map(_class, sources))
    groups = grouped(sources, condition).items()
    return {value: members for value, members in groups if set(map(_class, members)) == classes}


def _varying(sources: list[Source], classes: Sequence[str], condition: Condition, what: str) -> list[Source]:
    known = [source for source in sources if condition(source) is not None]
    if set(map(_class, known)) != set(classes):
        raise Unavailable(f"The {what} is not stated for every class.")
    if len(grouped(known, condition)) < 2:
        raise Unavailable(f"All the recordings here were made at one {what}.")
    if not _complete_conditions(known, condition):
        raise Unavailable(f"No one {what} has a recording of every class.")
    return known


def _condition(name: str, sources: Iterable[Source]) -> Condition:
    """A recording's load, or the speed setting that it shares with those of `sources` close to it."""
    settings = speed_settings(source.rpm for source in sources)
    return lambda source: source.load if name == "load" else settings[source.rpm]


@dataclass(frozen=True)
class _OtherCondition:
    """One condition changes while the other is held: at each of its values in turn, unless the user chose one."""

    varied: str
    held: str

    def _held(self, dataset: Dataset) -> Condition:
        return _condition(self.held, dataset.sources + dataset.related)

    def _blocks(self, dataset: Dataset, sources: list[Source]) -> list[list[Source]]:
        """The recordings at the data set's own held values, and then those at each other value."""
        held = self._held(dataset)
        own = set(map(held, dataset.sources))
        return list(grouped(sources, lambda source: "own" if held(source) in own else held(source)).values())

    def sources(self, dataset: Dataset) -> list[Source]:
        held = self._held(dataset)
        candidates = _with_related(dataset, _specimen, *([held] if self.held in dataset.options else []))
        usable, reasons = [], []
        for block in self._blocks(dataset, candidates):
            try:
                usable += _varying(block, dataset.classes, _condition(self.varied, block), self.varied)
            except Unavailable as reason:
                reasons.append(reason)
        if not usable:
            raise reasons[0]
        return usable

    def split(self, dataset: Dataset, sources: list[Source]) -> Split:
        held = self._held(dataset)
        windows, blocks = Windows(dataset, sources, _class), self._blocks(dataset, sources)
        folds = []
        for block in blocks:
            varied = _condition(self.varied, block)
            also = f", {CONDITION_NAMES[self.held].format(held(block[0]))}" if len(blocks) > 1 else ""
            for value, members in _complete_conditions(block, varied).items():
                pools = tuple((windows.of(of_class),) for of_class in grouped(members, _class).values())
                others = windows.of(source for source in block if varied(source) != value)
                folds.append(Fold(f"shots at {CONDITION_NAMES[self.varied].format(value)}{also}", pools, others))
        return windows.split(folds)


_OTHER_LOAD, _OTHER_SPEED = _OtherCondition("load", "speed"), _OtherCondition("speed", "load")


def _several_bearings(dataset: Dataset) -> list[Source]:
    by_location = grouped((source for source in dataset.sources if source.specimen), _location).values()
    usable = [members for members in by_location if len({source.size for source in members}) > 1]
    if len(usable) < 2:
        raise Unavailable("It needs two or more faulty parts that were each recorded on two or more bearings.")
    return [source for members in usable for source in members]


def _unseen_bearing(dataset: Dataset, sources: list[Source]) -> Split:
    windows = Windows(dataset, sources, _location)
    folds: list[Fold] = []
    for size, unseen in grouped(sources, lambda source: source.size).items():
        seen = grouped((source for source in sources if source.size != size), lambda s: (_location(s), s.specimen))
        pools = tuple((windows.of(members),) for members in seen.values())
        left_out = ", ".join(dict.fromkeys(map(_class, unseen)))
        folds.append(Fold(f"{len(folds) + 1}: without {left_out}", pools, windows.of(unseen)))
    return windows.split(folds)


@dataclass(frozen=True)
class Protocol:
    title: str
    about: str
    sources: Callable[[Dataset], list[Source]]  # raises Unavailable
    split: Callable[[Dataset, list[Source]], Split]


TESTS = {
    "same-recording": Protocol(
        "Same recording",
        "The papers' test: shots and test windows are cut from the same recordings.",
        _own,
        _same_recording,
    ),
    "later-in-time": Protocol(
        "Later in time",
        "Shots come from the first half of each recording, test windows from the second.",
        _whole,
        _later_in_time,
    ),
    "other-recording": Protocol(
        "Another recording",
        "Shots come from one recording of each class, test windows from its other recordings.",
        _several_recordings,
        _other_recording,
    ),
    "other-load": Protocol(
        "Another load",
        "Shots come from one load and test windows from the others, for each load in turn.",
        _OTHER_LOAD.sources,
        _OTHER_LOAD.split,
    ),
    "other-speed": Protocol(
        "Another speed",
        "Shots come from one shaft speed and test windows from the others, for each speed in turn.",
        _OTHER_SPEED.sources,
        _OTHER_SPEED.split,
    ),
    "unseen-bearing": Protocol(
        "Unseen bearing",
        "Name the faulty part of a bearing that gave no shot. Each fault size is left out in turn, "
        "and every remaining bearing gives the shots.",
        _several_bearings,
        _unseen_bearing,
    ),
}


def why_unavailable(dataset: Dataset, test: str) -> str | None:
    try:
        TESTS[test].sources(dataset)
    except Unavailable as reason:
        return str(reason)
    return None
