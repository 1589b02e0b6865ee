"""How a diagnosis grows with its recording, and how fast refusals come: `python -m benchmarks.diagnose`."""

import tempfile
import tracemalloc
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from bearing_core import InputError, KnowledgeBase, Recording, load_dataset
from bearing_core.data.public.simulation import FAULTS, SimulatedRun, simulate
from bearing_core.data.user.files import files_in
from bearing_core.data.user.folders import FOLDER_LIMIT
from bearing_core.data.user.table import Details
from bearing_core.diagnosis.files import FileDiagnosis, examine
from benchmarks.timing import best_seconds

RATE = 51_200
MACHINE = Details(rpm=1800, bearing="6205")
UPLOAD_LIMIT = 100_000_000


def at_rate(run: SimulatedRun, seconds: float, seed: int) -> Recording:
    """The simulated rig, repeated to any length, under sensor noise that fills the upper bands."""
    samples = np.resize(simulate(run).at_rate(RATE).samples, int(seconds * RATE))
    return Recording(samples + np.random.default_rng(seed).normal(0, 0.02, len(samples)), RATE)


def write(path: Path, recording: Recording) -> Path:
    path.parent.mkdir(exist_ok=True)
    wavfile.write(path, RATE, recording.samples.astype(np.float32))
    return path


def cost(function: Callable[[], object]) -> tuple[float, float]:
    """Processor seconds, and the most megabytes held at once."""
    seconds = best_seconds(function, 2)
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def diagnose(path: Path, base: KnowledgeBase) -> FileDiagnosis:
    finding = examine(next(files_in([path], MACHINE, FOLDER_LIMIT)), base)
    assert finding.record()["agreement"] == "agree", finding
    return finding


def refuse(attempt: Callable[[], object]) -> None:
    try:
        attempt()
    except InputError:
        return
    raise AssertionError("it was accepted")


def main(folder: Path) -> None:
    print(f"Simulated data: WAV at {RATE:,} Hz; 11 classes of 10 shots; knowledge base and envelope")
    for seed, fault in enumerate(FAULTS):
        write(folder / "rig" / f"{SimulatedRun(*fault).label} bearing.wav", at_rate(SimulatedRun(*fault), 6, seed))
    base = KnowledgeBase.from_dataset(load_dataset(folder / "rig"))
    costs = {}
    for seconds in (6, 60, 600):
        path = write(folder / "asked.wav", at_rate(SimulatedRun("inner", 14, load=1.0), seconds, 99))
        time, memory = costs[seconds] = cost(partial(diagnose, path, base))
        before = costs.get(seconds // 10)
        growth = f"; {time / before[0]:.1f}× and {memory / before[1]:.1f}× a tenth of it" if before else ""
        print(f"Diagnosing {seconds} s: {time:.2f} s, {memory:.0f} MB{growth}")

    dataset, short = load_dataset("simulated"), simulate(SimulatedRun("inner", 14, load=1.0), seed=99)
    short, chance = Recording(short.samples[: int(short.rate)], short.rate), np.random.default_rng(0)
    times = []
    for shots in (36, 1000):
        chosen = np.resize(chance.permutation(len(dataset.labels)), shots)
        windows = dataset.windows[chosen] + chance.normal(0, 0.01, (shots, dataset.window))
        sized = KnowledgeBase.from_windows(windows, dataset.labels[chosen], rate=dataset.rate)
        times.append(best_seconds(partial(sized.diagnose, short)))
    print(
        f"A file of 1 s against 1,000 shots: {times[1] * 1e3:.0f} ms, {times[1] / times[0]:.1f}× as long as against 36"
    )

    bomb = folder / "bomb.zip"
    with (
        zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.csv", "w") as file,
    ):
        for _ in range(1000):
            file.write(bytes(1_000_000))
    others: dict[str, Callable[[], object]] = {
        "Learning from 11 files of 6 s": lambda: KnowledgeBase.from_dataset(load_dataset(folder / "rig")),
        "Opening that knowledge base": partial(lambda saved: KnowledgeBase.from_bytes(saved).fitted(), base.to_bytes()),
        "Refusing a zip that unpacks to 1 GB": partial(refuse, lambda: load_dataset(bomb, limit=UPLOAD_LIMIT)),
        "Refusing it as a knowledge base": partial(refuse, lambda: KnowledgeBase.load(bomb)),
    }
    for what, function in others.items():
        time, memory = cost(function)
        print(f"{what}: {time / costs[6][0]:.2f}× the time of diagnosing 6 s, {memory:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
