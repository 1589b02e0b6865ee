"""Fixed curves and linear maps over the frequency bands. A map acts on rows of levels: `levels @ map`."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats
from bearing_core.features.spectrum import Singles, gaussian_weights

DB = float(10 / np.log(10))  # decibels per unit of natural logarithm
NOISE_SLOPES = (0, 1, 2)  # white, pink and brown: power falls as frequency to this exponent
# A load slows an induction motor by up to 5 %. The steps move the top band of 128 by less than its width.
SPEED_CHANGES = np.linspace(-0.05, 0.05, 21)
LINE_WIDTH = 1.0  # in bands: finer detail is taken for lines, which follow the speed, and the rest for resonances
FLOOR_BLUR = 2.0  # in bands, so that one chance dip does not set the noise floor
BROAD_WIDTH = 0.05  # of the whole spectrum
BROAD_DISCOUNT = 0.4


class Bands:
    def __init__(self, count: int) -> None:
        self._numbers = np.arange(1.0, count + 1)
        self._waves = np.pi * np.arange(count) / count
        cosines = self._cosines(self._numbers)
        same = np.eye(count)

        def blur(width: float) -> NDArray[np.floating]:
            """A Gaussian, mirrored at both ends."""
            return (cosines.T * np.exp(-((width * self._waves) ** 2) / 2)) @ cosines

        self.ramp = np.linspace(-1, 1, count, dtype=np.float32)
        self.moments = _singles(self.ramp ** np.arange(3)[:, None] / count)
        self.noises = _singles((self._numbers / count) ** -np.array(NOISE_SLOPES)[:, None])
        trends = np.stack([np.ones(count), self.ramp, np.log(self._numbers)])
        self.without_trend = _singles(same - np.linalg.pinv(trends) @ trends)
        self.without_lines = _singles(blur(0.7 * LINE_WIDTH))
        # How hard the impacts are lifts whole regions of the spectrum; which bearing it is shows more in the detail.
        self.favour_detail = _singles(same - BROAD_DISCOUNT * blur(BROAD_WIDTH * count))
        moved = self._cosines(self._numbers / (1 + SPEED_CHANGES[:, None]))
        self.lines = _singles(same - blur(LINE_WIDTH))
        self.line_moves = _singles(self.lines @ cosines.T @ (moved - cosines))
        # Power spans twelve decades, so this blur must not have the slightly negative weights of `blur`.
        self.power_blur = gaussian_weights(self._numbers, self._numbers, FLOOR_BLUR)

    def mean(self, values: Singles, times: Singles | None = None) -> Singles:
        """The mean over the bands, of a product if two are given: far quicker than `ndarray.mean` on short rows."""
        return np.vecdot(values, np.ones_like(self.ramp) if times is None else times) / len(self.ramp)

    def _cosines(self, positions: NDArray[np.floating]) -> NDArray[np.floating]:
        """The orthonormal cosine series, one wave per row, read off at positions that may lie between bands."""
        waves = self._waves[:, None]
        return np.cos(waves * (positions[..., None, :] - 0.5)) * np.sqrt(np.where(waves, 2, 1) / len(waves))


def log_levels(decibels: Floats) -> Singles:
    """Natural logarithms of power, about each row's mean."""
    return _singles((decibels - decibels.mean(axis=1, keepdims=True)) / DB)


@cache
def bands_of(count: int) -> Bands:
    return Bands(count)


def _singles(values: NDArray[np.floating]) -> Singles:
    return np.ascontiguousarray(values, dtype=np.float32)
