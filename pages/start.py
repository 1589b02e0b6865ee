"""Start: what this is, and a first live result."""

import streamlit as st

from bearing_core.evaluation.scores import Comparison
from bearing_core.models import FIRST_PAPER, LOUDNESS, METHODS, RECOMMENDED, own_methods
from bearing_core.plots.scores import classes_figure
from pages.common import controls
from pages.common.frame import open_lab, open_page
from pages.common.glossary import WORDS, classifier_words, listed
from pages.common.text import as_typed, counted
from pages.common.work import fill_in_one
from pages.views.few_shot.lessons import lesson_link

DRAWS = 5
RIVALS = {
    LOUDNESS: "Loudness alone",
    FIRST_PAPER: "The first paper's method",
    METHODS[RECOMMENDED]: "Recommended method",
    **{method: method.title for method in own_methods()[:2]},
}

open_page(
    "Bearing Lab",
    "A damaged bearing has a sound of its own, but labelled recordings of damage are rare. "
    "Here you can see how well a fault is named from just a few examples, called **shots**, and when not to trust it.",
)
lab = open_lab()
shots = controls.shots_slider(lab.experiment)
lab.show.note(list(RIVALS), [shots])


def show(comparison: Comparison) -> None:
    with st.container(horizontal=True):
        for method, title in RIVALS.items():
            accuracy = f"{comparison.accuracy(method, shots):.1f} %" if method in comparison.methods else "…"
            st.metric(as_typed(title), accuracy, border=True)
    st.caption(
        f"{'Simulated data. ' * lab.dataset.simulated}Other windows of the same recordings named rightly with "
        f"{counted(shots, 'shot')} per class: the mean of {DRAWS} draws. Chance is {lab.experiment.chance:.0f} %."
    )
    if sum(map(len, comparison.outcomes.values())) == DRAWS * (len(RIVALS) - len(comparison.failures)):
        lab.show.chart(classes_figure(comparison, shots, RIVALS))


result = st.container()
with st.container(horizontal=True):
    lesson_link(lab, "Too good to be true? Take a lesson", ("bearing", "noise"))
    st.page_link("pages/compare.py", label="Compare the classifiers", icon=":material/leaderboard:")
    st.page_link("pages/diagnose.py", label="Diagnose your own recordings", icon=":material/upload_file:")
with st.expander("Words used here"):
    st.markdown(listed(WORDS | classifier_words()))
with result:
    fill_in_one(lab.experiment, list(RIVALS), [shots], DRAWS, show)
