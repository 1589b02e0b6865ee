"""The widgets in which a visitor describes their files. What they enter goes to the batch, and so outlasts the page."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from bearing_core.data.bearings import GEOMETRIES
from bearing_core.data.readers import shared_channels
from bearing_core.data.units import ACCELERATION
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.folders import LONGEST_LABEL
from bearing_core.data.user.pattern import LONGEST_PATTERN, PATTERN_HELP
from bearing_core.data.user.table import Details, as_table
from bearing_core.wording import some
from pages.common.text import as_typed
from pages.uploads.batch import Batch
from pages.uploads.widgets import warn

BEARING_HELP = (
    f"A name ({', '.join(GEOMETRIES)}); its fault orders, as `inner=5.42, outer=3.58, ball=4.71, cage=0.398` "
    "(or `ball_spin=2.36`, as most datasheets have it); or its geometry, as `elements=9, element_diameter=7.94, "
    "pitch_diameter=39.04`."
)
CLASS_HELP = "Clear it to leave the file out of a data set or a tally."
MOST_CHANNELS = 200
MOST_TYPED = 200


def kept(key: str, batch: Batch, name: str, blank: object = None) -> dict[str, Any]:
    """The arguments that tie a widget to `batch.typed[name]`."""
    widget, value = f"{key}-{name}", batch.typed.get(name, blank)
    if st.session_state.get(widget, blank) != value:  # setting it needlessly would wipe what is being typed
        st.session_state[widget] = value
    return {"key": widget, "on_change": lambda: batch.typed.update({name: st.session_state[widget]})}


def _number(label: str, key: str, batch: Batch, name: str) -> None:
    st.number_input(
        label, 0.001, 1e8, None, 100.0, "%g", placeholder="From the file", width=160, **kept(key, batch, name)
    )


def _channels(batch: Batch, *, least: int) -> list[str]:
    names = (channel.name for file in batch.readable if len(file.channels) >= least for channel in file.channels)
    return list(dict.fromkeys(names))[:MOST_CHANNELS]


def signal_inputs(key: str, batch: Batch) -> None:
    """The rate, unit and channel for all files."""
    _number("Sampling rate (Hz)", key, batch, "rate")
    st.selectbox("Unit", ACCELERATION, index=None, placeholder="From the file", width=160, **kept(key, batch, "unit"))
    if several := [contents for contents in batch.readable if len(contents.channels) > 1]:
        # What was chosen stays on offer, or one more file would change the rows before it.
        choices = dict.fromkeys([*(shared_channels(several) or _channels(batch, least=2)), batch.typed.get("channel")])
        st.selectbox("Channel", [*filter(None, choices)], index=None, width=160, **kept(key, batch, "channel"))


def machine_inputs(key: str, batch: Batch) -> None:
    """The speed and bearing for all files."""
    _number("Shaft speed (rpm)", key, batch, "rpm")
    tie = kept(key, batch, "bearing", "")
    st.text_input("Bearing", max_chars=MOST_TYPED, placeholder="Such as 6205", help=BEARING_HELP, width=160, **tie)
    warn(batch.for_all()[1])


def pattern_input(key: str, batch: Batch) -> None:
    tie, about = kept(key, batch, "pattern", ""), re.sub(r"\S*[{*]\S*(?<![,.;])", r"`\g<0>`", PATTERN_HELP)
    st.text_input(
        "Name pattern", max_chars=LONGEST_PATTERN, placeholder="{class}_{rpm}_{n}", help=about, width=220, **tie
    )


def choose_reading(key: str, batch: Batch) -> None:
    """Where the names allow other classes than those proposed, a button for each, which types its pattern."""
    naming, must = batch.naming, bool(batch.question)
    if naming.slip or not (must or (naming.proposal.remark and not naming.pattern)):
        return
    st.info(as_typed(batch.question or naming.proposal.remark), icon=":material/help:")
    with st.container(horizontal=True):
        for number, reading in enumerate(naming.proposal.readings):
            choose = partial(batch.typed.update, pattern=reading.pattern)
            st.button(as_typed(reading), key=f"{key}-reading-{number}", on_click=choose)
        if must:
            st.button("As the table has them", on_click=naming.accept)


def file_table(key: str, batch: Batch, files: Sequence[OwnFile], columns: Sequence[str]) -> None:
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
            "class": config.TextColumn("Class", max_chars=LONGEST_LABEL, help=CLASS_HELP),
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
        st.caption(f"Your table also lists {as_typed(some(list(batch.listed), 1))}, which no one file here answers to.")
