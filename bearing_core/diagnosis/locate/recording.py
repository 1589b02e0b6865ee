"""Naming the damaged part of a bearing from one recording, with no examples to learn from."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import positive
from bearing_core.data.bearings import PART_TITLES, FaultOrders
from bearing_core.diagnosis.locate.evidence import FaultEvidence
from bearing_core.diagnosis.locate.judge import judge
from bearing_core.diagnosis.locate.spectra import HARMONICS, measure
from bearing_core.diagnosis.locate.speed import LEAST_TURNS, Survey
from bearing_core.diagnosis.locate.tuning import TUNING, Tuning
from bearing_core.errors import InputError
from bearing_core.features.envelope import check_rate

# A long recording is judged in stretches, each short enough for the speed to hold and to fit in memory.
STRETCH_TURNS = 400
STRETCH_SAMPLES = 2**21
MAX_STRETCHES = 12
LEAST_SAMPLES = 512
LEAST_PER_TURN = 20  # samples, for three harmonics of the lowest usual fault order
UNKNOWN_ORDER = 9  # the highest fault order to allow for when no bearing is given


def locate_fault(
    samples: ArrayLike,
    *,
    rate: float,
    rpm: float | None = None,
    orders: FaultOrders | str | None = None,
    tuning: Tuning = TUNING,
) -> FaultEvidence:
    """Which part of the bearing the impacts in `samples` point to: "inner", "outer", "ball", "cage" or none.

    `rpm` may be 8 % off, and is estimated if it is missing and the recording shows it. `orders` are the bearing's
    fault orders, or text that `FaultOrders.parse` reads. Without either, strong impacts are still reported.
    """
    rate = positive(rate, "The sampling rate")
    bearing = FaultOrders.of(orders)
    signal = _checked(samples)
    if rpm is not None:
        return _at_speed(signal, rate=rate, rpm=positive(rpm, "The shaft speed"), orders=bearing, tuning=tuning)
    survey = Survey(signal, rate=rate, tuning=tuning)
    shaft = survey.shaft_speed(bearing)
    if shaft is None:
        return judge(survey.spectra, rate=rate, shaft=None, orders=bearing, stretch=survey.stretch, tuning=tuning)
    evidence = _at_speed(signal, rate=rate, rpm=60 * shaft, orders=bearing, tuning=tuning)
    summary = f"{evidence.summary} The speed was estimated from the recording as {evidence.rpm:,.0f} rpm."
    return replace(evidence, rpm_source="estimated", summary=summary)


def estimate_speed(samples: ArrayLike, *, rate: float, orders: FaultOrders | str | None = None) -> float | None:
    """The shaft speed in rpm, if the recording shows it beyond fair doubt. The bearing helps if it is damaged."""
    rate = positive(rate, "The sampling rate")
    bearing = FaultOrders.of(orders)
    shaft = Survey(_checked(samples), rate=rate, tuning=TUNING).shaft_speed(bearing)
    return shaft and 60 * shaft


def highest_order(orders: FaultOrders | None) -> float:
    """As far as the envelope spectrum must reach: to a sideband of the last harmonic, at a speed stated too low."""
    return 1.15 * HARMONICS * (max(orders.inner, orders.ball) if orders else UNKNOWN_ORDER) + 1


def _at_speed(
    signal: NDArray[np.floating], *, rate: float, rpm: float, orders: FaultOrders | None, tuning: Tuning
) -> FaultEvidence:
    shaft, found = rpm / 60, []
    if orders:
        check_rate(rate, rpm=rpm, orders=orders)
    for stretch in _stretches(len(signal), rate=rate, rpm=rpm):
        spectra = measure(signal[stretch], rate=rate, shaft=shaft, highest=highest_order(orders) * shaft, tuning=tuning)
        seconds = (stretch.start / rate, stretch.stop / rate)
        found.append(judge(spectra, rate=rate, shaft=shaft, orders=orders, stretch=seconds, tuning=tuning))
    return _agreed(found)


def _checked(samples: ArrayLike) -> NDArray[np.floating]:
    try:
        signal = np.atleast_1d(np.squeeze(samples))
    except ValueError:
        raise InputError("The samples must be one channel of real numbers, not rows of unequal length.") from None
    if signal.ndim != 1 or signal.dtype.kind not in "fiu":
        raise InputError(
            f"The samples must be one channel of real numbers, not {signal.dtype} of shape {signal.shape}."
        )
    if len(signal) > 1:
        low, high = signal.min(), signal.max()
        if not np.isfinite([low, high]).all():
            raise InputError(f"Sample {np.isfinite(signal).argmin() + 1:,} is missing or infinite (NaN or inf).")
        if low == high:
            raise InputError(f"The recording holds no vibration: every sample is {low + 0:g}.")
    if len(signal) < LEAST_SAMPLES:
        raise InputError(
            f"The recording is too short to locate a fault: it has {len(signal):,} samples, and at least "
            f"{LEAST_SAMPLES} are needed."
        )
    return signal


def _stretches(count: int, *, rate: float, rpm: float) -> list[slice]:
    """Equal stretches that cover the recording, or for a long one are spread evenly over it."""
    per_turn = rate * 60 / rpm
    if count < LEAST_TURNS * per_turn:
        raise InputError(
            f"The recording is too short to locate a fault: {count / rate:.3g} s at {rpm:g} rpm is "
            f"{count / per_turn:.3g} turns of the shaft, and at least {LEAST_TURNS} are needed."
        )
    if per_turn < LEAST_PER_TURN:
        raise InputError(
            f"At {rpm:g} rpm, impacts need a sampling rate of at least {LEAST_PER_TURN * rpm / 60:,.0f} Hz to show, "
            f"not {rate:g} Hz."
        )
    if LEAST_TURNS * per_turn > STRETCH_SAMPLES:
        raise InputError(
            f"At {rpm:g} rpm, {LEAST_TURNS} turns of the shaft are more than {STRETCH_SAMPLES:,} samples at "
            f"{rate:g} Hz: bring the recording to a lower sampling rate."
        )
    needed = math.ceil(count / min(STRETCH_TURNS * per_turn, STRETCH_SAMPLES))
    length = max(count // needed, math.ceil(LEAST_TURNS * per_turn))
    starts = np.linspace(0, count - length, min(needed, MAX_STRETCHES)).astype(int)
    return [slice(start, start + length) for start in starts.tolist()]


def _agreed(stretches: list[FaultEvidence]) -> FaultEvidence:
    """The clearest stretch of the part that a third of the stretches name, and twice as many as name any other."""
    clearest = sorted(stretches, key=lambda evidence: -evidence.impacts.depth if evidence.impacts else 0)
    votes = Counter(evidence.location for evidence in stretches if evidence.location)
    if len(stretches) == 1 or not votes:
        return clearest[0]
    part, count = votes.most_common(1)[0]
    shown = next(evidence for evidence in clearest if evidence.location == part)
    times = [evidence.stretch for evidence in stretches if evidence.location == part]
    share = f"{count} of the {len(stretches)} stretches examined"
    if count < len(stretches):
        share += f", between {times[0][0]:,.0f} s and {times[-1][1]:,.0f} s"
    if 3 * count >= len(stretches) and count >= 2 * (votes.total() - count):
        return replace(shown, summary=f"{shown.summary} This shows in {share}.")
    summary = f"No part is named: impacts point to the {PART_TITLES[part].lower()} in only {share}."
    return replace(shown, location=None, summary=summary)
