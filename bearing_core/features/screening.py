"""Flat, clipped and coarsely quantised windows, which would give the statistical features absurd values."""

from collections.abc import Callable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Bools, Floats
from bearing_core.errors import InputError
from bearing_core.features.base import in_blocks

FLAT_RUN = 8
# A dropout that has been resampled or filtered still ripples, by less than this share of the window's usual step.
FLAT_RIPPLE = 1e-3
MAX_FLAT = 0.5
MAX_CLIPPED = 0.1
MAX_REPEATS = 0.5


def measure_screened(measure: Callable[[Floats], Floats], windows: NDArray[np.floating], *, min_length: int) -> Floats:
    """`measure` for each window, with its flat stretches cut out. A window with too little signal left is refused."""
    numbers = count(1)

    def measure_block(block: Floats) -> Floats:
        suspect = _suspect(block)
        screened = [
            _screened(window, number, min_length) if doubt else window
            for window, doubt, number in zip(block, suspect, numbers, strict=False)
        ]
        if all(len(window) == block.shape[1] for window in screened):
            return measure(block)
        return np.concatenate([measure(window[None]) for window in screened])

    return in_blocks(measure_block, windows)


def _still(windows: Floats) -> Bools:
    """Whether each sample but the first repeats the one before it."""
    steps = np.diff(windows)
    np.abs(steps, out=steps)
    some = np.sort(steps[..., :: max(1, steps.shape[-1] // 128)])
    return steps <= FLAT_RIPPLE * some[..., some.shape[-1] // 2, None]


def _run_starts(still: Bools) -> Bools:
    """Whether `FLAT_RUN` equal samples start at each place."""
    for _ in range(FLAT_RUN - 2):
        still = still[..., 1:] & still[..., :-1]
    return still


def _at_limits(windows: Floats) -> Bools:
    return (windows == windows.max(axis=-1, keepdims=True)) | (windows == windows.min(axis=-1, keepdims=True))


def _suspect(block: Floats) -> Bools:
    still = _still(block)
    return (
        _run_starts(still).any(axis=1)
        | (still.sum(axis=1, dtype=np.int32) > MAX_REPEATS * still.shape[1])
        | (_at_limits(block).sum(axis=1, dtype=np.int32) > MAX_CLIPPED * block.shape[1])
    )


def _screened(window: Floats, number: int, min_length: int) -> Floats:
    if window.min() == window.max():
        raise InputError(f"Window {number} is constant: every sample is {window[0]:g}.")
    still = _still(window)
    flat = np.convolve(_run_starts(still), np.ones(FLAT_RUN, dtype=bool))
    live = window[~flat]
    repeats = still[~flat[1:]].mean() if len(live) > 1 else 0.0
    if repeats > MAX_REPEATS:
        raise InputError(
            f"Window {number} is too coarsely quantised: {still.mean():.0%} of its samples repeat the one before."
        )
    if flat.mean() > MAX_FLAT or len(live) < min_length:
        raise InputError(
            f"Window {number} is flat for {flat.sum():,} of its {len(window):,} samples (a dropout, clipping or "
            "coarse quantisation), which leaves too few to measure."
        )
    if (clipped := _at_limits(live).mean()) > MAX_CLIPPED:
        raise InputError(
            f"Window {number} is clipped or too coarsely quantised: {clipped:.0%} of its samples sit at "
            f"{live.min():g} or {live.max():g}."
        )
    return live
