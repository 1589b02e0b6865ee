"""Freeing what Streamlit would keep. It documents no way to, so pyproject.toml pins its minor version for this file."""

import asyncio
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from bearing_core.data.user.archive import LONGEST_NAME
from bearing_core.wording import printable
from pages.uploads import store


def taken(upload: UploadedFile) -> tuple[str, bytes]:
    """An upload's name and content. Streamlit's own copy would stay for as long as the tab is open."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)
    with upload:
        return printable(upload.name[-LONGEST_NAME:]), upload.getvalue()


def _close(session: str) -> None:
    if not (server := get_instance()).is_active_session(session):
        server.close_session(session)


def _close_later(session: str) -> None:
    with suppress(RuntimeError):  # only a disconnection calls this on the server's event loop
        loop = asyncio.get_running_loop()
        # Once it has expired, a session can no longer be closed.
        loop.call_later(st.get_option("server.disconnectedSessionTTL") - 2, _close, session)
        loop.call_later(store.keep_seconds() + 1, store.expire)  # a quiet server has no other occasion to


@st.cache_resource(scope="session", on_release=_close_later, show_spinner=False)
def close_when_abandoned() -> str:
    """A session that merely expires leaves its download buttons behind, and with them all that they refer to."""
    return getattr(get_script_run_ctx(), "session_id", "")
