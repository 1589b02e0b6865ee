"""The three steps to a diagnosis, and the example."""

from collections.abc import Sequence

import streamlit as st

from bearing_core.data.user.files import OwnFile
from bearing_core.diagnosis import example
from bearing_core.diagnosis.baseline import ALARM
from bearing_core.diagnosis.files import FileDiagnosis, examine
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.tally import tally, true_classes
from bearing_core.plots.style import class_colours
from pages.common.output import Output
from pages.common.text import as_typed
from pages.uploads.details import file_table, machine_inputs, pattern_input, signal_inputs
from pages.uploads.visitor import Visitor, this_visitor
from pages.uploads.widgets import ask, batch_uploader, remove_buttons, warn
from pages.views.diagnose.build import (
    BUILD_TAB,
    SHOWING_EXAMPLE,
    amend,
    describe,
    go_to,
    new_class_button,
    open_saved,
    show_refused_change,
)
from pages.views.diagnose.results import show_findings

KEY = "unknown"


@st.cache_resource(show_spinner="Simulating three machines")
def _example() -> tuple[KnowledgeBase, list[FileDiagnosis]]:
    return example.example()


def _show_example(showing: bool) -> None:
    st.session_state[SHOWING_EXAMPLE] = showing


def diagnose() -> None:
    if st.session_state.get(SHOWING_EXAMPLE):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Back to your own files", on_click=_show_example, args=(False,), icon=":material/arrow_back:")
            st.caption(example.ABOUT)
        base, findings = _example()
        show_findings(findings, base, key="example")
        return

    visitor = this_visitor()
    if not visitor.unknown.uploads:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Try an example", type="primary", on_click=_show_example, args=(True,), icon=":material/play_arrow:"
            )
            st.caption("It uses a simulated rig, so it needs no files.")
    first, second, third = st.columns(3, border=True)
    with first:
        st.markdown("**1. What to diagnose**")
        batch = batch_uploader("Recordings, or a zip of them", KEY)
        if batch.uploads:
            with st.container(horizontal=True):
                signal_inputs(KEY, batch)
    with second:
        st.markdown("**2. Labelled examples**, to name a class")
        _knowledge_base(visitor)
    with third:
        st.markdown("**3. Speed and bearing**, to locate a fault")
        with st.container(horizontal=True):
            machine_inputs(KEY, batch)
        st.caption("Step 2 or step 3 is enough. Give the speed if you know it: it helps both.")
    if not (files := visitor.files(batch)):
        return

    with st.container():
        ask(files)
    with st.expander("Rate, speed, bearing, channel or true class for single files"):
        pattern_input(KEY, batch)
        warn([batch.naming.slip] if batch.naming.slip else [])
        file_table(KEY, batch, files, ("rate", "rpm", "bearing", "channel", "unit", "class"))
    findings = _findings(visitor, files)
    with st.container():
        _tally(files, findings, visitor.base)
    chosen = show_findings(findings, visitor.base, key=KEY)
    with st.container(horizontal=True):
        if (verdict := findings[chosen].verdict) and verdict.state == ALARM:
            new_class_button(files[chosen], verdict.part)
        _teach(visitor, files[chosen])
        remove_buttons(KEY, batch, files[chosen].name)
    show_refused_change(visitor)


def _knowledge_base(visitor: Visitor) -> None:
    if not visitor.base:
        open_saved("A saved knowledge base")
        st.button("Or build one", on_click=go_to, args=(BUILD_TAB,), type="tertiary", icon=":material/construction:")
        return
    describe(visitor)
    st.button("Save or change it", on_click=go_to, args=(BUILD_TAB,), type="tertiary", icon=":material/edit:")


def _findings(visitor: Visitor, files: Sequence[OwnFile]) -> list[FileDiagnosis]:
    status, known, base = st.empty(), visitor.findings, visitor.base
    for done, file in enumerate(files):
        if file not in known:
            status.progress(done / len(files), f"Diagnosing {as_typed(file.name)}")
            known[file] = examine(file, base)
    status.empty()
    return [known[file] for file in files]


def _tally(files: Sequence[OwnFile], findings: Sequence[FileDiagnosis], base: KnowledgeBase | None) -> None:
    classes = base.classes if base else ()
    if result := tally(findings, true_classes({file.name: file.details.label for file in files}, classes), classes):
        with (by_class := st.expander(str(result), icon=":material/fact_check:", key="tally", on_change="rerun")):
            if by_class.open:
                Output(bool(base and base.simulated), class_colours(classes)).table(result.table)


def _teach(visitor: Visitor, file: OwnFile) -> None:
    if not (base := visitor.base) or not file.recording:
        return
    with st.popover("Add to the knowledge base", icon=":material/add:"):
        label = st.selectbox(
            "As the class", base.classes, index=None, accept_new_options=True, placeholder="Choose, or type a new one"
        )
        shots = st.number_input("Shots", 1, 20, 5)
        st.button(
            "Add",
            disabled=not label,
            on_click=amend,
            args=(lambda base: base.add_files(str(label).strip(), [file], shots=shots), file.recording.samples.nbytes),
        )
