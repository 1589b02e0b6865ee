"""The sampling rate, gaps and unevenness that a time column shows."""

import re
from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.readers.contents import Channel
from bearing_core.data.readers.roles import direction
from bearing_core.data.units import TIME, normalise_unit

_GAP = 1.5  # steps
_UNEVEN = 0.02  # standard deviation of the step, over its mean
_PROBE = 100_000  # steps that are enough to tell the usual one


@dataclass(frozen=True)
class Timing:
    rate: float | None = None
    flaws: tuple[str, ...] = ()
    doubt: str | None = None


def surely_seconds(step: float) -> bool:
    """Whether only seconds make sense of a step: in milliseconds it would mean 500 kHz or more."""
    return 2e-6 <= step <= 2.001e-3


def rate_from_step(step: float, unit: str | None = None) -> float | None:
    """The rate for a step stored to six digits, by default in seconds. Instruments write 1 s when they know none."""
    seconds = step * TIME.get(normalise_unit(unit) or "s", 0)
    return _roundest(1 / seconds, 5e-6) if 1e-12 < seconds < np.inf and seconds != 1 else None


def read_timing(clock: Channel, stated_rate: float | None = None) -> Timing:
    """What a time column says. Its values may be rounded, even to less than one per sample."""
    name, times, unit, positions = clock.name, clock.samples[:: direction(clock.samples)], clock.unit, None
    if not (present := np.isfinite(times)).all():
        positions, times = np.flatnonzero(present), times[present]
    coarse = np.count_nonzero(times[1:] == times[:-1]) > len(times) / 1000
    if coarse:
        ticks = np.flatnonzero(times[1:] != times[:-1]) + 1
        positions, times = ticks if positions is None else positions[ticks], times[ticks]
    steps = np.diff(times)
    counts = np.broadcast_to(1, steps.shape) if positions is None else np.diff(positions)
    if not len(steps) or (usual := float(np.median(steps[:_PROBE] / counts[:_PROBE]))) <= 0:
        return Timing(doubt=f"the times in {name!r} do not rise often enough to give it")
    names_a_unit = unit or re.search(r"[(\[]", name)
    scale = TIME.get(unit or "") if names_a_unit else _evident_scale(float(times[0]), usual)
    if stated_rate:  # it settles a unit that the column does not name
        scale = next((size for size in TIME.values() if 0.5 < usual * size * stated_rate < 2), None)
    if scale is None:
        return Timing(
            doubt=f"{name!r} rises by {usual:.4g} a row in no known unit, which is {1 / usual:,.5g} Hz "
            f"in seconds but {1e3 / usual:,.5g} Hz in milliseconds"
        )

    backward = steps < 0
    gaps = steps > (_GAP * usual if positions is None else _GAP * usual * (counts + coarse))
    is_one_digit = abs(np.log10(usual) - round(np.log10(usual))) < 0.01
    if is_one_digit and np.count_nonzero(gaps) >= 8 and _drift(steps, counts) <= 1.01 * usual:
        gaps[:] = False  # the long steps of a rounded clock, which never strays from a straight line
    flaws = []
    if gaps.any():
        where = np.flatnonzero(gaps)
        lost = (steps[where] - usual * counts[where]).sum() * scale
        flaws.append(
            f"The times have {len(where):,} {'gap' if len(where) == 1 else 'gaps'}, {lost:.3g} s in all, first at "
            f"{(times[where[0]] - times[0]) * scale:.4g} s; the samples on either side are joined."
        )
    if backward.any():
        row = int(counts[: backward.argmax() + 1].sum()) + 1
        flaws.append(f"The times run backwards at {np.count_nonzero(backward):,} place(s), first at sample {row:,}.")
    if flaws:
        steps, counts = steps[~(gaps | backward)], counts[~(gaps | backward)]
    span, count = float(steps.sum()), int(counts.sum())
    spread = 2 * span / count if coarse else float(np.ptp(steps if positions is None else steps / counts))
    if not coarse and spread > _UNEVEN * usual and _is_uneven(each := steps / counts * scale * 1e3):
        flaws.append(
            f"The timing is uneven: steps run from {each.min():.3g} to {each.max():.3g} ms, "
            "and the samples are taken as evenly spaced."
        )
    return Timing(_roundest(count / span / scale, min(max(spread / span, 1e-9), 1e-3)), tuple(flaws))


def _evident_scale(first: float, step: float) -> float | None:
    """Seconds per unit of a time column that names no unit, where only one unit makes sense."""
    if surely_seconds(step):
        return 1.0
    for scale in (1.0, 1e-3, 1e-6, 1e-9):
        if 1e9 < first * scale < 4e9 and 1e-6 <= step * scale < 0.5:  # Unix time, from 2001 to 2096
            return scale
    return None


def _drift(steps: Floats, counts: np.ndarray) -> float:
    """How far the times stray from evenly spaced ones."""
    steps, counts = steps[:_PROBE], counts[:_PROBE]
    return float(np.abs(np.cumsum(steps - counts * (steps.sum() / counts.sum()))).max())


def _is_uneven(steps: Floats) -> bool:
    # Rounding gives steps of a few sizes, and never adds up.
    sizes = np.unique((steps[:_PROBE] / steps.mean()).round(3))
    is_rounded = len(sizes) <= 12 and _drift(steps, np.ones(len(steps))) <= 1.01 * np.ptp(steps)
    return bool(steps.std() > _UNEVEN * steps.mean()) and not is_rounded


def _roundest(value: float, tolerance: float) -> float:
    """The number with the fewest digits within a relative tolerance of `value`."""
    rounded = (float(f"{value:.{digits}e}") for digits in range(17))
    return next((number for number in rounded if abs(number - value) <= tolerance * value), value)
