"""A method's draws as a queue that several threads work off in batches, and that shares work with queues like it."""

import threading
import time
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, takewhile

import numpy as np
from cachetools import LRUCache

from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment, Outcome, Trial
from bearing_core.evaluation.scores import Cell
from bearing_core.evaluation.workers import WORKERS
from bearing_core.memo import SHARED, Memo, digest
from bearing_core.models import Method

BATCH_SECONDS = 0.15
MOST_BYTES_SENT = 32e6  # of features; a method that takes whole windows can have more, and sending them would not pay

Task = tuple[int, int]  # shots, and the number of the draw
Results = list[tuple[Outcome | InputError, float]]  # each with its processor time

_LOCK = threading.RLock()
_KEPT = Memo(megabytes=100)
_UNDER_WAY: set[Hashable] = set()
_DRAW_SECONDS = LRUCache[Hashable, dict[int, float]](2000)  # the latest, by shots


def draw_seconds(experiment: Experiment, method: Method, shots: int) -> float:
    """The processor time that one draw is expected to take."""
    with _LOCK:
        return _guess(_timed(experiment, method), shots)


def _timed(experiment: Experiment, method: Method) -> dict[int, float]:
    with _LOCK:
        return _DRAW_SECONDS.setdefault((experiment.dataset.key, experiment.test, method.key), {})


def _guess(seconds: dict[int, float], shots: int) -> float:
    """From the nearest number of shots that was timed. What was never timed is tried soon."""
    nearest = shots if shots in seconds else min(seconds, key=lambda timed: abs(timed - shots), default=0)
    return seconds.get(nearest, 0.0)


class DrawQueue:
    """Its draws wait in the order that gives a whole curve soonest."""

    def __init__(self, experiment: Experiment, method: Method, shots: Sequence[int], draws: int) -> None:
        self.experiment, self.method = experiment, method
        self.waiting = dict.fromkeys((each, number) for number in range(draws) for each in shots)
        self.spent = 0.0  # seconds of processor time
        self._done: dict[int, dict[int, Outcome]] = {each: {} for each in shots}
        self._failures: dict[int, InputError] = {}
        self._draws = draws
        self._seconds = _timed(experiment, method)
        for task in list(takewhile(lambda task: experiment.knows(method, *task), self.waiting)):
            self._keep(task, experiment.outcome(method, *task))

    @property
    def seconds_left(self) -> float:
        with _LOCK:
            left = {shots: self._draws - len(done) for shots, done in self._done.items() if shots not in self._failures}
            return sum(draws * _guess(self._seconds, shots) for shots, draws in left.items())

    def so_far(self) -> dict[Cell, list[Outcome] | InputError]:
        """For each cell that has any: the outcomes of draws 0, 1, 2 … up to the first gap, or why it failed."""
        with _LOCK:
            return {
                (self.method, shots): self._failures.get(shots)
                or [done[number] for number in takewhile(done.__contains__, count())]
                for shots, done in self._done.items()
                if 0 in done or shots in self._failures
            }

    def advance(self) -> None:
        """One draw, in this thread and at once."""
        with _LOCK:
            task = next(iter(self.waiting))
        started = time.thread_time()
        try:
            self._keep(task, self.experiment.outcome(self.method, *task))
        except InputError as error:
            self._keep(task, error)
        self.spent += time.thread_time() - started

    def advance_batch(self) -> bool:
        """A moment's draws, in a worker. Gives False if all that are left are under way already."""
        with _LOCK:
            free = (task for task in self.waiting if self._claim(task) not in _UNDER_WAY)
            claims, seconds = {}, 0.0
            while seconds < BATCH_SECONDS and (task := next(free, None)):
                claims[task] = self._claim(task)
                seconds += _guess(self._seconds, task[0]) or BATCH_SECONDS / 8
            _UNDER_WAY.update(claims.values())
        try:
            known = [task for task in claims if self.experiment.knows(self.method, *task)]
            for task in known:
                self._keep(task, self.experiment.outcome(self.method, *task))
            if tasks := [task for task in claims if task not in known]:
                self._compute(tasks)
        finally:
            with _LOCK:
                _UNDER_WAY.difference_update(claims.values())
        return bool(claims)

    def _claim(self, task: Task) -> Hashable:
        """With the memo in it, only those who may share a result wait for each other."""
        return self.experiment.dataset.memo, self.experiment.outcome_key(self.method, *task)

    def _compute(self, tasks: list[Task]) -> None:
        started = time.thread_time()
        try:
            trial = self.experiment.trial(self.method)
        except InputError as error:
            for task in tasks:
                self._keep(task, error)
            return
        measuring = time.thread_time() - started
        results = self._in_worker(trial, tasks)
        for task, (result, seconds) in zip(tasks, results, strict=False):
            if isinstance(result, Outcome):
                # An unpickled array keeps two more objects alive, and every garbage collection would visit them.
                result = self.experiment.remember(
                    self.method, *task, replace(result, confusion=result.confusion.copy())
                )
            self._keep(task, result)
            with _LOCK:
                self._seconds[task[0]] = seconds
                self.spent += seconds + measuring / len(results)

    def _in_worker(self, trial: Trial, tasks: list[Task]) -> Results:
        """A worker keeps the features of public data, which can take as long to send as a batch takes to run."""
        if trial.queries.nbytes > MOST_BYTES_SENT or self.experiment.dataset.memo is not SHARED:
            return WORKERS.run(partial(_run, trial, tasks), send=trial.queries.nbytes <= MOST_BYTES_SENT)
        key = digest([self.experiment.features_key(self.method, as_query=side) for side in (False, True)])
        bare = replace(trial, references=np.empty(0), queries=np.empty(0))
        return WORKERS.run(partial(_run_kept, key, bare, tasks)) or WORKERS.run(partial(_run_kept, key, trial, tasks))

    def _keep(self, task: Task, result: Outcome | InputError) -> None:
        shots, number = task
        with _LOCK:
            if isinstance(result, InputError):
                self._failures.setdefault(shots, result)
                self.waiting = dict.fromkeys(other for other in self.waiting if other[0] != shots)
            else:
                self._done[shots][number] = result
                self.waiting.pop(task, None)


def _run_kept(key: str, trial: Trial, tasks: Sequence[Task]) -> Results:
    """Nothing, if the trial came without its features and none are kept."""
    if not trial.queries.size and key not in _KEPT:
        return []
    references, queries = _KEPT.get(key, lambda: (trial.references, trial.queries))
    return _run(replace(trial, references=references, queries=queries), tasks)


def _run(trial: Trial, tasks: Sequence[Task]) -> Results:
    """It stops early if the tasks take far longer than was thought."""
    results: Results = []
    ends = time.thread_time() + 2 * BATCH_SECONDS
    for task in tasks:
        started = time.thread_time()
        try:
            result: Outcome | InputError = trial.run(*task)
        except InputError as error:
            result = error
        results.append((result, time.thread_time() - started))
        if time.thread_time() > ends:
            break
    return results
