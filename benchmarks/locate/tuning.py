"""Choose the constants of `locate_fault` with each rig left out: `python -m benchmarks.locate.tuning`.

Settings are drawn at random from wide ranges. For each rig, the one that does best on the other rigs is scored on it.
Then each constant is removed in turn.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from typing import Any

import numpy as np

from bearing_core.diagnosis.locate.judge import judge
from bearing_core.diagnosis.locate.recording import highest_order
from bearing_core.diagnosis.locate.spectra import measure
from bearing_core.diagnosis.locate.tuning import TUNING, Tuning
from benchmarks.locate.cases import SOUND, Case, noisy, off_speed, outcome, pieces, real_cases

SETTINGS = 96
STEEPNESS = 12  # a score 20 % over the threshold counts as nine tenths of an answer, and as far under it as a tenth
WRONG_COST = 10  # a wrong part or a false alarm costs as much as so many right answers earn
CHOICES: dict[str, tuple[float, ...]] = {
    "tone_limit": (3, 5, 8),
    "segment_turns": (32, 64),
    "line_tolerance": (0.09, 0.13, 0.18),
    "harmonic_decay": (0.15, 0.25, 0.4),
    "unexpected": (0.6, 0.72, 0.8),
    "modulated": (0.88, 0.94, 0.97),
    "signal_weight": (0.2, 0.45, 0.7),
    "speed_penalty": (0.03, 0.07, 0.15),
    "least_lead": (0.02, 0.05, 0.1),
    "least_depth": (0.15, 0.2, 0.25),
    "strong_depth": (0.25, 0.35, 0.5),
}
REMOVED = {
    "tone_limit": 1e6,
    "segment_turns": 400,
    "harmonic_decay": 0,
    "unexpected": 1,
    "modulated": 1,
    "signal_weight": 0,
    "speed_penalty": 0,
    "least_lead": 1e-9,
    "least_depth": 0,
    "strong_depth": TUNING.least_depth,
}
Tally = dict[str, Counter[str]]  # per rig


def trials() -> list[tuple[bool, Case]]:
    """Each recording as it is (True), and under one stress each. IMS's many sound snapshots are thinned."""
    found = []
    for number, case in enumerate(real_cases()):
        if case.rig == "ims" and case.group == SOUND and number % 3:
            continue
        stressed = off_speed(case, (0.92, 1.08)[number % 2])
        if case.nearest:
            found.append((True, case))
            stressed += (noisy(case), pieces(case, turns=20)[:1])[number // 2 % 2]
        found += [(False, version) for version in stressed]
    return found


def counted(settings: list[Tuning], trial: tuple[bool, Case]) -> list[Counter[str]]:
    """What each setting makes of one recording."""
    plain, case = trial
    shaft, measured, results = (case.rpm or 0) / 60, {}, []
    for tuning in settings:
        if (key := (tuning.tone_limit, tuning.segment_turns)) not in measured:
            highest = highest_order(case.orders) * shaft
            measured[key] = measure(case.samples, rate=case.rate, shaft=shaft, highest=highest, tuning=tuning)
        found = judge(measured[key], rate=case.rate, shaft=shaft, orders=case.orders, stretch=(0, 0), tuning=tuning)
        false_alarm = bool(found.impacts and not case.part)
        result = "wrong" if false_alarm else outcome(found.location, case.part)
        counts = Counter({result: 1, "faults": int(case.group == case.rig)})
        counts.update({f"plain {name}": count for name, count in counts.items() if plain})
        # Counts alone would tie a setting that only just avoids a wrong answer with one that has a margin.
        named = {part: 1 - 1 / (1 + score**STEEPNESS) for part, score in found.scores.items()}
        counts["merit"] = named.pop(case.part, 0) - WRONG_COST * max(false_alarm, *named.values(), 0)
        results.append(counts)
    return results


def tallies(settings: list[Tuning]) -> list[Tally]:
    results: list[Tally] = [defaultdict(Counter) for _ in settings]
    asked = trials()
    with Pool() as pool:
        for (_, case), found in zip(asked, pool.imap(partial(counted, settings), asked), strict=True):
            for tally, counts in zip(results, found, strict=True):
                tally[case.rig.removesuffix("-fan")].update(counts)  # both ends of one motor
    return results


def merit(tally: Tally, *, without: str) -> float:
    return sum(counts["merit"] / max(counts["faults"], 1) for rig, counts in tally.items() if rig != without)


def cell(counts: Counter[str], prefix: str = "") -> str:
    return f"{counts[prefix + 'right']} of {counts[prefix + 'faults']}, {counts[prefix + 'wrong']} wrong"


def main() -> None:
    rng = np.random.default_rng(0)
    choices: list[dict[str, Any]] = [
        {name: values[rng.integers(len(values))] for name, values in CHOICES.items()} for _ in range(SETTINGS)
    ]
    drawn = [Tuning(**choice) for choice in choices]
    lacking = [replace(TUNING, **{name: value}) for name, value in REMOVED.items()]
    shipped, *others = tallies([TUNING, *drawn, *lacking])

    print("| Rig left out | Whole recordings | With the stresses | Shipped constants, with the stresses |")
    for rig in shipped:
        best = max(range(SETTINGS), key=lambda number: merit(others[number], without=rig))
        print(f"| {rig} | {cell(others[best][rig], 'plain ')} | {cell(others[best][rig])} | {cell(shipped[rig])} |")
        print(f"  chosen: {choices[best]}")

    print(f"\nChange in right / wrong answers\n| Without | {' | '.join(shipped)} |")
    for name, tally in zip(REMOVED, others[SETTINGS:], strict=True):
        changes = (
            " / ".join(f"{tally[rig][kind] - shipped[rig][kind]:+}" for kind in ("right", "wrong")) for rig in shipped
        )
        print(f"| `{name}` | {' | '.join(changes)} |")


if __name__ == "__main__":
    main()
