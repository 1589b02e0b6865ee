"""A simulated bearing that never slips, so that every impact in its signal has its moment in a drawing.

Angles are in turns from the bottom, where the load presses. At time 0 the first ball lies there, on the pit.
"""

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders

BEARING, RPM, RATE, SECONDS = "6205", 1800, 12_000, 2
SHAFT_HZ = RPM / 60
ORDERS = FaultOrders.from_name(BEARING)
RESONANCE_HZ, DECAY_SECONDS, RINGING_SECONDS = 2400, 0.0007, 0.006
NOISE_RMS, LOAD_ZONE_DEPTH, INNER_CONTACT = 0.045, 0.3, 0.7


def impacts(part: str) -> tuple[Floats, Floats]:
    """When the pit in a part is struck, in seconds, and how hard, in g. The part "healthy" has no pit."""
    if part == "healthy":
        return np.empty(0), np.empty(0)
    times = np.arange(0, SECONDS, 1 / ORDERS.hertz(RPM)[part])
    pit_angle = {"outer": 0, "inner": 1, "ball": ORDERS.cage}[part] * SHAFT_HZ * times
    strength = 1 + LOAD_ZONE_DEPTH * (np.cos(2 * np.pi * pit_angle) - 1)
    if part == "ball":
        strength[1::2] *= INNER_CONTACT  # every other impact lands on the inner race, farther from the sensor
    return times, strength


def vibration(part: str) -> Floats:
    """Acceleration in g: noise, and the housing's ringing after each impact."""
    samples = NOISE_RMS * np.random.default_rng(0).standard_normal(SECONDS * RATE)
    times, strength = impacts(part)
    places = np.ceil(times * RATE).astype(int)[:, np.newaxis] + np.arange(int(RINGING_SECONDS * RATE))
    since = places / RATE - times[:, np.newaxis]
    ringing = strength[:, np.newaxis] * np.exp(-since / DECAY_SECONDS) * np.sin(2 * np.pi * RESONANCE_HZ * since)
    return samples + np.bincount(places.ravel(), ringing.ravel(), len(samples))[: len(samples)]
