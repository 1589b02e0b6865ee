"""Simulated signals whose rhythm is known, written apart from the product's own simulated rig."""

from dataclasses import dataclass, field

import numpy as np
from scipy.signal import lfilter

from bearing_core.data.bearings import FaultOrders


@dataclass
class Machine:
    """Every signal has unit RMS, so that sums of them read as mixtures."""

    bearing: FaultOrders = field(default_factory=lambda: FaultOrders.from_name("6205"))
    rpm: float = 1770.0
    rate: float = 12_000.0
    seconds: float = 4.0
    resonance: float = 0.27  # as a share of the sampling rate
    drift: float = 0.0  # the speed rises by this share from start to end
    seed: int = 0

    def __post_init__(self):
        self.rng = np.random.default_rng(self.seed)
        self.time = np.arange(round(self.seconds * self.rate)) / self.rate
        self.turns = self.rpm / 60 * self.time * (1 + self.drift * (self.time / self.seconds - 1) / 2)

    def fault(self, part, *, jitter=0.005, slip=0.0, modulation=0.8):
        carrier = {"inner": 1, "ball": self.bearing.cage * (1 + slip)}.get(part, 0)
        order = getattr(self.bearing, part) * (1 + slip)
        return self.knocks(order, jitter=jitter, load=1 + modulation * self._cosine(carrier) * bool(carrier))

    def harmless(self):
        """Makers of signals that are no bearing fault, each as near to the outer race's rhythm as its kind can be."""
        hertz, order = self.bearing.hertz(self.rpm)["outer"], round(self.bearing.outer)
        return {
            "white noise": self.white,
            "pink noise": self.pink,
            "heavy-tailed noise": self.heavy_tailed,
            "random knocks": self.random_knocks,
            "a tone": lambda: self.tone(hertz),
            "a tone at half the frequency": lambda: self.tone(hertz / 2),
            "two tones that beat": lambda: self.tone(self.rate / 5) + self.tone(self.rate / 5 + hertz),
            "a swell with the shaft": lambda: self.swell(order),
            "a knock every turn": lambda: self.knocks(1),
            "a knock every second turn": lambda: self.knocks(0.5),
            "several knocks a turn": lambda: self.knocks(order),
            "gear mesh": self.gear_mesh,
            "hum": lambda: self.hum(50),
            "buzz": lambda: self.buzz(60),
        }

    def knocks(self, order, *, jitter=0.0, load=1.0):
        gaps = (1 + jitter * self.rng.standard_normal(int(self.turns[-1] * order * 1.1) + 2)) / order
        places = np.searchsorted(self.turns, np.cumsum(gaps) - self.rng.random() / order)
        return self.ring(np.bincount(places, minlength=len(self.time))[: len(self.time)] * load)

    def ring(self, force):
        angle = 2 * np.pi * self.resonance
        radius = np.exp(-0.04 * angle)
        return unit(lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], force))

    def white(self):
        return self.rng.standard_normal(len(self.time))

    def pink(self):
        spectrum = np.fft.rfft(self.white())
        return unit(np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + 1), len(self.time)))

    def heavy_tailed(self):
        return unit(self.rng.standard_cauchy(len(self.time)))

    def random_knocks(self, per_second=20):
        force = np.zeros(len(self.time))
        count = max(1, round(per_second * self.seconds))
        force[self.rng.integers(len(force), size=count)] = self.rng.lognormal(0, 1, count)
        return self.ring(force)

    def tone(self, hertz):
        return np.sqrt(2) * np.sin(2 * np.pi * (hertz * self.time + self.rng.random()))

    def unbalance(self):
        return np.sqrt(2) * self._cosine(1)

    def swell(self, order):
        return unit(self.ring(self.white()) * (1 + 0.9 * self._cosine(order)))

    def gear_mesh(self, teeth=23):
        wear = 1 + sum(0.4 / order * self._cosine(order) for order in range(1, 9))
        harmonics = [h for h in (1, 2, 3) if (h * teeth + 8) * self.rpm / 60 < self.rate / 2]
        return unit(wear * sum(self._cosine(h * teeth) / h for h in harmonics or [1]))

    def hum(self, mains):
        return unit(sum(self.tone(h * mains) / h for h in range(1, 30) if h * mains < self.rate / 2))

    def buzz(self, mains):
        """Spikes twice per cycle of the mains, as from a rectifier."""
        return self.ring(np.diff(np.floor(2 * mains * self.time), prepend=0))

    def _cosine(self, order):
        return np.cos(2 * np.pi * (order * self.turns + self.rng.random()))


def unit(signal):
    return signal / signal.std()


# Impacts per turn of the shaft, as the CWRU Bearing Data Center lists them for its 6205.
PUBLISHED_6205 = {"outer": 3.5848, "inner": 5.4152, "ball": 4.7135}
