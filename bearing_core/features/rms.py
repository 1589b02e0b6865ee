"""Loudness alone: the yardstick that any cleverer feature has to beat."""

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats
from bearing_core.features.base import WindowFeatures, in_blocks


class RMS(WindowFeatures):
    """Root mean square about the window's mean, so a sensor's offset plays no part. A sine of height A gives A/√2."""

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        return in_blocks(lambda block: block.std(axis=1, keepdims=True), windows)

    def _names(self) -> list[str]:
        return ["RMS"]
