"""The guided lessons: predict first, then see."""

from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.lessons import LESSONS, Lesson
from bearing_core.evaluation.scores import Comparison
from bearing_core.models import FIRST_PAPER
from bearing_core.plots.scores import bars_figure, luck_figure, method_colours
from pages.common import state
from pages.common.frame import Lab
from pages.common.settings import OWN, Settings
from pages.common.takeaway import take_away
from pages.common.work import fill_in

SET_BY_LESSONS = ("lesson", "features", "classifier", "test", "noise", "snr", "gain", "disturb")


def _set_up(name: str) -> None:
    """Sets the shared controls to the lesson's question, so that every other page then shows the same experiment."""
    arm = LESSONS[name].arms[LESSONS[name].asked]
    state.change(
        lesson=name,
        features=arm.method.feature_set.name,
        classifier=arm.method.classifier.name,
        shots=arm.shots,
        test=arm.test,
        noise=arm.disturbance.noise,
        snr=int(arm.disturbance.snr),
        gain=arm.disturbance.gain,
        disturb=arm.disturbance.side,
    )


def _leave() -> None:
    """A lesson's handicaps, such as a changed gain, must not linger on the other tabs."""
    state.change(**{name: getattr(Settings, name) for name in SET_BY_LESSONS})


def lesson_list(lab: Lab) -> None:
    st.markdown("Five minutes each. You make a prediction first, and only then see the answer.")
    for number, (name, each) in enumerate(LESSONS.items(), 1):
        st.button(f"{number}\\. {each.title}", key=f"lesson-{name}", on_click=_set_up, args=(name,), width=300)


def lesson(lab: Lab) -> None:
    name = lab.settings.lesson
    assert name
    this, number = LESSONS[name], list(LESSONS).index(name)
    st.subheader(f"Lesson {number + 1}: {this.title}", anchor=False)
    with st.container(horizontal=True):
        for following in list(LESSONS)[number + 1 :][:1]:
            st.button("Next lesson", icon=":material/arrow_forward:", on_click=_set_up, args=(following,))
        st.button("Leave the lessons", on_click=_leave)
        with st.popover("Share with a class", icon=":material/link:"):
            _share(lab)
    st.caption(f"The paper's method is {FIRST_PAPER.title} on the other pages. Start explains the words.")
    experiments = [arm.experiment(lab.dataset, lab.settings.seed) for arm in this.arms]
    jobs = [(each, [(arm.method, arm.shots)]) for each, arm in zip(experiments, this.arms, strict=True)]
    guess = st.session_state.get("predictions", {}).get((name, lab.dataset.key))
    # Until there is a prediction, the answer is not even computed.
    comparisons = fill_in(jobs[:1] if guess is None else jobs, lab.settings.draws, lambda *_: None)
    if not comparisons:
        return
    given = comparisons[0].accuracy(this.arms[0].method, this.arms[0].shots)
    st.markdown(f"{this.setting.format(given=f'{given:.1f} %')}\n\n**{this.question}**")
    if guess is None:
        _ask(name, lab)
    else:
        _answer(lab, this, comparisons, guess)


def _ask(name: str, lab: Lab) -> None:
    def reveal() -> None:
        st.session_state.setdefault("predictions", {})[name, lab.dataset.key] = st.session_state[f"guess-{name}"]
        _set_up(name)

    with st.form(f"predict-{name}"):
        st.slider("Your prediction", 0, 100, 50, format="%d %%", key=f"guess-{name}")
        st.form_submit_button("Show the answer", type="primary", on_click=reveal)


def _answer(lab: Lab, this: Lesson, comparisons: list[Comparison], guess: int) -> None:
    results = [each.accuracies(arm.method, arm.shots) for each, arm in zip(comparisons, this.arms, strict=True)]
    with st.container(horizontal=True):
        st.metric("You predicted", f"{guess} %", border=True)
        st.metric(
            "The answer" + ", on simulated data" * lab.dataset.simulated, f"{this.answer(results):.1f} %", border=True
        )
    st.markdown(this.explain(results))
    colours = method_colours([arm.method for arm in this.arms])
    if this.worst:
        lab.show.chart(luck_figure(results[this.asked], colours[this.arms[this.asked].method]))
    else:
        means = {arm.label: float(draws.mean()) for arm, draws in zip(this.arms, results, strict=True)}
        chance = [each.experiment.chance for each in comparisons]
        lab.show.chart(bars_figure(means, [colours[arm.method] for arm in this.arms], chance))
    st.page_link("pages/compare.py", label="The controls are set to this question: explore it on Compare")
    take_away(lab, comparisons, "lesson")


def _share(lab: Lab) -> None:
    now = lab.settings
    if now.dataset == OWN:
        st.markdown(
            "Your uploads are yours alone, so a link cannot show them. Choose another data set to share a lesson."
        )
        return
    # The classes are spelled out if some are not downloaded, or a later download would change the numbers.
    classes = lab.dataset.classes if now.dataset in BUILTIN and "classes" in lab.dataset.options else ()
    conditions = {name: getattr(now, name) for name in ("load", "speed", "sensor", "window", "draws", "seed", "lesson")}
    pinned = replace(Settings(now.dataset, classes), **conditions)
    st.markdown("Everyone who opens this link is asked the question, and gets the same numbers as you.")
    st.code(f"{st.context.url or ''}?{urlencode(pinned.address())}", language=None, wrap_lines=True)
