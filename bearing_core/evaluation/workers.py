"""A server's worker processes, which do its long work on the cores that drawing pages leaves idle.

A call and its data go through a pipe, never through a file, and nothing of a visitor's stays after the call.
"""

import gc
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pickle import PicklingError
from typing import TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

T = TypeVar("T")

MOST_WORKERS = 4  # each holds its own copy of the libraries
NICENESS = 5
# glibc then reuses the memory of temporary arrays, and does not ask the system for it again in every draw.
ALLOCATOR = {"MALLOC_TRIM_THRESHOLD_": str(2**26), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


class Workers:
    """They start at the first call. Until they are up, and for what cannot be sent, the caller does the work."""

    def __init__(self) -> None:
        self.count = min(cpu_count(), MOST_WORKERS)
        self.enabled = False
        # Such work is done one call at a time, so that however many wait, a page finds the interpreter nearly free.
        self.turn = threading.Lock()
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None

    def run(self, call: Callable[[], T], *, send: bool = True) -> T:
        if send and (pool := self._ready_pool()):
            try:
                return pool.submit(call).result()
            except BrokenExecutor:
                self._discard(pool)
            except PicklingError:
                pass
        with self.turn:
            return call()

    def _ready_pool(self) -> ProcessPoolExecutor | None:
        with self._lock:
            if self.enabled and not self._pool:
                self._lifeline = Pipe(duplex=False)
                self._pool = ProcessPoolExecutor(
                    self.count, initializer=_prepare, initargs=self._lifeline[:1], env=ALLOCATOR
                )
                self._started = self._pool.submit(os.getpid)
            return self._pool if self._pool and self._started.done() else None

    def _discard(self, pool: ProcessPoolExecutor) -> None:
        with self._lock:
            if self._pool is pool:
                self._pool = None


def _prepare(lifeline: Connection) -> None:
    threading.Thread(target=_end_with_server, args=(lifeline,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    import bearing_core.evaluation.experiment  # noqa: F401 (and with it the libraries whose threads are limited)

    threadpool_limits(1)
    gc.freeze()


def _end_with_server(lifeline: Connection) -> None:
    """Only the server holds the other end, so the pipe closes however the server ends."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


WORKERS = Workers()
