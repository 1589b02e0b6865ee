"""A method's draws as a queue that several threads work off in batches, and that shares work with queues like it."""

import threading
import time
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import count, islice, takewhile

from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment, Outcome, Trial
from bearing_core.evaluation.scores import Cell
from bearing_core.evaluation.workers import WORKERS
from bearing_core.models import Method

BATCH_SECONDS = 0.15
MOST_BYTES_SENT = 32e6  # of features; a method that takes whole windows can have more, and sending them would not pay

Task = tuple[int, int]  # shots, and the number of the draw

_LOCK = threading.RLock()
_UNDER_WAY: set[Hashable] = set()


class DrawQueue:
    """Its draws wait in the order that gives a whole curve soonest."""

    def __init__(self, experiment: Experiment, method: Method, shots: Sequence[int], draws: int) -> None:
        self.experiment, self.method = experiment, method
        self.waiting = dict.fromkeys((each, number) for number in range(draws) for each in shots)
        self.spent = 0.0  # seconds of processor time
        self._done: dict[int, dict[int, Outcome]] = {each: {} for each in shots}
        self._failures: dict[int, InputError] = {}
        self._size = 8
        for task in list(takewhile(lambda task: experiment.knows(method, *task), self.waiting)):
            self._keep(task, experiment.outcome(method, *task))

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
            claims = {task: self._claim(task) for task in islice(free, self._size)}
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
        results, seconds = WORKERS.run(partial(_run, trial, tasks), send=trial.queries.nbytes <= MOST_BYTES_SENT)
        for task, result in zip(tasks, results, strict=False):
            if isinstance(result, Outcome):
                self.experiment.remember(self.method, *task, result)
            self._keep(task, result)
        with _LOCK:
            self._size = max(2 * len(results), round(len(results) * BATCH_SECONDS / max(seconds, 0.01)))
            self.spent += measuring + seconds

    def _keep(self, task: Task, result: Outcome | InputError) -> None:
        shots, number = task
        with _LOCK:
            if isinstance(result, InputError):
                self._failures.setdefault(shots, result)
                self.waiting = dict.fromkeys(other for other in self.waiting if other[0] != shots)
            else:
                self._done[shots][number] = result
                self.waiting.pop(task, None)


def _run(trial: Trial, tasks: Sequence[Task]) -> tuple[list[Outcome | InputError], float]:
    """As many of the tasks as fit into a batch, and the processor time that they took."""
    results: list[Outcome | InputError] = []
    started = time.thread_time()
    for task in tasks:
        try:
            results.append(trial.run(*task))
        except InputError as error:
            results.append(error)
        if time.thread_time() - started > BATCH_SECONDS:
            break
    return results, time.thread_time() - started
