"""The room that uploads may take: for one visitor, and for all of them together."""

import gc
import threading
import time
from collections.abc import Iterable
from functools import cache
from weakref import WeakSet

import numpy as np
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bearing_core.data.user.archive import megabytes
from bearing_core.errors import InputError

FULL_VISITORS = 5  # the server holds as much as this many visitors at their limit
SWEEP_SECONDS = 2

_COUNTING = threading.Lock()
_SHARES: "WeakSet[Share]" = WeakSet()


class NoRoom(InputError):
    """The visitor or the server is at its limit."""


def visitor_limit() -> int:
    return st.get_option("server.maxUploadSize") * 1_000_000


def bytes_of(arrays: Iterable[np.ndarray]) -> int:
    """A view keeps all of its array alive, and an array counts once however many use it."""
    sizes = {}
    for array in arrays:
        while isinstance(array.base, np.ndarray):
            array = array.base
        sizes[id(array)] = array.nbytes
    return sum(sizes.values())


class Share:
    """One visitor's part of the room. It counts until their session has expired."""

    def __init__(self) -> None:
        context = get_script_run_ctx(suppress_warning=True)
        self.session = context.session_id if context else ""
        self.held = 0
        self.last_seen = time.monotonic()
        with _COUNTING:
            _SHARES.add(self)
            if runtime.exists():
                _start_sweeping()

    def grow_to(self, wanted: int, what: str) -> None:
        limit = visitor_limit()
        if wanted > limit:
            raise NoRoom(
                f"There is no room for {what}: unpacked, your uploads would take {megabytes(wanted)}, and this server "
                f"keeps {megabytes(limit)} for each visitor. Remove some files, or use the command line for large ones."
            )
        with _COUNTING:
            others = sum(share.held for share in _SHARES if share is not self)
            if wanted > self.held and wanted + others > FULL_VISITORS * limit:
                raise NoRoom(
                    f"There is no room for {what} just now, because other visitors' uploads fill this server. "
                    "Please try again in a few minutes."
                )
            self.held = wanted


@cache
def _start_sweeping() -> None:
    threading.Thread(target=_sweep, args=(runtime.get_instance(),), name="upload sweeper", daemon=True).start()


def _sweep(server: runtime.Runtime) -> None:
    """Streamlit drops an expired session only when it stores another, which on a quiet server is never."""
    while True:
        time.sleep(SWEEP_SECONDS)
        if departed := _write_off_departed(server):
            for session in departed:
                server._get_async_objs().eventloop.call_soon_threadsafe(server.close_session, session)
            time.sleep(0.2)
            gc.collect()  # a session is a cycle


def _write_off_departed(server: runtime.Runtime) -> list[str]:
    """The sessions with uploads that are about to expire. One that has expired can no longer be closed."""
    now, patience = time.monotonic(), st.get_option("server.disconnectedSessionTTL") - 2 * SWEEP_SECONDS
    departed = []
    with _COUNTING:
        for share in list(_SHARES):
            if server.is_active_session(share.session):
                share.last_seen = now
            elif share.held and now - share.last_seen > patience:
                departed.append(share.session)
                _SHARES.remove(share)
    return departed
