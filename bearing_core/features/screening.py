"""Flat, clipped and coarsely quantised windows, which would give the statistical features absurd values."""

from collections.abc import Callable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Bools, Floats
from bearing_core.errors import InputError
from bearing_core.features.base import in_blocks

# Equal samples in a row. A short run is a dropout only in a window that otherwise seldom repeats a sample.
SHORT_RUN, LONG_RUN = 8, 32
SELDOM = 0.15
# A dropout that has been resampled ripples by up to this share of the window's usual step, and rings at its ends.
RIPPLE = 5e-3
RINGING = 12
MAX_FLAT = 0.5
MAX_CLIPPED = 0.05
MAX_REPEATS = 0.35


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
    """Whether each sample but the first repeats the one before it, give or take a ripple."""
    steps = np.diff(windows)
    np.abs(steps, out=steps)
    some = np.sort(steps[..., :: max(1, steps.shape[-1] // 128)])
    return steps <= RIPPLE * some[..., some.shape[-1] // 2, None]


def _run_starts(still: Bools, run: int) -> Bools:
    """Whether `run` equal samples start at each place."""
    for _ in range(run - 2):
        still = still[..., 1:] & still[..., :-1]
    return still


def _in_run(still: Bools, run: int) -> Bools:
    return np.convolve(_run_starts(still, run), np.ones(run, dtype=bool))


def _at_limits(windows: Floats) -> Bools:
    return (windows == windows.max(axis=-1, keepdims=True)) | (windows == windows.min(axis=-1, keepdims=True))


def _suspect(block: Floats) -> Bools:
    still = _still(block)
    return (
        _run_starts(still, SHORT_RUN).any(axis=1)
        | (still.sum(axis=1, dtype=np.int32) > MAX_REPEATS * still.shape[1])
        | (_at_limits(block).sum(axis=1, dtype=np.int32) > MAX_CLIPPED * block.shape[1])
    )


def _screened(window: Floats, number: int, min_length: int) -> Floats:
    if window.min() == window.max():
        raise InputError(f"Window {number} is constant: every sample is {window[0]:g}.")
    repeats = np.diff(window) == 0
    long = _in_run(_still(window), LONG_RUN)
    flat = long | _in_run(repeats, SHORT_RUN)
    if (repeats & ~flat[1:]).sum() > SELDOM * (~flat).sum():
        if repeats[~long[1:]].mean() > MAX_REPEATS:
            raise InputError(
                f"Window {number} is clipped or too coarsely quantised: {repeats.mean():.0%} of its samples repeat "
                "the one before."
            )
        flat = long
    live = window[~(flat | np.convolve(long, np.ones(2 * RINGING + 1, dtype=bool), mode="same"))]
    if flat.mean() > MAX_FLAT or len(live) < min_length:
        raise InputError(
            f"Window {number} is flat for {flat.sum():,} of its {len(window):,} samples (a dropout, clipping or "
            "coarse quantisation), which leaves too few to measure."
        )
    rest = window[~long]
    if (clipped := _at_limits(rest).mean()) > MAX_CLIPPED:
        raise InputError(
            f"Window {number} is clipped or too coarsely quantised: {clipped:.1%} of its samples sit at "
            f"{rest.min():g} or {rest.max():g}."
        )
    return live
