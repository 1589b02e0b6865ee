"""Getting a new server ready, while the first browser is still loading the page."""

import ctypes
import platform
import threading
from functools import cache

M_ARENA_MAX = -8  # from glibc's malloc.h


@cache
def warming_up() -> threading.Thread:
    """Started once. Join it before importing the rest: a library that two threads import can end up half made."""
    if platform.libc_ver()[0] == "glibc":
        # Every run of a page is a new thread. Given a heap each, they would hold on to twice the memory.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)
    thread = threading.Thread(target=_get_ready, name="warm-up", daemon=True)
    thread.start()
    return thread


def _get_ready() -> None:
    from threadpoolctl import threadpool_limits

    import bearing_core.plots.scores  # noqa: F401 (it brings in every slow library)
    from bearing_core.data.loading import default_dataset_name

    # Our matrices are small: several BLAS threads per visitor would only fight over the cores. It is set from this
    # thread because threadpoolctl remembers its caller, and would keep a visitor's session for ever.
    threadpool_limits(1)
    default_dataset_name()  # reads the recordings that the first page shows
