"""The real recordings that `locate_fault` is measured on, and the stresses that they are put under."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.signal import resample_poly

from bearing_core import FaultOrders, read_recording
from bearing_core.arrays import Floats
from bearing_core.data.public.catalogue import HEALTHY, data_folder
from bearing_core.data.public.recordings import known_recordings

SOUND, HARD = "Sound", "Hard"
MFPT_RPM = 1500.0


@dataclass(frozen=True)
class Case:
    rig: str
    group: str  # SOUND; HARD for faults that do not show as regular impacts; or else the rig
    name: str
    samples: Floats
    rate: float
    rpm: float | None  # as stated
    orders: FaultOrders | None
    part: str | None
    nearest: bool = True  # the sensor is the one nearest to the bearing


def real_cases() -> Iterator[Case]:
    """Every channel in the data folder whose truth and bearing are known."""
    for known in known_recordings(every_sensor=True):
        if not known.part or not known.orders:
            continue
        record, recording, rig = known.record, known.recording, known.record.rig.name
        hard = (rig.startswith("cwru") and not record.grade.startswith("Y")) or (rig, known.part) == ("adi", "ball")
        group, part = (SOUND, None) if known.part == HEALTHY else (HARD if hard else rig, known.part)
        name, nearest = f"{rig} {record.name} {known.sensor or ''}", known.sensor == record.sensor or rig == "ims"
        yield Case(rig, group, name, recording.samples, recording.rate, known.rpm, known.orders, part, nearest)
    for path in sorted((data_folder() / "mfpt").glob("*RaceFault*.mat")):
        recording, orders = read_recording(path), FaultOrders.from_name("MFPT")
        yield Case(
            "mfpt", "mfpt", path.stem, recording.samples, recording.rate, MFPT_RPM, orders, path.name[:5].lower()
        )


def off_speed(case: Case, *factors: float) -> list[Case]:
    return [replace(case, rpm=case.rpm and case.rpm * factor) for factor in factors]


def noisy(case: Case) -> list[Case]:
    noise = np.random.default_rng(len(case.samples)).normal(0, case.samples.std(), len(case.samples))
    return [replace(case, samples=case.samples + noise)]


def pieces(case: Case, *, turns: int) -> list[Case]:
    """The first and the last so many turns."""
    length = round(turns * 60 / (case.rpm or 0) * case.rate)
    ends = [case.samples[:length], case.samples[-length:]][: len(case.samples) // length]
    return [replace(case, samples=samples) for samples in ends]


def slowly_sampled(case: Case) -> list[Case]:
    factor = int(case.rate // 5000)
    return [replace(case, samples=resample_poly(case.samples, 1, factor, padtype="mean"), rate=case.rate / factor)]


def knocked(case: Case) -> list[Case]:
    samples, middle = case.samples.copy(), len(case.samples) // 2
    samples[middle : middle + 50] += 100 * samples.std() * np.cos(2 * np.arange(50)) * np.exp(-np.arange(50) / 10)
    return [replace(case, samples=samples)]


CONDITIONS: dict[str, Callable[[Case], list[Case]]] = {
    "Whole recordings": lambda case: [case],
    "Speed stated 6 % low and high": lambda case: off_speed(case, 0.94, 1.06),
    "Speed stated 8 % low and high": lambda case: off_speed(case, 0.92, 1.08),
    "Speed stated 20 % low and high": lambda case: off_speed(case, 0.8, 1.2),
    "No speed": lambda case: [replace(case, rpm=None)],
    "White noise at 0 dB": noisy,
    "20 turns": partial(pieces, turns=20),
    "Sampled at 5 to 7 kHz": slowly_sampled,
    "One knock of 100 × RMS": knocked,
}


def outcome(named: str | None, part: str | None) -> str:
    return "silent" if named is None else "right" if named == part else "wrong"
