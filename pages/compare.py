"""Compare: classifiers on identical draws."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.common import controls
from pages.common.frame import open_lab, open_page
from pages.common.tabs import show_open_tab
from pages.views.compare.across_rigs import across_rigs
from pages.views.compare.contest import Contest, accuracy, confusion, head_to_head, swarm

ON_ONE_DATASET = {"Accuracy": accuracy, "Head to head": head_to_head, "Confusion": confusion, "Swarm": swarm}

open_page("Compare", "Every method gets the same shots and the same test windows, so the comparison is fair.")
above = st.container()


def on_one_dataset(view: Callable[[Contest], None]) -> None:
    with above:
        lab = open_lab("features", "classifiers", "test", "ways", "draws")
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            shots = controls.shots_slider(lab.experiment)
            controls.redraw_button()
        contest = Contest.of(lab, shots)
    view(contest)


views: dict[str, Callable[[], None]] = {label: partial(on_one_dataset, view) for label, view in ON_ONE_DATASET.items()}
show_open_tab(views | {"Across rigs": across_rigs}, key="show")
