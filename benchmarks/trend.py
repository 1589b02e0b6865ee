"""Baselines and trends: `python -m benchmarks.trend [ims] [rigs] [tuning] [simulated] [speed]`, or all of them."""

import sys
import tempfile
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from bearing_core import read_recording, trend
from bearing_core.data.public import simulation
from bearing_core.data.public.recordings import KnownRecording, known_recordings
from bearing_core.data.public.rigs import RUNS_TO_FAILURE
from bearing_core.diagnosis.baseline import ALARM, NORMAL, Baseline
from bearing_core.diagnosis.baseline.limits import TUNING, Tuning
from bearing_core.diagnosis.trend.examples import example_trend, first_doubling
from bearing_core.diagnosis.trend.parts import with_depths
from benchmarks.timing import best_seconds
from tests.support.baselines import RIGS, cases, part_of

WANDERS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.4)
SOUND_UNTIL, DAMAGED_FROM = 520, 560  # IMS snapshots, model-labelled


@cache
def recordings(rig: str) -> list[KnownRecording]:
    return list(known_recordings(rig, every_sensor=rig == "ims"))


def ims_states(count: int, tuning: Tuning = TUNING, share: float = 1) -> Iterator[tuple[str, int, str]]:
    """Bearing, snapshot and state, with `count` snapshots as the baseline and a `share` of each recording."""
    for sensor in RUNS_TO_FAILURE["ims"].sensors:
        own = [each for each in recordings("ims") if each.sensor == sensor]
        cut = [part_of(each.recording, 0, share) for each in own]
        baseline = Baseline.of(cut[:count], tuning)
        for each, recording in zip(own[count:], cut[count:], strict=True):
            yield sensor, each.record.snapshot or 0, baseline.judge(recording).state


def ims() -> None:
    found = with_depths(example_trend("ims"))
    number = {record.file: record.snapshot for record in RUNS_TO_FAILURE["ims"].records.values()}
    for line, points in found.lines.items():
        alarms = [number[point.file] for point in points if point.state == ALARM]
        last_calm = max(place for place, point in enumerate(points) if point.state != ALARM)
        named = next((f"{point.part} at {number[point.file]}" for point in points if point.part), None)
        doubled = first_doubling(points)
        print(
            f"IMS {line}: first alarm at {alarms[0]}, for good from {number[points[last_calm + 1].file]}, "
            f"part first named: {named}, RMS first doubled at {doubled and number[doubled.file]}"
        )
    for share in (1, 0.1):
        for count in (1, 3, 10):
            states = list(ims_states(count, share=share))
            early = Counter(state for _, snapshot, state in states if snapshot < SOUND_UNTIL)
            first = min(snapshot for sensor, snapshot, state in states if sensor == "1" and state == ALARM)
            print(
                f"  {share:g} s, baseline of {count}: before {SOUND_UNTIL} {dict(early)}; bearing 1's alarm at {first}"
            )


def rigs() -> None:
    for rig in RIGS:
        print(
            rig,
            ", ".join(f"{kind} {state}: {n}" for (kind, state), n in sorted(Counter(cases(recordings(rig))).items())),
        )


def tuning() -> None:
    """The least wander is the middle of the values that make the fewest mistakes on the other rigs."""

    def mistakes(rig: str, tuning: Tuning) -> tuple[int, int]:
        if rig != "ims":
            wrong = [
                (kind == "rest") != (state == NORMAL)
                for kind, state in cases(recordings(rig), tuning)
                if kind != "other speed"
            ]
        else:
            wrong = [
                (snapshot < SOUND_UNTIL) != (state == NORMAL)
                for count in (1, 10)
                for sensor, snapshot, state in ims_states(count, tuning)
                if snapshot < SOUND_UNTIL or (sensor == "1" and snapshot >= DAMAGED_FROM)
            ]
        return sum(wrong), len(wrong)

    table = {rig: [mistakes(rig, replace(TUNING, wander=each)) for each in WANDERS] for rig in (*RIGS, "ims")}
    print("Mistakes at a least wander of", WANDERS, "dB")
    for left_out, own in table.items():
        others = np.sum([[wrong for wrong, _ in row] for rig, row in table.items() if rig != left_out], axis=0)
        best = np.flatnonzero(others == others.min())
        chosen = best[len(best) // 2]
        print(
            f"  {left_out}: {[wrong for wrong, _ in own]} of {own[0][1]}; the others choose {WANDERS[chosen]}", end=""
        )
        print(f", which makes {own[chosen][0]} here")


def simulated() -> None:
    for seconds, wander in ((1, 1), (1, 2), (0.1, 1)):
        machine = [simulation.snapshot(number, seed=1, seconds=seconds, wander=wander) for number in range(1010)]
        for count in (1, 3, 10):
            baseline = Baseline.of(machine[:count])
            states = Counter(baseline.judge(recording).state for recording in machine[10:])
            print(f"1,000 simulated healthy, {seconds:g} s, wander × {wander}, baseline of {count}: {dict(states)}")


def speed() -> None:
    """The second half wears out, so that envelopes are examined too."""
    with tempfile.TemporaryDirectory() as temporary:
        for suffix in ("csv", "wav"):
            (folder := Path(temporary, suffix)).mkdir()
            paths = [folder / f"{number}.{suffix}" for number in range(1000)]
            for number, path in enumerate(paths):
                wear = simulation.wear_at(number * simulation.RUN_SNAPSHOTS // len(paths))
                samples = simulation.snapshot(number, wear=wear).samples.astype(np.float32)
                if suffix == "wav":
                    wavfile.write(path, int(simulation.RATE), samples)
                else:
                    path.write_text("\n".join(map("{:.5f}".format, samples.tolist())))
            _time(paths)


def _time(paths: list[Path]) -> None:
    def follow(files: list[Path], bearing: str | None = None) -> None:
        trend(files, rate=simulation.RATE, rpm=simulation.SPEEDS[0], bearing=bearing)

    def read() -> None:
        for path in paths:
            read_recording(path, rate=simulation.RATE)

    reading, plain = best_seconds(read, 3), best_seconds(lambda: follow(paths), 3)
    located, quarter = best_seconds(lambda: follow(paths, "6205"), 3), best_seconds(lambda: follow(paths[::4]), 3)
    tracemalloc.start()
    follow(paths)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"1,000 one-second {paths[0].suffix} files: reading {reading:.2f} s; trend {plain / reading:.2f} × that, "
        f"{located / reading:.2f} × with a bearing; {plain / quarter:.1f} × the time of 250; peak {peak / 1e6:.1f} MB, "
        f"where all samples would take {len(paths) * simulation.RATE * 8 / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ims, rigs, tuning, simulated, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
