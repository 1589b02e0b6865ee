"""How often `locate_fault` is right, silent or wrong, and what it costs: `python -m benchmarks.locate`."""

import tracemalloc
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from bearing_core import FaultOrders, InputError, compare, load_dataset, locate_fault
from bearing_core.data.bearings import GEOMETRIES, PARTS
from bearing_core.features.rhythm import Rhythm
from benchmarks.locate.cases import CONDITIONS, off_speed, outcome, real_cases
from benchmarks.timing import best_seconds
from tests.support.impacts import Machine

MACHINES = 300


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
    sets = [("cwru", {"classes": nine, "load": load}) for load in (0, 2, 3)]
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
