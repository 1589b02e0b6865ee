"""A window's envelope spectrum at each part's fault frequency. Unlike a spectrum, it carries over between bearings."""

import math
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, as_speeds, positive
from bearing_core.data.bearings import PARTS, FaultOrders
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks
from bearing_core.features.envelope import QUARTERS, check_rate, envelope_spectra, whiten

HARMONICS = 3
BANDS = ((0.0, 1.0), *QUARTERS)
FINER = 4  # points per bin: a window holds few turns, so its bins are wide
SPEED_TOLERANCE = 0.07  # the stated speed may be 6 % off, and rolling elements slip a little


def fault_depths(windows: Floats, *, cycles: Floats) -> Floats:
    """For each fault frequency, in `cycles` per window, how far its first harmonics rise above their surroundings.

    All are read at one speed: the one near the stated speed at which a race or the ball is deepest. The unit is
    modulation depth in the band that shows most: about 0.1 for noise in 2,048 samples, and over 1 for sharp impacts.
    """
    bins = math.ceil((HARMONICS + 0.5) * cycles.max()) + 1
    # A few turns cannot tell tones from impacts, so every frequency is set to one level. A light taper keeps the few
    # impacts of a short window, and keeps the lines narrow.
    spectra = envelope_spectra(whiten(windows, tone_limit=0), bins=bins, bands=BANDS, tapered=0.05, finer=FINER)
    steps = math.ceil(SPEED_TOLERANCE * HARMONICS * FINER * cycles.max())  # one point each, at the highest harmonic
    multiples = np.outer(1 + SPEED_TOLERANCE * np.linspace(-1, 1, 2 * steps + 1), np.arange(1, HARMONICS + 1))
    depths = np.empty((len(windows), len(multiples), len(cycles)))
    for part, points in enumerate(FINER * cycles):
        harmonics = spectra[:, :, np.rint(points * multiples).astype(np.intp)].mean(axis=3)
        around = spectra[:, :, int(points / 2) : math.ceil(points * (HARMONICS + 0.5))].mean(axis=2, keepdims=True)
        depths[:, :, part] = (harmonics - around).max(axis=1)
    return depths[np.arange(len(windows)), depths[:, :, : PARTS.index("cage")].max(axis=2).argmax(axis=1)]


class Rhythm(WindowFeatures):
    """`fault_depths` at the fault frequencies of the inner race, outer race, ball and cage.

    Shaft speed belongs to the windows, so `rpm` comes with them: one number, or one per window. A pipeline passes it
    on once scikit-learn's metadata routing is enabled.
    """

    __metadata_request__transform: ClassVar = {"rpm": True}

    def __init__(self, rate: float | None = None, orders: FaultOrders | str | None = None) -> None:
        self.rate = rate
        self.orders = orders

    def transform(self, X: ArrayLike, rpm: ArrayLike | None = None) -> Floats:
        windows = self._checked(X)
        if rpm is None:
            raise InputError(
                "The rhythm method needs the shaft speed of the windows: give rpm, one number or one each."
            )
        speeds = as_speeds(rpm, len(windows))
        features = np.empty((len(windows), len(PARTS)))
        for speed in np.unique(speeds).tolist():
            measure = partial(fault_depths, cycles=self._cycles(speed, windows.shape[1]))
            rows = speeds == speed
            features[rows] = in_blocks(measure, windows if rows.all() else windows[rows])
        return features

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, rpm: ArrayLike | None = None) -> Floats:
        return self.fit(X, y).transform(X, rpm)

    def _cycles(self, rpm: float, length: int) -> Floats:
        """How many times each part is struck in one window."""
        rate = positive(self.rate, "The sampling rate")
        if not (orders := FaultOrders.of(self.orders)):
            raise InputError("The rhythm method needs the bearing: give its fault orders, or a name such as '6205'.")
        hertz = np.array(list(orders.hertz(positive(rpm, "The shaft speed")).values()))
        check_rate(rate, rpm=rpm, orders=orders)
        if length < rate * 60 / rpm:
            raise InputError(
                f"A window of {length:,} samples is less than one turn of the shaft at {rpm:g} rpm, so impacts "
                f"cannot repeat in it: at least {math.ceil(rate * 60 / rpm):,} samples are needed."
            )
        return hertz * length / rate

    def _names(self) -> list[str]:
        return list(PARTS)
