"""The three steps to a diagnosis, and the example."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.table import Details
from bearing_core.diagnosis import example
from bearing_core.diagnosis.files import FileDiagnosis, examine
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from pages.common.text import as_typed
from pages.uploads.visitor import Visitor, this_visitor
from pages.uploads.widgets import file_table, machine_inputs, remove_buttons, signal_inputs, uploader, warn
from pages.views.diagnose.build import BUILD_TAB, SHOWING_EXAMPLE, change, describe, go_to, open_saved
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
    batch = visitor.unknown
    if not batch.uploads:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Try an example", type="primary", on_click=_show_example, args=(True,), icon=":material/play_arrow:"
            )
            st.caption("It uses a simulated rig, so it needs no files.")
    first, second, third = st.columns(3, border=True)
    with first:
        st.markdown("**1. What to diagnose**")
        uploader("Recordings, or a zip of them", KEY, partial(visitor.receive, batch))
        with st.container(horizontal=True):
            signal = signal_inputs(KEY, batch) if batch.uploads else Details()
    with second:
        st.markdown("**2. Labelled examples**, to name a class")
        _knowledge_base(visitor)
    with third:
        st.markdown("**3. Speed and bearing**, to locate a fault")
        with st.container(horizontal=True):
            defaults = signal.over(machine_inputs(KEY))
        st.caption("Either step 2 or step 3 is enough. With both, each answer checks the other.")
    with visitor.lock:
        files = visitor.files(batch, defaults)
    if not files:
        return

    with st.expander("Rate, speed, bearing or channel for single files"):
        file_table(KEY, batch, files, ("rate", "rpm", "bearing", "channel", "unit"))
    chosen = show_findings(_findings(visitor, files), visitor.base, key=KEY)
    with st.container(horizontal=True):
        _teach(visitor, files[chosen])
        remove_buttons(KEY, batch, files[chosen].name)
    warn(visitor.refusals.get("base", ()) if visitor.base else ())


def _knowledge_base(visitor: Visitor) -> None:
    if not visitor.base:
        open_saved("A saved knowledge base")
        st.button("Or build one", on_click=go_to, args=(BUILD_TAB,), type="tertiary", icon=":material/construction:")
        return
    describe(visitor.base)
    st.button("Save or change it", on_click=go_to, args=(BUILD_TAB,), type="tertiary", icon=":material/edit:")


def _findings(visitor: Visitor, files: Sequence[OwnFile]) -> list[FileDiagnosis]:
    status, known, base = st.empty(), visitor.findings, visitor.base
    for done, file in enumerate(files):
        if file not in known:
            status.progress(done / len(files), f"Diagnosing {as_typed(file.name)}")
            known[file] = examine(file, base)
    status.empty()
    return [known[file] for file in files]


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
            on_click=change,
            args=(lambda: base.add_files(str(label).strip(), [file], shots=shots),),
        )
