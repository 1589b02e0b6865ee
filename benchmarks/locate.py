"""How often `locate_fault` is right, silent or wrong, and what it costs: `python -m benchmarks.locate`."""

import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.signal import resample_poly

from bearing_core import FaultOrders, InputError, compare, load_dataset, locate_fault, read_recording
from bearing_core.arrays import Floats
from bearing_core.data.bearings import GEOMETRIES, PARTS
from bearing_core.data.public.catalogue import HEALTHY, data_folder
from bearing_core.data.public.recordings import known_recordings
from bearing_core.features.rhythm import Rhythm
from benchmarks.timing import best_seconds
from tests.support.impacts import Machine

SOUND, HARD = "Sound", "Hard"
MFPT_RPM = 1500.0
MACHINES = 300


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


def show(title: str, rows: dict[str, dict[str, Counter[str]]], kinds: tuple[str, ...]) -> None:
    groups = sorted({group for row in rows.values() for group in row}, key=lambda group: (group[0].isupper(), group))
    print(f"\n{title}: {' / '.join(kinds)}\n\n| | {' | '.join(groups)} |\n{'|---' * (len(groups) + 1)}|")
    for name, row in rows.items():
        cells = (" / ".join(str(row[group][kind]) for kind in kinds) if group in row else "" for group in groups)
        print(f"| {name} | {' | '.join(cells)} |")


def real_recordings() -> None:
    named, impacts, speeds = (defaultdict[str, dict[str, Counter[str]]](lambda: defaultdict(Counter)) for _ in range(3))
    for case in real_cases():
        trials = {title: change(case) for title, change in CONDITIONS.items()} if case.nearest else {}
        if case.nearest:
            trials["No bearing"] = [replace(case, orders=None)]
            trials["Neither"] = [replace(case, rpm=None, orders=None)]
        else:
            trials["Other sensors and axes"] = off_speed(case, 1)
            trials["The same, 8 % low and high"] = off_speed(case, 0.92, 1.08)
        for title, versions in trials.items():
            for version in versions:
                found = locate_fault(version.samples, rate=version.rate, rpm=version.rpm, orders=version.orders)
                result = outcome(found.location, case.part)
                if result == "wrong" or (found.impacts and not case.part):
                    print(f"{case.name}, {title}: {found.summary}")
                if version.orders:
                    named[title][case.group][result] += 1
                impacts[title][case.group]["reported" if found.impacts else "not"] += 1
                if not version.rpm and case.rpm:
                    close = found.rpm and abs(found.rpm / case.rpm - 1) < 0.03
                    speeds[title][case.group]["right" if close else "wrong" if found.rpm else "none"] += 1
    show("The part", named, ("right", "silent", "wrong"))
    show("Impacts", impacts, ("reported", "not"))
    show("The estimated speed, to 3 %", speeds, ("right", "none", "wrong"))


def random_machine(seed: int) -> Machine:
    rng = np.random.default_rng(seed)
    bearing = FaultOrders.from_geometry(
        elements=int(rng.integers(7, 20)), element_diameter=rng.uniform(0.1, 0.28), pitch_diameter=1
    )
    if rng.random() < 0.5:
        bearing = FaultOrders.from_name(rng.choice(list(GEOMETRIES)))
    rpm, turns = np.exp(rng.uniform(np.log([300, 30]), np.log([5000, 250])))
    return Machine(bearing, rpm, max(6.5 * rpm, 4000), turns * 60 / rpm, rng.uniform(0.12, 0.4), seed=seed)


def simulated_machines() -> None:
    rows: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for seed in range(MACHINES):
        machine = random_machine(seed)
        rng, part = machine.rng, PARTS[seed % len(PARTS)]
        fault = machine.fault(part, jitter=rng.uniform(0, 0.02), slip=rng.uniform(-0.01, 0.01))
        signals = [("Faults at 0 dB", part, fault + machine.white())]
        harmless = list(machine.harmless().items())
        for kind, make in (harmless[(3 * seed + step) % len(harmless)] for step in range(3)):
            group = kind.capitalize() if kind == "several knocks a turn" else "Everything else without a fault"
            signals.append((group, None, make() + rng.uniform(0, 1) * machine.white()))
        for group, truth, signal in signals:
            unbalance, rpm = rng.choice([0, 0.3]), machine.rpm * rng.uniform(0.94, 1.06)
            found = locate_fault(
                signal + unbalance * machine.unbalance(), rate=machine.rate, rpm=rpm, orders=machine.bearing
            )
            rows[group]["Shaft line" if unbalance else "No shaft line"][outcome(found.location, truth)] += 1
    title = "Simulated: random bearings, 300 to 5,000 rpm, 30 to 250 turns, speed up to 6 % off"
    show(title, rows, ("right", "silent", "wrong"))


def rhythm_on_unseen_bearings() -> None:
    nine = [f"{part} {size} mil" for part in PARTS[:3] for size in (7, 14, 21)]
    sets = [("cwru", {"classes": nine, "load": load}) for load in (2, 3)]
    sets += [("hit-sm", {"speed": speed}) for speed in (600, 900, 1200)]
    print("\nRhythm, one shot per remaining bearing, 100 draws")
    for name, options in [*sets, ("simulated", {})]:
        try:
            dataset = load_dataset(name, **options)
        except InputError as error:
            print(f"  {error}")
            continue
        accuracy = compare(dataset, methods="rhythm", test="unseen-bearing", jobs=1).table.accuracy.item()
        conditions = "".join(f", {option} {value}" for option, value in options.items() if option != "classes")
        print(f"  {dataset.title}{conditions}: {accuracy:.1f} %")


def costs() -> None:
    print()
    for seconds, rate, repeats in ((10, 12_000, 1), (10, 51_200, 1), (60, 51_200, 10)):
        machine = Machine(rate=rate, seconds=seconds, drift=0.03 * (repeats > 1))
        samples = np.tile(machine.fault("inner") + machine.white(), repeats)
        locate = partial(locate_fault, samples, rate=rate, rpm=machine.rpm, orders=machine.bearing)
        tracemalloc.start()
        named, peak = locate().location, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        taken = best_seconds(locate, repeats=3)
        print(f"{seconds * repeats} s at {rate:,} Hz: {named}, {taken:.2f} s, {peak / 1e6:.0f} MB beside the samples")
    windows = np.random.default_rng(0).normal(size=(2000, 2048))
    taken = best_seconds(partial(Rhythm(12_000, "6205").transform, windows, 1797))
    print(f"Rhythm features: {len(windows) / taken:,.0f} windows of 2,048 samples a second")


if __name__ == "__main__":
    real_recordings()
    simulated_machines()
    rhythm_on_unseen_bearings()
    costs()
