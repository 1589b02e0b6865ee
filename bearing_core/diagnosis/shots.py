"""Choosing the windows that a knowledge base keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, as_windows, positive, whole_number
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import LONGEST_WINDOW, SHORTEST_WINDOW, Dataset
from bearing_core.data.recording import Recording
from bearing_core.data.user.folders import LONGEST_LABEL, MAX_CLASSES
from bearing_core.data.user.names import is_only_healthy
from bearing_core.diagnosis.baseline import Baseline
from bearing_core.errors import InputError
from bearing_core.features.envelope import normalised
from bearing_core.features.indicators import unit_peak
from bearing_core.features.signature import ASSUMED_RPM
from bearing_core.features.spectrum import Singles
from bearing_core.wording import printable

MAX_SHOTS = 2000
MAX_SAMPLES = 2**25
LARGEST_SAMPLE = 1e30  # powers of it still fit a float
STRETCH_TURNS = 100
CLASS_STRETCH_SAMPLES, MAX_STRETCH_SAMPLES = 2**19, 2**25  # for all the recordings of one class; of all classes
BASELINE_STRETCH_SAMPLES = 2**22  # a baseline's limits rest on many recordings


@dataclass(frozen=True, eq=False)
class Shot:
    """One labelled window less its mean, with where it was cut from and under what conditions."""

    samples: Floats
    label: str
    origin: str = ""
    start: float = 0.0  # seconds into `origin`
    rpm: float | None = None
    orders: FaultOrders | None = None
    # A longer stretch of `origin`, free of gain and shared by its shots: a window has too few turns for a pattern.
    stretch: Singles | None = None
    stretch_peak: float | None = None  # times `stretch`, it gives the true samples, which a baseline needs
    load: float | None = None
    channel: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "orders", FaultOrders.of(self.orders))  # callers may name the bearing, as "6205"


def check_shots(shots: Sequence[Shot]) -> None:
    classes = {shot.label for shot in shots}
    if not 2 <= len(classes) <= MAX_CLASSES and not is_only_healthy(classes):
        raise InputError(
            f"A knowledge base has 2 to {MAX_CLASSES} classes, or a healthy one alone, and this would have "
            f"{repr(min(classes)[:120]) + ' alone' if len(classes) == 1 else format(len(classes), ',')}."
        )
    length = len(shots[0].samples)
    if not SHORTEST_WINDOW <= length <= LONGEST_WINDOW:
        raise InputError(f"A shot has {SHORTEST_WINDOW} to {LONGEST_WINDOW:,} samples, not {length:,}.")
    if len(shots) > (most := min(MAX_SHOTS, MAX_SAMPLES // length)):
        raise InputError(f"A knowledge base has at most {most:,} shots of {length:,} samples, not {len(shots):,}.")
    stretches = stretches_of(shots)
    if sum(map(len, stretches)) > MAX_STRETCH_SAMPLES:
        raise InputError(f"A knowledge base holds at most {MAX_STRETCH_SAMPLES:,} samples besides its shots.")
    if not all(len(stretch) >= length and -2 < stretch.min() < stretch.max() < 2 for stretch in stretches):
        raise InputError("A stretch is shorter than a shot, never changes, or does not have a peak of 1.")
    for label in classes:
        if not label.strip() or len(label) > LONGEST_LABEL or printable(label) != label:
            raise InputError(f"A class's name is 1 to {LONGEST_LABEL} characters of text, not {label[:120]!r}.")
    for number, shot in enumerate(shots):
        if not -LARGEST_SAMPLE < shot.samples.min() < shot.samples.max() < LARGEST_SAMPLE:
            raise InputError(f"Shot {number} never changes, or holds a missing or absurdly large value.")
        if not 0 <= shot.start < np.inf or printable(shot.origin) != shot.origin:
            raise InputError(f"Shot {number} does not say properly where it was cut from.")
        if shot.rpm is not None:
            positive(shot.rpm, "The shaft speed")
        if not 0 <= (shot.stretch_peak or 0) < LARGEST_SAMPLE or not np.isfinite(shot.load or 0):
            raise InputError(f"Shot {number} states an impossible level or load.")


def by_recording(shots: Sequence[Shot]) -> list[list[Shot]]:
    """The shots of each recording. One of unknown origin stands alone."""
    groups: dict[object, list[Shot]] = {}
    for shot in shots:
        groups.setdefault((shot.label, shot.origin or id(shot), shot.rpm, id(shot.stretch)), []).append(shot)
    return list(groups.values())


def baseline_of_shots(shots: Sequence[Shot], rate: float, unit: str | None) -> Baseline:
    """Each recording counts once: by its stretch where that has its level, or else by its windows."""
    baseline = Baseline(rate, unit)
    for first, *others in by_recording(shots):
        if first.stretch is not None and first.stretch_peak:
            samples = first.stretch.astype(np.float64) * first.stretch_peak
            baseline.add(Recording(samples, rate, rpm=first.rpm, load=first.load))
        else:
            baseline.add_windows(np.array([shot.samples for shot in (first, *others)]), first.rpm, first.load)
    return baseline


def stretches_of(shots: Sequence[Shot]) -> list[Singles]:
    """Each stretch once, in the order of the shots."""
    return list({id(shot.stretch): shot.stretch for shot in shots if shot.stretch is not None}.values())


def _stretch(recording: Recording, window: int, most: int) -> tuple[Singles, float] | tuple[None, None]:
    """The middle of a recording and its peak, unless that would be little more than a window."""
    length = min(
        len(recording.samples), most, round(STRETCH_TURNS * recording.rate * 60 / (recording.rpm or ASSUMED_RPM))
    )
    start = (len(recording.samples) - length) // 2
    samples = recording.samples[start : start + length]
    return unit_peak(samples) if length >= 2 * window and 0 < np.ptp(samples) < LARGEST_SAMPLE else (None, None)


def _centred(samples: ArrayLike) -> Floats:
    window = np.asarray(samples, dtype=np.float64)
    return window - window.mean()


def shots_of_windows(
    windows: ArrayLike, labels: Sequence[object], rpm: float | None, orders: FaultOrders | None
) -> tuple[Shot, ...]:
    rows = as_windows(windows)
    if (given := np.asarray(labels, dtype=object)).shape != (len(rows),):
        raise InputError(f"Each window needs one label: there are {len(rows):,} windows and {given.size:,} labels.")
    rpm = None if rpm is None else positive(rpm, "The shaft speed")
    return tuple(
        Shot(_centred(row), str(label), rpm=rpm, orders=orders) for row, label in zip(rows, labels, strict=True)
    )


def stretch_room(dataset: Dataset) -> int:
    """Samples per class. Windows that came cut do not join up into a stretch."""
    most = BASELINE_STRETCH_SAMPLES if len(dataset.classes) == 1 else CLASS_STRETCH_SAMPLES
    return 0 if dataset.precut else min(most, MAX_STRETCH_SAMPLES // 4 // len(dataset.classes))


def shots_of_dataset(dataset: Dataset, count: int) -> tuple[Shot, ...]:
    room = stretch_room(dataset)
    return tuple(
        shot
        for label in dataset.classes
        for shot in shots_of_recordings(label, recordings_of(dataset, label), dataset.window, count, room=room)
    )


def recordings_of(dataset: Dataset, label: str) -> list[tuple[Recording, FaultOrders | None]]:
    """A class's recordings, truly at the data set's rate: a set that is as published leaves some at another."""
    return [
        (
            replace(
                dataset.recording(source).at_rate(dataset.rate), name=source.name, rpm=source.rpm, load=source.load
            ),
            source.orders,
        )
        for source in dataset.sources
        if source.label == label
    ]


def _spread(count: int, among: int) -> list[int]:
    """The middles of `count` equal parts, which keeps clear of a run-up at the very start."""
    return [(2 * part + 1) * among // (2 * count) for part in range(count)]


def shots_of_recordings(
    label: str,
    recordings: Sequence[tuple[Recording, FaultOrders | None]],
    window: int,
    count: int,
    *,
    besides: Sequence[Shot] = (),
    room: int = CLASS_STRETCH_SAMPLES,
) -> tuple[Shot, ...]:
    """Up to `count` windows, shared evenly among the recordings and spread over each. None is flat or in `besides`."""
    whole_number(count, "The shots per class", 1)
    offers = [_usable(recording, window, label, besides) for recording, _ in recordings]
    quotas = [0] * len(offers)
    while (left := count - sum(quotas)) and (able := [n for n, offer in enumerate(offers) if len(offer) > quotas[n]]):
        for place in _spread(min(left, len(able)), len(able)):
            quotas[able[place]] += 1
    shots = []
    for (recording, orders), offer, quota in zip(recordings, offers, quotas, strict=True):
        rpm = float(recording.rpm) if recording.rpm else None
        stretch, peak = _stretch(recording, window, room // int(np.count_nonzero(quotas))) if quota else (None, None)
        load, channel = None if recording.load is None else float(recording.load), printable(recording.channel)
        for start in (offer[place] * window for place in _spread(quota, len(offer))):
            samples = _centred(recording.samples[start : start + window])
            origin, seconds = printable(recording.name), start / recording.rate
            shots.append(Shot(samples, str(label), origin, seconds, rpm, orders, stretch, peak, load, channel))
    if not shots:
        raise InputError(f"The recordings of {label!r} have no window of {window:,} samples that is new and not flat.")
    return tuple(shots)


def _usable(recording: Recording, window: int, label: str, besides: Sequence[Shot]) -> list[int]:
    if len(recording.samples) < window:
        return []
    windows = recording.windows(window)
    spans = np.ptp(windows, axis=1)
    usable = spans > 0
    for shot in besides:
        for number in np.flatnonzero(np.isclose(spans, np.ptp(shot.samples), rtol=1e-9, atol=0)):
            if np.allclose(_centred(windows[number]), shot.samples, rtol=0, atol=1e-9 * spans[number]):
                if shot.label != label:
                    raise InputError(
                        f"{recording.name or 'The recording'} already gives shots to {shot.label!r}, "
                        f"so it cannot also be {label!r}."
                    )
                usable[number] = False
    return np.flatnonzero(usable).tolist()


def at_rate(shots: Sequence[Shot], own: float, rate: float) -> list[Shot]:
    """Shots that were sampled at their `own` rate, and their stretches, brought to another."""
    stretches = {
        id(each): normalised(Recording(each.astype(float), own).at_rate(rate).samples) for each in stretches_of(shots)
    }
    return [
        replace(
            shot, samples=Recording(shot.samples, own).at_rate(rate).samples, stretch=stretches.get(id(shot.stretch))
        )
        for shot in shots
    ]
