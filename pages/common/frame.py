"""What surrounds every page: its heading, its sidebar, and the line that says which data it shows."""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bearing_core.data.dataset import Dataset, Source
from bearing_core.data.public.builtin import NotDownloaded
from bearing_core.data.public.recordings import to_download
from bearing_core.data.public.rigs import BUILTIN, real_rigs
from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import TESTS, why_unavailable
from bearing_core.plots.style import class_colours
from bearing_core.wording import counted
from pages.common import controls, state
from pages.common.data import dataset_for, first_choice, offered
from pages.common.downloads import download_button, show_download
from pages.common.glossary import WORDS, listed
from pages.common.output import SIMULATED, Output
from pages.common.settings import Settings
from pages.common.tabs import View
from pages.common.text import as_typed
from pages.uploads.visitor import this_visitor

HERE = Path(__file__).parent
ICON = str(HERE / "icon.svg")  # our own file, since a built-in icon would be fetched from a font server


@dataclass(frozen=True)
class Lab:
    """What a page works with."""

    settings: Settings
    experiment: Experiment
    show: Output

    @property
    def dataset(self) -> Dataset:
        return self.experiment.dataset


def run_page(page: st.Page) -> None:
    st.session_state["routed"] = True
    st.html(HERE / "style.css")
    state.synchronise(first_choice)
    links = st.components.v2.component("links", js=(HERE / "links.js").read_text("utf-8"))
    links(key="script-links", data=urlencode(state.current().address()))
    try:
        page.run()
    except InputError as error:
        st.error(as_typed(error), icon=":material/error:")


def open_page(title: str, lead: str) -> None:
    """Every page starts with this."""
    if "routed" not in st.session_state:
        # A cold server runs the first page asked for without app.py, because a pages folder exists.
        runpy.run_path(str(HERE.parents[1] / "app.py"))
        st.stop()
    with st.container(horizontal=True, key="heading"):
        st.title(title, anchor=False, width="content")
        st.markdown(lead)
    show_download()


def open_lab(*heeded: str) -> Lab:
    """Loads the data set, and draws the controls `heeded`: features, classifiers, methods, test, ways or draws."""
    test = "test" in heeded
    settings = state.current()
    provenance = st.container()
    if refused := st.session_state["refused"]:
        provenance.warning(f"The link's {' and '.join(refused)} made no sense, so the default is shown instead.")
    with st.sidebar:
        controls.dataset_controls(settings)
        if "features" in heeded:
            controls.features_control()
        if "classifiers" in heeded:
            controls.classifiers_control(settings)
        if "methods" in heeded:
            controls.methods_control(settings)
    dataset = _dataset(settings)
    with st.sidebar:
        if test:
            controls.test_controls(settings, dataset)
        if "draws" in heeded:
            controls.draw_controls(settings)
    experiment = (
        Experiment(dataset, settings.test, settings.disturbance, settings.seed)
        if test
        else Experiment(dataset, seed=settings.seed)
    )
    if "ways" in heeded:
        with st.sidebar:
            experiment = replace(experiment, ways=controls.ways_control(experiment))
    with st.sidebar.expander("Words used here"):
        st.markdown(listed(WORDS))
    _describe(provenance, experiment, test)
    colours = class_colours(dataset.classes)
    parts = class_colours([source.part for source in dataset.sources if source.part not in colours])
    return Lab(settings, experiment, Output(dataset.simulated, colours | parts, experiment))


def _dataset(settings: Settings) -> Dataset:
    if settings.dataset in BUILTIN and settings.classes is not None and len(settings.classes) < 2:
        st.info("Choose at least two classes in the sidebar, under “Classes and windows”.")
        st.button("Use the usual classes", on_click=lambda: state.change(classes=None))
        st.stop()
    try:
        return dataset_for(settings)
    except NotDownloaded as error:
        row = BUILTIN[settings.dataset]
        st.info(f"“{row.title}” needs recordings that are not on this computer yet.", icon=":material/cloud_off:")
        if error.notes:
            st.caption(as_typed(" ".join(error.notes)))
        download_button(to_download(row.needed(settings.classes), settings.sensor), "Download them")
        st.button("Use the simulated rig instead", on_click=state.adopt, args=(settings.with_dataset("simulated"),))
    except InputError as error:
        st.error(as_typed(error), icon=":material/error:")
        # Either the options were at fault, or the data set itself.
        afresh = settings.with_dataset(settings.dataset)
        if afresh == settings or settings.dataset not in offered():
            afresh = settings.with_dataset(first_choice())
        st.button(f"Start afresh with {offered()[afresh.dataset]}", on_click=state.adopt, args=(afresh,))
    st.stop()


def _tested_sources(experiment: Experiment) -> Sequence[Source]:
    """A harder test reaches beyond the load and speed that are chosen."""
    return experiment.dataset.sources if why_unavailable(experiment.dataset, experiment.test) else experiment.sources


def _describe(place: DeltaGenerator, experiment: Experiment, tested: bool) -> None:
    dataset, settings = experiment.dataset, state.current()
    facts = [
        counted(len(dataset.classes), "class"),
        *map(as_typed, dataset.conditions(_tested_sources(experiment))),
        f"windows of {dataset.window:,} samples at {dataset.rate / 1e3:g} kHz",
    ]
    if tested and experiment.test == "unseen-bearing":
        facts[0] = "faulty parts as the classes"
    if tested:
        facts += [f"test: {TESTS[experiment.test].title.lower()}", str(experiment.disturbance)]
        facts += [f"{experiment.ways} classes per draw"] if experiment.ways else []
    badge = f":orange-badge[{SIMULATED}]" if dataset.simulated else f":blue-badge[{as_typed(dataset.title)}]"
    with place.container(horizontal=True, vertical_alignment="center", key="provenance"):
        st.markdown(f"{badge} :gray[{' · '.join(filter(None, facts))}]")
        if dataset.simulated and first_choice() == "simulated":
            rig = next(iter(real_rigs().values()))
            download_button(rig.needed(), "Get real recordings", then=rig.name, key="get-real")
        elif row := BUILTIN.get(settings.dataset):
            left_out = [record for record in row.needed(settings.classes) if record.label not in dataset.classes]
            wanted = to_download(left_out, settings.sensor)
            if any(record.is_at(*row.condition(settings.load, settings.speed)) for record in wanted):
                download_button(wanted, "Get the rest", key="get-rest")
    if (visitor := this_visitor()).labelled.uploads and not visitor.dataset:
        place.warning(
            f"This is “{as_typed(dataset.title)}”, since your own recordings cannot be used yet. "
            f"{as_typed(visitor.dataset_problem)} See Datasets, under Add your own."
        )
    if dataset.notes:
        place.caption(as_typed(" ".join(dataset.notes)))


def lab_views() -> Callable[..., View]:
    """Makes views that each name the controls they heed, so that the sidebar never shows one that does nothing.

    Call it where the line that describes the data belongs.
    """
    above = st.container()

    def heeding(view: Callable[[Lab], None], *heeded: str) -> View:
        def show() -> None:
            with above:
                lab = open_lab(*heeded)
            view(lab)

        return show

    return heeding
