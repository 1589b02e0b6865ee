"""Box counting: how many boxes of side kε cover a window's graph, and the dimensions read from those counts.

Source: Advances in Mechanical Engineering, 2016, doi 10.1177/1687814016675583, equations 1–7.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Floats, Ints, as_windows, whole_number
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks

KINDS = ("dimension", "slopes", "traditional")
MIN_LENGTH = 4  # two box sizes, the fewest that have a slope
MAX_EXPONENT = 20


def box_sizes(length: int, *, exponent: int | None = None) -> Ints:
    """k = 1, 2, 4 … n/2, where n = 2^exponent; by default n is the first power of two that holds `length` samples."""
    least = (int(length) - 1).bit_length()
    what = f"For windows of {length:,} samples the exponent"
    return 2 ** np.arange(least if exponent is None else whole_number(exponent, what, least, max(least, MAX_EXPONENT)))


def upsample(windows: ArrayLike, *, exponent: int | None = None) -> Floats:
    """Windows of 2^exponent samples (default: the next power of two), by band-limited interpolation."""
    checked = as_windows(windows).astype(np.float64, copy=False)
    return _upsampled(checked, 2 ** len(box_sizes(checked.shape[1], exponent=exponent)))


def column_ranges(window: ArrayLike, k: int) -> tuple[Floats, Floats]:
    """The lowest and highest value in each column of one window. Column i spans samples i·k to (i + 1)·k."""
    samples = as_windows(np.asarray(window)[np.newaxis]).astype(np.float64, copy=False)
    length = samples.shape[1]
    whole_number(k, "The box size", 1, length)
    lows, highs = _steps(samples)
    starts = np.arange(0, length, k)
    return np.minimum.reduceat(lows[0], starts), np.maximum.reduceat(highs[0], starts)


def box_counts(windows: ArrayLike, *, exponent: int | None = None) -> tuple[Ints, Floats]:
    """The sizes k, and N = p/(kε) + 1 of shape (n_windows, n_sizes), where p sums the columns' ranges and ε = 1/n.

    A ramp from 0 to 1 has p = 1 at every size, so N = n/k + 1.
    """
    sizes, boxes = _stacked_boxes(windows, exponent)
    return sizes, boxes + 1


def _upsampled(windows: Floats, length: int) -> Floats:
    if windows.shape[1] == length:
        return windows
    from scipy.fft import dct, idct  # slow to import, and most windows never need it

    # The cosine transform mirrors the window, so its ends do not ring as they would with the Fourier transform.
    start = windows[:, :1]
    return idct(dct(windows - start, norm="forward"), n=length, norm="forward") + start


def _steps(windows: Floats) -> tuple[Floats, Floats]:
    """The columns at k = 1: each sample with the next. The last sample has none, and stands alone."""
    samples = windows.ravel()
    lows, highs = np.empty(windows.shape), np.empty(windows.shape)
    for extreme, out in ((np.minimum, lows), (np.maximum, highs)):
        extreme(samples[:-1], samples[1:], out=out.ravel()[:-1])
        out[:, -1] = windows[:, -1]
    return lows, highs


def _summed_ranges(windows: Floats) -> Iterator[Floats]:
    """p(k) for k = 1, 2, 4 … n/2. Neighbouring columns merge into the next size's, so no sample is read again."""
    lows, highs = (columns.ravel() for columns in _steps(windows))
    while len(lows) > len(windows):
        yield (highs - lows).reshape(len(windows), -1).sum(axis=1)
        lows, highs = np.minimum(lows[::2], lows[1::2]), np.maximum(highs[::2], highs[1::2])


def _stacked_boxes(windows: ArrayLike, exponent: int | None) -> tuple[Ints, Floats]:
    """The sizes k and p/(kε), without the 1 that would swamp a signal in very small units."""
    checked = as_windows(windows, min_length=MIN_LENGTH)
    sizes = box_sizes(checked.shape[1], exponent=exponent)
    length = 2 ** len(sizes)

    def measure(block: Floats) -> Floats:
        # Upsampling swells a block, so it is cut again.
        parts = np.array_split(block, min(len(block), length // block.shape[1]))
        return np.concatenate([np.column_stack(list(_summed_ranges(_upsampled(part, length)))) for part in parts])

    return sizes, in_blocks(measure, checked) * (length / sizes)


class BoxCounting(WindowFeatures):
    """Box-counting features of each window, upsampled to 2^`exponent` samples (default: the next power of two).

    `kind="dimension"` gives log N / log(1/kε) at each box size, `"slopes"` the local slope of log N against
    log(1/kε) at each size, and `"traditional"` the one least-squares slope. A constant window gives zeros.
    """

    def __init__(self, kind: str = "dimension", exponent: int | None = None) -> None:
        self.kind = kind
        self.exponent = exponent

    def _measure(self, windows: NDArray[np.floating]) -> Floats:
        if self.kind not in KINDS:
            raise InputError(f"The kind of box-counting feature must be one of {', '.join(KINDS)}, not {self.kind!r}.")
        sizes, boxes = _stacked_boxes(windows, self.exponent)
        log_counts = np.log1p(boxes)
        log_columns = np.log(2 * sizes[-1] / sizes)
        if self.kind == "dimension":
            return log_counts / log_columns
        if self.kind == "slopes":
            return np.gradient(log_counts, -np.log(2), axis=1)
        centred = log_columns - log_columns.mean()
        return (log_counts * centred).sum(axis=1, keepdims=True) / (centred @ centred)

    def _names(self) -> list[str]:
        if self.kind == "traditional":
            return ["D"]
        if not hasattr(self, "n_features_in_"):
            raise InputError("The box sizes depend on the window length, so the features have no names before `fit`.")
        symbol = "D" if self.kind == "dimension" else "slope"
        return [f"{symbol}(k={k})" for k in box_sizes(self.n_features_in_, exponent=self.exponent)]
