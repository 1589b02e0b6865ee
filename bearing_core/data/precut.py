"""A data set from windows that are cut already."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, as_windows, positive
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.dataset import SAME_SPEED, Dataset, Source, in_bearing_groups, speed_settings
from bearing_core.data.recording import Recording
from bearing_core.data.user.names import part_named
from bearing_core.data.user.overlap import overlapping
from bearing_core.errors import InputError
from bearing_core.memo import Memo

FEWEST_SAMPLES = 16
# Overlap is a habit of cutting, so it shows among the first windows or, once shuffled, among a sample of them.
FIRST_CHECKED, SAMPLE_CHECKED = 32, 160


def precut_dataset(
    windows: ArrayLike,
    labels: ArrayLike,
    rate: float,
    facts: dict[str, ArrayLike | None],
    orders: FaultOrders | str | None,
    name: str,
    unit: str | None,
) -> Dataset:
    """See `Dataset.from_arrays`."""
    rows = np.asarray(as_windows(windows, min_length=FEWEST_SAMPLES), dtype=np.float64)
    rate = positive(rate, "The sampling rate")
    orders = FaultOrders.of(orders)
    _check_apart(rows)
    count, named = len(rows), facts["recording"] is not None
    classes = _names(labels, "label", count)
    recordings, bearings = (_names(facts[fact], fact, count) for fact in ("recording", "bearing"))
    speeds, loads = (_numbers(facts[fact], fact, count) for fact in ("speed", "load"))
    settings = speed_settings(None if speed is None else positive(speed, "A shaft speed") for speed in speeds)

    # Windows that name no recording are told apart by all else that is known of them.
    keys = recordings if named else list(zip(map(settings.get, speeds), loads, bearings, strict=True))
    groups: dict[tuple[Any, Any], list[int]] = {}
    for number, key in enumerate(zip(classes, keys, strict=True)):
        groups.setdefault(key, []).append(number)
    sources = []
    for place, ((label, key), members) in enumerate(groups.items(), 1):
        title = f"{label}, recording {key}" if named else f"{label}, group {place}"
        bearing = _one(title, "bearing", [bearings[number] for number in members])
        rpm = _speed(title, [speeds[number] for number in members])
        recording = Recording(rows[members].ravel(), rate, title, unit=unit, rpm=rpm)
        sources.append(
            Source(
                title,
                label,
                hashlib.sha256(recording.samples.data).hexdigest(),
                lambda recording=recording: recording,  # type: ignore[misc]
                rpm=rpm,
                load=_one(title, "load", [loads[number] for number in members]),
                orders=orders or _orders_in(bearing),
                location=part_named(label),
                specimen=bearing,
            )
        )
    return Dataset(
        name,
        name,
        in_bearing_groups(sources),
        rate,
        rows.shape[1],
        unit=unit,
        max_windows=count,
        precut=True,
        knows_recordings=named,
        memo=Memo(megabytes=200),
    )


def _check_apart(rows: Floats) -> None:
    sample = np.random.default_rng(0).permutation(len(rows))[:SAMPLE_CHECKED]
    checked = np.union1d(np.arange(len(rows))[:FIRST_CHECKED], sample)
    if pairs := overlapping(list(rows[checked])):
        first, second = checked[list(min(pairs))] + 1
        raise InputError(
            f"Windows {first} and {second} share samples, so a test could ask about its own shots: "
            "cut the windows without overlap."
        )


def _per_window(values: ArrayLike | None, what: str, count: int) -> list[Any]:
    """One value for each window, from that many or from one for all."""
    given = np.asarray(values, dtype=object)
    if given.ndim == 0 and what != "label":
        return [given.item()] * count
    if given.shape not in ((count,), (count, 1)):
        raise InputError(f"Each of the {count:,} windows needs one {what}, but those have the shape {given.shape}.")
    if (missing := pd.isna(given.ravel())).any():
        raise InputError(f"Window {missing.argmax() + 1} has no {what}.")
    return given.ravel().tolist()


def _names(values: ArrayLike | None, what: str, count: int) -> list[Any]:
    """As text. Whole numbers often arrive as floats, and bytes from HDF5 files."""

    def spelled(value: object) -> str:
        if isinstance(value, float | np.floating):
            return str(value).removesuffix(".0")
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)

    return [None if value is None else spelled(value) for value in _per_window(values, what, count)]


def _numbers(values: ArrayLike | None, what: str, count: int) -> list[float | None]:
    given = _per_window(values, what, count)
    for value in given:
        if value is not None and not (isinstance(value, int | float | np.number) and np.isfinite(value)):
            raise InputError(f"A {what} must be a number, not {value!r}.")
    return [None if value is None else float(value) for value in given]


def _one(title: str, what: str, values: Sequence[Any]) -> Any:
    if len(set(values)) > 1:
        raise InputError(f"The windows of “{title}” differ in their {what}: give each recording a name of its own.")
    return values[0]


def _speed(title: str, speeds: Sequence[float | None]) -> float | None:
    """A measured speed wavers a little from window to window."""
    if not (known := [speed for speed in speeds if speed]):
        return None
    return float(np.median(known)) if max(known) <= SAME_SPEED * min(known) else _one(title, "speed", known)


def _orders_in(bearing: str | None) -> FaultOrders | None:
    with suppress(InputError):  # most names of bearings, such as "A", hold no designation
        return FaultOrders.of(bearing)
    return None
