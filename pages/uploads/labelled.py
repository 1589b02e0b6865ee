"""A visitor's labelled recordings, from upload to a data set that every page can use."""

from collections.abc import Sequence

import streamlit as st

from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.table import COLUMNS, TABLE_NAME, as_table
from bearing_core.plots.signals import waveform_figure
from bearing_core.plots.style import ACCENT
from bearing_core.tables import to_csv
from bearing_core.wording import counted, some
from pages.common import state
from pages.common.data import first_choice
from pages.common.output import CHART_CONFIG
from pages.common.settings import OWN
from pages.common.text import as_typed
from pages.uploads import browser
from pages.uploads.details import choose_reading, file_table, machine_inputs, pattern_input, signal_inputs
from pages.uploads.visitor import Visitor, this_visitor
from pages.uploads.widgets import ask, batch_uploader, footer, remove_buttons, warn

KEY = "labelled"


def resume_work() -> None:
    """Run before each page, so that none shows the recordings as they were before the last correction."""
    browser.stay_known()
    visitor = this_visitor()
    before = visitor.dataset
    visitor.refresh()
    if visitor.dataset is not before and "settings" in st.session_state:
        settings = state.current()
        if visitor.has_classes or settings.dataset == OWN:
            state.adopt(settings.with_dataset(OWN if visitor.has_classes else first_choice()))


def own_data() -> None:
    labelled_recordings()
    footer()


def labelled_recordings() -> None:
    visitor = this_visitor()
    batch = batch_uploader("Labelled recordings, or a zip with one folder per class", KEY)
    if not (files := visitor.files(batch)):
        st.caption(
            "Classes are proposed from folder or file names, and you can change them. "
            "Healthy recordings alone make a baseline."
        )
        return
    with st.container(horizontal=True):
        signal_inputs(KEY, batch)
        machine_inputs(KEY, batch)
        pattern_input(KEY, batch)
    with st.container():
        choose_reading(KEY, batch)
    file_table(KEY, batch, files, COLUMNS)
    with st.container():
        _outcome(visitor, files)
    _preview(visitor, files)


def _outcome(visitor: Visitor, files: Sequence[OwnFile]) -> None:
    if (dataset := visitor.dataset) and not visitor.has_classes:
        st.success(
            f"Diagnose can build a baseline from your {counted(len(dataset.sources), 'healthy recording')}. The other "
            "pages need a second class.",
            icon=":material/check_circle:",
        )
    elif dataset:
        st.success(
            f"Every page can now use your {counted(len(dataset.sources), 'recording')}: "
            f"{len(dataset.classes)} classes ({as_typed(some(dataset.classes, 10))}), "
            f"in windows of {dataset.window:,} samples at {dataset.rate:,g} Hz.",
            icon=":material/check_circle:",
        )
    elif not ask(files) and (visitor.labelled.naming.slip or not visitor.labelled.question):
        st.info(as_typed(visitor.dataset_problem), icon=":material/help:")
    unread = [file.problem for file in files if file.problem and not file.answerable and file.details.label != ""]
    warn(unread, heading=f"{counted(len(unread), 'file')} in the table cannot be used")
    if notes := [note for note in (dataset.notes if dataset else ()) if not any(map(note.endswith, unread))]:
        st.info("  \n".join(map(as_typed, notes)), icon=":material/info:")


def _preview(visitor: Visitor, files: Sequence[OwnFile]) -> None:
    by_name = {file.name: file for file in files}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("What was understood of", by_name, key=f"{KEY}-preview", persist_state="session")
        remove_buttons(KEY, visitor.labelled, name)
        table = as_table({file.name: file.details for file in files})
        st.download_button(
            "Download the table",
            lambda: to_csv(table).encode("utf-8-sig"),
            TABLE_NAME,
            "text/csv",
            help="Upload it with the files next time, or put it in their folder for the command line.",
            on_click="ignore",
            icon=":material/download:",
        )
    file = by_name[name]
    st.caption(as_typed(file.facts or " ".join([str(file.problem), *file.notes])))
    if file.recording:
        warn(file.recording.flaws)
        if len(file.recording.samples) > 1:
            figure = waveform_figure(file.recording, ACCENT)
            figure.layout["height"] = 200
            st.plotly_chart(figure, config=CHART_CONFIG, key=f"{KEY}-waveform")
