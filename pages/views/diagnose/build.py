"""Building a knowledge base, keeping it, and changing it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from bearing_core.data.dataset import Dataset
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.names import part_named
from bearing_core.diagnosis.knowledge_base import DEFAULT_SHOTS, KnowledgeBase, default_shots
from bearing_core.diagnosis.shots import Shot
from bearing_core.diagnosis.storage import SUFFIX
from bearing_core.diagnosis.trend.learning import new_class_name
from bearing_core.errors import InputError
from bearing_core.evaluation.options import MAX_SHOTS
from bearing_core.models import METHODS
from bearing_core.plots.style import class_colours
from bearing_core.wording import counted
from pages.common import controls, state
from pages.common.data import dataset_or_baseline
from pages.common.output import SIMULATED, Output
from pages.common.settings import OWN
from pages.common.text import as_typed
from pages.uploads.draft import Draft
from pages.uploads.labelled import labelled_recordings
from pages.uploads.visitor import Visitor, this_visitor
from pages.uploads.widgets import uploader, warn

TAB, DIAGNOSE_TAB, BUILD_TAB = "tab", "Diagnose", "Build a knowledge base"
TREND_TAB = "Trend"
SHOWING_EXAMPLE = "showing-example"


def go_to(tab: str) -> None:
    st.session_state.update({TAB: tab, SHOWING_EXAMPLE: False})


def change(make: Callable[[Visitor], Draft]) -> None:
    """For callbacks. An edit that came with the same press counts already."""
    visitor = this_visitor()
    visitor.refresh()
    visitor.change(partial(make, visitor))


def amend(step: Callable[[KnowledgeBase], KnowledgeBase], refers_to: int = 0) -> None:
    change(lambda visitor: visitor.draft.then(step, refers_to))


def new_class_button(file: OwnFile, part: str | None, start: Callable[[], KnowledgeBase] | None = None) -> None:
    """Adds an alarmed recording to the visitor's knowledge base, or to the one that `start` makes."""
    base = None if start else this_visitor().base
    kept = (shot.label for shot in (base.shots if base else ()) if shot.origin == file.name)
    if (label := next(kept, None)) and part_named(label) != HEALTHY:
        st.button(
            f"It is kept as “{as_typed(label)}”: save or change that",
            on_click=go_to,
            args=(BUILD_TAB,),
            icon=":material/check:",
        )
        return

    def grown(base: KnowledgeBase) -> KnowledgeBase:
        return base.add_files(new_class_name(base, part), [file])

    def press() -> None:
        if start:
            change(lambda _: Draft(grown(start())))
        else:
            amend(grown, file.recording.samples.nbytes if file.recording else 0)
        if not this_visitor().base_refusals and (made := this_visitor().base):
            st.toast(f"The knowledge base now has the class “{as_typed(made.classes[-1])}”.", icon=":material/check:")

    about = "The baseline and this recording become a new knowledge base. Undo is under Build a knowledge base."
    st.button(
        "Keep as the first shot of a new class",
        type="primary",
        on_click=press,
        icon=":material/add:",
        help=about if start else None,
    )


def show_refused_change(visitor: Visitor) -> None:
    """Only once, since the next thing that the visitor does may well remove the cause."""
    if refusal := visitor.base_refusals.pop("", None):
        warn([refusal])


def open_saved(label: str) -> None:
    visitor, about = this_visitor(), f"A {SUFFIX} file, saved from this page or by `bearing-lab learn`."
    uploader(label, "base", visitor.open_base, visitor.base_refusals, many=False, help=about)
    warn([*visitor.base_refusals.values()])
    if visitor.unopened:
        method = st.selectbox("Open it with", METHODS, format_func=lambda name: METHODS[name].title, key="open-method")
        st.button("Open", key="open-with", on_click=visitor.open_base, args=([visitor.unopened], method))


def describe(visitor: Visitor) -> None:
    if not (base := visitor.base):
        return
    if base.is_baseline:
        about = f"A baseline of {counted(len(base.baseline), 'healthy recording')} at {base.rate:,g} Hz."
    else:
        about = (
            f"A knowledge base of {len(base.classes)} classes, with {counted(len(base.shots), 'shot')} at "
            f"{base.rate:,g} Hz. Method: {METHODS[base.method].title}."
        )
    st.markdown((f":orange-badge[{SIMULATED}] " if base.simulated else "") + about)
    if visitor.base_problem:
        warn([visitor.base_problem], heading="It cannot take in your latest changes yet")


def build() -> None:
    st.subheader("1. Bring labelled recordings", anchor=False)
    with st.container():
        labelled_recordings()
    choosing, keeping = st.columns(2, gap="large")
    with choosing:
        st.subheader("2. Choose the shots", anchor=False)
        _choose_shots()
    with keeping:
        st.subheader("3. Keep it", anchor=False)
        with st.container():
            show_refused_change(this_visitor())
        _keep()


def _chosen_dataset() -> Dataset | None:
    if (visitor := this_visitor()).dataset and not visitor.has_classes:
        return visitor.dataset
    controls.dataset_controls(state.current())
    try:
        return dataset_or_baseline(state.current())
    except InputError as error:
        st.info(as_typed(error))
        return None


def _choose_shots() -> None:
    dataset, base = _chosen_dataset(), this_visitor().base
    if dataset and len(dataset.classes) == 1:
        st.caption("Healthy recordings alone make a baseline. It takes a shot from each, and needs no method.")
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
    visitor, settings = this_visitor(), state.current()
    if waiting := bool(visitor.labelled.uploads) and not visitor.dataset:
        st.warning("Your own recordings cannot be chosen yet: step 1 says why.", icon=":material/warning:")
    own = settings.dataset == OWN or dataset is visitor.dataset

    def windowed(recordings: Dataset) -> Dataset:
        return replace(recordings, window=settings.window or recordings.window)

    def anew(visitor: Visitor) -> Draft:
        def make(recordings: Dataset) -> KnowledgeBase:
            count = max(shots, default_shots(recordings)) if len(recordings.classes) == 1 else shots
            return KnowledgeBase.from_dataset(recordings, shots=count, method=method)

        return visitor.from_labelled(lambda mine: make(windowed(mine))) if own else Draft(make(dataset))

    def added(visitor: Visitor) -> Draft:
        if own and (before := visitor.base):
            return visitor.from_labelled(lambda mine: before.add_dataset(mine, shots=shots), before.nbytes)
        return visitor.draft.then(lambda base: base.add_dataset(dataset, shots=shots))

    with st.container(horizontal=True):
        st.button(
            f"Build {'anew ' if base else ''}from “{as_typed(dataset.title)}”",
            key="build",
            type="secondary" if base or waiting else "primary",
            on_click=change,
            args=(anew,),
        )
        if base and not (own and visitor.draft.recipe):
            st.button("Add these shots to it", on_click=change, args=(added,))
        if base and method != base.method:
            st.button("Change only its method", on_click=amend, args=(lambda base: base.with_method(method),))


def save_button(base: KnowledgeBase, **options: Any) -> None:
    name = f"knowledge-base{'-simulated' if base.simulated else ''}{SUFFIX}"
    st.download_button(
        "Save",
        base.to_bytes,
        name,
        "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def _keep() -> None:
    visitor = this_visitor()
    if base := visitor.base:
        describe(visitor)
        if visitor.draft.recipe:
            st.caption("It follows the table in step 1, so a correction there is in what you save.")
        with st.container(horizontal=True):
            save_button(base, type="primary", disabled=bool(visitor.base_problem))
            st.button("Diagnose with it", on_click=go_to, args=(DIAGNOSE_TAB,), icon=":material/arrow_forward:")
            st.button("Put it away", on_click=change, args=(lambda _: Draft(),))
        _contents(base)
    else:
        st.caption("The knowledge base appears here, to be saved as one file that gives the same answers anywhere.")
    if visitor.previous.base:
        st.button("Undo the last change", on_click=change, args=(lambda now: now.previous,), icon=":material/undo:")
    open_saved("A saved knowledge base, to open instead")


def _contents(base: KnowledgeBase) -> None:
    origins = [len({shot.origin for shot in base.shots if shot.label == label}) for label in base.classes]
    table = pd.DataFrame({"Class": base.classes, "Shots": list(base.counts.values()), "Recordings": origins})
    Output(base.simulated, class_colours(base.classes)).table(table)
    with st.expander("Remove a class or a shot"):
        label = st.selectbox("Class", base.classes)
        st.button("Remove the class", on_click=amend, args=(partial(_without, lambda shot: shot.label == label),))
        shots = {
            f"Shot {number}" + (f": {shot.origin} at {shot.start:.2f} s" if shot.origin else ""): shot
            for number, shot in enumerate(base.shots)
            if shot.label == label
        }
        place = _place(shots[st.selectbox("Shot", shots)])
        st.button("Remove the shot", on_click=amend, args=(partial(_without, lambda shot: _place(shot) == place),))


def _place(shot: Shot) -> object:
    """What a shot is known by even after the knowledge base has been made again."""
    return (shot.origin, shot.start) if shot.origin else id(shot)


def _without(unwanted: Callable[[Shot], bool], base: KnowledgeBase) -> KnowledgeBase:
    return base.without_shots(*(position for position, shot in enumerate(base.shots) if unwanted(shot)))
