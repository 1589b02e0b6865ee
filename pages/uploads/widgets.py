"""The widgets through which a visitor's files come in, are accounted for, and go."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from bearing_core.data.readers import SUFFIXES
from bearing_core.data.user.files import OwnFile
from bearing_core.wording import counted, megabytes
from pages.common import state
from pages.common.data import first_choice
from pages.common.settings import OWN
from pages.common.text import as_typed
from pages.uploads import browser, store
from pages.uploads.batch import Batch
from pages.uploads.cleanup import taken
from pages.uploads.visitor import Given, this_visitor

FILE_TYPES = f"Files ending in {', '.join(SUFFIXES)} and the like, or zips of them."
MOST_MESSAGES = 4


def uploader(
    label: str, key: str, take: Callable[[Given], None], remarks: dict[str, str], *, many: bool, help: str
) -> None:
    """Hands uploads to `take` and empties itself, since Streamlit would forget them on another page."""
    turn = st.session_state.setdefault(f"turn-{key}", 0)
    with st.container(key=f"box-{key}"):
        chosen = st.file_uploader(label, accept_multiple_files=many, key=f"upload-{key}-{turn}", help=help)
        remarks |= browser.rejected_files(f"box-{key}")
    if chosen:
        with st.spinner("Reading", show_time=True), this_visitor().lock:
            st.session_state[f"turn-{key}"] += 1
            take([*map(taken, chosen if isinstance(chosen, list) else [chosen])])
        st.rerun()


def batch_uploader(label: str, key: str) -> Batch:
    """The visitor's batch for the purpose `key`, with a box to add to it and the remarks on files that got no row."""
    visitor = this_visitor()
    batch = visitor.batches[key]
    uploader(label, key, partial(visitor.receive, batch), batch.remarks, many=True, help=FILE_TYPES)
    with st.container(gap=None, horizontal_alignment="right"):
        if batch.remarks:
            warn(list(batch.remarks.values()), heading=f"{counted(len(batch.remarks), 'file')} left out")
            st.button("Dismiss", key=f"{key}-dismiss", on_click=batch.remarks.clear, type="tertiary")
    return batch


def warn(messages: Sequence[str], *, heading: str = "") -> None:
    """Past the first few, the messages are folded away."""
    lines = [as_typed(message) for message in messages]
    if lines:
        st.warning("  \n".join(lines[:MOST_MESSAGES]), icon=":material/warning:", title=heading or None)
    if rest := lines[MOST_MESSAGES:]:
        st.expander(f"And {len(rest):,} more").caption("  \n".join(rest))


def ask(files: Sequence[OwnFile]) -> bool:
    """Shows what must be answered before files can be read, once for each kind of question. True if there is any."""
    alike: dict[str, list[OwnFile]] = {}
    for file in files:
        if file.answerable and file.details.label != "":
            alike.setdefault(str(file.problem).replace(file.name, "")[:20], []).append(file)
    for first, *others in alike.values():
        more = f" The same goes for {counted(len(others), 'other file')}." if others else ""
        st.info(f"{as_typed(first.problem)}{more} Answer for all files, or in the table.", icon=":material/help:")
    return bool(alike)


def remove_buttons(key: str, batch: Batch, name: str) -> None:
    st.button("Remove this file", key=f"{key}-remove", on_click=batch.remove, args=(name,), icon=":material/close:")
    with st.popover("Remove all", key=f"{key}-clearing-{batch.edition}"):
        st.button("Yes, remove every file", key=f"{key}-clear", on_click=batch.remove, args=tuple(batch.uploads))


def footer() -> None:
    """The end of every view that takes uploads: how long they are kept, and the button that forgets them."""
    visitor, minutes = this_visitor(), store.keep_seconds() / 60
    with st.container(horizontal=True, vertical_alignment="center", key="footer"):
        st.caption(
            f":material/lock: Your work is kept for {minutes:g} minutes after you leave, and only this browser can "
            f"see it. It takes {megabytes(visitor.held)} of your {megabytes(store.visitor_limit())}.",
            help="It outlasts a reload and a broken connection, but not quitting the browser or a restart of the "
            f"server. If the server is full, work left for {store.SHARE_WHEN_FULL * minutes:g} minutes makes way.",
            width="content",
        )
        if visitor.has_work:
            st.button("Forget my work now", key="forget", on_click=_forget, type="tertiary", icon=":material/delete:")
    browser.keep_presses_fresh()


def _forget() -> None:
    store.forget(browser.secret())
    if (settings := state.current()).dataset == OWN:
        state.adopt(settings.with_dataset(first_choice()))
