"""Scoring the cells that are not on disk yet, through joblib."""

import os
import pickle
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from bearing_core.data.public.catalogue import data_folder
from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark.cells import TESTS, Cell, chosen_tests, plan
from bearing_core.evaluation.benchmark.results import Benchmark
from bearing_core.evaluation.benchmark.setting import Rules, gather
from bearing_core.evaluation.benchmark.store import Store
from bearing_core.evaluation.benchmark.windows import Scores
from bearing_core.evaluation.comparison import as_methods
from bearing_core.models import BASELINE, FIRST_PAPER, RECOMMENDED

DEFAULT_METHODS = (FIRST_PAPER.name, BASELINE.name, RECOMMENDED)
WORTH_WORKERS_CELLS = 10  # fewer cells of built-in methods are done before workers have started


def benchmark(
    methods: Any = DEFAULT_METHODS,
    datasets: Any = None,
    *,
    tests: str | Iterable[str] | None = None,
    shots: int = Rules.shots,
    ways: int | None = None,
    draws: int = Rules.draws,
    seed: int = 0,
    use_speed: bool = True,
    geometry: bool = False,
    speed_error: float = 0.0,
    jobs: int = -1,
    cache: bool | str | os.PathLike[str] = True,
    progress: bool = False,
) -> Benchmark:
    """Score `methods`, as `compare` takes them, on every data set under every test that it supports.

    `datasets` are names, folders or `Dataset`s: one, a list, or a dict by titles. The default, "all", is every public
    rig that is downloaded. With `geometry`, knowledge bases are told the bearing. `speed_error` misstates the speed of
    whole recordings by so many per cent. Finished cells are kept in the folder `cache`, or else in the user's own.
    """
    rules = Rules(shots, ways, draws, seed, bool(use_speed), bool(geometry), speed_error)
    if not (chosen := as_methods(methods)):
        raise InputError("Choose at least one method.")
    if not isinstance(jobs, int) or not jobs:
        raise InputError(f"The number of jobs must be a whole number, or -1 for every core; not {jobs!r}.")
    names = chosen_tests(tests)
    entries, absent = gather(datasets)
    cells = plan(entries, names, chosen, rules)

    store = Store(None if cache is True else cache) if cache else None
    done = {cell: scores for cell in cells if store and (scores := store.get(cell))}
    with tqdm(total=len(cells), initial=len(done), unit="cell", leave=False, disable=not progress) as bar:
        for cell, scores in _scored([cell for cell in cells if cell not in done], jobs):
            done[cell] = scores
            bar.set_description(f"{cell.entry.title}, {TESTS[cell.test].title.lower()}", refresh=False)
            bar.update()
            try:
                if store and "failed" not in scores:  # a failure may not happen again
                    store.put(cell, scores)
            except InputError as error:
                warnings.warn(f"Finished cells are not kept. {error}", stacklevel=2)
                store = None
    result = Benchmark(entries, names, chosen, rules, {cell: done[cell] for cell in cells}, absent)
    if result.table.empty and result.recordings.empty:
        raise InputError(f"Nothing could be scored. {result.left_out['reason'].iloc[-1]}")
    return result


def _scored(cells: list[Cell], jobs: int) -> Iterator[tuple[Cell, Scores]]:
    """Each cell as soon as it is finished."""
    waiting = dict(enumerate(cells))
    worth_it = len(cells) >= WORTH_WORKERS_CELLS or any(cell.method and cell.method.own for cell in cells)
    if worth_it and effective_n_jobs(jobs) > 1:
        calls = [delayed(_in_worker)(number, cell, data_folder().resolve()) for number, cell in waiting.items()]
        with suppress(pickle.PicklingError):  # a method that cannot be sent to a worker runs here instead
            for number, scores in Parallel(jobs, return_as="generator_unordered", batch_size=1)(calls):
                yield waiting.pop(number), scores
    with threadpool_limits(1):
        for cell in waiting.values():
            yield cell, cell.scores()


def _in_worker(number: int, cell: Cell, folder: Path) -> tuple[int, Scores]:
    """A worker reads public recordings itself. If it lacked some, it would quietly score an easier test."""
    if folder.is_dir() and folder != data_folder().resolve():
        os.environ["BEARING_LAB_DATA"] = str(folder)
    for entry in cell.entries:
        here = [record.version for record in entry.rig.records.values() if record.present] if entry.rig else []
        if [size for _, size, _ in here] != [size for _, size, _ in entry.files]:
            raise InputError(f"A worker does not have the same recordings of {entry.title} in {data_folder()}.")
    with threadpool_limits(1):
        return number, cell.scores()
