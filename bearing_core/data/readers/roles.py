"""Whether a column is a signal, or time, a counter, a speed or something else, by its name and its numbers."""

import re
from enum import Enum

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.readers import labels
from bearing_core.data.readers.contents import Channel
from bearing_core.data.units import ACCELERATION, SPEED, TIME

_FEWEST_TO_JUDGE = 8


class Role(Enum):
    """Each value completes the sentence "The column is set aside: it ..."."""

    SIGNAL = "is a signal"
    TIME = "holds times"
    INDEX = "counts the rows"
    CLOCK = "is part of a clock or counter"
    SPEED = "holds the shaft speed"
    CONSTANT = "never changes"
    HELD = "seldom changes, as a speed or a setting does"
    EMPTY = "holds no samples"


def direction(values: Floats) -> int:
    """1 if the values nearly always rise when they change, -1 if they fall, 0 if they do both, as vibration does."""
    rises, falls = np.count_nonzero(values[1:] > values[:-1]), np.count_nonzero(values[1:] < values[:-1])
    return int(rises > 9 * falls) - int(falls > 9 * rises)


def role_of(column: Channel) -> Role:
    values, key, unit = column.samples, labels.key(column.name), column.unit
    if len(values) < 2 or np.count_nonzero(np.isfinite(values)) < 2:
        return Role.EMPTY
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if unit in ACCELERATION:
        return Role.SIGNAL if low < high else Role.CONSTANT
    if unit == "rpm" or ((unit is None or unit in SPEED) and labels.SPEED_HINT.search(key)):
        # 'acc_1797rpm' is a signal at a speed, and swings far more than a speed does.
        at_a_speed = labels.SIGNAL_HINT.search(key) or re.search(r"\drpm", key) or low < 0 < high
        if labels.SPEED_NAME.fullmatch(key) or not at_a_speed:
            return Role.SPEED
    if low == high:
        return Role.CONSTANT
    if labels.CLOCK_NAME.fullmatch(key) or labels.STEP_NAME.fullmatch(key):
        return Role.CLOCK
    if labels.INDEX_NAME.fullmatch(key):
        return Role.INDEX
    if labels.TIME_NAME.fullmatch(key) or (unit in TIME and (low >= 0 or direction(values))):
        return Role.TIME if direction(values) else Role.CLOCK
    timely = labels.TIME_HINT.search(key)
    if (timely or (len(values) >= _FEWEST_TO_JUDGE and not labels.SIGNAL_HINT.search(key))) and direction(values):
        if timely:
            return Role.TIME
        steps = np.abs(np.diff(values[:1000]))
        if np.count_nonzero(steps == 1) > 0.9 * len(steps):
            return Role.INDEX
        # Only a column with no meaningful name may be time: a rising 'temperature' is not.
        return Role.TIME if labels.UNNAMED.search(column.name) or key in ("x", "data") else Role.CLOCK
    if labels.UNNAMED.search(column.name) and np.count_nonzero(values[1:] != values[:-1]) < 0.1 * len(values):
        return Role.HELD
    return Role.SIGNAL


def join_clock(columns: list[Channel]) -> list[Channel]:
    """The columns, with leading hour, minute, second and microsecond columns joined into one time column."""
    parts = [column.samples for column in columns[:4]]
    if len(columns) < 5 or len({len(part) for part in parts}) > 1 or len(parts[0]) < _FEWEST_TO_JUDGE:
        return columns
    for part, most in zip(parts, (24, 59, 60, 1e6), strict=True):
        if not (part.min() >= 0 and part.max() <= most and (part == part.round()).all()):
            return columns
    seconds = np.unwrap(parts[0] * 3600 + parts[1] * 60 + parts[2], period=86400)
    if parts[3].max() <= 1000 or direction(times := seconds + parts[3] * 1e-6) != 1:
        return columns
    return [Channel("hour, minute, second, microsecond", times, unit="s"), *columns[4:]]
