"""Estimating the shaft speed of a recording that states none.

A machine has other shafts, belts and a supply, each with its series of lines, so most recordings get no estimate.
"""

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.diagnosis.locate.explanations import Competition
from bearing_core.diagnosis.locate.spectra import HARMONICS, Spectra, at_mains, measure
from bearing_core.diagnosis.locate.tuning import Tuning
from bearing_core.features.envelope import highest_harmonic

LEAST_TURNS = 10
SLOWEST, USUAL, FASTEST = 3.0, 40.0, 130.0  # shaft speeds in Hz
SURVEY_SECONDS = 8
SURVEY_HZ = 2000
CLEAR_LINE = 10  # times the floor's power


class Survey:
    """Spectra of the middle of a recording that suit any usual speed."""

    def __init__(self, signal: NDArray[np.floating], *, rate: float, tuning: Tuning) -> None:
        length = min(len(signal), max(round(SURVEY_SECONDS * rate), 4096), 2**21)
        start = (len(signal) - length) // 2
        self._samples, self._rate, self._tuning = signal[start : start + length], rate, tuning
        self.stretch = (start / rate, (start + length) / rate)
        usual = min(USUAL, rate / 64)
        self.spectra: Spectra = measure(self._samples, rate=rate, shaft=usual, highest=SURVEY_HZ, tuning=tuning)

    def shaft_speed(self, orders: FaultOrders | None) -> float | None:
        """In Hz: a clear line of the signal that a race's fault frequency confirms, or else its own multiples do."""
        signal = self.spectra.signal
        bins = min(int(HARMONICS * FASTEST / signal.resolution) + 2, signal.rows.shape[1] - 1)
        hertz, ratios, _ = signal.lines(bins, floor_bins=48)
        clear = (ratios > CLEAR_LINE) & (hertz > SLOWEST)
        lines = np.sort(hertz[clear])
        turns = lines * len(self._samples) / self._rate
        fastest = min(FASTEST, self._rate / 2 / highest_harmonic(orders)) if orders else FASTEST
        speeds = lines[(lines < fastest) & (turns > LEAST_TURNS) & ~at_mains(lines)].tolist()
        envelope = self.spectra.peaks.hertz
        if orders:
            # One line among many may fit a fault frequency by chance, so it must be the lowest or have company.
            likely = [
                s
                for s in speeds
                if s == lines[0] or self._multiples(s, lines, 2, 3, 4) or self._multiples(s, envelope, 1, 2)
            ]
            fits = {speed: self._explained_by_a_race(speed, orders) for speed in likely}
            if any(fits.values()):
                return max(fits, key=fits.__getitem__)
        if speeds and speeds[0] == lines[0] and ratios[hertz == lines[0]].max() > CLEAR_LINE**2:
            speed = speeds[0]
            # A damaged outer race has a series of lines too, but a deep one.
            faint = self.spectra.depths(speed * np.arange(1.0, HARMONICS + 1), None).max() < self._tuning.strong_depth
            if faint and self._multiples(speed, lines, 2, 3, 4) >= 2 and self._multiples(speed, envelope, 1):
                return float(speed)
        return None

    def _multiples(self, speed: float, lines: Floats, *numbers: int) -> int:
        """How many of these multiples of a speed are among the lines."""
        return int((np.abs(lines[:, None] - np.multiply(numbers, speed)) < self.spectra.step).any(axis=0).sum())

    def _explained_by_a_race(self, speed: float, orders: FaultOrders) -> float:
        tuning = self._tuning
        best = Competition(self.spectra, stated=speed, orders=orders, tuning=tuning).best()[0]
        fits = (
            best.source in ("inner", "outer") and best.lead >= tuning.least_lead and abs(best.shaft / speed - 1) < 0.005
        )
        return (
            best.explained if fits and self.spectra.depths(best.harmonics, speed).max() >= tuning.strong_depth else 0.0
        )
