"""Judging whether an envelope spectrum holds one part's comb: lines at its fault frequency and that one's multiples."""

from dataclasses import dataclass, replace

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.diagnosis.locate.survey import PEAK_PRECISION, SPEED_SEARCH, SPEED_TOLERANCE, Survey, at_mains
from bearing_core.features.envelope import SLIP

THRESHOLD = 1.0  # a score is the weakest of three tests, each as a multiple of its own pass mark
HARMONICS = 4
# A damaged ball also swells and fades once per turn of the cage. Only sharp knocks reach this many harmonics.
CAGE_HARMONICS = 8
# Sound bearings beat faintly at their fault frequencies too, mostly as tones, which whitening removes.
LEAST_DEPTH_WHITENED = 0.35
LEAST_DEPTH_AS_RECORDED = 0.75
LEAST_LEAD = 1.5  # over the same comb shifted to any unrelated place
TALLEST_SIDEBANDS = 1.2  # taller than this, and the comb is itself a sideband of something else
FAINTEST_LINE = 0.1  # of the comb's tallest tooth, however clean the recording
FAINTEST_FUNDAMENTAL = 0.25
LINE_HALF_WIDTH = 3  # bins
SHAFT_LOCK = 0.005  # a rhythm this close to a multiple of the shaft speed is taken to turn with the shaft
BALL_SHAFT_LOCK = 0.015  # wider, since a damaged ball can clear itself by its sidebands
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
    lines: tuple[Line, ...]
    lookalike: str | None = None  # what else beats at this frequency

    @property
    def score(self) -> float:
        return 0.0 if self.lookalike else self.strength


def top_order(orders: FaultOrders) -> float:
    """How far an envelope spectrum must reach for every comb and the gaps between its teeth."""
    reach = max((HARMONICS + 0.5) * max(orders.inner, orders.ball), (CAGE_HARMONICS + 0.5) * orders.cage)
    return reach * (1 + SLIP + SPEED_SEARCH)


def combs_of(part: str, orders: FaultOrders, survey: Survey) -> list[Comb]:
    """The part's tallest comb in each band, within the slip and the doubt about the speed."""
    depth = np.sqrt(np.maximum(survey.power - survey.floor, 0))
    above_noise = survey.power / (survey.floor * survey.prominence[:, None])
    harmonics = np.arange(1, (CAGE_HARMONICS if part == "cage" else HARMONICS) + 1)
    expected = getattr(orders, part) * survey.shaft
    allowed = expected * (SLIP + (0 if survey.shaft_measured else SPEED_TOLERANCE)) + PEAK_PRECISION
    # Looking a little further shows up a comb that merely leans into the allowed range.
    trials = expected + np.arange(-allowed - 0.5, allowed + 0.5, 0.25 / len(harmonics))
    fundamentals = trials[_at(depth, trials[:, None] * harmonics).sum(axis=2).argmax(axis=1)]
    spacing = survey.shaft * (orders.cage if part == "ball" else 1)

    combs = []
    for row, fundamental in enumerate(fundamentals):
        teeth = fundamental * harmonics
        heights = _at(depth[row], teeth)
        tallest = heights.max() + 1e-9
        clear = np.minimum(above_noise[row], depth[row] / (FAINTEST_LINE * tallest))
        least_depth = LEAST_DEPTH_WHITENED if survey.whitened[row] else LEAST_DEPTH_AS_RECORDED
        tests = (
            _clearance(_at(clear, teeth)),
            _depth(heights) / least_depth,
            _lead(part, depth[row], teeth, spacing) / LEAST_LEAD,
        )
        genuine = abs(fundamental - expected) <= allowed and heights[0] >= FAINTEST_FUNDAMENTAL * tallest
        strength = float(min(tests)) if genuine else 0.0
        sidebands = (0, *SIDEBANDS) if part in ("inner", "ball") else (0,)
        places = teeth[:, None] + spacing * np.array(sidebands)
        hertz, depths = (places * survey.bin_hz).tolist(), np.sqrt(_at(survey.power[row], places)).tolist()
        found = np.argwhere(_at(clear, places) >= 1).tolist()
        lines = tuple(Line(hertz[h][s], depths[h][s], h + 1, sidebands[s]) for h, s in found)
        comb = Comb(part, row, float(fundamental * survey.bin_hz), strength, lines)
        combs.append(replace(comb, lookalike=_lookalike(comb, getattr(orders, part), survey)))
    if part == "outer" and not survey.shaft_measured:
        return combs  # here it is the whitened band that tells the two apart, see `_lookalike`
    whitened, as_recorded = combs[: len(combs) // 2], combs[len(combs) // 2 :]
    return [*map(_with_lookalike_of, whitened, as_recorded), *as_recorded]


def _with_lookalike_of(whitened: Comb, as_recorded: Comb) -> Comb:
    """Whitening leaves distorted traces of a strong, strictly periodic rhythm. They are still that rhythm."""
    if as_recorded.lookalike and as_recorded.strength >= THRESHOLD:
        return replace(whitened, lookalike=as_recorded.lookalike)
    return whitened


def _at(spectra: Floats, places: Floats | float) -> Floats:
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


def _lookalike(comb: Comb, fault_order: float, survey: Survey) -> str | None:
    """What else could beat at this frequency."""
    if comb.part == "ball" and sum(line.sideband != 0 for line in comb.lines) >= len(SIDEBANDS):
        return None  # anything may have sidebands at shaft speed, but only a bearing has them at cage speed
    fundamental = comb.hertz / survey.bin_hz
    order = fundamental / survey.shaft
    if survey.shaft_measured:
        multiple = max(2, round(2 * order)) / 2  # rubs and looseness repeat every second turn
        doubt = max(BALL_SHAFT_LOCK if comb.part == "ball" else SHAFT_LOCK, PEAK_PRECISION / survey.shaft)
    else:
        # The stated speed may be wrong. An outer race has no sidebands to prove itself by, so it gets the benefit of
        # the doubt if its rhythm slips, and so outlives whitening, and lies much nearer its order than the whole one.
        multiple = max(1, round(order))
        slips = comb.part == "outer" and survey.whitened[comb.row]
        doubt = SPEED_TOLERANCE / (2 if slips and 2 * abs(order - fault_order) < abs(order - multiple) else 1)
    if abs(order / multiple - 1) <= doubt:
        return f"{multiple:g} × the shaft speed"
    # The comb's real period may be that of its tallest tooth, or for a ball that of the teeth between.
    tallest = max(comb.lines, key=lambda line: line.depth).harmonic if comb.lines else 1
    repeats = fundamental * np.array([1, tallest, 0.5 if comb.part == "ball" else 1])
    return "the electricity supply" if at_mains(repeats, survey.bin_hz).any() else None
