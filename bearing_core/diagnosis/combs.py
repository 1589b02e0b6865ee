"""Judging whether an envelope spectrum holds one part's comb: lines at its fault frequency and that one's multiples."""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.data.bearings import FaultOrders
from bearing_core.diagnosis.survey import PEAK_PRECISION, SPEED_TOLERANCE, Survey, at_mains

THRESHOLD = 1.0  # a score is the weakest of three tests, each as a multiple of its own pass mark
SLIP = 0.02
HARMONICS = 4
# A damaged ball also swells and fades once per turn of the cage. Only sharp knocks reach this many harmonics.
CAGE_HARMONICS = 8
# Sound bearings beat faintly at their fault frequencies too, mostly as tones, which whitening removes.
LEAST_DEPTH_WHITENED = 0.3
LEAST_DEPTH_AS_RECORDED = 0.75
LEAST_LEAD = 1.5  # over the same comb shifted to any unrelated place
TALLEST_SIDEBANDS = 1.2  # taller than this, and the comb is itself a sideband of something else
LINE_HALF_WIDTH = 3  # bins
SHAFT_LOCK = 0.004
SIDEBANDS = (-2, -1, 1, 2)


@dataclass(frozen=True)
class Line:
    """A line that stands clear of the noise: a harmonic of a fault frequency, or a sideband of that harmonic."""

    hertz: float
    depth: float
    harmonic: int
    sideband: int = 0


@dataclass(frozen=True)
class Comb:
    """The best case that one band makes for one part."""

    part: str
    row: int
    hertz: float
    strength: float  # the score before any other explanation is considered
    lookalike: str | None  # what else beats at this frequency
    lines: tuple[Line, ...]

    @property
    def score(self) -> float:
        return 0.0 if self.lookalike else self.strength


def top_order(orders: FaultOrders) -> float:
    """How far an envelope spectrum must reach for every comb and the gaps between its teeth."""
    reach = max((HARMONICS + 0.5) * max(orders.inner, orders.ball), (CAGE_HARMONICS + 0.5) * orders.cage)
    return reach * (1 + SLIP + SPEED_TOLERANCE)


def combs_of(part: str, orders: FaultOrders, survey: Survey) -> list[Comb]:
    """The part's tallest comb in each band, within the slip and the doubt about the speed."""
    depth = np.sqrt(np.maximum(survey.power - survey.floor, 0))
    clearance = survey.power / (survey.floor * survey.prominence[:, None])
    harmonics = np.arange(1, (CAGE_HARMONICS if part == "cage" else HARMONICS) + 1)
    expected = getattr(orders, part) * survey.shaft
    allowed = expected * (SLIP + (0 if survey.shaft_measured else SPEED_TOLERANCE)) + PEAK_PRECISION
    # Looking a little further shows up a comb that merely leans into the allowed range.
    trials = expected + np.arange(-allowed - 0.5, allowed + 0.5, 0.25 / len(harmonics))
    heights = _at(depth, trials[:, None] * harmonics).sum(axis=2)
    spacing = survey.shaft * (orders.cage if part == "ball" else 1)

    combs = []
    for row, fundamental in enumerate(trials[heights.argmax(axis=1)]):
        teeth = fundamental * harmonics
        least_depth = LEAST_DEPTH_WHITENED if survey.whitened[row] else LEAST_DEPTH_AS_RECORDED
        tests = (
            _clearance(_at(clearance[row], teeth)),
            _depth(_at(depth[row], teeth)) / least_depth,
            _lead(part, depth[row], teeth, spacing) / LEAST_LEAD,
        )
        sidebands = (0, *SIDEBANDS) if part in ("inner", "ball") else (0,)
        lines = tuple(
            Line(float(place * survey.bin_hz), float(np.sqrt(_at(survey.power[row], place))), int(harmonic), sideband)
            for harmonic in harmonics
            for sideband in sidebands
            if _at(clearance[row], place := fundamental * harmonic + sideband * spacing) >= 1
        )
        strength = float(min(tests)) if abs(fundamental - expected) <= allowed else 0.0
        lookalike = _lookalike(part, fundamental, lines, survey)
        combs.append(Comb(part, row, float(fundamental * survey.bin_hz), strength, lookalike, lines))
    return combs


def _at(spectra: Floats, places: Floats | Ints | float) -> Floats:
    """Spectra read between their bins."""
    within = np.clip(places, 0, spectra.shape[-1] - 1)
    below = np.minimum(within.astype(np.intp), spectra.shape[-1] - 2)
    return spectra[..., below] * (below + 1 - within) + spectra[..., below + 1] * (within - below)


def _clearance(teeth: Floats) -> float:
    """The first tooth and all but one of the others must clear the noise. Two tones, or a smooth swell, make fewer."""
    return float(min(teeth[0], np.sort(teeth[1:])[1]))


def _depth(teeth: Floats) -> float:
    """The joint modulation depth of the last four teeth, which for every part but the cage are also the first."""
    return float(np.linalg.norm(teeth[-HARMONICS:]))


def _lead(part: str, depth: Floats, teeth: Floats, spacing: float) -> float:
    """How many times taller the comb is than any shifted copy of it, its own sidebands aside.

    This is what rejects a comb that is only every nth tooth of a finer one, or one among a forest of lines.
    """
    fundamental = teeth[0]
    shifts = np.arange(-fundamental / 2, fundamental / 2, 0.5)
    heights = _at(depth, teeth + shifts[:, None]).sum(axis=1)
    height = float(_at(depth, teeth).sum())
    apart = np.abs(shifts) > min(max(LINE_HALF_WIDTH, SLIP * fundamental), fundamental / 3)
    if part == "ball":
        related = spacing * np.array(SIDEBANDS)
        related = np.append(related, (-fundamental / 2, fundamental / 2))  # one race may be struck harder
    elif part == "cage":
        related = np.empty(0)
    else:
        # A narrow load zone throws sidebands as far as the next harmonic.
        related = np.arange(spacing, fundamental, spacing)
        related = np.concatenate([related, -related, fundamental - related, related - fundamental])
    own = apart & (np.abs(shifts[:, None] - related) <= LINE_HALF_WIDTH).any(axis=1)
    if heights[own].max(initial=0) > TALLEST_SIDEBANDS * height:
        return 0.0
    return height / max(heights[apart & ~own].max(initial=0), 1e-9)


def _lookalike(part: str, fundamental: float, lines: tuple[Line, ...], survey: Survey) -> str | None:
    """What else could beat at this frequency, unless the comb has sidebands that rule it out."""
    modulated = sum(line.sideband != 0 for line in lines) >= len(SIDEBANDS)
    order = fundamental / survey.shaft
    whole = max(1, round(order))
    doubt = max(SHAFT_LOCK, PEAK_PRECISION / survey.shaft) if survey.shaft_measured else SPEED_TOLERANCE
    if abs(order / whole - 1) <= doubt and not (modulated and part == "ball"):
        return f"{whole} × the shaft speed"
    if at_mains(fundamental, survey.bin_hz) and not modulated:
        return "the electricity supply"
    return None
