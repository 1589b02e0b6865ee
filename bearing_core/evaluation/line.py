"""The line in which all visitors' draws wait for the workers. The job that is nearest to its end goes first."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field

from bearing_core.evaluation.batches import DrawQueue
from bearing_core.evaluation.workers import WORKERS

AGEING_SECONDS = 60.0  # of waiting, after which a job counts as half as long, so that a long one gets its turn too
IDLE_SECONDS = 0.03


@dataclass(eq=False)
class Job:
    queues: Sequence[DrawQueue]
    joined: float = field(default_factory=time.monotonic)
    ended: Future[None] = field(default_factory=Future)  # also with whatever a batch raised

    def length(self, now: float) -> float:
        return sum(queue.seconds_left for queue in self.queues) / (1 + (now - self.joined) / AGEING_SECONDS)

    def advance(self) -> bool:
        """A batch of the method that has had the least so far. Gives False if all that is left is under way."""
        return any(queue.advance_batch() for queue in sorted(self.queues, key=lambda queue: queue.spent))


class Line:
    """Sharing the time equally would make every job slow. Shortest first gives the least mean wait."""

    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self._jobs: list[Job] = []
        self._serving = 0
        self._lock = threading.Lock()

    @contextmanager
    def joined(self, queues: Sequence[DrawQueue]) -> Iterator[Future[None]]:
        """The queues are worked off until they are empty, or until the caller leaves."""
        job = Job(queues)
        with self._lock:
            self._jobs.append(job)
            while self._serving < self.at_once:
                self._serving += 1
                threading.Thread(target=self._serve, name="batches", daemon=True).start()
        try:
            yield job.ended
        finally:
            self._end(job)

    def _end(self, job: Job, error: Exception | None = None) -> None:
        with self._lock:
            if job in self._jobs:
                self._jobs.remove(job)
                job.ended.set_exception(error) if error else job.ended.set_result(None)

    def _serve(self) -> None:
        while self._serve_once():
            pass

    def _serve_once(self) -> bool:
        with self._lock:
            if not (jobs := list(self._jobs)):
                self._serving -= 1
                return False
        now = time.monotonic()
        for job in sorted(jobs, key=lambda job: job.length(now)):
            try:
                advanced = job.advance()
            except Exception as error:
                self._end(job, error)
                return True
            if not any(queue.waiting for queue in job.queues):
                self._end(job)
            if advanced:
                return True
        time.sleep(IDLE_SECONDS)  # the last draws are under way already
        return True


LINE = Line(WORKERS.count + 1)  # one batch more than there are workers is under way, so that none of them idles
