"""Naming the damaged part of a bearing from one recording, with no examples to learn from."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats, positive
from bearing_core.data.bearings import PART_TITLES, PARTS, FaultOrders
from bearing_core.diagnosis.locate.combs import THRESHOLD, Comb, Line, combs_of, top_order
from bearing_core.diagnosis.locate.survey import survey
from bearing_core.errors import InputError
from bearing_core.features.envelope import as_orders, check_rate

LEAST_TURNS = 10
# A long recording is judged in stretches, each short enough for the speed to hold and to fit in memory.
STRETCH_TURNS = 400
STRETCH_SAMPLES = 2**21
MAX_STRETCHES = 12
CLEAR_WIN = 1.5  # how far ahead a part must be when another passes too


@dataclass(frozen=True, eq=False)
class FaultEvidence:
    """What `locate_fault` found. If it names no part, the band and spectrum are those of the nearest miss."""

    location: str | None
    summary: str
    scores: dict[str, float]  # per part, in its own best band
    threshold: float
    rpm: float  # measured in the recording if `rpm_measured`, otherwise as stated
    rpm_measured: bool
    orders: FaultOrders
    band: tuple[float, float]  # Hz
    whitened: bool
    stretch: tuple[float, float]  # seconds from the start of the recording
    frequencies: Floats  # Hz
    spectrum: Floats  # modulation depth of the band's squared envelope
    harmonics: tuple[Line, ...]  # of the named part; none if no part is named
    sidebands: tuple[Line, ...]


def locate_fault(samples: ArrayLike, *, rate: float, rpm: float, orders: FaultOrders | str) -> FaultEvidence:
    """Which part of the bearing beats in the envelope of `samples`: "inner", "outer", "ball", "cage" or none.

    `rpm` may be 2 % off. `orders` are the bearing's fault orders, or text that `FaultOrders.parse` reads.
    """
    rate, rpm = positive(rate, "The sampling rate"), positive(rpm, "The shaft speed")
    orders = as_orders(orders)
    signal = _checked(samples)
    stretches = _stretches(len(signal), rate=rate, rpm=rpm, orders=orders)
    return _agreed([_judge(signal, stretch, rate=rate, rpm=rpm, orders=orders) for stretch in stretches])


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
    return signal


def _stretches(count: int, *, rate: float, rpm: float, orders: FaultOrders) -> list[slice]:
    """Equal stretches that cover the recording, or for a long one are spread evenly over it."""
    per_turn = rate * 60 / rpm
    check_rate(rate, rpm=rpm, highest=top_order(orders) * rpm / 60)
    if count < LEAST_TURNS * per_turn:
        raise InputError(
            f"The recording is too short to locate a fault: {count / rate:.3g} s at {rpm:g} rpm is "
            f"{count / per_turn:.3g} turns of the shaft, and at least {LEAST_TURNS} are needed."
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


def _judge(
    signal: NDArray[np.floating], stretch: slice, *, rate: float, rpm: float, orders: FaultOrders
) -> FaultEvidence:
    measured = survey(signal[stretch], rate=rate, rpm=rpm, top_order=top_order(orders))
    combs = {part: combs_of(part, orders, measured) for part in PARTS}
    best = [max(combs[part], key=lambda comb: comb.score) for part in PARTS]
    strongest = max((comb for part in PARTS for comb in combs[part]), key=lambda comb: comb.strength)
    location, shown, summary = _verdict(best, strongest)
    if location and not measured.shaft_measured:
        summary += ", if the stated speed is right"
    lines = shown.lines if location else ()
    low, high = measured.bands[shown.row]
    return FaultEvidence(
        location=location,
        summary=f"{summary}.",
        scores={comb.part: comb.score for comb in best},
        threshold=THRESHOLD,
        rpm=measured.shaft * measured.bin_hz * 60 if measured.shaft_measured else rpm,
        rpm_measured=measured.shaft_measured,
        orders=orders,
        band=(low * rate / 2, high * rate / 2),
        whitened=bool(measured.whitened[shown.row]),
        stretch=(stretch.start / rate, stretch.stop / rate),
        frequencies=np.arange(measured.power.shape[1], dtype=np.float64) * measured.bin_hz,
        spectrum=np.sqrt(measured.power[shown.row]),
        harmonics=tuple(line for line in lines if not line.sideband),
        sidebands=tuple(line for line in lines if line.sideband),
    )


def _verdict(best: list[Comb], strongest: Comb) -> tuple[str | None, Comb, str]:
    """The part to name, the comb to show, and the sentence that explains both, without its full stop."""
    ranked = sorted(best, key=lambda comb: -comb.score)
    passed = [comb for comb in ranked if comb.score >= THRESHOLD]
    # Damage to any other part also beats with the cage, which carries the balls past it.
    passed = [comb for comb in passed if comb.part != "cage"] or passed
    if len(passed) > 1 and passed[0].score < CLEAR_WIN * passed[1].score:
        both = " and the ".join(_title(comb.part) for comb in passed[:2])
        return None, passed[0], f"No part is named: the rhythms of the {both} are about equally clear"
    if passed:
        return passed[0].part, passed[0], _finding(passed[0])
    if strongest.strength >= THRESHOLD:
        doubt = f"fits the {_title(strongest.part)} but cannot be told from {strongest.lookalike}"
        return None, strongest, f"No part is named: a rhythm at {strongest.hertz:.1f} Hz {doubt}"
    return None, ranked[0], "No part is named: no fault frequency stands out with its harmonics in any band"


def _finding(comb: Comb) -> str:
    sidebands = sum(line.sideband != 0 for line in comb.lines)
    found = f"{len(comb.lines) - sidebands} harmonics"
    if sidebands:
        found += f" and {sidebands} sideband{'s' * (sidebands > 1)}"
    return f"{PART_TITLES[comb.part]}: impacts repeat at {comb.hertz:.1f} Hz, its fault frequency, with {found}"


def _title(part: str) -> str:
    return PART_TITLES[part].lower()


def _agreed(stretches: list[FaultEvidence]) -> FaultEvidence:
    """The clearest stretch of the part that a third of the stretches name, and twice as many as name any other."""
    clearest = sorted(stretches, key=lambda evidence: -max(evidence.scores.values()))
    votes = Counter(evidence.location for evidence in stretches if evidence.location)
    if len(stretches) == 1 or not votes:
        return clearest[0]
    part, count = votes.most_common(1)[0]
    shown = next(evidence for evidence in clearest if evidence.location == part)
    share = f"{count} of the {len(stretches)} stretches examined"
    if 3 * count >= len(stretches) and count >= 2 * (votes.total() - count):
        return replace(shown, summary=f"{shown.summary.removesuffix('.')} ({share}).")
    summary = f"No part is named: only {share} point to the {_title(part)}."
    return replace(shown, location=None, harmonics=(), sidebands=(), summary=summary)
