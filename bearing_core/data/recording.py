"""One channel of vibration, and the two things done to it: change of rate and cutting into windows."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from bearing_core.arrays import Floats, positive
from bearing_core.errors import InputError

# Rates closer than this are one rate: a time column rounded to a few digits is off by as much.
RATE_TOLERANCE = 1e-4
SAME_RATE = 0.01  # rates this close belong to one recorder, whose clock or time column is a little off
# Just below half the sampling rate a spectrum shows the recorder's filter rather than the machine.
TRUSTED_BAND = 0.8


@dataclass(frozen=True, eq=False)
class Recording:
    """`samples` may be given as a list, an array or a column. Integers become floats, which cannot overflow."""

    samples: Floats
    rate: float
    name: str = ""
    channel: str = ""
    unit: str | None = None
    rpm: float | None = None
    flaws: tuple[str, ...] = ()
    load: float | None = None  # in any one unit

    def __post_init__(self) -> None:
        positive(self.rate, "The sampling rate")
        try:
            samples = np.asarray(self.samples)
            if samples.dtype.kind not in "fiuO":
                raise TypeError
            samples = samples.astype(np.float64, copy=False)
        except (TypeError, ValueError):
            raise InputError("A recording's samples must be real numbers.") from None
        if not samples.ndim or samples.size not in samples.shape:
            raise InputError(f"A recording is one channel, and these samples have the shape {samples.shape}.")
        object.__setattr__(self, "samples", samples if samples.ndim == 1 else samples.ravel())

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at_rate(self, rate: float) -> "Recording":
        """The same signal at another sampling rate, low-pass filtered against aliasing."""
        if abs(positive(rate, "The sampling rate") / self.rate - 1) <= RATE_TOLERANCE:
            return replace(self, rate=rate)
        from scipy.signal import resample_poly  # slow to import, and most recordings never need it

        ratio = Fraction(rate / self.rate).limit_denominator(2000)
        if not 1 / 1000 <= ratio <= 64:
            raise InputError(f"A recording at {self.rate:g} Hz is too far from {rate:g} Hz to be brought to it.")
        samples = resample_poly(self.samples, ratio.numerator, ratio.denominator, padtype="mean")
        return replace(self, samples=samples, rate=rate)

    def windows(self, length: int) -> Floats:
        """Consecutive windows that share no sample, as a view of shape (n_windows, length)."""
        count = len(self.samples) // int(positive(length, "The window length"))
        if not count:
            raise InputError(
                f"{self.name or 'The recording'} has {len(self.samples):,} samples at {self.rate:g} Hz, "
                f"fewer than one window of {length:,}."
            )
        return self.samples[: count * length].reshape(count, length)
