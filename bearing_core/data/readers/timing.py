"""The sampling rate, gaps and unevenness that a time column shows.

A long step is a gap if samples were lost in it. It is none if the stamps only came late: a logger that stalls and
catches up, or that stamps each packet as it arrives, still sampled evenly, at the mean rate.
"""

import math
import re
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

import numpy as np

from bearing_core.arrays import Bools, Floats, Ints
from bearing_core.data.readers.dates import from_unix
from bearing_core.data.units import TIME, normalise_unit
from bearing_core.wording import counted

# With no unit, only seconds make sense of such a step: in milliseconds it would mean 500 kHz or more.
LONGEST_BARE_STEP = 2.001e-3
_SHORTEST_BARE_STEP = 1.999e-6  # between times; a shorter one may be in days
_GAP, _JITTER = 1.5, 3  # steps
_UNEVEN = 0.02  # standard deviation of the step, over its mean
_PROBE = 100_000  # steps that are enough to tell the usual one
_FEWEST_RECURRING = 4  # long steps
_SMALL_PACKET, _LARGE_PACKET = 64, 1024  # rows between long steps
_PLAUSIBLE_RATES = (10, 200_000)  # Hz, for what is suggested
_UNITS = {"seconds": 1.0, "milliseconds": 1e-3, "microseconds": 1e-6, "nanoseconds": 1e-9}


@dataclass(frozen=True)
class Timing:
    rate: float | None = None
    flaws: tuple[str, ...] = ()
    doubt: str | None = None
    is_rough: bool = False  # the stamps came late, so the rate may be off by a percent or so
    started: datetime | None = None


class _Cause(Enum):
    """Why some steps are long."""

    GAPS = auto()
    ROUNDING = auto()
    LATE_STAMPS = auto()
    UNCLEAR = auto()


def rate_from_step(step: float, unit: str | None = None) -> float | None:
    """The rate for a step stored to six digits, by default in seconds. Instruments write 1 s when they know none."""
    seconds = step * TIME.get(normalise_unit(unit) or "s", 0)
    return _roundest(1 / seconds, 5e-6) if 1e-12 < seconds < np.inf and seconds != 1 else None


def read_timing(name: str, times: Floats, unit: str | None, stated_rate: float | None = None) -> Timing:
    """What a rising time column says. A stated rate settles a unit that the column does not name."""
    steps = _Steps(times)
    if not (steps.mean > 0 and steps.span > 0):
        return Timing(doubt=f"the times in {name!r} do not rise often enough to give it")
    if stated_rate:
        scale = next((size for size in _UNITS.values() if 0.5 < steps.mean * size * stated_rate < 2), None)
    elif unit or re.search(r"[(\[]\D.*[)\]]$", name):
        scale = TIME.get(unit or "")
    else:
        unix = (size for size in _UNITS.values() if from_unix(steps.first * size) and 1e-6 <= steps.mean * size < 0.5)
        scale = 1.0 if _SHORTEST_BARE_STEP <= steps.mean <= LONGEST_BARE_STEP else next(unix, None)
    if steps.cause is _Cause.UNCLEAR and not stated_rate:
        doubt = f"the times in {name!r} come in bursts, and either the logger paused or it stamped whole packets late"
        return Timing(doubt=doubt, started=from_unix(steps.first * (scale or 0)))
    if scale is None:
        return Timing(doubt=f"{name!r} rises by {steps.mean:.4g} a row in no known unit{_suggestions(steps)}")
    is_rough = steps.cause is _Cause.LATE_STAMPS
    return Timing(steps.rate(scale), steps.flaws(scale), None, is_rough, from_unix(steps.first * scale))


class _Steps:
    """The steps between times, each over `counts` rows: times may be missing, or repeat for several rows."""

    def __init__(self, times: Floats) -> None:
        self.sizes, self.counts = np.diff(times), np.broadcast_to(1, max(0, len(times) - 1))
        self.first, self.cause, self.is_coarse = float(times[0]), _Cause.GAPS, False
        self.gaps = self.backward = np.zeros(len(self.sizes), bool)
        self.low, self.high = float(self.sizes.min()), float(self.sizes.max())
        self.each, self.span = self.sizes, float(times[-1] - times[0])
        self.usual = self.mean = self.span / len(self.sizes)
        if not 0 < self.high <= _GAP * self.low:
            self._sort_out(times)

    def _sort_out(self, times: Floats) -> None:
        rows = np.flatnonzero(np.isfinite(times))
        self.first, changes = float(times[rows[0]]), np.flatnonzero(np.diff(times[rows])) + 1
        self.is_coarse = bool(len(rows) - 1 - len(changes) > len(rows) / 1000)
        rows = rows[changes] if self.is_coarse else rows
        self.sizes, self.counts = sizes, counts = np.diff(times[rows]), np.diff(rows)
        self.usual = self.mean = float(np.median(sizes[:_PROBE] / counts[:_PROBE])) if len(sizes) else 0.0
        if not self.usual > 0:
            return
        self.backward, self.gaps = sizes < 0, sizes > _GAP * self.usual * (counts + self.is_coarse)
        # Jitter may take a stamp a little way back, but a clock that was set back goes far.
        long, kept = self.gaps, sizes > -_JITTER * self.usual * counts
        if long.any():
            self.cause = _cause(sizes[kept], counts[kept], long[kept], self.usual)
        if self.cause is _Cause.ROUNDING:
            self.gaps = np.zeros_like(long)
        if self.cause is _Cause.LATE_STAMPS:
            self.gaps = _never_made_up(np.where(kept, sizes, 0), counts, long)
            sizes = np.where(self.gaps, np.median(sizes[long]), sizes)
        else:
            kept = (kept if self.backward.mean() > 0.01 else ~self.backward) & ~self.gaps
        sizes, counts, long = sizes[kept], counts[kept], long[kept]
        self.each, self.span = sizes / counts, float(sizes.sum())
        self.low, self.high = float(self.each.min()), float(self.each.max())
        self.mean = self.span / int(counts.sum())
        if (self.cause is _Cause.LATE_STAMPS or self.is_coarse) and len(sizes) > _FEWEST_RECURRING:
            # The stamp before a long step is the least late of its packet.
            ends = long if np.count_nonzero(long) >= _FEWEST_RECURRING and not self.is_coarse else slice(None)
            self.mean = float(np.polyfit((counts.cumsum() - counts)[ends], (sizes.cumsum() - sizes)[ends], 1)[0])

    def rate(self, scale: float) -> float:
        spread = 2 * self.mean if self.is_coarse else self.high - self.low
        return _roundest(1 / (self.mean * scale), min(max(spread / self.span, 1e-9), 1e-3))

    def flaws(self, scale: float) -> tuple[str, ...]:
        flaws = []
        if len(where := np.flatnonzero(self.gaps)):
            lost = (self.sizes[where] - self.mean * self.counts[where]).sum() * scale
            flaws.append(
                f"The times have {counted(len(where), 'gap')}, {lost:.3g} s in all, first at "
                f"{self.sizes[: where[0]].sum() * scale:.4g} s; the samples on either side are joined."
            )
        if len(where := np.flatnonzero(self.backward)):
            row = int(self.counts[: where[0] + 1].sum()) + 1
            flaws.append(f"The times run backwards at {counted(len(where), 'place')}, first at sample {row:,}.")
        is_late = self.cause is _Cause.LATE_STAMPS
        if is_late or (not self.is_coarse and self._is_uneven()):
            flaws.append(
                f"The timing is uneven{', as when samples are stamped late or in packets' if is_late else ''}: "
                f"steps run from {self.low * scale * 1e3:.3g} to {self.high * scale * 1e3:.3g} ms, "
                "and the samples are taken as evenly spaced at their mean rate."
            )
        return tuple(flaws)

    def _is_uneven(self) -> bool:
        if self.high - self.low <= 2 * _UNEVEN * self.mean or self.each.std() <= _UNEVEN * self.mean:
            return False
        # Rounding gives steps of a few sizes, and never adds up.
        each = self.each[:_PROBE]
        return len(np.unique((each / self.mean).round(3))) > 12 or _drift(each, 1) > 1.01 * (self.high - self.low)


def _cause(sizes: Floats, counts: Ints, long: Bools, usual: float) -> _Cause:
    excess = sizes - usual * counts
    number, stalls = np.count_nonzero(long), excess[long]
    is_one_digit = abs(math.log10(usual) - round(math.log10(usual))) < 0.01
    if is_one_digit and number >= 8 and _drift(sizes[:_PROBE], counts[:_PROBE]) <= 1.01 * usual:
        return _Cause.ROUNDING
    lost = np.minimum(stalls, 3 * np.median(stalls)).sum()  # so that one real gap does not hide the rest
    # Short steps make up for the long ones. Steps that are only rounded down do not count.
    short = excess < -usual * counts / 4
    is_jitter = short.mean() > 0.1 and np.median(sizes[long] / counts[long]) <= _JITTER * usual
    if is_jitter or min(-excess[short].sum(), -excess[~long].sum()) > lost / 2:
        return _Cause.LATE_STAMPS
    if number < _FEWEST_RECURRING:
        return _Cause.GAPS
    run, idle = counts.sum() / (number + 1), lost / (lost + usual * counts.sum())
    # Lost samples leave a whole number of steps.
    are_whole = np.mean(np.abs(stalls / usual - (stalls / usual).round()) < 0.1) > 0.9
    if (run <= _SMALL_PACKET and not (are_whole and idle < 1 / 4)) or (run < _LARGE_PACKET / 2 and idle > 7 / 8):
        return _Cause.LATE_STAMPS
    return _Cause.UNCLEAR if run <= _LARGE_PACKET and idle > 1 / 2 else _Cause.GAPS


def _never_made_up(sizes: Floats, counts: Ints, long: Bools) -> Bools:
    """Among late stamps, the steps after which the times stay far behind for good: those are real gaps."""
    rows, times = np.cumsum(np.append(0, counts)), np.cumsum(np.append(0, sizes))
    lag = max(1, len(sizes) // 8)
    step = np.median((times[lag:] - times[:-lag]) / (rows[lag:] - rows[:-lag]))
    least_delay_from_here = np.minimum.accumulate((times - step * rows)[::-1])[::-1]
    usual_stall = np.quantile(sizes[long], 0.9 if np.count_nonzero(long) >= 40 else 0.5, method="lower")
    return np.diff(least_delay_from_here) > _JITTER * usual_stall


def _drift(sizes: Floats, counts: Ints | int) -> float:
    """How far the times stray from evenly spaced ones."""
    return float(np.abs(np.cumsum(sizes - counts * (sizes.mean() / np.mean(counts)))).max())


def _suggestions(steps: _Steps) -> str:
    low, high = _PLAUSIBLE_RATES
    rates = {unit: steps.rate(scale) for unit, scale in _UNITS.items()}
    options = " or ".join(f"{rate:,g} Hz if that is {unit}" for unit, rate in rates.items() if low <= rate <= high)
    return ", so it may only count the rows" if steps.low == steps.high == 1 else options and f", which is {options}"


def _roundest(value: float, tolerance: float) -> float:
    """The power of two, or else the number with the fewest digits, within a relative tolerance of `value`."""
    rounded = (2.0 ** round(math.log2(value)), *(float(f"{value:.{digits}e}") for digits in range(10)))
    return next((number for number in rounded if abs(number - value) <= tolerance * value), value)
