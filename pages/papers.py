"""Papers: both papers rerun, with a verdict on each claim."""

import streamlit as st

from bearing_core.data.loading import load_dataset
from bearing_core.data.public.recordings import to_download
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.papers import PAPERS
from pages.common import state
from pages.common.controls import draw_controls
from pages.common.downloads import download_button
from pages.common.frame import open_page
from pages.common.tabs import show_open_tab
from pages.views.papers.tabs import VIEWS

open_page(
    "Papers",
    "Two papers that each report one random draw are rerun here on many, to see which of their claims hold.",
)
settings = state.current()
with st.sidebar:
    st.caption("The papers fix their own data, so the data set chosen on other pages plays no part here.")
    draw_controls(settings)

needed = {record.name: record for paper in PAPERS.values() for record in BUILTIN[paper.dataset].needed()}
if to_download(needed.values()):
    st.info(
        "The papers used recordings from Case Western Reserve University, and some are missing or damaged here. "
        "Simulated signals would say nothing about published results, so they do not stand in here.",
        icon=":material/cloud_off:",
    )
    download_button(list(needed.values()), "Download them")
else:
    dataset = load_dataset(next(iter(PAPERS.values())).dataset)  # the papers share their condition
    st.caption(" · ".join(["Recordings as published", *dataset.conditions(dataset.sources)]))

show_open_tab(VIEWS, settings, key="tab")
