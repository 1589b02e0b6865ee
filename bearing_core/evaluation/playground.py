"""Three classes and two features, few enough to see every window and to choose the shots by hand.

The classes and the first shots are chosen by looking at all their windows, so this is a picture and not a benchmark.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints
from bearing_core.data.dataset import SAME_SPEED, Dataset, Source
from bearing_core.data.public.builtin import unreadable
from bearing_core.evaluation.experiment import Outcome
from bearing_core.features.baselines import STATISTICS, statistics
from bearing_core.models import Method

CLASSES, MOST_CANDIDATES, MOST_WINDOWS, MOST_RECORDINGS = 3, 12, 50, 3
COLUMNS, ROWS, MARGIN = 180, 110, 0.07
DIFFERENT = 1.5  # a ratio between classes that shows in the picture
CLEAR, RUINED = 0.9, 0.6  # an accuracy, and a class's loss, beyond which more makes no better picture
_FEATURES = [STATISTICS.index("Log RMS"), STATISTICS.index("Log kurtosis")]


@dataclass(frozen=True)
class PlottedWindows:
    """Each point is log₁₀ of a window's RMS and of its kurtosis. Its label is the position of its class."""

    title: str
    sources: tuple[Source, ...]
    points: Floats
    labels: Ints


@dataclass(frozen=True)
class Answers:
    """One classifier's regions, row by row from the bottom, the class it names for each test window, and its score."""

    regions: Ints
    named: Ints
    class_accuracy: Floats  # in per cent; NaN for a class that has no test window


@dataclass(frozen=True)
class Playground:
    classes: tuple[str, ...]
    tests: tuple[PlottedWindows, ...]  # the first holds the windows that can be shots
    typical: list[int]  # a shot from the middle of each class
    odd: list[int]  # the same, with the one exchange that hurts a class most

    def bounds(self, test: PlottedWindows) -> Floats:
        """The lower left and upper right corner of the picture."""
        points = np.concatenate([self.tests[0].points, test.points])
        margin = MARGIN * np.maximum(np.ptp(points, axis=0), 0.1)
        return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])

    def answers(self, classifier: str, shots: list[int], test: PlottedWindows) -> Answers:
        """There must be a shot. A shot is never tested, and a class without one is never named."""
        home, (low, high) = self.tests[0], self.bounds(test)
        centres = np.meshgrid((np.arange(COLUMNS) + 0.5) / COLUMNS, (np.arange(ROWS) + 0.5) / ROWS)
        asked = low + np.stack(centres, axis=-1).reshape(-1, 2) * (high - low), test.points
        if len(set(home.labels[shots])) == 1:
            regions, named = (np.full(len(points), home.labels[shots[0]]) for points in asked)
        else:
            regions, named = map(
                Method.of("rms", classifier).fit(home.points[shots], home.labels[shots]).predict, asked
            )
        confusion = np.zeros((len(self.classes),) * 2, dtype=np.intp)
        tested = np.delete(np.arange(len(named)), shots if test is home else [])
        np.add.at(confusion, (test.labels[tested], named[tested]), 1)
        return Answers(regions, named, Outcome(confusion, 0, 0).class_accuracy)


def playground(dataset: Dataset) -> Playground:
    def build() -> Playground:
        firsts = [next(s for s in dataset.sources if s.label == label) for label in dataset.classes[:MOST_CANDIDATES]]
        trios = [(firsts[0], *others) for others in combinations(firsts[1:], min(CLASSES, len(firsts)) - 1)]
        homes = [_windows(dataset, "Same recordings", [[source] for source in trio]) for trio in trios]
        home = max(homes, key=_worth_showing)
        harder = (_harder(dataset, home.sources, changes) for changes in (_CONDITIONS, _BEARINGS))
        classes = tuple(source.label for source in home.sources)
        return Playground(classes, (home, *filter(None, harder)), *_first_shots(home)[:2])

    return dataset.memo.get(("playground", dataset.key), build)


def _windows(dataset: Dataset, title: str, by_class: Sequence[Sequence[Source]]) -> PlottedWindows:
    def measured(source: Source) -> Floats:
        key = ("loudness and spikiness", source, dataset.cut)
        return dataset.memo.get(key, lambda: statistics(dataset.windows_of(source))[:, _FEATURES] / np.log(10))

    points, labels = [], []
    for label, sources in enumerate(by_class):
        if sources:
            every = np.concatenate([measured(source) for source in sources])
            kept = every[np.linspace(0, len(every) - 1, min(len(every), MOST_WINDOWS)).astype(int)]
            points.append(kept[np.argsort(kept[:, 0])])
            labels += [label] * len(kept)
    sources = tuple(source for members in by_class for source in members)
    return PlottedWindows(title, sources, np.concatenate(points), np.array(labels))


def _first_shots(home: PlottedWindows) -> tuple[list[int], list[int], float, float]:
    """Typical shots, odd ones, the accuracy of the first and a class's loss by the second, by the nearest shot."""
    distances, classes = cdist(home.points, home.points, "cityblock"), len(home.sources)
    members = [np.flatnonzero(home.labels == label) for label in range(classes)]
    typical = [int(rows[distances[np.ix_(rows, rows)].sum(axis=1).argmin()]) for rows in members]
    named = distances[:, typical].argmin(axis=1)
    right = [np.mean(named[rows] == label) for label, rows in enumerate(members)]
    losses = np.empty(len(home.labels))
    for label, rows in enumerate(members):
        to_rivals = distances[np.ix_(rows, np.delete(typical, label))].min(axis=1, keepdims=True)
        losses[rows] = right[label] - np.mean(distances[np.ix_(rows, rows)] < to_rivals, axis=0)
    worst = int(losses.argmax())
    odd = [worst if label == home.labels[worst] else shot for label, shot in enumerate(typical)]
    return typical, odd, float(np.mean(right)), float(losses[worst])


def _worth_showing(home: PlottedWindows) -> tuple[int, bool, float]:
    """Different parts that differ in both features, which typical shots tell apart and an odd shot does not."""
    typical, _, accuracy, loss = _first_shots(home)
    both_differ = np.ptp(home.points[typical], axis=0).min() > np.log10(DIFFERENT)
    return (
        len({source.part for source in home.sources}),
        bool(both_differ),
        min(accuracy, CLEAR) + min(loss, RUINED) / CLASSES,
    )


def _same_speed(ours: Source, theirs: Source) -> bool:
    return not (ours.rpm and theirs.rpm) or 1 / SAME_SPEED <= ours.rpm / theirs.rpm <= SAME_SPEED


def _same_bearing(ours: Source, theirs: Source) -> bool:
    return (ours.label, ours.specimen) == (theirs.label, theirs.specimen)


def _other_load(ours: Source, theirs: Source) -> bool:
    loads = {ours.load, theirs.load}
    return _same_bearing(ours, theirs) and _same_speed(ours, theirs) and len(loads - {None}) == 2


def _other_bearing(ours: Source, theirs: Source) -> bool:
    held = (ours.part, ours.load) == (theirs.part, theirs.load) and _same_speed(ours, theirs)
    return held and len({ours.specimen, theirs.specimen} - {None}) == 2


Changes = Sequence[tuple[str, Callable[[Source, Source], bool]]]
_CONDITIONS: Changes = (
    ("Another load", _other_load),
    ("Another speed", lambda ours, theirs: _same_bearing(ours, theirs) and not _same_speed(ours, theirs)),
    ("Another recording", lambda ours, theirs: _same_bearing(ours, theirs) and ours != theirs),
)
_BEARINGS: Changes = (("Another bearing", _other_bearing),)


def _harder(dataset: Dataset, homes: Sequence[Source], changes: Changes) -> PlottedWindows | None:
    """The first of the `changes` that was recorded for two classes. A recording that fits two of them is left out."""
    everything = (*dataset.sources, *dataset.related)
    for title, fits in changes if dataset.knows_recordings else ():
        pairs = [(ours, theirs) for ours, theirs in product(homes, everything) if fits(ours, theirs)]
        found = [theirs for _, theirs in pairs]
        by_class = []
        for home in homes:
            own = (theirs for ours, theirs in pairs if ours is home and found.count(theirs) == 1)
            readable = (s for s in own if s not in homes and (s in dataset.sources or not unreadable(s)))
            by_class.append(list(islice(readable, MOST_RECORDINGS)))
        if sum(map(bool, by_class)) >= 2:
            return _windows(dataset, title, by_class)
    return None
