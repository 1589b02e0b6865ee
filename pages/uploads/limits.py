"""The memory that uploads may take: for one visitor, and for all of them together."""

from collections.abc import Iterable

import numpy as np
import streamlit as st

from bearing_core.data.user.archive import megabytes
from bearing_core.errors import InputError

FULL_VISITORS = 5  # the server holds as much as this many visitors at their limit


class LimitReached(InputError):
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


def check_limits(what: str, wanted: int, others: int) -> None:
    if wanted > (limit := visitor_limit()):
        raise LimitReached(
            f"There is no memory for {what}: unpacked, your uploads would take {megabytes(wanted)}, and this server "
            f"keeps {megabytes(limit)} for each visitor. Remove some files, or use the command line for large ones."
        )
    if wanted + others > FULL_VISITORS * limit:
        raise LimitReached(f"Other visitors' uploads fill this server, so please try {what} again in a few minutes.")
