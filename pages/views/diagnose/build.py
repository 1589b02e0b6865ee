"""Building a knowledge base, keeping it, and changing it."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from bearing_core.data.dataset import Dataset
from bearing_core.diagnosis.knowledge_base import DEFAULT_SHOTS, KnowledgeBase
from bearing_core.diagnosis.storage import SUFFIX
from bearing_core.errors import InputError
from bearing_core.models import METHODS
from bearing_core.plots.style import class_colours
from pages.common import controls, state
from pages.common.data import dataset_for
from pages.common.output import SIMULATED, Output
from pages.common.settings import MAX_SHOTS
from pages.common.text import as_typed, counted
from pages.uploads.labelled import own_data
from pages.uploads.visitor import this_visitor
from pages.uploads.widgets import uploader

TAB, DIAGNOSE_TAB, BUILD_TAB = "tab", "Diagnose", "Build a knowledge base"
SHOWING_EXAMPLE = "showing-example"


def go_to(tab: str) -> None:
    st.session_state.update({TAB: tab, SHOWING_EXAMPLE: False})


def change(make: Callable[[], KnowledgeBase | None]) -> None:
    with (visitor := this_visitor()).lock:
        visitor.refusals["base"] = visitor.change(make)


def open_saved(label: str) -> None:
    about = f"A {SUFFIX} file, saved from this page or by `bearing-lab learn`."
    uploader(label, "base", this_visitor().open_base, many=False, help=about)
    if this_visitor().unopened:
        method = st.selectbox("Open it with", METHODS, format_func=lambda name: METHODS[name].title, key="open-method")
        st.button("Open", key="open-with", on_click=_open_with, args=(method,))


def _open_with(method: str) -> None:
    with (visitor := this_visitor()).lock:
        if visitor.unopened:
            name, content = visitor.unopened
            visitor.refusals["base"] = visitor.open_base([(name, content.tobytes())], method)


def describe(base: KnowledgeBase) -> None:
    st.markdown(
        f":orange-badge[{SIMULATED}] " * base.simulated
        + f"A knowledge base of {len(base.classes)} classes, with {counted(len(base.shots), 'shot')} at "
        + f"{base.rate:,g} Hz. Method: {METHODS[base.method].title}."
    )


def build() -> None:
    st.subheader("1. Bring labelled recordings", anchor=False)
    own_data()
    choosing, keeping = st.columns(2, gap="large")
    with choosing:
        st.subheader("2. Choose the shots", anchor=False)
        _choose_shots()
    with keeping:
        st.subheader("3. Keep it", anchor=False)
        _keep()


def _chosen_dataset() -> Dataset | None:
    controls.dataset_controls(state.current())
    try:
        return dataset_for(state.current())
    except InputError as error:
        st.info(as_typed(error))
        return None


def _choose_shots() -> None:
    dataset, base = _chosen_dataset(), this_visitor().base
    shots = st.slider(
        "Shots per class",
        1,
        MAX_SHOTS,
        DEFAULT_SHOTS,
        key="base-shots",
        persist_state="session",
        help="Windows to keep, spread over each class's recordings.",
    )
    method = st.selectbox(
        "Method", METHODS, format_func=lambda name: METHODS[name].title, key="base-method", persist_state="session"
    )
    if not dataset:
        return
    if waiting := bool(this_visitor().labelled.uploads) and not this_visitor().dataset:
        st.warning("Your own recordings cannot be chosen yet: step 1 says why.", icon=":material/warning:")
    with st.container(horizontal=True):
        st.button(
            f"Build {'anew ' * bool(base)}from “{as_typed(dataset.title)}”",
            key="build",
            type="secondary" if base or waiting else "primary",
            on_click=change,
            args=(lambda: KnowledgeBase.from_dataset(dataset, shots=shots, method=method),),
        )
        if base:
            st.button("Add these shots to it", on_click=change, args=(lambda: base.add_dataset(dataset, shots=shots),))
            if method != base.method:
                st.button("Change only its method", on_click=change, args=(lambda: base.with_method(method),))


def _keep() -> None:
    visitor = this_visitor()
    if base := visitor.base:
        describe(base)
        with st.container(horizontal=True):
            st.download_button(
                "Save",
                base.to_bytes,
                f"knowledge-base{'-simulated' * base.simulated}{SUFFIX}",
                "application/octet-stream",
                type="primary",
                on_click="ignore",
                icon=":material/download:",
            )
            st.button("Diagnose with it", on_click=go_to, args=(DIAGNOSE_TAB,), icon=":material/arrow_forward:")
            st.button("Put it away", on_click=change, args=(lambda: None,))
        _contents(base)
    else:
        st.caption("The knowledge base appears here, to be saved as one file that gives the same answers anywhere.")
    if previous := visitor.previous_base:
        st.button("Undo the last change", on_click=change, args=(lambda: previous,), icon=":material/undo:")
    open_saved("Open a saved one instead")


def _contents(base: KnowledgeBase) -> None:
    origins = [len({shot.origin for shot in base.shots if shot.label == label}) for label in base.classes]
    table = pd.DataFrame({"Class": base.classes, "Shots": list(base.counts.values()), "Recordings": origins})
    Output(base.simulated, class_colours(base.classes)).table(table)
    with st.expander("Remove a class or a shot"):
        label = st.selectbox("Class", base.classes)
        st.button("Remove the class", on_click=change, args=(lambda: base.without_class(label),))
        shots = {
            f"Shot {number}" + f": {shot.origin} at {shot.start:.2f} s" * bool(shot.origin): number
            for number, shot in enumerate(base.shots)
            if shot.label == label
        }
        number = shots[st.selectbox("Shot", shots)]
        st.button("Remove the shot", on_click=change, args=(lambda: base.without_shots(number),))
