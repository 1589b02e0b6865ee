"""Estimating the shaft speed of a recording that states none."""

import numpy as np
from numpy.typing import NDArray

from bearing_core.data.bearings import FaultOrders
from bearing_core.diagnosis.locate.spectra import Spectra, measure
from bearing_core.diagnosis.locate.tuning import Tuning

LEAST_TURNS = 10
USUAL_SHAFT = 40.0  # Hz: it sets the length of the segments, and how far the spectra reach
SURVEY_SECONDS = 8
SURVEY_HZ = 1200


def survey(signal: NDArray[np.floating], *, rate: float, tuning: Tuning) -> tuple[Spectra, tuple[float, float]]:
    """Spectra of the middle of a recording that suit any usual speed, and the seconds that they cover."""
    length = min(len(signal), max(round(SURVEY_SECONDS * rate), 4096), 2**21)
    start = (len(signal) - length) // 2
    shaft = min(USUAL_SHAFT, rate / 64)
    spectra = measure(signal[start : start + length], rate=rate, shaft=shaft, highest=SURVEY_HZ, tuning=tuning)
    return spectra, (start / rate, (start + length) / rate)


def shaft_speed(spectra: Spectra, *, rate: float, orders: FaultOrders | None, tuning: Tuning) -> float | None:
    return None
