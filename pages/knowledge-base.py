"""Knowledge base: one draw, opened up."""

import streamlit as st

from pages.common import controls
from pages.common.frame import open_lab, open_page, show_open_tab
from pages.views.knowledge_base.drawn import Drawn, drawn_windows, signatures
from pages.views.knowledge_base.why import by_hand, why

open_page(
    "Knowledge base", "A knowledge base is the few labelled windows that a method may learn from. This is one draw."
)
lab = open_lab("features", "test", "draws")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    shots = controls.shots_slider(lab.experiment)
    controls.redraw_button()
    classifier = controls.classifier_control(lab.experiment)
folds = [fold.name for fold in lab.experiment.split.folds]
fold = st.selectbox("This test makes several knowledge bases in turn", folds) if len(folds) > 1 else folds[0]
drawn = Drawn(lab, classifier, shots, folds.index(fold))
lab.show.note([drawn.method], [shots])
show_open_tab(
    {"The shots": drawn_windows, "Signatures": signatures, "Why this class?": why, "Check by hand": by_hand},
    drawn,
    key="inside",
)
