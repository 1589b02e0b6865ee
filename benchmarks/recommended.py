"""The recommended method's accuracy, declining rates and speed: `python -m benchmarks.recommended [DRAWS]`.

It needs the CWRU and HIT-SM recordings, and uses whichever loads are downloaded. The MFPT row needs
that rig's recordings in the data folder's `mfpt`, and is left out without them.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import fft, signal
from threadpoolctl import threadpool_limits

from bearing_core import load_dataset, make_model, read_recording
from bearing_core.arrays import Floats
from bearing_core.data.dataset import Dataset, Source
from bearing_core.data.public.catalogue import data_folder
from bearing_core.data.recording import Recording
from bearing_core.evaluation.comparison import sweep
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.draws import Draw
from bearing_core.evaluation.experiment import Experiment, Trial
from bearing_core.models import RECOMMENDED, Method
from benchmarks.timing import best_seconds
from tests.support.impacts import Machine

OURS, PAPERS, RHYTHM = (Method.parse(name) for name in (RECOMMENDED, "box:agra", "rhythm"))
NINE_FAULTS = [f"{part} {size} mil" for part in ("Inner", "Ball", "Outer") for size in (7, 14, 21)]
NOISE_SLOPES = {"white": 0, "pink": 1, "brown": 2}


def show(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*titles: str) -> None:
    print()
    show(*titles)
    show(*["---"] * len(titles))


def nine(**options: object) -> Dataset:
    return load_dataset("cwru", classes=NINE_FAULTS, **options)


def mfpt() -> Dataset | None:
    """Both faults at their lightest load, which counts as one condition, and at 200 lb."""
    sources = []
    for part in ("Inner", "Outer"):
        for number, pounds in ((1, 0), (5, 200)):
            path = data_folder() / "mfpt" / f"{part}RaceFault_vload_{number}.mat"
            if not path.exists():
                return None
            sources.append(Source(path.name, part, path, partial(read_recording, path), load=pounds))
    return Dataset("mfpt", "MFPT", tuple(sources), sources[0].read().rate, 8192)


def with_gears(dataset: Dataset) -> Dataset:
    """Simulated gear mesh and mains hum of 0.5 g each, which is louder than most of the faults, in every recording."""

    def read(source: Source) -> Recording:
        recording = dataset.recording(source)
        machine = Machine(rpm=source.rpm, rate=recording.rate, seconds=recording.seconds)
        return replace(recording, samples=recording.samples + 0.5 * (machine.gear_mesh() + machine.hum(50)))

    sources = Experiment(dataset, "other-load").sources
    geared = (replace(source, content=("gears", source.content), read=partial(read, source)) for source in sources)
    return replace(dataset, sources=tuple(geared), related=())


def main_tests() -> dict[str, Experiment]:
    return {
        "Same recording, 11 classes, as published": Experiment(load_dataset("cwru-published-11")),
        "Same recording, 11 classes, at one rate": Experiment(load_dataset("cwru")),
        "Another load": Experiment(nine(), "other-load"),
        "White noise, −4 dB": Experiment(nine(), disturbance=Disturbance("white", -4)),
        "White noise, 0 dB": Experiment(nine(), disturbance=Disturbance("white", 0)),
        "Pink noise, 0 dB": Experiment(nine(), disturbance=Disturbance("pink", 0)),
        "Gain × 0.01 to 100": Experiment(nine(), disturbance=Disturbance(gain=(0.01, 100))),
        "Another speed, HIT-SM": Experiment(load_dataset("hit-sm"), "other-speed"),
        "Location on an unseen bearing": Experiment(nine(), "unseen-bearing"),
    }


def further_tests() -> dict[str, Experiment]:
    return {
        "Another load, fan-end sensor": Experiment(nine(sensor="FE"), "other-load"),
        "Another load, base sensor": Experiment(nine(sensor="BA"), "other-load"),
        "Another load, 4,096 points": Experiment(nine(window=4096), "other-load"),
        "Another load, 700 points": Experiment(nine(window=700), "other-load"),
        "Same recording, 256 points": Experiment(nine(window=256)),
        "Pink noise, −4 dB, at 3 hp": Experiment(nine(load=3), disturbance=Disturbance("pink", -4)),
        "White noise, 0 dB, on the shots too": Experiment(nine(), disturbance=Disturbance("white", 0, side="both")),
        "White noise, 0 dB, HIT-SM": Experiment(load_dataset("hit-sm"), disturbance=Disturbance("white", 0)),
        "Another speed, HIT-SM, 16,384 points": Experiment(load_dataset("hit-sm", window=16_384), "other-speed"),
        "Another speed, HIT-SM at 12.8 kHz": Experiment(
            replace(load_dataset("hit-sm", window=2048), rate=12_800.0), "other-speed"
        ),
        "Another load, simulated": Experiment(load_dataset("simulated"), "other-load"),
        "Another speed, simulated": Experiment(load_dataset("simulated"), "other-speed"),
        "Another load, at 3 kHz": Experiment(replace(nine(window=1024), rate=3000.0), "other-load"),
        "Another load, resampled up to 48 kHz": Experiment(replace(nine(window=8192), rate=48_000.0), "other-load"),
        "Another load, simulated gear mesh and hum added": Experiment(with_gears(nine()), "other-load"),
    } | ({"Another load, MFPT, two classes": Experiment(rig, "other-load")} if (rig := mfpt()) else {})


def draws_of(experiment: Experiment, shots: int, count: int) -> Iterator[Draw]:
    for number in range(count):
        yield from experiment.split.draw(shots, seed=experiment.seed, number=number)


def declined(trial: Trial, draws: Iterator[Draw]) -> float:
    """In per cent of each draw's queries."""
    opened = map(trial.opened, draws)
    return 100 * float(np.mean([model.declines(queries).mean() for model, queries in opened]))


def leaving_out(experiment: Experiment, shots: int, count: int, *, ask_it: bool) -> Iterator[Draw]:
    """Each class is left out in turn. The queries are its windows, or else those of the others."""
    labels = experiment.split.labels
    for draw in draws_of(experiment, shots, count):
        for absent in np.unique(labels):
            asked = (labels[draw.queries] == absent) == ask_it
            yield Draw(draw.references[labels[draw.references] != absent], draw.queries[asked])


def accuracy_table(tests: dict[str, Experiment], draws: int) -> None:
    heading("Test", "Box + AGRA", "Recommended", "With 5 shots", "Declined, 1 shot", "Declined, 5 shots")
    for title, experiment in tests.items():
        cells = [(PAPERS, 1), (OURS, 1), (OURS, 5)]
        scores = sweep(experiment, cells, draws, jobs=1)
        rates = (declined(experiment.trial(OURS), draws_of(experiment, shots, draws)) for shots in (1, 5))
        show(title, *(scores.accuracy(*cell) for cell in cells), *rates)
        if experiment.test == "unseen-bearing":
            rhythm = sweep(experiment, [(RHYTHM, 1), (RHYTHM, 5)], draws, jobs=1)
            show("The same, by the method `rhythm`", "", rhythm.accuracy(RHYTHM, 1), rhythm.accuracy(RHYTHM, 5), "", "")


def left_out_table(draws: int) -> None:
    heading("Declined, one class left out", "That class, 1 shot", "Others", "That class, 5 shots", "Others")
    sets = [load_dataset(name) for name in ("cwru-published-11", "cwru", "hit-sm", "simulated")]
    sets.append(replace(nine(window=8192), rate=48_000.0, title="Nine CWRU faults, resampled up to 48 kHz"))
    for dataset in sets:
        experiment = Experiment(dataset)
        cases = (leaving_out(experiment, shots, draws, ask_it=ask) for shots in (1, 5) for ask in (True, False))
        show(dataset.title, *(declined(experiment.trial(OURS), case) for case in cases))


def healthy_only_table(draws: int) -> None:
    heading("Declined, 5 healthy shots alone", "Faults", "Healthy")
    for dataset in map(load_dataset, ("cwru", "hit-sm", "simulated")):
        experiment = Experiment(dataset)
        healthy = experiment.split.labels == experiment.split.classes.index("Healthy")
        stored = [(d.references[healthy[d.references]], d.queries) for d in draws_of(experiment, 5, draws)]
        cases = ((Draw(shots, asked[healthy[asked] == well]) for shots, asked in stored) for well in (False, True))
        show(dataset.title, *(declined(experiment.trial(OURS), case) for case in cases))


def noisy_shots_table(draws: int) -> None:
    heading("White noise at 0 dB on the one shot alone", "Accuracy", "Declined")
    for dataset in (nine(), load_dataset("hit-sm")):
        experiment = Experiment(dataset, disturbance=Disturbance("white", 0))
        usual = experiment.trial(OURS)
        trial = replace(usual, references=usual.queries, queries=usual.references)
        accuracy = float(np.mean([trial.run(1, number).accuracy for number in range(draws)]))
        show(dataset.title, accuracy, declined(trial, draws_of(experiment, 1, draws)))


def plain_noise(slope: int, length: int) -> Floats:
    spectrum = fft.rfft(np.random.default_rng(slope).standard_normal((200, length)))
    return fft.irfft(spectrum * np.arange(1, spectrum.shape[1] + 1) ** (-slope / 2), length)


def noise_table(draws: int) -> None:
    heading("Plain noise declined, 1 shot", *NOISE_SLOPES)
    for dataset in map(load_dataset, ("cwru", "hit-sm", "simulated")):
        experiment, measure = Experiment(dataset), make_model(rate=dataset.rate)[0]
        models = [experiment.trial(OURS).opened(draw)[0] for draw in draws_of(experiment, 1, draws)]
        noises = (measure.transform(plain_noise(slope, dataset.window)) for slope in NOISE_SLOPES.values())
        show(dataset.title, *(100 * float(np.mean([model.declines(rows) for model in models])) for rows in noises))


def gain_and_offset(draws: int) -> None:
    dataset, chance = load_dataset("cwru-published-11"), np.random.default_rng(0)
    experiment, windows = Experiment(dataset), dataset.windows
    changed = []
    for draw in draws_of(experiment, 1, draws):
        model = make_model(rate=dataset.rate).fit(windows[draw.references], dataset.labels[draw.references])
        queries = windows[draw.queries]
        moved = Disturbance(gain=(0.01, 100)).apply(queries, chance) + chance.uniform(-1000, 1000, (len(queries), 1))
        changed.extend(model.predict(moved) != model.predict(queries))
    print(f"\nGain × 0.01 to 100 and an offset within ±1,000 change {sum(changed)} of {len(changed):,} predictions.")


def speed_table() -> None:
    heading("Points", "Shots", "Queries", "Windows a second", "Time, against `scipy.signal.welch` alone")
    for length, shots, count in ((2048, 1, 4400), (2048, 1, 440), (2048, 20, 440), (256, 1, 4400), (16_384, 1, 440)):
        dataset = load_dataset("simulated", window=length)
        experiment, windows = Experiment(dataset), dataset.windows
        stored = next(draws_of(experiment, shots, 1)).references
        model = make_model(rate=dataset.rate).fit(windows[stored], dataset.labels[stored])
        queries = np.resize(windows, (count, length))
        ours = best_seconds(lambda: model.predict(queries))  # noqa: B023
        welch = best_seconds(lambda: signal.welch(queries, nperseg=256), repeats=3)  # noqa: B023
        show(f"{length:,}", shots, f"{count:,}", f"{round(count / ours, -2):,.0f}", ours / welch)


if __name__ == "__main__":
    DRAWS = int(sys.argv[1]) if sys.argv[1:] else 30
    with threadpool_limits(1):
        accuracy_table(main_tests(), DRAWS)
        gain_and_offset(DRAWS)
        left_out_table(DRAWS)
        healthy_only_table(DRAWS)
        noise_table(DRAWS)
        accuracy_table(further_tests(), DRAWS)
        noisy_shots_table(DRAWS)
        speed_table()
