"""Downloading records from a page. A download runs beside the page's script, so no control can interrupt it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st

from bearing_core.data.public.catalogue import Record
from bearing_core.data.public.recordings import to_download
from bearing_core.wording import counted
from pages.common import state
from pages.common.text import as_typed

DOWNLOAD = "running-download"
REFRESH_SECONDS = 0.5


class _Stopped(Exception):
    """The visitor asked for it."""


@dataclass
class Download:
    records: Sequence[Record]
    started_on: str  # a data set
    then: str | None  # the data set to switch to
    record: Record
    done: int = 0
    stopping: bool = False
    finished: bool = False
    failure: str | None = None

    def run(self) -> None:
        from bearing_core.data.public.download import DownloadError, fetch

        try:
            fetch(self.records, progress=self._progress)
        except DownloadError as error:
            self.record, self.failure = error.record, error.cause
        except _Stopped:
            pass
        finally:
            self.finished = True

    def _progress(self, record: Record, done: int) -> None:
        if self.stopping:
            raise _Stopped
        self.record, self.done = record, done


def download_button(records: Sequence[Record], label: str, *, then: str | None = None, key: str = "download") -> None:
    """Fetches the records that are missing or damaged, if any are, and `then` switches to a data set."""
    if not (wanted := to_download(records)):
        return

    megabytes = max(1, sum(record.bytes for record in wanted) / 1e6)
    label = f"{label} ({counted(len(wanted), 'file')}, {megabytes:,.0f} MB)"
    st.button(
        label, key=key, icon=":material/cloud_download:", on_click=_start, args=(wanted, then), disabled=_is_running()
    )


def _start(records: Sequence[Record], then: str | None) -> None:
    if not _is_running():
        download = st.session_state[DOWNLOAD] = Download(records, state.current().dataset, then, records[0])
        threading.Thread(target=download.run, daemon=True).start()


def _is_running() -> bool:
    return DOWNLOAD in st.session_state and not st.session_state[DOWNLOAD].finished


def show_download() -> None:
    """On every page: how far the visitor's download has come, or why it failed."""
    with st.container(key="downloading"):  # always there, so that what follows keeps its place
        download: Download | None = st.session_state.get(DOWNLOAD)
        if not download:
            return
        if not download.finished:
            _show_progress(download)
        elif download.failure:
            _show_failure(download)
        else:
            del st.session_state[DOWNLOAD]
            if download.then and not download.stopping and state.current().dataset == download.started_on:
                state.adopt(state.current().with_dataset(download.then))
                st.rerun()


@st.fragment(run_every=REFRESH_SECONDS)
def _show_progress(download: Download) -> None:
    if download.finished:
        st.rerun()
    total = sum(record.bytes for record in download.records)
    words = f"Downloading {as_typed(download.record.file)}: {download.done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(download.done / total, "Stopping" if download.stopping else words)
        st.button("Stop", key="stop-download", on_click=setattr, args=(download, "stopping", True))


def _show_failure(download: Download) -> None:
    record = download.record
    st.error(as_typed(f"Could not download {record.file}: {download.failure}."), icon=":material/error:")
    # Both go in code blocks, which are copied exactly; escaped text would hold invisible characters.
    st.caption("To place it by hand, save this address:")
    st.code(record.url, language=None, wrap_lines=True)
    if _is_own_computer():
        st.caption("in this folder:")
        st.code(str(record.path.parent), language=None, wrap_lines=True)
    else:
        st.caption("in this folder inside the server's data folder, whose place `bearing-lab fetch` prints:")
        st.code(record.path.parent.name, language=None)
    with st.container(horizontal=True):
        st.button("Try again", key="retry-download", on_click=_start, args=(download.records, download.then))
        st.button("Dismiss", key="dismiss-download", on_click=st.session_state.pop, args=(DOWNLOAD, None))


def _is_own_computer() -> bool:
    """A server's paths are not for its visitors. Behind a proxy they too seem local, but their address is not."""
    return st.context.ip_address is None and urlsplit(st.context.url or "").hostname in (
        "localhost",
        "127.0.0.1",
        "::1",
    )
