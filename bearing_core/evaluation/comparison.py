"""Running many draws: `compare`, and the sweep under it."""

import time
from collections.abc import Iterable, Sequence

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from bearing_core.data.dataset import Dataset
from bearing_core.errors import InputError
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.experiment import Experiment, Outcome, Trial
from bearing_core.evaluation.scores import Comparison
from bearing_core.models import Method

FOUR_CLASSIFIERS = ("gra", "agra", "svm", "pso-lssvm")
MAX_DRAWS = 10_000
# Starting worker processes takes a second or two, so shorter work is done sooner without them.
WORTH_WORKERS_SECONDS = 4.0

Cell = tuple[Method, int]


def compare(
    dataset: Dataset,
    *,
    features: str | Sequence[str] = "box",
    classifiers: str | Sequence[str] = FOUR_CLASSIFIERS,
    methods: str | Sequence[str] | None = None,
    shots: int | Iterable[int] = 1,
    draws: int = 100,
    seed: int = 0,
    test: str = "same-recording",
    noise: str | None = None,
    snr: float | None = None,
    gain: float | Sequence[float] = 1.0,
    disturb: str = "queries",
    jobs: int = -1,
    progress: bool = False,
) -> Comparison:
    """Score methods on identical draws: every feature set with every classifier, or else the `methods` named.

    `snr` is in dB, and asks for white noise unless `noise` is "pink". `gain` is a factor, or a low and a high one.
    They reach the test windows alone, unless `disturb` is "both".
    """
    if methods is None:
        chosen = [Method.of(f, classifier) for f in _names(features) for classifier in _names(classifiers)]
    else:
        chosen = [Method.parse(name) for name in _names(methods)]
    gains = tuple(map(float, np.atleast_1d(gain)))
    disturbance = Disturbance(
        noise or (None if snr is None else "white"),
        snr or 0.0,
        gains * 2 if len(gains) == 1 else gains,  # type: ignore[arg-type]
        disturb,
    )
    experiment = Experiment(dataset, test, disturbance, seed)
    counts = list(shots) if isinstance(shots, Iterable) else [shots]
    return sweep(experiment, [(method, count) for method in chosen for count in counts], draws, jobs, progress)


def sweep(
    experiment: Experiment, cells: Sequence[Cell], draws: int, jobs: int = -1, progress: bool = False, label: str = ""
) -> Comparison:
    if not cells:
        raise InputError("Choose at least one method and one number of shots.")
    if not isinstance(draws, int | np.integer) or not 1 <= draws <= MAX_DRAWS:
        raise InputError(f"The number of draws must lie between 1 and {MAX_DRAWS:,}, not {draws!r}.")
    if not jobs:
        raise InputError("The number of jobs must not be 0; -1 uses every core.")
    cells = list(dict.fromkeys(cells))
    for _, shots in cells:
        experiment.split.draw(shots, seed=experiment.seed, number=0)  # refuse too many shots before any long work
    trials = {method: experiment.trial(method) for method, _ in cells}

    bar = tqdm(desc=label, total=len(cells) * draws, unit="draw", leave=False, disable=not progress)
    # These matrices are too small for threads to help, and one thread gives the same last digits everywhere.
    with threadpool_limits(1), bar:
        started = time.perf_counter()
        outcomes = {}
        for cell in cells:
            outcomes[cell] = [experiment.outcome(*cell, 0)]
            bar.update()
        workers = effective_n_jobs(jobs) if (time.perf_counter() - started) * draws > WORTH_WORKERS_SECONDS else 1

        if workers == 1:
            tasks = [(cell, range(number, number + 1)) for cell in cells for number in range(1, draws)]
            batches: Iterable[list[Outcome]] = ([experiment.outcome(*cell, numbers[0])] for cell, numbers in tasks)
        else:
            step = min(10, -(-draws // workers))
            tasks = [(cell, range(n, min(n + step, draws))) for cell in cells for n in range(1, draws, step)]
            run = Parallel(workers, return_as="generator")
            batches = run(delayed(_run)(trials[method], shots, numbers) for (method, shots), numbers in tasks)
        for (cell, _), batch in zip(tasks, batches, strict=True):
            outcomes[cell] += batch
            bar.update(len(batch))
    return Comparison(experiment, outcomes)


def _run(trial: Trial, shots: int, numbers: range) -> list[Outcome]:
    with threadpool_limits(1):
        return [trial.run(shots, number) for number in numbers]


def _names(names: str | Sequence[str]) -> Sequence[str]:
    return names.split(",") if isinstance(names, str) else names
