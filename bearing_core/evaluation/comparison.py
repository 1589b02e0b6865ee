"""Running many draws: `compare`, and the sweep under it."""

import pickle
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from bearing_core.arrays import whole_number
from bearing_core.data.dataset import Dataset
from bearing_core.errors import InputError
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.experiment import Experiment, Outcome, Trial
from bearing_core.evaluation.scores import Cell, Comparison
from bearing_core.models import Method

FOUR_CLASSIFIERS = ("gra", "agra", "svm", "pso-lssvm")
MAX_DRAWS = 10_000
# Starting worker processes takes a second or two, so shorter work is done sooner without them. Once up, they stay.
WORTH_STARTING_SECONDS, WORTH_WORKERS_SECONDS = 4.0, 1.0
_started: set[int] = set()  # the numbers of workers that have been used


def compare(
    dataset: Dataset,
    *,
    features: str | Sequence[str] = "box",
    classifiers: str | Sequence[str] = FOUR_CLASSIFIERS,
    methods: Any = None,
    shots: int | Iterable[int] = 1,
    ways: int | None = None,
    draws: int = 100,
    seed: int = 0,
    test: str = "same-recording",
    noise: str | None = None,
    snr: float | None = None,
    gain: float | Sequence[float] = 1.0,
    disturb: str = "queries",
    use_speed: bool = True,
    jobs: int = -1,
    progress: bool = False,
) -> Comparison:
    """Score methods on identical draws: every feature set with every classifier, or else the `methods` given.

    `methods` are names or scikit-learn classifiers over windows: one, a list, or a dict by names of your choosing.
    One that fails costs only its own row. With `ways`, each draw takes that many of the classes at random.
    `snr` is in dB, and asks for white noise unless `noise` is "pink". `gain` is a factor, or a low and a high one.
    They reach the test windows alone, unless `disturb` is "both". Without `use_speed`, no method gets the shaft speed.
    """
    if methods is None:
        chosen = [Method.of(f, classifier) for f in _listed(features) for classifier in _listed(classifiers)]
    else:
        chosen = as_methods(methods)
    gains = tuple(map(float, np.atleast_1d(gain)))
    disturbance = Disturbance(
        noise or (None if snr is None else "white"),
        snr or 0.0,
        gains * 2 if len(gains) == 1 else gains,  # type: ignore[arg-type]
        disturb,
    )
    experiment = Experiment(dataset, test, disturbance, seed, ways, use_speed)
    counts = list(shots) if isinstance(shots, Iterable) else [shots]
    result = sweep(experiment, [(method, count) for method in chosen for count in counts], draws, jobs, progress)
    if not result.outcomes:
        raise next(iter(result.failures.values()))
    return result


def as_methods(given: Any) -> list[Method]:
    """From what `compare` takes as its `methods`. Estimators that would share a name are numbered."""
    if isinstance(given, Mapping):
        return [Method.given(method, str(label)) for label, method in given.items()]
    methods, seen = [], Counter[str]()
    for method in dict.fromkeys(map(Method.given, _listed(given))):
        seen[method.name] += 1
        methods.append(Method.given(method, f"{method.name} {seen[method.name]}") if seen[method.name] > 1 else method)
    return methods


def _listed(given: Any) -> list[Any]:
    if isinstance(given, str):
        return given.split(",")
    return list(given) if isinstance(given, Iterable) and not hasattr(given, "fit") else [given]


def sweep(
    experiment: Experiment, cells: Sequence[Cell], draws: int, jobs: int = -1, progress: bool = False, label: str = ""
) -> Comparison:
    """Every draw of every cell. A cell that fails in any draw has no outcomes, and its error is among the failures."""
    if not cells:
        raise InputError("Choose at least one method and one number of shots.")
    whole_number(draws, "The number of draws", 1, MAX_DRAWS)
    if not jobs:
        raise InputError("The number of jobs must not be 0; -1 uses every core.")
    cells = list(dict.fromkeys(cells))
    for _, shots in cells:
        experiment.split.draw(shots, seed=experiment.seed, number=0)  # refuse too many shots before any long work

    bar = tqdm(desc=label, total=len(cells) * draws, unit="draw", leave=False, disable=not progress)
    work = _Sweep(experiment, cells, draws, bar)
    # These matrices are too small for threads to help, and one thread gives the same last digits everywhere.
    with threadpool_limits(1), bar:
        workers = effective_n_jobs(jobs)
        if workers > 1 and _worth_workers(work.seconds_left(), workers):
            _started.add(workers)
            with suppress(pickle.PicklingError):  # a method that cannot be sent to a worker runs here instead
                work.run_in(workers)
        for cell in cells:
            work.run(cell, work.waiting(cell))
    whole = {cell: [done[n] for n in range(draws)] for cell, done in work.done.items() if cell not in work.failures}
    return Comparison(experiment, whole, work.failures)


def _worth_workers(seconds: float, workers: int) -> bool:
    return seconds > (WORTH_WORKERS_SECONDS if workers in _started else WORTH_STARTING_SECONDS)


class _Sweep:
    def __init__(self, experiment: Experiment, cells: list[Cell], draws: int, bar: tqdm) -> None:
        self.experiment, self.draws, self.bar = experiment, draws, bar
        self.done: dict[Cell, dict[int, Outcome]] = {cell: {} for cell in cells}
        self.failures: dict[Cell, InputError] = {}
        self.trials: dict[Method, Trial] = {}
        self.seconds: dict[Cell, float] = {}  # of one draw
        for cell in cells:
            for number in range(draws):
                if experiment.knows(*cell, number):
                    self._keep(cell, [number], [experiment.outcome(*cell, number)])

    def waiting(self, cell: Cell) -> list[int]:
        return [] if cell in self.failures else [n for n in range(self.draws) if n not in self.done[cell]]

    def run(self, cell: Cell, numbers: Sequence[int]) -> None:
        method, shots = cell
        try:
            if self.waiting(cell) and method not in self.trials:
                self.trials[method] = self.experiment.trial(method)
            for number in numbers:
                self._keep(cell, [number], [self.trials[method].run(shots, number)])
        except InputError as error:
            self.failures[cell] = error

    def seconds_left(self) -> float:
        """Judged by running one draw of each cell that has any left."""
        for cell in self.done:
            self.run(cell, [])  # measures the windows, which is done only once
            started = time.perf_counter()
            self.run(cell, self.waiting(cell)[:1])
            self.seconds[cell] = time.perf_counter() - started
        return sum(seconds * len(self.waiting(cell)) for cell, seconds in self.seconds.items())

    def run_in(self, workers: int) -> None:
        size = min(25, -(-self.draws // workers))
        waiting = {cell: self.waiting(cell) for cell in self.done}
        tasks = [(cell, left[at : at + size]) for cell, left in waiting.items() for at in range(0, len(left), size)]
        tasks.sort(key=lambda task: -self.seconds[task[0]] * len(task[1]))  # so that no worker idles long at the end
        # A copy of a trial leaves behind what it has made ready, which is quicker to make again than to send.
        calls = (delayed(_run)(replace(self.trials[method]), shots, numbers) for (method, shots), numbers in tasks)
        for (cell, numbers), batch in zip(tasks, Parallel(workers, return_as="generator")(calls), strict=True):
            if isinstance(batch, InputError):
                self.failures.setdefault(cell, batch)
            else:
                self._keep(cell, numbers, batch)

    def _keep(self, cell: Cell, numbers: Sequence[int], outcomes: Sequence[Outcome]) -> None:
        for number, outcome in zip(numbers, outcomes, strict=True):
            self.done[cell][number] = self.experiment.remember(*cell, number, outcome)
        self.bar.update(len(numbers))


def _run(trial: Trial, shots: int, numbers: Sequence[int]) -> list[Outcome] | InputError:
    try:
        with threadpool_limits(1):
            return [trial.run(shots, number) for number in numbers]
    except InputError as error:
        return error
