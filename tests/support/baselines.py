"""Baselines from parts of real recordings, for the tests and the benchmarks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bearing_core import Recording
from bearing_core.data.public.recordings import KnownRecording
from bearing_core.diagnosis.baseline import Baseline
from bearing_core.diagnosis.baseline.limits import TUNING, Tuning

RIGS = ("cwru", "hit-sm", "adi")


def part_of(recording: Recording, start: float, end: float) -> Recording:
    count = len(recording.samples)
    return replace(recording, samples=recording.samples[round(start * count) : round(end * count)])


def cases(known: Sequence[KnownRecording], tuning: Tuning = TUNING) -> Iterator[tuple[str, str]]:
    """The kind of each case and its state. A baseline is the first quarter or half of a healthy recording."""
    for sound in (each for each in known if each.record.label == "Healthy"):
        for share in (0.25, 0.5):
            baseline = Baseline.of([part_of(sound.recording, 0, share)], tuning)
            for start, end in ((share, 1), (0.5, 0.75), (0.75, 1)):
                yield "rest", baseline.judge(part_of(sound.recording, start, end)).state
            for other in known:
                # CWRU's stated speeds go with its loads, and differ a little from record to record.
                same = other.record.load == sound.record.load and abs(other.rpm / sound.rpm - 1) < 0.01
                if same and other.part != "healthy":
                    yield "fault", baseline.judge(other.recording).state
                elif other.record.label == "Healthy" and other.rpm != sound.rpm:
                    yield "other speed", baseline.judge(replace(other.recording, load=None)).state
