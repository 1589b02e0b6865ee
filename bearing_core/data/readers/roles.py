"""Whether a column is a signal, or time, a counter, a speed or something else, by its name and its numbers."""

import re
from enum import Enum

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.readers import labels
from bearing_core.data.readers.contents import Channel
from bearing_core.data.units import ACCELERATION, FREQUENCY, SPEED, TIME

_FEWEST_TO_JUDGE = 8
_PROBE = 2048  # values that are enough to tell vibration from a clock


class Role(Enum):
    """Each value completes the sentence "The column is set aside: it ..."."""

    SIGNAL = "is a signal"
    TIME = "holds times"
    INDEX = "counts the rows"
    CLOCK = "is part of a clock or counter"
    SPEED = "holds the shaft speed"
    FREQUENCY = "holds frequencies"
    SPECTRUM = "is a spectrum, not a waveform"
    CONSTANT = "never changes"
    HELD = "seldom changes, as a speed or a setting does"
    EMPTY = "holds no samples"


def direction(values: Floats) -> int:
    """1 if the values nearly always rise when they change, -1 if they fall, 0 if they do both, as vibration does."""
    for part in (values[:_PROBE], values):
        rises, falls = np.count_nonzero(part[1:] > part[:-1]), np.count_nonzero(part[1:] < part[:-1])
        if len(part) == len(values) or rises + falls > _PROBE / 2:
            break
    return int(rises > 9 * falls) - int(falls > 9 * rises)


def roles_of(columns: list[Channel]) -> dict[Channel, Role]:
    """Each column's role, judged on its own and then beside the others."""
    roles = {column: _role_of(column) for column in columns}
    if Role.SIGNAL not in roles.values():
        # A coarsely quantised signal also seldom changes, but unlike a speed it keeps coming back.
        roles |= {c: Role.SIGNAL for c in columns if roles[c] is Role.HELD and np.nanmin(c.samples) <= 0}
    for axis in [column for column in columns if roles[column] is Role.FREQUENCY]:
        alike = [column for column in columns if len(column.samples) == len(axis.samples)]
        # Beside a time column the frequency may be a drive's, or lead a spectrum that was added to the waveform.
        is_timed = any(roles[column] is Role.TIME for column in alike)
        after = alike[alike.index(axis) + 1 :]
        for column in after if is_timed or any(roles[column] is Role.SIGNAL for column in after) else alike:
            if roles[column] is Role.SIGNAL and (not is_timed or _looks_like_a_spectrum(column)):
                roles[column] = Role.SPECTRUM
    return roles


def _looks_like_a_spectrum(column: Channel) -> bool:
    return bool(labels.SPECTRUM_HINT.search(labels.key(column.name)) or np.isnan(column.samples[-1]))


def _role_of(column: Channel) -> Role:
    values, key, unit = column.samples, labels.key(column.name), column.unit
    if key in ("data", "values") and labels.SPEED_NAME.fullmatch(owner := labels.key(column.name.rpartition(".")[0])):
        key = owner
    present = values[:_PROBE][np.isfinite(values[:_PROBE])]
    if not len(present) or present.min() == present.max():
        present = values[np.isfinite(values)]
    if len(present) < 2:
        return Role.EMPTY
    low, high = present.min(), present.max()
    if unit in ACCELERATION:
        return Role.SIGNAL if low < high else Role.CONSTANT
    if unit == "rpm" or ((unit is None or unit in SPEED) and labels.SPEED_HINT.search(key)):
        # 'acc_1797rpm' is a signal at a speed, and swings far more than a speed does.
        at_a_speed = labels.SIGNAL_HINT.search(key) or re.search(r"\drpm", key) or low < 0 < high
        if labels.SPEED_NAME.fullmatch(key) or not at_a_speed:
            return Role.SPEED
    if low == high:
        return Role.CONSTANT
    if (unit in FREQUENCY or labels.FREQUENCY_NAME.fullmatch(key)) and _is_axis(values):
        return Role.FREQUENCY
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


def _is_axis(values: Floats) -> bool:
    """Whether nearly every value is above the last, which a setting that is only stepped up is not."""
    present = values[np.isfinite(values)]
    return bool(max(np.mean(present[1:] > present[:-1]), np.mean(present[1:] < present[:-1])) > 0.9)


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
