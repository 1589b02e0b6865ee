"""Small simulated rigs for the benchmark: three parts in two sizes, at several loads."""

import numpy as np

from bearing_core import Dataset, Recording
from bearing_core.data.dataset import Source
from bearing_core.memo import Memo
from tests.support.impacts import Machine

STATES = (("healthy", 0), ("inner", 1), ("inner", 2), ("outer", 1), ("outer", 2))
RESONANCES = {("inner", 1): 0.12, ("inner", 2): 0.122, ("outer", 1): 0.33, ("outer", 2): 0.333}


def small_rig(title="Pump", *, seed=0, rate=12_000.0, loads=(0, 1), states=STATES, shuffled=False):
    """With `shuffled`, the states' names are dealt out anew at each load, and so say nothing about the samples."""
    chance, sources = np.random.default_rng(seed), []
    for load in loads:
        names = [states[at] for at in chance.permutation(len(states))] if shuffled else states
        for state, (part, size) in zip(states, names, strict=True):
            number = int(chance.integers(2**31))
            resonance = RESONANCES.get(state, 0.22) * 12_000 / rate
            machine = Machine(rate=rate, seconds=0.8, resonance=resonance, seed=number)
            # Plain white noise would be a stopped machine, which is never called healthy.
            samples = machine.ring(machine.white()) if state[0] == "healthy" else machine.fault(state[0])
            samples += 0.3 * machine.white()
            label = f"{part.capitalize()} {size}" if size else "Healthy"
            recording = Recording(samples, rate, f"{label} at {load}")
            facts = (machine.rpm, load, machine.bearing, part, label, size)
            sources.append(Source(recording.name, label, (number, label), lambda kept=recording: kept, *facts))
    return Dataset(title, title, tuple(sources), rate, 1024, memo=Memo(50))
