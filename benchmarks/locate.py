"""How often `locate_fault` is right, silent or wrong, and what it costs: `python -m benchmarks.locate`."""

import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bearing_core import FaultOrders, InputError, compare, load_dataset, locate_fault, read_recording
from bearing_core.arrays import Floats
from bearing_core.data.bearings import GEOMETRIES, PARTS
from bearing_core.data.public.catalogue import HEALTHY, data_folder
from bearing_core.data.public.rigs import BUILTIN, CWRU
from bearing_core.data.recording import Recording
from bearing_core.features.rhythm import Rhythm
from benchmarks.timing import best_seconds
from tests.support.impacts import Machine

CLEAR = "Y-graded CWRU, HIT-SM and MFPT faults"
GROUPS = {"Y": CLEAR, "P": "P-graded CWRU faults", "N": "N-graded CWRU faults", "": "Ungraded CWRU faults"}
MFPT_RPM = 1500.0
MACHINES = 300


@dataclass(frozen=True)
class Case:
    group: str
    recording: Recording
    rpm: float  # nominal
    bearing: str
    part: str | None


def real_cases(sensor: str = "DE") -> Iterator[Case]:
    """Every recording in the data folder. The drive-end sensor stands for the one at the damaged bearing."""
    for rig in ["cwru", "hit-sm"] if sensor == "DE" else ["cwru"]:
        for record in BUILTIN[rig].records.values():
            try:
                recording = record.read(None if sensor == "DE" else sensor)
            except InputError:  # not downloaded, or recorded without this sensor
                continue
            if record.part == HEALTHY:
                yield Case("Healthy", recording, record.rpm, record.bearing, None)
            else:
                group = GROUPS[record.grade[:1]] if rig == "cwru" else CLEAR
                yield Case(group, recording, record.rpm, record.bearing, record.part)
    if sensor == "DE":
        for path in sorted((data_folder() / "mfpt").glob("*RaceFault*.mat")):
            yield Case(CLEAR, read_recording(path), MFPT_RPM, "MFPT", path.name[:5].lower())


def outcome(named: str | None, part: str | None) -> str:
    return "silent" if named is None else "right" if named == part else "wrong"


def judged(case: Case, samples: Floats, *, speed: float = 1.0) -> str:
    evidence = locate_fault(samples, rate=case.recording.rate, rpm=case.rpm * speed, orders=case.bearing)
    return outcome(evidence.location, case.part)


def show(title: str, tallies: dict[str, Counter[str]]) -> None:
    print(f"\n{title}")
    for group, tally in sorted(tallies.items()):
        print(f"  {group:48}" + "".join(f"{tally[kind]:5} {kind}" for kind in ("right", "silent", "wrong")))


def real_recordings() -> None:
    rng = np.random.default_rng(0)
    tables: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for case in real_cases():
        recording, samples = case.recording, case.recording.samples
        whole = judged(case, samples)
        if case.group == CLEAR and whole != "right":
            print(f"{recording.name}: {whole}")
        results = {
            "Whole recordings": [whole],
            "Speed stated 2 % low": [judged(case, samples, speed=0.98)],
            "Speed stated 2 % high": [judged(case, samples, speed=1.02)],
            "White noise at 0 dB": [judged(case, samples + rng.normal(0, samples.std(), len(samples)))],
        }
        for seconds in (3, 1):
            if recording.seconds >= seconds:
                stretches = recording.windows(round(seconds * recording.rate))
                results[f"Stretches of {seconds} s"] = [judged(case, stretch) for stretch in stretches]
        for title, outcomes in results.items():
            tables[title][case.group].update(outcomes)
    for sensor in ("FE", "BA"):
        for case in real_cases(sensor):
            if case.bearing == "6205":
                samples = case.recording.samples
                tables[f"CWRU, {CWRU.sensors[sensor].title} sensor"][case.group][judged(case, samples)] += 1
                sound = Case(CWRU.sensors[sensor].title, case.recording, case.rpm, "6203", None)
                tables["CWRU, asked about the sound fan-end bearing"][sound.group][judged(sound, samples)] += 1
    for title, tallies in tables.items():
        show(title, tallies)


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
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(MACHINES):
        machine = random_machine(seed)
        rng, part = machine.rng, PARTS[seed % len(PARTS)]
        fault = machine.fault(part, jitter=rng.uniform(0, 0.02), slip=rng.uniform(-0.01, 0.01))
        sounds = list(machine.harmless().values())
        signals = [(part, fault + machine.white())]
        signals += [(None, sounds[rng.integers(len(sounds))]() + rng.uniform(0, 1) * machine.white()) for _ in range(3)]
        for truth, signal in signals:
            signal += rng.choice([0, 0.3]) * machine.unbalance()
            rpm = machine.rpm * rng.uniform(0.98, 1.02)
            named = locate_fault(signal, rate=machine.rate, rpm=rpm, orders=machine.bearing).location
            group = "Faults at 0 dB" if truth else "Noise, tones, shaft rhythms, gears, mains"
            tallies[group][outcome(named, truth)] += 1
    show("Simulated: random bearings, 300 to 5,000 rpm, 30 to 250 turns, speed up to 2 % off", tallies)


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
