"""A simulated test rig, for use without any download.

A fault is a train of impacts at its fault frequency. The elements slip, so the gaps vary. The load zone modulates
inner-race impacts at shaft speed and ball impacts at cage speed. Impacts and rolling noise ring the housing's
resonances, and the shaft adds its harmonics.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.recording import Recording

RATE = 12_000.0
LENGTH = 122_880
ORDERS = FaultOrders.from_name("6205")
FAULTS = (
    (HEALTHY, 0),
    *(("inner", size) for size in (7, 14, 21, 28)),
    *(("ball", size) for size in (7, 14, 28)),
    *(("outer", size) for size in (7, 14, 21)),
)
SPEEDS = (1800.0, 1500.0, 1200.0)
LOADS = (0.0, 1.0, 2.0, 3.0)
SPECIMENS = ("A", "B", "C")

RESONANCES_HZ = np.array([620.0, 1350.0, 2450.0, 3300.0, 4300.0])
DAMPING = 0.035
# RMS of a 7 mil fault's impacts, in g. A ball's must cross a race to reach the sensor, so they are the weakest.
IMPACT_RMS = {HEALTHY: 0.0, "inner": 0.11, "outer": 0.14, "ball": 0.07}
ROLLING_RMS, SENSOR_RMS, SHAFT_RMS = 0.05, 0.02, 0.02
SLIP = 0.008
SPEED_DROP_PER_HP = 0.012

RUN_SNAPSHOTS, FIRST_WEAR, LAST_WEAR = 84, 0.1, 6.0
SPEED_WANDER, LEVEL_WANDER, RESONANCE_WANDER = 0.005, 0.07, 0.003  # relative standard deviations between snapshots


def class_name(location: str, size: int) -> str:
    return "Healthy" if location == HEALTHY else f"{location.capitalize()} {size} mil"


@dataclass(frozen=True)
class SimulatedRun:
    """One recording: a bearing, of which each class has several, at a speed setting and a load."""

    location: str
    size: int
    specimen: str = SPECIMENS[0]
    speed: float = SPEEDS[0]
    load: float = LOADS[0]

    @property
    def label(self) -> str:
        return class_name(self.location, self.size)

    @property
    def rpm(self) -> float:
        return self.speed * (1 - SPEED_DROP_PER_HP * self.load)

    @property
    def name(self) -> str:
        return f"Simulated {self.label.lower()}, bearing {self.specimen}, {self.speed:.0f} rpm, {self.load:g} hp"


def simulate(run: SimulatedRun, *, seed: int = 0) -> Recording:
    identity = [seed, FAULTS.index((run.location, run.size)), SPECIMENS.index(run.specimen)]
    fault = np.random.default_rng(identity[:2])
    bearing = np.random.default_rng([*identity, 1])
    rng = np.random.default_rng([*identity, round(run.speed), round(run.load * 10)])

    # Where a fault sits decides which resonances it rings; fitting each bearing shifts them a little.
    hertz, modes = _modes(LENGTH, bearing.lognormal(0, 0.025, len(RESONANCES_HZ)))
    mode_gains = fault.lognormal(0, 0.45, len(modes)) * bearing.lognormal(0, 0.25, len(modes)) * np.sqrt(RESONANCES_HZ)

    relative_speed = run.rpm / SPEEDS[0]
    samples = _sound_machine(run, modes.sum(axis=0), LENGTH, rng)
    if run.location != HEALTHY:
        # A wider fault gives a longer, duller impact.
        response = mode_gains.astype(np.float32) @ modes / (1 + (hertz * run.size / (110_000 * relative_speed)) ** 2)
        level = IMPACT_RMS[run.location] * (run.size / 7) ** 0.75 * bearing.lognormal(0, 0.15)
        level *= relative_speed**1.5 * (1 + 0.08 * run.load)
        samples += _with_rms(_filtered(_impacts(run, LENGTH, rng), response), level) * _level_drift(LENGTH, rng)
    return Recording(samples, RATE, name=run.name, unit="g", rpm=run.rpm)


def snapshot(number: int, *, wear: float = 0.0, seed: int = 0, seconds: float = 1.0, wander: float = 1.0) -> Recording:
    """One recording in the life of one machine, whose outer race adds impacts of `wear` times the rolling noise's RMS.

    From one to the next its speed, its level and its resonances move by `wander` times the standard deviations above.
    """
    rng, length, count = np.random.default_rng([seed, number, 2]), round(seconds * RATE), len(RESONANCES_HZ)
    run = SimulatedRun("outer", 0, speed=SPEEDS[0] * rng.lognormal(0, wander * SPEED_WANDER))
    _, modes = _modes(length, rng.lognormal(0, wander * RESONANCE_WANDER, count))
    response = rng.lognormal(0, wander * LEVEL_WANDER, count) @ modes
    samples = _sound_machine(run, response, length, rng) * rng.lognormal(0, wander * LEVEL_WANDER)
    if wear:
        samples += _with_rms(_filtered(_impacts(run, length, rng), modes[-2]), wear * ROLLING_RMS)
    return Recording(samples, RATE, name=f"Simulated snapshot {number}", unit="g", rpm=SPEEDS[0])


def wear_at(number: int) -> float:
    """In the run to failure: none for the first half, and then growing by the same share with every snapshot."""
    progress = 2 * number / RUN_SNAPSHOTS - 1
    return 0.0 if progress < 0 else FIRST_WEAR * (LAST_WEAR / FIRST_WEAR) ** progress


def _modes(length: int, shifts: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies, and the response of each resonance at them."""
    hertz = fft.rfftfreq(length, 1 / RATE).astype(np.float32)
    natural = (RESONANCES_HZ * shifts)[:, None].astype(np.float32)
    return hertz, (hertz / natural) / (1 - (hertz / natural) ** 2 + 2j * DAMPING * hertz / natural)


def _sound_machine(run: SimulatedRun, response: np.ndarray, length: int, rng: np.random.Generator) -> Floats:
    relative_speed = run.rpm / SPEEDS[0]
    samples = _with_rms(_filtered(rng.standard_normal(length), response), ROLLING_RMS * relative_speed)
    samples *= _level_drift(length, rng)
    samples += _with_rms(_shaft_harmonics(run.rpm / 60, length, rng), SHAFT_RMS * relative_speed**2)
    return samples + SENSOR_RMS * rng.standard_normal(length)


def _impacts(run: SimulatedRun, length: int, rng: np.random.Generator) -> Floats:
    shaft = run.rpm / 60
    period = 1 / ORDERS.hertz(run.rpm)[run.location]
    times = np.cumsum(period * (1 + SLIP * rng.standard_normal(int(length / RATE / period) + 2)))
    strength = rng.lognormal(0, 0.25, len(times))
    if run.location != "outer":
        # The fault passes through the load zone, which a heavier load widens.
        passes = shaft if run.location == "inner" else shaft * ORDERS.cage
        depth = 0.8 - 0.05 * run.load
        strength *= 1 + depth * np.cos(2 * np.pi * (passes * times + rng.random()))
    if run.location == "ball":
        strength[1::2] *= 0.6  # every other impact lands on the inner race, farther from the sensor
    return np.bincount(np.rint(times * RATE).astype(int), strength, length)[:length].astype(np.float64)


def _shaft_harmonics(shaft: float, length: int, rng: np.random.Generator) -> Floats:
    turns = (np.arange(length) * shaft / RATE % 1).astype(np.float32)
    return np.sum([np.sin(2 * np.pi * (order * turns + rng.random())) / order for order in range(1, 5)], axis=0)


def _level_drift(length: int, rng: np.random.Generator) -> Floats:
    """A slow change of level, as from the oil film, so that no window stands for the whole recording."""
    knots = np.linspace(0, length, 1 + max(1, round(39 * length / LENGTH)))
    return np.interp(np.arange(length), knots, rng.lognormal(0, 0.05, len(knots)))


def _filtered(force: Floats, response: np.ndarray) -> Floats:
    return fft.irfft(fft.rfft(force) * response, len(force))


def _with_rms(signal: Floats, rms: float) -> Floats:
    return signal * (rms / signal.std())
