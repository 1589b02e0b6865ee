"""Flaws that show in the samples themselves: clipping and dropouts."""

import math

import numpy as np

from bearing_core.arrays import Floats, Ints

_SHORTEST_DROPOUT = 16
_FEWEST_CLIPPED = 3
_NEIGHBOURS = 16  # samples just inside a limit, which tell how crowded its level would be by chance
_CHANCE = 1e-4


def find_flaws(samples: Floats, rate: float) -> tuple[str, ...]:
    """Plain sentences on clipping and dropouts in finite samples; none for a clean signal."""
    low, high = float(samples.min()), float(samples.max())
    if low == high:
        return (f"The signal never changes: every sample is {low:g}.",)
    starts, lengths = _frozen_stretches(samples)
    # A stretch held at a limit is clipping, unless that limit is the zero that a logger writes for no data.
    held = samples[starts]
    lost = (held == 0) | ((held > low) & (held < high))
    starts, lengths = starts[lost], lengths[lost]
    flaws = []
    if clipped := _clipped(samples, low, high, zero_is_lost=bool((held == 0).any())):
        limits = " and ".join(f"{limit:.4g}" for limit in clipped)
        count = sum(clipped.values())
        flaws.append(f"The signal is clipped: {count:,} of {len(samples):,} samples sit at {limits}.")
    if len(starts):
        longest = lengths.argmax()
        times = "once" if len(starts) == 1 else f"{len(starts):,} times"
        flaws.append(
            f"The signal drops out {times}: it stays at {samples[starts[longest]]:.4g} for "
            f"{lengths[longest]:,} samples from {starts[longest] / rate:.4g} s."
        )
    return tuple(flaws)


def _frozen_stretches(samples: Floats) -> tuple[Ints, Ints]:
    """Starts and lengths of runs of one value that are too long to come from coarse quantisation."""
    is_repeat = samples[1:] == samples[:-1]
    if np.count_nonzero(is_repeat) + 1 < _SHORTEST_DROPOUT:
        return np.zeros(0, int), np.zeros(0, int)
    edges = np.flatnonzero(np.diff(is_repeat, prepend=False, append=False))
    starts, repeats = edges[::2], edges[1::2] - edges[::2]
    long = repeats + 1 >= _SHORTEST_DROPOUT
    if long.any():
        # Runs are capped so that the dropouts themselves do not pass for a habit of repeating.
        usual = np.minimum(repeats, _SHORTEST_DROPOUT).sum()
        repeat_chance = usual / (usual + len(samples) - repeats.sum())
        long &= repeats > 2 * math.log(_CHANCE / len(samples)) / math.log(repeat_chance)
    return starts[long], repeats[long] + 1


def _clipped(samples: Floats, low: float, high: float, *, zero_is_lost: bool) -> dict[float, int]:
    """The limits at which more samples pile up than chance allows, each with its count."""
    blur = 1e-9 * (high - low)
    hits = {low: int(np.count_nonzero(samples <= low + blur)), high: int(np.count_nonzero(samples >= high - blur))}
    if sum(hits.values()) < _FEWEST_CLIPPED:
        return {}
    inside = np.sort(samples[(samples > low + blur) & (samples < high - blur)])
    if len(inside) < 2 * _NEIGHBOURS:
        return {}
    spacings = np.diff(inside)
    step = float(spacings.min(where=spacings > blur, initial=min(inside[0] - low, high - inside[-1])))
    lower, upper = inside[_NEIGHBOURS - 1], inside[-_NEIGHBOURS]
    per_level = {
        low: np.searchsorted(inside, lower + blur, "right") * step / (lower - low),
        high: (len(inside) - np.searchsorted(inside, upper - blur)) * step / (high - upper),
    }
    # A converter's two rails mirror each other, so there they count as one limit.
    groups = [(low, high)] if abs(low + high) <= 2.5 * step else [(low,), (high,)]
    return {
        limit: hits[limit]
        for group in groups
        if _piled_up(sum(hits[limit] for limit in group), sum(per_level[limit] for limit in group))
        for limit in group
        if not (limit == 0 and zero_is_lost)
    }


def _piled_up(count: int, expected: float) -> bool:
    """Whether `count` samples on one level are far more than `expected`. One of them is there by definition."""
    if count < max(_FEWEST_CLIPPED, 3 * expected):
        return False
    log_poisson = (count - 1) * math.log(expected) - expected - math.lgamma(count)
    return log_poisson < math.log(_CHANCE)
