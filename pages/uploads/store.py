"""Every visitor's work, in memory, under the secret that their browser holds, within limits of size and time."""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from bearing_core.errors import InputError
from bearing_core.wording import megabytes

FULL_VISITORS = 5  # the server holds as much as this many visitors at their limit
KEEP_VARIABLE = "BEARING_LAB_KEEP_MINUTES"
SHARE_WHEN_FULL = 0.25  # of the time limit: work left for longer makes way when someone present needs its memory
COLLECTION_DELAY = 5  # seconds


class LimitReached(InputError):
    """The visitor or the server is at its limit."""


class Work:
    """What the store knows of a visitor's work."""

    held = 0  # bytes
    last_seen = 0.0


W = TypeVar("W", bound=Work)
_LOCK = threading.Lock()
_KEPT: dict[str, Any] = {}


def visitor_limit() -> int:
    return st.get_option("server.maxUploadSize") * 1_000_000


def keep_seconds() -> float:
    return 60 * float(os.environ.get(KEEP_VARIABLE) or 60)


def bytes_of(arrays: Iterable[np.ndarray]) -> int:
    """A view keeps all of its array alive, and an array counts once however many use it."""
    sizes = {}
    for array in arrays:
        while isinstance(array.base, np.ndarray):
            array = array.base
        sizes[id(array)] = array.nbytes
    return sum(sizes.values())


def kept(secret: str, new: Callable[[], W]) -> W:
    """The work under `secret`, whose time starts again."""
    with _LOCK:
        if secret not in _KEPT or _absent(_KEPT[secret]) > keep_seconds():
            _KEPT[secret] = new()
        _KEPT[secret].last_seen = time.monotonic()
        return _KEPT[secret]


def touch(secret: str) -> None:
    with _LOCK:
        if secret in _KEPT and _absent(_KEPT[secret]) <= keep_seconds():
            _KEPT[secret].last_seen = time.monotonic()


def forget(secret: str) -> None:
    with _LOCK:
        _drop([secret] if secret in _KEPT else [])


def expire() -> None:
    with _LOCK:
        _drop(_absent_for(keep_seconds()))


def _drop(secrets: Iterable[str]) -> None:
    if sum(_KEPT.pop(secret).held for secret in secrets):
        # Data sets and their results refer to each other, and the page that showed them needs a moment to go.
        collection = threading.Timer(COLLECTION_DELAY, gc.collect)
        collection.daemon = True
        collection.start()


def reserve(work: Work, wanted: int, what: str) -> None:
    """Counts `wanted` bytes as the whole of this visitor's work, if the limits allow."""
    if wanted > (limit := visitor_limit()):
        raise LimitReached(
            f"There is no memory for {what}: unpacked, your uploads would take {megabytes(wanted)}, and this server "
            f"keeps {megabytes(limit)} for each visitor. Remove some files, or use the command line for large ones."
        )
    with _LOCK:
        lacking = wanted + sum(other.held for other in _KEPT.values() if other is not work) - FULL_VISITORS * limit
        if wanted > work.held and lacking > 0:
            abandoned = [secret for secret in _absent_for(SHARE_WHEN_FULL * keep_seconds()) if _KEPT[secret].held]
            if sum(_KEPT[secret].held for secret in abandoned) < lacking:
                raise LimitReached(f"Other visitors' uploads fill this server, so try {what} again in a few minutes.")
            while lacking > 0:
                lacking -= _KEPT[abandoned[-1]].held
                _drop([abandoned.pop()])
        work.held = wanted


def _absent(work: Work) -> float:
    return time.monotonic() - work.last_seen


def _absent_for(seconds: float) -> list[str]:
    """The longest absent comes last."""
    absences = sorted((_absent(work), secret) for secret, work in _KEPT.items())
    return [secret for absence, secret in absences if absence > seconds]
