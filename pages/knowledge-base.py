"""Knowledge base: one draw, to look into, change by hand and take away."""

import streamlit as st

from pages.common import controls
from pages.common.frame import open_lab, open_page
from pages.common.tabs import show_open_tab
from pages.views.knowledge_base.by_hand import by_hand
from pages.views.knowledge_base.drawn import Drawn
from pages.views.knowledge_base.keep import keep_buttons
from pages.views.knowledge_base.shots import shots_view
from pages.views.knowledge_base.signatures import signatures
from pages.views.knowledge_base.why import why

open_page("Knowledge base", "A knowledge base is the few labelled windows, called shots, that a method learns from.")
lab = open_lab("features", "test", "draws")
with st.container(horizontal=True, vertical_alignment="bottom"):
    shots = controls.shots_slider(lab.experiment)
    controls.redraw_button()
    drawn = Drawn(lab, controls.classifier_control(lab.experiment), shots, controls.fold_control(lab.experiment))
    keep_buttons(drawn)
lab.show.note([drawn.method], [shots])
show_open_tab(
    {"The shots": shots_view, "Signatures": signatures, "Why this class?": why, "Check by hand": by_hand},
    drawn,
    key="inside",
)
