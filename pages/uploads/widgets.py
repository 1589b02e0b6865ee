"""The widgets through which a visitor's files come in and are described."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from bearing_core.data.bearings import GEOMETRIES
from bearing_core.data.readers import SUFFIXES, FileContents
from bearing_core.data.units import ACCELERATION
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.folders import LONGEST_LABEL
from bearing_core.data.user.table import Details, as_table
from bearing_core.errors import InputError
from pages.common.text import as_typed
from pages.uploads.cleanup import taken
from pages.uploads.visitor import UploadedFiles, this_visitor

Take = Callable[[Iterable[tuple[str, bytes]]], list[str]]  # gives what it refused

FILE_TYPES = f"Files ending in {', '.join(SUFFIXES)}, or zips of them. Nobody else on this server can see them."
BEARING_HELP = (
    f"A name ({', '.join(GEOMETRIES)}); its fault orders, as `inner=5.42, outer=3.58, ball=4.71, cage=0.398` "
    "(or `ball_spin=2.36`, as most datasheets have it); or its geometry, as `elements=9, element_diameter=7.94, "
    "pitch_diameter=39.04`."
)
MOST_MESSAGES = 4
MOST_CHANNELS = 200
MOST_TYPED = 200


def uploader(label: str, key: str, take: Take, *, many: bool = True, help: str = FILE_TYPES) -> None:
    """Hands uploads to `take` and empties itself, since Streamlit would forget them on another page."""
    visitor = this_visitor()
    chosen = st.file_uploader(label, accept_multiple_files=many, key=f"upload-{key}-{visitor.turns[key]}", help=help)
    if chosen:
        with st.spinner("Reading", show_time=True), visitor.lock:
            visitor.turns[key] += 1
            visitor.refusals[key] = take([*map(taken, chosen if isinstance(chosen, list) else [chosen])])
        st.rerun()
    warn(visitor.refusals.get(key, ()))


def warn(messages: Sequence[str]) -> None:
    lines = [as_typed(message) for message in messages[:MOST_MESSAGES]]
    if len(messages) > MOST_MESSAGES:
        lines.append(f"And {len(messages) - MOST_MESSAGES:,} more.")
    if lines:
        st.warning("  \n".join(lines), icon=":material/warning:")


def _channels(batch: UploadedFiles, *, least: int) -> list[str]:
    readable = (upload.contents for upload in batch.uploads.values() if isinstance(upload.contents, FileContents))
    names = (channel.name for contents in readable if len(contents.channels) >= least for channel in contents.channels)
    return list(dict.fromkeys(names))[:MOST_CHANNELS]


def _kept(key: str, name: str) -> dict:
    return {"key": f"{key}-{name}", "persist_state": "session", "width": 160}


def _number(label: str, key: str, name: str) -> float | None:
    return st.number_input(label, 0.001, 1e8, None, 100.0, "%g", placeholder="From the file", **_kept(key, name))


def signal_inputs(key: str, batch: UploadedFiles) -> Details:
    """The rate, unit and channel of every file that does not say its own."""
    rate = _number("Sampling rate (Hz)", key, "rate")
    unit = st.selectbox("Unit", ACCELERATION, index=None, placeholder="From the file", **_kept(key, "unit"))
    channels = _channels(batch, least=2)
    channel = st.selectbox("Channel", channels, index=None, **_kept(key, "channel")) if channels else None
    return Details(rate=rate, unit=unit, channel=channel)


def machine_inputs(key: str) -> Details:
    """The speed and bearing of every file that does not say its own."""
    details = Details(rpm=_number("Shaft speed (rpm)", key, "rpm"))
    bearing = st.text_input("Bearing", placeholder="Such as 6205", help=BEARING_HELP, **_kept(key, "bearing"))
    try:
        return details.with_cells({"bearing": bearing[:MOST_TYPED]}).checked()
    except InputError as error:
        warn([str(error)])
        return details


def file_table(key: str, batch: UploadedFiles, files: Sequence[OwnFile], columns: Sequence[str]) -> None:
    """Edits go straight to the batch, where they outlast the widget."""
    editor, names = f"{key}-table-{batch.edition}", [file.name for file in files]

    def keep_edits() -> None:
        for row, cells in st.session_state[editor]["edited_rows"].items():
            batch.stated[names[row]] = batch.stated.get(names[row], Details()).with_cells(cells)

    config = st.column_config
    text = partial(config.TextColumn, max_chars=MOST_TYPED)
    st.data_editor(
        as_table({file.name: file.details for file in files})[["file", *columns]],
        key=editor,
        on_change=keep_edits,
        hide_index=True,
        placeholder="",
        column_config={
            "file": config.TextColumn("File", disabled=True),
            "class": config.TextColumn("Class", max_chars=LONGEST_LABEL, help="Clear it to leave the file out."),
            "rate": config.NumberColumn("Rate (Hz)", min_value=0.001, format="plain"),
            "rpm": config.NumberColumn("Speed (rpm)", min_value=0.001, format="plain"),
            "load": config.NumberColumn("Load", format="plain", help="In any one unit."),
            "bearing": text("Bearing", help=BEARING_HELP),
            "channel": config.SelectboxColumn("Channel", options=_channels(batch, least=1)),
            "unit": text("Unit", help="Such as g or m/s2."),
            "specimen": text("Specimen", help="Which physical bearing this is, for the test on unseen bearings."),
        },
    )
    if batch.listed:
        first, more = next(iter(batch.listed)), f" and {len(batch.listed) - 1} more" * (len(batch.listed) > 1)
        st.caption(f"Your table also lists {as_typed(first)}{more}, which no one file here answers to.")


def remove_buttons(key: str, batch: UploadedFiles, name: str) -> None:
    st.button("Remove this file", key=f"{key}-remove", on_click=batch.remove, args=(name,), icon=":material/close:")
    with st.popover("Remove all", key=f"{key}-clearing-{batch.edition}"):
        st.button("Yes, remove every file", key=f"{key}-clear", on_click=batch.remove, args=tuple(batch.uploads))
