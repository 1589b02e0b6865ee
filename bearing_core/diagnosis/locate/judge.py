"""From the competition's result to the evidence of one stretch."""

import math
from dataclasses import dataclass

import numpy as np

from bearing_core.data.bearings import PARTS, FaultOrders
from bearing_core.diagnosis.locate import wording
from bearing_core.diagnosis.locate.evidence import THRESHOLD, FaultEvidence, Impacts, Line, SpeedSource
from bearing_core.diagnosis.locate.explanations import (
    OTHER,
    SHAFT,
    SIDEBANDS,
    SLIP,
    Competition,
    Explanation,
    with_shaft,
)
from bearing_core.diagnosis.locate.spectra import BANDS, HARMONICS, Spectra, at_mains
from bearing_core.diagnosis.locate.tuning import Tuning

# A part is named only near the stated speed: 8 % off, and a little more if the shaft's own lines confirm that.
FITTED_TOLERANCE, MEASURED_TOLERANCE = 0.085, 0.11
LEAST_SUPPORT = 0.1  # of the shaft's lines, for the speed to count as measured
MODULATED = 0.1  # the share in sidebands from which impacts count as modulated
MOTOR_SLIP = 0.03


@dataclass(frozen=True, eq=False)
class Rated:
    """An explanation, with the depth of its harmonics in the band that shows them best."""

    explanation: Explanation
    band: int
    depth: float
    strong: bool
    score: float
    speed: float | None  # Hz
    speed_source: SpeedSource | None


def judge(
    spectra: Spectra,
    *,
    rate: float,
    shaft: float | None,
    orders: FaultOrders | None,
    stretch: tuple[float, float],
    tuning: Tuning,
) -> FaultEvidence:
    """With no `shaft` speed in Hz, no part can be named, and only the impacts are described."""
    explanations = Competition(spectra, stated=shaft, orders=orders, tuning=tuning).best()
    ranked = [
        _rated(found, spectra, stated=shaft, orders=orders, first=found is explanations[0], tuning=tuning)
        for found in explanations
    ]
    passed = [rated for rated in ranked if rated.score >= THRESHOLD]
    strong = [rated for rated in ranked if rated.strong and (rated is ranked[0] or rated.explanation.source == OTHER)]
    shown = (passed or strong or ranked)[0]
    speed, source = shown.speed, shown.speed_source
    if source == "fitted" and not passed:
        speed, source = shaft, "stated"

    harmless = _harmless(shown.explanation, spectra, speed, shaft) if strong and not passed else None
    impacts = None
    if (passed or strong) and not harmless:
        found = shown.explanation
        order = found.rate / speed if speed else None
        resembles = wording.FAULTS[found.source] if passed else _resemblance(found, order)
        impacts = Impacts(found.rate, order, shown.depth, resembles)
    band = shown.band if impacts else int((spectra.power - spectra.noise).max(axis=1).argmax())
    lines = _lines(shown.explanation, spectra, band) if impacts else []

    if passed:
        summary = wording.named([rated.explanation for rated in passed], lines, confirmed=source == "measured")
    elif impacts:
        summary = wording.unplaced(impacts, shown.explanation, has_speed=bool(shaft), has_bearing=bool(orders))
    elif harmless:
        summary = wording.harmless(shown.explanation.rate, harmless)
    else:
        summary = wording.quiet(has_speed=bool(shaft), has_bearing=bool(orders))
    scores = dict.fromkeys(PARTS, 0.0) | {rated.explanation.source: rated.score for rated in ranked}
    depths = _part_depths(spectra, speed, orders) if speed and orders else {}
    return FaultEvidence(
        location=passed[0].explanation.source if passed else None,
        summary=summary,
        impacts=impacts,
        harmless=harmless,
        scores={part: scores[part] for part in depths},
        depths=depths,
        rpm=speed and 60 * speed,
        rpm_source=source,
        orders=orders,
        band=(BANDS[band][0] * rate / 2, BANDS[band][1] * rate / 2),
        stretch=stretch,
        frequencies=np.arange(spectra.power.shape[1], dtype=np.float64) * spectra.step,
        spectrum=np.sqrt(spectra.power[band]),
        harmonics=tuple(line for line in lines if not line.sideband),
        sidebands=tuple(line for line in lines if line.sideband),
    )


def _rated(
    found: Explanation,
    spectra: Spectra,
    *,
    stated: float | None,
    orders: FaultOrders | None,
    first: bool,
    tuning: Tuning,
) -> Rated:
    depths = spectra.depths(found.harmonics, found.shaft if stated else None)
    # A sound bearing's faint lines are rarely the strongest, and a damaged ball leaves faint ones at the cage's rate.
    least_depth = tuning.least_depth if first and found.source != "cage" else tuning.strong_depth
    floor = spectra.floor.take(np.rint(found.harmonics / spectra.step).astype(np.intp), axis=1, mode="clip")
    noise = np.sqrt(floor.mean(axis=1))  # deeper, the shorter the recording
    strengths = depths / np.hypot(least_depth, noise)
    band = int(strengths.argmax())
    speed, source = _speed(found, stated, orders)
    score = 0.0
    if found.source in PARTS and source in ("measured", "fitted"):
        score = max(0.0, min(float(strengths[band]), found.lead / tuning.least_lead))
    if found.source == "ball":  # the cage carries it in and out of the load zone, which other impacts lack
        score = min(score, found.in_sidebands / MODULATED)
    strong = depths[band] >= math.hypot(tuning.strong_depth, noise[band])
    return Rated(found, band, float(depths[band]), bool(strong), score, speed, source)


def _speed(
    found: Explanation, stated: float | None, orders: FaultOrders | None
) -> tuple[float | None, SpeedSource | None]:
    if not stated:
        return None, None
    if found.support >= LEAST_SUPPORT and abs(math.log(found.shaft / stated)) <= MEASURED_TOLERANCE:
        return found.shaft, "measured"
    if found.source in PARTS:
        fitted = found.rate / getattr(orders, found.source)
        if abs(math.log(fitted / stated)) <= FITTED_TOLERANCE:
            return fitted, "fitted"
    return stated, "stated"


def _harmless(found: Explanation, spectra: Spectra, speed: float | None, stated: float | None) -> str | None:
    """What causes these impacts, if it is no bearing."""
    causes = []
    if speed and stated:
        # A speed measured from first harmonics is less exact at a high order.
        step = spectra.step * max(1, found.rate / speed / HARMONICS)
        # An inverter ripples twice and six times per cycle, and a motor of 2 or 4 poles turns a little behind it.
        slips = [found.rate / speed / ripples - 1 for ripples in (2, 6, 12)]
        if found.source == SHAFT or any(with_shaft(found.rate, shaft, step=step) for shaft in (speed, stated)):
            causes.append(wording.SHAFT)
        elif found.source == OTHER and any(0 <= slip <= MOTOR_SLIP for slip in slips):
            causes.append(wording.DRIVE)
    if at_mains(found.rate):
        causes.append(wording.MAINS)
    return ", or with ".join(causes) or None


def _resemblance(found: Explanation, order: float | None) -> str:
    if found.source in PARTS:
        return wording.FAULTS[found.source]
    if order is None:
        return wording.ANY_FAULT
    if order < 2:  # slower than any race is struck, and about once or twice per turn of a cage
        return wording.BALL_OR_CAGE
    # Unbalance gives an outer race sidebands too, but even a bearing of seven balls strikes its inner race four times.
    return wording.FAULTS["inner" if found.in_sidebands >= MODULATED and order > 4 else "outer"]


def _part_depths(spectra: Spectra, speed: float, orders: FaultOrders) -> dict[str, float]:
    """Each part's depth at this speed, at the slip and in the band where it is deepest."""
    slipped = np.outer(np.linspace(1 - SLIP, 1 + SLIP, 61), np.arange(1, HARMONICS + 1))
    return {
        part: float(spectra.depths(hertz * slipped, speed).max()) for part, hertz in orders.hertz(60 * speed).items()
    }


def _lines(found: Explanation, spectra: Spectra, band: int) -> list[Line]:
    """The peaks that are the first harmonics of the impacts, or their sidebands."""
    harmonics = np.arange(1, round(found.harmonics[-1] / found.rate) + 1)
    reach = 0 if found.source == "cage" else SIDEBANDS // 2
    # Nearest sidebands first, so that a peak which fits two lines is given the plainer one.
    names = [(harmonic, k) for k in sorted(range(-reach, reach + 1), key=abs) for harmonic in harmonics.tolist()]
    places = np.array([harmonic * found.rate + k * found.carrier for harmonic, k in names])
    peaks, lines = spectra.peaks, []
    for hertz, width in zip(peaks.hertz[found.credit > 0.1], peaks.widths[found.credit > 0.1], strict=True):
        if (fitting := np.abs(places - hertz) < width / 2).any():
            depth = math.sqrt(spectra.at(np.array(hertz))[band])
            lines.append(Line(float(hertz), depth, *names[fitting.argmax()]))
    return sorted(lines, key=lambda line: line.hertz)
