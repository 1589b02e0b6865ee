"""Where a recording's sound changes, found by binary segmentation of its band levels."""

from itertools import pairwise

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.data.recording import Recording
from bearing_core.features.envelope import taper

FRAME_SECONDS = 0.1  # holds several impacts, so that a frame's level does not depend on where it falls
MOST_FRAMES = 600
BANDS = 16
SHORTEST_SECONDS = 0.5
LEAST_STEP_DB = 2.0
MOST_SPLITS = 3  # in depth, which allows eight stretches


def steady_stretches(recording: Recording, *, shortest: float = 0.0) -> list[tuple[float, float]]:
    """Start and end in seconds of the stretches between clear changes. Each lasts at least `shortest` seconds."""
    length = fft.prev_fast_len(max(round(FRAME_SECONDS * recording.rate), 8 * BANDS), real=True)
    count = min(len(recording.samples) // length, MOST_FRAMES)
    seconds = recording.seconds / max(count, 1)
    least = max(2, int(np.ceil(max(shortest, SHORTEST_SECONDS) / seconds)))
    if count < 2 * least:
        return [(0.0, recording.seconds)]
    frames = recording.samples[(np.arange(count) * len(recording.samples) // count)[:, None] + np.arange(length)]
    power = np.abs(fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * taper(length, 0.5))) ** 2
    bands = np.add.reduceat(power, np.linspace(1, power.shape[1], BANDS, endpoint=False).astype(int), axis=1)
    levels = 10 * np.log10(bands + 1e-12 * bands.max() + np.finfo(float).tiny)
    # The step between neighbours measures the scatter, since a change is only one of those steps.
    scatter = np.median(np.sqrt(np.mean(np.diff(levels, axis=0) ** 2, axis=1)))
    edges = _changes(levels, least, max(LEAST_STEP_DB, scatter), MOST_SPLITS)
    return list(pairwise([0.0, *(edge * seconds for edge in edges), recording.seconds]))


def _changes(levels: Floats, least: int, threshold: float, depth: int) -> list[int]:
    before = np.arange(least, len(levels) - least + 1)
    if not depth or not len(before):
        return []
    after, sums = len(levels) - before, np.cumsum(levels, axis=0)
    steps = sums[before - 1] / before[:, None] - (sums[-1] - sums[before - 1]) / after[:, None]
    squares = np.mean(steps**2, axis=1)
    best = np.argmax(squares * before * after)
    if squares[best] < threshold**2:
        return []
    at = int(before[best])
    earlier, later = (_changes(part, least, threshold, depth - 1) for part in (levels[:at], levels[at:]))
    return [*earlier, at, *(at + edge for edge in later)]
