"""Long work on a shared server: results fill in, visitors take turns, and a moved control drops what is stale."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import streamlit as st

from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment, Outcome
from bearing_core.evaluation.scores import Cell, Comparison
from bearing_core.models import Method
from pages.common.text import as_typed

# One visitor's draws run at a time, so that however many are waiting, a page that only draws itself finds the
# processor nearly free.
_TURN = threading.Lock()
TURN_SECONDS = 0.03
FIRST_FRAME_SECONDS, FRAME_SECONDS = 0.1, 1.0
BUDGET_SECONDS = 60.0

Job = tuple[Experiment, Sequence[Cell]]


class Work(Protocol):
    """Tasks that are done a moment at a time."""

    waiting: list[Any]
    spent: float  # seconds of processor time

    def advance(self) -> None: ...


class _Queue:
    """One method's draws in one experiment, in the order that gives a whole curve soonest."""

    def __init__(self, experiment: Experiment, cells: list[Cell], draws: int, into: dict[Cell, list[Outcome]]) -> None:
        self.experiment, self.into, self.spent = experiment, into, 0.0
        self.failures: dict[Cell, InputError] = {}
        self.waiting = [(cell, number) for number in reversed(range(draws)) for cell in reversed(cells)]
        while self.waiting and experiment.knows(*self.waiting[-1][0], self.waiting[-1][1]):
            self.advance()

    def advance(self) -> None:
        cell, number = self.waiting.pop()
        started = time.thread_time()
        try:
            self.into[cell].append(self.experiment.outcome(*cell, number))
        except InputError as error:
            self.failures[cell], self.into[cell] = error, []
            self.waiting = [task for task in self.waiting if task[0] != cell]
        self.spent += time.thread_time() - started


def fill_in(jobs: Sequence[Job], draws: int, show: Callable[..., None]) -> list[Comparison] | None:
    """Calls `show` with a comparison per job, again and again as they grow. Gives them back once they are whole."""
    if not jobs:
        return []
    outcomes: list[dict[Cell, list[Outcome]]] = [{cell: [] for cell in cells} for _, cells in jobs]
    queues = [
        _Queue(experiment, [cell for cell in cells if cell[0] == method], draws, into)
        for (experiment, cells), into in zip(jobs, outcomes, strict=True)
        for method in dict.fromkeys(method for method, _ in cells)
    ]
    comparisons: list[Comparison] = []

    def draw(_: bool) -> None:
        comparisons[:] = [
            Comparison(
                experiment,
                {cell: list(done) for cell, done in into.items() if done},
                {cell: error for q in queues if q.into is into for cell, error in q.failures.items()},
            )
            for (experiment, _), into in zip(jobs, outcomes, strict=True)
        ]
        if any(comparison.outcomes for comparison in comparisons):
            show(*comparisons)
        for message in dict.fromkeys(str(error) for queue in queues for error in queue.failures.values()):
            st.warning(as_typed(message), icon=":material/warning:")

    whole = work_through(queues, draw, "draws", total=draws * sum(map(len, outcomes)))
    return comparisons if whole and any(comparison.outcomes for comparison in comparisons) else None


def work_through(queues: Sequence[Work], draw: Callable[[bool], None], unit: str, *, total: int = 0) -> bool:
    """Calls `draw` again and again, saying whether the work is whole. Gives False if it had to pause."""
    # A container that is drawn twice keeps what the first drawing had beyond the second, so the last has its own place.
    final, draft, status = st.empty(), st.empty(), st.empty()
    total = total or sum(len(queue.waiting) for queue in queues)
    for _ in _frames(queues):
        left = sum(len(queue.waiting) for queue in queues)
        with (draft if left else final).container():
            draw(not left)
        if not left:
            draft.empty()
            status.empty()
            return True
        status.progress(1 - left / total, f"Filling in: {total - left:,} of {total:,} {unit}")
    with status.container(horizontal=True, vertical_alignment="center"):
        st.info(
            f"That is a long job, so it has paused at {total - left:,} of {total:,} {unit} to leave room for others."
        )
        st.button("Carry on", key="carry-on")
    return False


def fill_in_one(
    experiment: Experiment,
    methods: Sequence[Method],
    shots: Sequence[int],
    draws: int,
    show: Callable[[Comparison], None],
) -> Comparison | None:
    whole = fill_in([(experiment, [(method, count) for method in methods for count in shots])], draws, show)
    return whole[0] if whole else None


def _take_turn(queues: Sequence[Work]) -> None:
    """A moment's work, on the method that has had the least so far."""
    ends = time.monotonic() + TURN_SECONDS
    while busy := [queue for queue in queues if queue.waiting]:
        min(busy, key=lambda queue: queue.spent).advance()
        if time.monotonic() > ends:
            break


def _frames(queues: Sequence[Work]) -> Iterator[None]:
    """Works, and yields whenever the page should be drawn again."""
    next_frame = time.monotonic() + FIRST_FRAME_SECONDS
    _take_turn(queues)  # the first without waiting, so that nobody looks at an empty page while others fill theirs
    while any(queue.waiting for queue in queues) and sum(queue.spent for queue in queues) <= BUDGET_SECONDS:
        if time.monotonic() > next_frame:
            yield
            next_frame = time.monotonic() + FRAME_SECONDS
        st.session_state.get("settings")  # Streamlit ends a run that has gone stale when it touches the session
        if _TURN.acquire(timeout=FRAME_SECONDS / 4):
            try:
                _take_turn(queues)
            finally:
                _TURN.release()
            time.sleep(0.001)  # or this thread would take the lock again before any other woke
    yield
