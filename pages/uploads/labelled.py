"""A visitor's labelled recordings, from upload to a data set that every page can use."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from bearing_core.data.user.archive import megabytes
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.table import COLUMNS, TABLE_NAME, as_table
from bearing_core.plots.signals import waveform_figure
from bearing_core.plots.style import ACCENT
from bearing_core.tables import to_csv
from pages.common import state
from pages.common.data import first_choice
from pages.common.output import CHART_CONFIG
from pages.common.settings import OWN
from pages.common.text import as_typed, counted
from pages.uploads.limits import visitor_limit
from pages.uploads.visitor import Visitor, this_visitor
from pages.uploads.widgets import file_table, machine_inputs, remove_buttons, signal_inputs, uploader, warn

KEY = "labelled"


def own_data() -> None:
    visitor = this_visitor()
    batch = visitor.labelled
    uploader("Labelled recordings, or a zip with one folder per class", KEY, partial(visitor.receive, batch))
    if not batch.uploads:
        _publish(visitor, [])
        st.caption(
            "Classes are proposed from folder or file names, and you can change them. You need at least two. "
            f"You can upload {megabytes(visitor_limit())}, kept until you close or reload this browser tab."
        )
        return
    with st.container(horizontal=True):
        defaults = signal_inputs(KEY, batch).over(machine_inputs(KEY))
    with visitor.lock:
        files = visitor.files(batch, defaults)
    file_table(KEY, batch, files, COLUMNS)
    _publish(visitor, files)
    _outcome(visitor, files)
    _preview(visitor, files)


def _publish(visitor: Visitor, files: list[OwnFile]) -> None:
    """A new data set is chosen at once, and the page starts again so that all of it shows that one."""
    before, settings = visitor.dataset, state.current()
    with visitor.lock:
        visitor.build_dataset(files)
    if visitor.dataset is before:
        return
    if visitor.dataset or settings.dataset == OWN:
        state.adopt(settings.with_dataset(OWN if visitor.dataset else first_choice()))
    st.rerun()


def _outcome(visitor: Visitor, files: Sequence[OwnFile]) -> None:
    questions = [str(file.problem) for file in files if file.answerable and file.details.label]
    if questions:
        others = f" Something is also missing for {counted(len(questions) - 1, 'other file')}." * (len(questions) > 1)
        st.info(
            f"{as_typed(questions[0])}{others} Answer above for all files, or in the table.", icon=":material/help:"
        )
    elif dataset := visitor.dataset:
        st.success(
            f"Every page can now use your {counted(len(dataset.sources), 'recording')}: "
            f"{len(dataset.classes)} classes, in windows of {dataset.window:,} samples at {dataset.rate:,g} Hz.",
            icon=":material/check_circle:",
        )
        if dataset.notes:
            st.info("  \n".join(map(as_typed, dataset.notes)), icon=":material/info:")
    else:
        st.info(as_typed(visitor.dataset_problem), icon=":material/help:")
    if not visitor.dataset:
        unread = (file.problem for file in files if file.problem and not file.answerable)
        warn([problem for problem in unread if problem not in str(visitor.dataset_problem)])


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
