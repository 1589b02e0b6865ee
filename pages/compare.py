"""Compare: classifiers on identical draws."""

import streamlit as st

from pages.common import controls
from pages.common.frame import open_lab, open_page, show_open_tab
from pages.views.compare.contest import Contest, accuracy, confusion, head_to_head, swarm

open_page("Compare", "Every method gets the same shots and the same test windows, so luck favours none of them.")
lab = open_lab("features", "classifiers", "test", "ways", "draws")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    shots = controls.shots_slider(lab.experiment)
    controls.redraw_button()
show_open_tab(
    {"Accuracy": accuracy, "Head to head": head_to_head, "Confusion": confusion, "Swarm": swarm},
    Contest.of(lab, shots),
    key="show",
)
