"""How strongly a window beats at each part's fault frequency. Unlike a spectrum, this carries over between bearings."""

import math
import reprlib
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, positive
from bearing_core.data.bearings import PARTS, FaultOrders
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks
from bearing_core.features.envelope import (
    SLIP,
    check_rate,
    envelope_depth,
    halving_bands,
    normalised,
    spectra_of,
    whitened,
)

HARMONICS = 3
BANDS = halving_bands(0, levels=3)
FINER = 4  # points per bin: a window holds few turns, so its bins are wide
SLIPS = np.linspace(1 - SLIP, 1 + SLIP, 9)


def beat_depths(windows: Floats, *, cycles: Floats) -> Floats:
    """For each rhythm, given in `cycles` per window, how far its first harmonics rise above their surroundings.

    The unit is modulation depth of the whitened signal, in the band that shows most: about 0.1 for noise in a window
    of 2,048 samples, and over 1 for sharp impacts.
    """
    spectra = whitened(spectra_of(normalised(windows)))
    bins = math.ceil((HARMONICS + 0.5) * cycles.max()) + 1
    # A light taper keeps the few impacts of a short window, and keeps the lines narrow.
    depths = np.array([envelope_depth(spectra, band, bins=bins, tapered=0.05, finer=FINER) for band in BANDS])
    columns = []
    for step in FINER * cycles:
        teeth = np.rint(step * np.outer(SLIPS, np.arange(1, HARMONICS + 1))).astype(np.intp)
        around = depths[:, :, int(step / 2) : math.ceil(step * (HARMONICS + 0.5))]
        columns.append((depths[:, :, teeth].mean(axis=3).max(axis=2) - around.mean(axis=2)).max(axis=0))
    return np.column_stack(columns)


class Rhythm(WindowFeatures):
    """`beat_depths` at the fault frequencies of the inner race, outer race, ball and cage.

    Shaft speed belongs to the windows, so `rpm` comes with them: one number, or one per window. A pipeline passes it
    on once scikit-learn's metadata routing is enabled.
    """

    __metadata_request__transform: ClassVar = {"rpm": True}

    def __init__(self, rate: float | None = None, orders: FaultOrders | str | None = None) -> None:
        self.rate = rate
        self.orders = orders

    def transform(self, X: ArrayLike, rpm: ArrayLike | None = None) -> Floats:
        windows = self._checked(X)
        speeds = _speeds(rpm, len(windows))
        features = np.empty((len(windows), len(PARTS)))
        for speed in np.unique(speeds).tolist():
            measure = partial(beat_depths, cycles=self._cycles(speed, windows.shape[1]))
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
                f"A window of {length:,} samples is less than one turn of the shaft at {rpm:g} rpm, so it has no "
                f"rhythm: at least {math.ceil(rate * 60 / rpm):,} samples are needed."
            )
        return hertz * length / rate

    def _names(self) -> list[str]:
        return list(PARTS)


def _speeds(rpm: ArrayLike | None, count: int) -> Floats:
    if rpm is None:
        raise InputError("The rhythm method needs the shaft speed of the windows: give rpm, one number or one each.")
    try:
        return np.broadcast_to(np.asarray(rpm, dtype=np.float64), count)
    except (TypeError, ValueError):
        raise InputError(
            f"The shaft speed must be one number, or one for each of the {count:,} windows, not {reprlib.repr(rpm)}."
        ) from None
