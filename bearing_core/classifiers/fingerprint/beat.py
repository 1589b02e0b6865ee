"""Compare the beats of envelopes. Another speed stretches a beat's pattern of harmonics and sidebands, but keeps it."""

from functools import cache

import numpy as np

from bearing_core.arrays import Bools, Floats
from bearing_core.features.spectrum import Singles, beat_centres

SPEED_RATIOS = np.geomspace(1 / 2.2, 2.2, 81)  # the steps are as fine as the beat's blur
# Unrelated beats seldom correlate better: at the stored speed, and at the best of all those speeds.
CHANCE_LIKENESS = np.array([0.4, 0.55], dtype=np.float32)[:, None, None]
CLEAR_BEAT = 1.25  # a peak this share above its background is seldom chance
STRONGER = 1.5


def at_every_speed(beats: Floats) -> Singles:
    """(signature, speed ratio, band), each of unit size."""
    return _unit((beats.astype(np.float32) @ _stretches(beats.shape[1])).swapaxes(0, 1))


def beat_likeness(queries: Floats, stretched: Singles) -> tuple[Singles, Singles]:
    """(signature, query), at the stored speed and at the one that suits best: 0 for no more than chance, up to 1."""
    correlations = stretched @ _unit(queries).T
    both = np.stack([correlations[:, len(SPEED_RATIOS) // 2], correlations.max(axis=1)])
    as_stored, at_best = np.maximum(both - CHANCE_LIKENESS, 0) / (1 - CHANCE_LIKENESS)
    return as_stored, at_best


def is_new_beat(queries: Floats, stored: Floats, likeness: Singles) -> Bools:
    """Row by row: a clear beat, well above any of the stored one's, and unlike it at every speed."""
    return (queries.max(axis=1) > np.maximum(CLEAR_BEAT, STRONGER * stored.max(axis=1))) & (likeness == 0)


@cache
def _stretches(bands: int) -> Singles:
    """(speed ratio, band, band): linear maps that read a beat off at its centres divided by the ratio."""
    centres = beat_centres(bands)
    maps = [np.interp(centres / SPEED_RATIOS[:, None], centres, one, left=0, right=0) for one in np.eye(bands)]
    return np.stack(maps, axis=1).astype(np.float32)


def _unit(beats: Floats | Singles) -> Singles:
    return np.ascontiguousarray(beats / (np.linalg.norm(beats, axis=-1, keepdims=True) + 1e-12), dtype=np.float32)
