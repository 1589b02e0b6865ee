"""The one clock of the benchmarks."""

import time
import timeit
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def best_seconds(function: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of `repeats` calls, on one thread, so that a busy machine leaves ratios as they are."""
    with threadpool_limits(1):
        return min(timeit.repeat(function, timer=time.process_time, repeat=repeats, number=1))
