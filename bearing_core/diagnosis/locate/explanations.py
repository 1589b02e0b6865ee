"""The competition: every shaft speed and impact rate that the peaks suggest, and how much of them each explains."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Bools, Floats
from bearing_core.data.bearings import PARTS, FaultOrders
from bearing_core.diagnosis.locate.spectra import FINER, HARMONICS, Peaks, Spectra, at_mains
from bearing_core.diagnosis.locate.tuning import Tuning

SHAFT, OTHER = "shaft", "other"  # the rivals of the parts: the shaft's lines alone, and impacts at any other rate
SLIP = 0.015  # rolling elements slide a little, so impacts may be about this far from their fault frequency
SIDEBANDS = 6
LEAST_IMPACTS = 10  # per segment: a few chance knocks have some rate too
SPEED_RANGE = 1.6  # speeds up to this many times higher or lower than the stated one are tried
NO_SHAFT = 1e9  # Hz: a speed whose lines and sidebands lie beyond every spectrum
SPEEDS_TRIED = 8
PEAKS_TRIED = 16


@dataclass(frozen=True, eq=False)
class Explanation:
    source: str  # a part, SHAFT or OTHER
    shaft: float  # Hz
    rate: float  # of the impacts, in Hz
    carrier: float  # Hz between their sidebands
    credit: Floats  # for each peak that the impacts explain better than the shaft does, from 0 to 1
    in_sidebands: float  # the share of what the impacts explain that is no harmonic
    support: float  # how much the shaft's own lines explain
    lead: float  # over the best rival for the same peaks, as a share of those peaks
    explained: float

    @property
    def harmonics(self) -> Floats:
        """Those whose depth counts. A damaged ball also modulates the envelope at the cage's first few."""
        return self.rate * (np.arange(1.0, HARMONICS + 1) + HARMONICS * (self.source == "cage"))


@dataclass(frozen=True, eq=False)
class Candidates:
    """One row per pair of a shaft speed and an impact rate."""

    source: str
    shafts: Floats
    rates: Floats
    carriers: Floats
    claims: Floats  # per peak, by the impacts alone
    credits: Floats  # as in `Explanation`
    support: Floats
    explained: Floats


class Competition:
    """Shaft speeds are the likelier the nearer they are to a `stated` one, in Hz. With none, the shaft has no lines."""

    def __init__(self, spectra: Spectra, *, stated: float | None, orders: FaultOrders | None, tuning: Tuning) -> None:
        self._spectra, self._stated, self._tuning = spectra, stated, tuning
        peaks = spectra.peaks
        speeds = self._likeliest_speeds(stated) if stated else np.array([NO_SHAFT])
        rates = np.outer(peaks.hertz[:PEAKS_TRIED], 1 / np.arange(1, 7)).ravel()
        rates = rates[(rates > LEAST_IMPACTS * FINER * spectra.step) & (rates < spectra.highest / 2)]
        shafts, paired = (grid.ravel() for grid in np.meshgrid(speeds, rates))
        fast = paired > (shafts / 4 if stated else 0)  # no part is struck less often
        self.candidates = [self._scored(SHAFT, speeds, speeds, speeds, np.zeros((len(speeds), len(peaks.hertz))))]
        self.candidates.append(self._other_impacts(shafts[fast], paired[fast]))
        if orders and stated:
            for part in PARTS:
                # A fault frequency implies a speed, even if the shaft has no lines of its own.
                implied = rates / getattr(orders, part)
                self.candidates.append(self._part(part, orders, np.r_[shafts, implied], np.r_[paired, rates]))
        self.candidates = [candidates for candidates in self.candidates if len(candidates.shafts)]

    def best(self) -> list[Explanation]:
        """Each source's best explanation, the one that explains most first."""
        return sorted(map(self._best_of, self.candidates), key=lambda explanation: -explanation.explained)

    def _best_of(self, own: Candidates) -> Explanation:
        row = own.explained.argmax()
        claimed = own.claims[row] * self._spectra.peaks.weights
        rival = -np.inf
        for others in self.candidates:
            # Impacts that explain other peaks are no rival: a machine may have both.
            contesting = (others.claims @ claimed > own.claims[row] @ claimed / 2) | (others.source == SHAFT)
            if others is not own:
                rival = others.explained.max(where=contesting, initial=rival)
        lead = (own.explained[row] - rival) / max(claimed.sum(), 1e-6)
        shaft, rate, carrier, support, explained = (
            float(column[row]) for column in (own.shafts, own.rates, own.carriers, own.support, own.explained)
        )
        credit = own.credits[row]
        harmonic = self._harmonics(self._spectra.peaks, own.rates[row, None], decay=False)[0] > 0.1
        in_sidebands = (credit * ~harmonic) @ self._spectra.peaks.weights / max(claimed.sum(), 1e-6)
        return Explanation(own.source, shaft, rate, carrier, credit, in_sidebands, support, float(lead), explained)

    def _likeliest_speeds(self, stated: float) -> Floats:
        peaks, signal = self._spectra.peaks, self._spectra.signal_peaks
        speeds = np.r_[
            np.outer(peaks.hertz[:PEAKS_TRIED], 1 / np.arange(1, 9)).ravel(),
            np.outer(signal.hertz[:PEAKS_TRIED], 1 / np.arange(1, 4)).ravel(),
        ]
        speeds = speeds[self._allowed(speeds)]
        # A shaft shows at once or twice its speed. Otherwise any line would pass for a high multiple of some speed.
        lines = np.r_[peaks.hertz, signal.hertz][:, None, None] / (1, 2)
        speeds = speeds[(np.abs(lines - speeds[:, None]) <= self._spectra.step).any(axis=(0, 2))]
        speeds = speeds[np.argsort(-self._scored(SHAFT, speeds, speeds, speeds, np.zeros((1, 1))).explained)]
        _, distinct = np.unique(np.rint(speeds / (0.2 * self._spectra.step)), return_index=True)
        return np.r_[stated, speeds[np.sort(distinct)[:SPEEDS_TRIED]]]

    def _part(self, part: str, orders: FaultOrders, shafts: Floats, rates: Floats) -> Candidates:
        slips = np.log(rates / shafts / getattr(orders, part)) / SLIP
        near = (np.abs(slips) < 1.1) & self._allowed(shafts)
        shafts, rates, prior = shafts[near], rates[near], np.exp(-(slips[near, None] ** 4) / 2)
        carriers = rates * orders.cage / orders.ball if part == "ball" else shafts
        credits = self._harmonics(self._spectra.peaks, rates)
        if part in ("inner", "ball"):  # the damage passes in and out of the load zone
            sidebands = self._sidebands(rates, carriers, with_carrier=part == "ball")
            credits = self._tuning.modulated * np.maximum(credits, sidebands)
        elif part == "outer":
            credits = np.maximum(credits, self._tuning.unexpected * self._sidebands(rates, carriers))
        return self._scored(part, shafts, rates, carriers, prior * credits)

    def _other_impacts(self, shafts: Floats, rates: Floats) -> Candidates:
        known = at_mains(rates)
        if self._stated:
            # Its harmonics too must keep to the shaft's, or a rate just beside it would pass off a fault's as theirs.
            known |= with_shaft(rates, self._stated, step=self._spectra.step / HARMONICS)
        unexpected = self._tuning.unexpected
        harmonics = self._harmonics(self._spectra.peaks, rates) * np.where(known, 1, unexpected)[:, None]
        credits = np.maximum(harmonics, unexpected**2 * self._sidebands(rates, shafts))
        return self._scored(OTHER, shafts, rates, shafts, credits)

    def _scored(self, source: str, shafts: Floats, rates: Floats, carriers: Floats, credits: Floats) -> Candidates:
        peaks, signal = self._spectra.peaks, self._spectra.signal_peaks
        speeds, which = np.unique(shafts, return_inverse=True)
        by_shaft = self._harmonics(peaks, speeds)[which]
        in_signal = self._tuning.signal_weight * (self._harmonics(signal, speeds) @ signal.weights)[which]
        claims = credits
        if source in PARTS:  # whatever lies on a whole or half multiple of the shaft speed turns with the shaft
            credits = credits * (1 - self._harmonics(peaks, speeds / 2, decay=False)[which])
        explained = np.maximum(by_shaft, credits) @ peaks.weights + in_signal
        if self._stated:
            explained -= self._tuning.speed_penalty * np.log1p((np.log(shafts / self._stated) / 0.2) ** 2)
        impacts = credits > by_shaft
        support = (by_shaft * ~impacts) @ peaks.weights + in_signal
        return Candidates(source, shafts, rates, carriers, claims, credits * impacts, support, explained)

    def _harmonics(self, peaks: Peaks, rates: Floats, *, decay: bool = True) -> Floats:
        numbers = np.maximum(np.rint(peaks.hertz / rates[:, None]), 1)
        return self._credit(peaks, peaks.hertz - numbers * rates[:, None], numbers if decay else 1)

    def _sidebands(self, rates: Floats, carriers: Floats, *, with_carrier: bool = False) -> Floats:
        """Those of the first three harmonics, also where they fold over at 0 Hz, and perhaps those of 0 Hz itself."""
        peaks = self._spectra.peaks
        harmonics = np.array([-1, 1, 2, 3, 0] if with_carrier else [-1, 1, 2, 3])[:, None, None]
        offsets = peaks.hertz - harmonics * rates[:, None]
        numbers = np.clip(np.rint(offsets / carriers[:, None]), -SIDEBANDS, SIDEBANDS)
        ranks = np.maximum(np.abs(harmonics), 1) * (1 + np.abs(numbers))
        return self._credit(peaks, offsets - numbers * carriers[:, None], ranks).max(axis=0)

    def _credit(self, peaks: Peaks, misses: Floats, ranks: Floats | int) -> Floats:
        """A line explains less of a peak the farther it misses, and the higher its number: there are many of those."""
        distances = np.minimum((misses / (self._tuning.line_tolerance * peaks.widths)) ** 2 / 2, 30)
        return np.exp(-distances - self._tuning.harmonic_decay * np.log(ranks))

    def _allowed(self, shafts: Floats) -> Bools:
        return np.abs(np.log(shafts / (self._stated or NO_SHAFT))) <= np.log(SPEED_RANGE)


def with_shaft(rates: Floats | float, shaft: float, *, step: float) -> NDArray[np.bool_]:
    """Whether rates are whole or half multiples of a shaft speed, as far as points `step` Hz apart can tell."""
    return np.asarray(np.abs(rates - np.rint(2 * rates / shaft) * shaft / 2) <= step / 2)
