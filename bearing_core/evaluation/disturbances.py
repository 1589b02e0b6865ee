"""What happens to a signal between the lab and the field: noise, and another sensor gain."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.errors import InputError

NOISES = ("white", "pink")
SIDES = ("queries", "both")


@dataclass(frozen=True)
class Disturbance:
    """Noise at `snr` dB below each window's own power, then a gain drawn log-uniformly for each window."""

    noise: str | None = None
    snr: float = 0.0
    gain: tuple[float, float] = (1.0, 1.0)
    side: str = "queries"

    def __post_init__(self) -> None:
        if self.noise not in (None, *NOISES):
            raise InputError(f"Noise is {' or '.join(NOISES)}, not {self.noise!r}.")
        if self.side not in SIDES:
            raise InputError(f"The disturbed side is {' or '.join(SIDES)}, not {self.side!r}.")
        if not -60 <= self.snr <= 120:
            raise InputError(f"The signal-to-noise ratio must lie between -60 and 120 dB, not {self.snr:g}.")
        if len(self.gain) != 2 or not 1e-6 <= self.gain[0] <= self.gain[1] <= 1e6:
            raise InputError(f"A gain is one factor, or a low and a high one, from 1e-6 to 1e6; not {self.gain!r}.")

    def __bool__(self) -> bool:
        return bool(self.noise) or self.gain != (1, 1)

    def __str__(self) -> str:
        low, high = self.gain
        parts = [f"{self.noise} noise at {self.snr:g} dB"] if self.noise else []
        if self.gain != (1, 1):
            parts.append(f"gain × {low:g}" + (f" to {high:g}" if high != low else ""))
        return " and ".join(parts) + (" on both sides" if parts and self.side == "both" else "")

    def apply(self, windows: Floats, chance: np.random.Generator) -> Floats:
        low, high = np.log(self.gain)
        gains = np.exp(chance.uniform(low, high, size=(len(windows), 1)))
        if self.noise:
            noise = chance.standard_normal(windows.shape)
            if self.noise == "pink":
                spectrum = fft.rfft(noise)
                spectrum[:, 0] = 0
                spectrum[:, 1:] /= np.sqrt(np.arange(1, spectrum.shape[1]))
                noise = fft.irfft(spectrum, windows.shape[1])
            level = windows.std(axis=1, keepdims=True) * 10 ** (-self.snr / 20)
            windows = windows + noise * (level / noise.std(axis=1, keepdims=True))
        return windows * gains


UNDISTURBED = Disturbance()
