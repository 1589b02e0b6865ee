"""Step 3: the score from a few shots, on the easy test and on a hard one."""

from collections.abc import Mapping

import streamlit as st

from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.scores import Comparison
from bearing_core.evaluation.splits import TESTS, why_unavailable
from bearing_core.models import FIRST_PAPER, LOUDNESS, METHODS, RECOMMENDED, Method, own_methods
from bearing_core.wording import counted
from pages.common import controls
from pages.common.frame import Lab
from pages.common.text import as_typed
from pages.common.work import fill_in

DRAWS = 5
HARDEST_FIRST = {
    "unseen-bearing": "The test windows come from a bearing that gave no shot, and only the damaged part is asked for.",
    "other-speed": "The test windows were recorded at another shaft speed than the shots.",
    "other-load": "The test windows were recorded under another load than the shots.",
    "other-recording": "The test windows come from other recordings than the shots.",
    "later-in-time": "The test windows were recorded later than the shots.",
}
EASY = "The test windows are cut from the very recordings that gave the shots, as in many papers."


def easy_and_hard(lab: Lab) -> None:
    rivals = {
        LOUDNESS: "Loudness alone",
        FIRST_PAPER: "First paper's method",
        METHODS[RECOMMENDED]: "Recommended",
        **{method: method.title for method in own_methods()[:2]},
    }
    hard = next((test for test in HARDEST_FIRST if not why_unavailable(lab.dataset, test)), None)
    experiments = [lab.experiment, *([Experiment(lab.dataset, hard, seed=lab.settings.seed)] if hard else [])]
    shots = controls.shots_slider(min(experiments, key=controls.most_shots))

    def show(*comparisons: Comparison) -> None:
        columns = st.columns(2, border=True)
        for column, comparison in zip(columns, comparisons, strict=False):
            with column:
                _card(comparison, rivals, shots)
        if not hard:
            columns[1].markdown("**A hard test** needs more recordings than this data set has.")
        st.caption(
            f"{'Simulated data. ' if lab.dataset.simulated else ''}Each figure is the share of test windows named "
            f"correctly with {counted(shots, 'shot')} per class, averaged over {DRAWS} random draws of the shots."
        )

    fill_in([(each, [(method, shots) for method in rivals]) for each in experiments], DRAWS, show)


def _card(comparison: Comparison, rivals: Mapping[Method, str], shots: int) -> None:
    experiment = comparison.experiment
    kind = "hard" if experiment.test in HARDEST_FIRST else "easy"
    st.markdown(f"**The {kind} test: {TESTS[experiment.test].title.lower()}**")
    with st.container(horizontal=True, gap="medium"):
        for method, title in rivals.items():
            waiting = "–" if (method, shots) in comparison.failures else "…"
            accuracy = f"{comparison.accuracy(method, shots):.1f} %" if method in comparison.methods else waiting
            st.metric(as_typed(title), accuracy, width="content")
    st.caption(f"{HARDEST_FIRST.get(experiment.test, EASY)} Guessing scores {experiment.chance:.0f} %.")
