"""Long work on a shared server: first results come first, and a moved control drops stale work."""

import time
from collections.abc import Callable, Sequence, Sized
from concurrent.futures import wait
from typing import Protocol

import streamlit as st

from bearing_core.errors import InputError
from bearing_core.evaluation.batches import DrawQueue
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.line import LINE
from bearing_core.evaluation.scores import Cell, Comparison
from bearing_core.evaluation.workers import WORKERS
from bearing_core.models import Method
from pages.common.text import as_typed

TURN_SECONDS = 0.03
FIRST_FRAME_SECONDS, FRAME_SECONDS = 0.1, 1.0
WAIT_SECONDS = 0.25  # at most, before a run looks whether it has gone stale
BUDGET_SECONDS = 60.0
BUSY = "The server is busy, so everyone's first results come first, and long averages wait for short ones."

_FILLING: set[object] = set()  # a token for each run that is filling in

Job = tuple[Experiment, Sequence[Cell]]


class Work(Protocol):
    """Tasks that are done a moment at a time."""

    spent: float  # seconds of processor time

    @property
    def waiting(self) -> Sized: ...

    def advance(self) -> None: ...


def is_busy() -> bool:
    return len(_FILLING) > LINE.at_once


def fill_in(
    jobs: Sequence[Job], draws: int, show: Callable[..., None], *, answered: bool = False
) -> list[Comparison] | None:
    """Calls `show` with a comparison per job, again and again as they grow. Gives them back once they are whole.

    If the page has `answered` with a result of its own, a busy server lets the first of these wait its turn.
    """
    if not jobs:
        return []
    by_job = [
        [
            DrawQueue(experiment, method, [shots for other, shots in cells if other == method], draws)
            for method in dict.fromkeys(method for method, _ in cells)
        ]
        for experiment, cells in jobs
    ]
    queues = [queue for own in by_job for queue in own]
    comparisons: list[Comparison] = []

    def draw(_: bool) -> None:
        comparisons[:] = map(_so_far, jobs, by_job)
        if any(comparison.outcomes for comparison in comparisons):
            show(*comparisons)
        for message in dict.fromkeys(str(error) for each in comparisons for error in each.failures.values()):
            st.warning(as_typed(message), icon=":material/warning:")

    # The first draws are made without waiting, so that nobody looks at an empty page while others fill theirs.
    if not is_busy():
        _take_turn(queues)
    elif not answered and not any(queue.so_far() for queue in queues):
        _take_turn(queues, 0)
    with LINE.joined(queues) as ended:

        def step(patience: float) -> None:
            if wait([ended], patience).done:
                ended.result()

        total = draws * sum(len(set(cells)) for _, cells in jobs)
        whole = _show_frames(queues, step, draw, "draws", total, answered=answered)
    return comparisons if whole and any(comparison.outcomes for comparison in comparisons) else None


def fill_in_one(
    experiment: Experiment,
    methods: Sequence[Method],
    shots: Sequence[int],
    draws: int,
    show: Callable[[Comparison], None],
    *,
    answered: bool = False,
) -> Comparison | None:
    cells = [(method, count) for method in methods for count in shots]
    whole = fill_in([(experiment, cells)], draws, show, answered=answered)
    return whole[0] if whole else None


def work_through(queues: Sequence[Work], draw: Callable[[bool], None], unit: str) -> bool:
    """Work in the page's own thread. Calls `draw` again and again, saying whether it is whole; False if it paused."""

    def step(patience: float) -> None:
        if WORKERS.turn.acquire(timeout=patience):
            try:
                _take_turn(queues)
            finally:
                WORKERS.turn.release()
            time.sleep(0.001)  # or this thread would take the lock again before any other woke

    total = _left(queues)
    _take_turn(queues)
    return _show_frames(queues, step, draw, unit, total)


def _so_far(job: Job, queues: Sequence[DrawQueue]) -> Comparison:
    (experiment, cells), found = job, {cell: each for queue in queues for cell, each in queue.so_far().items()}
    return Comparison(
        experiment,
        {cell: done for cell in cells if isinstance(done := found.get(cell), list)},
        {cell: error for cell in cells if isinstance(error := found.get(cell), InputError)},
    )


def _left(queues: Sequence[Work]) -> int:
    return sum(len(queue.waiting) for queue in queues)


def _take_turn(queues: Sequence[Work], seconds: float = TURN_SECONDS) -> None:
    """A moment's work, on the method that has had the least so far."""
    ends = time.monotonic() + seconds
    while busy := [queue for queue in queues if queue.waiting]:
        min(busy, key=lambda queue: queue.spent).advance()
        if time.monotonic() >= ends:
            break


def _frame_seconds() -> float:
    """However many runs are filling in, together they draw only a few frames a second."""
    return FRAME_SECONDS * max(1, len(_FILLING) / LINE.at_once)


def _show_frames(
    queues: Sequence[Work],
    step: Callable[[float], None],
    draw: Callable[[bool], None],
    unit: str,
    total: int,
    *,
    answered: bool = False,
) -> bool:
    # A container that is drawn twice keeps what the first drawing had beyond the second, so the last has its own place.
    final, draft, status = st.empty(), st.empty(), st.empty()
    next_frame, drawn_at = time.monotonic() + (0 if is_busy() else FIRST_FRAME_SECONDS), None
    if answered and is_busy():
        status.progress(0, BUSY)
        next_frame += _frame_seconds()
    _FILLING.add(token := object())
    try:
        while left := _left(queues):
            paused = sum(queue.spent for queue in queues) > BUDGET_SECONDS
            if paused or (left != drawn_at and time.monotonic() >= next_frame):
                with draft.container():
                    draw(False)
                if paused:
                    with status.container(horizontal=True, vertical_alignment="center"):
                        done = f"{total - left:,} of {total:,} {unit}"
                        st.info(f"That is a long job, so it has paused at {done} to leave room for others.")
                        st.button("Carry on", key="carry-on")
                    return False
                words = f"Filling in: {total - left:,} of {total:,} {unit}"
                status.progress(1 - left / total, f"{words}. {BUSY}" if is_busy() else words)
                next_frame, drawn_at = time.monotonic() + _frame_seconds(), left
            st.session_state.get("settings")  # Streamlit ends a run that has gone stale when it touches the session
            step(WAIT_SECONDS if drawn_at or is_busy() else FIRST_FRAME_SECONDS)
    finally:
        _FILLING.remove(token)
    with final.container():
        draw(True)
    draft.empty()
    status.empty()
    return True
