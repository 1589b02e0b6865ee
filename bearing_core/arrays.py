"""Array types, and the checks that every signal passes on its way in."""

import reprlib
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


class Rows:
    """A dataclass whose fields all have a row per window, and which is indexed as they are."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: slice | Ints) -> Self:
        return type(self)(*(field[rows] for field in vars(self).values()))


def as_windows(windows: ArrayLike, *, min_length: int = 2) -> NDArray[np.floating]:
    """Finite numbers of shape (n_windows, n_samples). Floating-point input is not copied."""
    try:
        array = np.asarray(windows)
        if array.dtype.kind == "c":
            raise TypeError
        if array.dtype.kind != "f":
            array = array.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError("Windows must be rows of real numbers, all of one length.") from None
    if array.ndim != 2 or not len(array):
        raise InputError(f"Windows must have the shape (n_windows, n_samples), not {array.shape}.")
    if array.shape[1] < min_length:
        raise InputError(f"A window of {array.shape[1]:,} samples is too short: at least {min_length:,} are needed.")
    # A row's sum is finite only if all its samples are, and costs no array the size of the input.
    with np.errstate(over="ignore", invalid="ignore"):
        broken = np.flatnonzero(~np.isfinite(array.sum(axis=1, dtype=np.float64)))
    if len(broken):
        raise InputError(f"Window {broken[0] + 1} holds a missing or infinite value (NaN or inf).")
    return array


def positive(value: float | None, what: str) -> float:
    """`value` as a float, if it is a finite number above zero."""
    if not isinstance(value, int | float | np.integer | np.floating) or not 0 < value < np.inf:
        raise InputError(f"{what} must be a number above zero, not {value!r}.")
    return float(value)


def whole_number(value: object, what: str, low: int, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if not isinstance(value, int | np.integer) or value < low or (high is not None and value > high):
        upper = "up" if high is None else f"to {high:,}"
        raise InputError(f"{what} must be a whole number from {low} {upper}, not {value!r}.")
    return int(value)


def as_speeds(rpm: ArrayLike, count: int) -> Floats:
    """A shaft speed above zero for each of `count` windows, from one number or one each."""
    try:
        speeds = np.broadcast_to(np.asarray(rpm, dtype=np.float64), count)
    except (TypeError, ValueError):
        raise InputError(
            f"The shaft speed must be one number, or one for each of the {count:,} windows, not {reprlib.repr(rpm)}."
        ) from None
    for extreme in (speeds.min(), speeds.max()):
        positive(float(extreme), "The shaft speed")
    return speeds
