"""The guided lessons: predict first, then see."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.errors import InputError
from bearing_core.evaluation.lessons.lesson import Lesson, pieces
from bearing_core.evaluation.lessons.reading import DATA_KEYS
from pages.common import state
from pages.common.data import dataset_for
from pages.common.frame import Lab
from pages.common.lessons import lesson_named, offered_lessons
from pages.common.settings import OWN, Settings
from pages.common.text import as_typed
from pages.views.few_shot.studies import STUDIES, Accuracies, Study

SET_BY_LESSONS = ("lesson", "features", "classifier", "test", "ways", "noise", "snr", "gain", "disturb")


def _with_question(settings: Settings, name: str) -> Settings:
    """The shared controls set to the lesson's question, so that every other page shows the same experiment."""
    changes: dict[str, Any] = {key: getattr(Settings, key) for key in SET_BY_LESSONS} | {"lesson": name}
    if bar := lesson_named(name).asked:
        method, disturbance = bar.method, bar.disturbance
        changes |= {} if method.whole else {"features": method.feature_set.name}
        changes |= {
            "classifier": method.classifier.name,
            "classifiers": tuple(dict.fromkeys([*settings.classifiers, method.classifier.name])),
            "shots": bar.shots,
            "test": bar.test,
            "ways": bar.ways,
            "noise": disturbance.noise,
            "snr": int(disturbance.snr),
            "gain": disturbance.gain,
            "disturb": disturbance.side,
        }
    return settings.with_changes(**changes)


def lesson_settings(settings: Settings, name: str) -> Settings:
    """Its question, on the data that its file states. What the file leaves open stays as it is."""
    options = lesson_named(name).options
    start = settings.with_dataset(options["dataset"]) if "dataset" in options else settings
    return _with_question(start.with_changes(**options), name)


def _open(name: str) -> None:
    """The next run applies the lesson's settings, as it does for a link."""
    st.session_state.pop("lesson-opened", None)
    state.change(lesson=name)


def _leave() -> None:
    """A lesson's handicaps, such as a changed gain, must not linger on the other tabs."""
    st.session_state.pop("lesson-opened", None)
    state.change(**{name: getattr(Settings, name) for name in SET_BY_LESSONS})


def lesson_link(lab: Lab, label: str, preferred: Sequence[str]) -> None:
    """A link to the first lesson that can run on these data, or else to the list."""
    address = lab.settings.with_changes(lesson=None).address() | {"study": "Lessons"}
    for name in dict.fromkeys([*preferred, *offered_lessons()]):
        with suppress(InputError):
            this = lesson_named(name)
            if this.bars and not this.options:
                Accuracies(this, lab)
                address = lesson_settings(lab.settings, name).address()
                break
    st.page_link("pages/few-shot.py", label=label, icon=":material/school:", query_params=address)


def lesson_list(lab: Lab) -> None:
    st.markdown("Each lesson takes five minutes. You make a prediction first, and only then see the answer.")
    columns = st.columns(2)
    names = list(offered_lessons())
    for position, name in enumerate(names):
        with columns[2 * position >= len(names)]:
            try:
                label = f"{position + 1}\\. {as_typed(lesson_named(name).title)}"
                st.button(label, key=f"lesson-{name}", on_click=_open, args=(name,), width="stretch")
            except InputError as mistake:
                st.warning(as_typed(mistake), icon=":material/warning:")
    st.caption(
        "Each lesson is a text file. To write your own, download one under *Share with a class*, or any experiment "
        "under *Take it away*.  \nThen change it, put it in a folder, and run `bearing-lab --lessons FOLDER`."
    )


def lesson() -> None:
    name = state.current().lesson
    assert name
    try:
        this = lesson_named(name)
    except InputError as mistake:
        st.error(as_typed(mistake), icon=":material/error:")
        st.button("Leave the lessons", on_click=_leave)
        return
    if st.session_state.get("lesson-opened") != (name, this.options, this.asked):
        st.session_state["lesson-opened"] = name, this.options, this.asked
        refused = st.session_state["refused"]
        state.adopt(lesson_settings(state.current(), name))
        st.session_state["refused"] = refused
        st.rerun()

    heading, notice = _heading(name, this), st.container(horizontal=True, vertical_alignment="center")
    try:
        study = STUDIES[this.kind](this)
    except InputError as reason:
        st.info(f"This lesson cannot run on these recordings. {as_typed(reason)}")
        if (simulated := state.current().with_dataset("simulated")) != state.current():
            st.button("Use the simulated rig instead", on_click=state.adopt, args=(simulated,))
        return
    with heading.popover("Share with a class", icon=":material/link:"):
        _share(name, this)
    if not _as_written(state.current(), name):
        notice.markdown(":orange[This lesson was written for other data or draws, so its words may not fit.]")
        notice.button("Go back to its settings", on_click=_open, args=(name,))
    _teach(name, this, study)


def _heading(name: str, this: Lesson) -> DeltaGenerator:
    """It comes before the data, so that there is a way on even if they are not here."""
    names = list(offered_lessons())
    number = names.index(name) + 1
    row = st.container(horizontal=True, vertical_alignment="center")
    row.subheader(f"Lesson {number}: {as_typed(this.title)}", anchor=False)
    if number < len(names):
        row.button("Next lesson", icon=":material/arrow_forward:", on_click=_open, args=(names[number],))
    row.button("Leave the lessons", on_click=_leave)
    return row


def _as_written(settings: Settings, name: str) -> bool:
    written = lesson_settings(settings, name)
    return all(getattr(settings, key) == getattr(written, key) for key in DATA_KEYS)


def _teach(name: str, this: Lesson, study: Study) -> None:
    predictions = st.session_state.setdefault("predictions", {})
    key = name, this.source, study.key
    guess, (largest, unit) = predictions.get(key), study.scale
    # Until there is a prediction, the answer is not even computed.
    explained = [] if guess is None else [this.answer, *(quoted for _, quoted in pieces(this.explanation) if quoted)]
    with st.container():
        numbers = study.numbers([*this.given, *explained], whole=guess is not None)
    if numbers is None:
        return

    def reveal() -> None:
        predictions[key] = st.session_state[f"guess-{name}"]
        state.adopt(_with_question(state.current(), name))

    words, reply = st.columns(2, gap="medium")
    words.html(_html(this.setting, numbers) + _html(this.question, numbers, weight=600))
    if guess is None:
        with reply.form(f"predict-{name}"):
            shown = f"%d {unit.replace('%', '%%')}"
            st.slider("Your prediction", 0, largest, largest // 2, format=shown, key=f"guess-{name}")
            st.form_submit_button("Show the answer", type="primary", on_click=reveal)
        return
    with reply.container(horizontal=True):
        st.metric("You predicted", f"{guess} {unit}", border=True)
        simulated = ", on simulated data" if study.simulated else ""
        st.metric(f"The answer{simulated}", numbers[this.answer], border=True)
    words, picture = st.columns(2, gap="medium")
    words.html(_html(this.explanation, numbers))
    words.button("Predict again", icon=":material/replay:", on_click=predictions.pop, args=(key, None))
    with picture:
        study.chart()
    study.follow_up(_with_question(state.current(), name).address())


def _html(text: str, numbers: Mapping[str, str], *, weight: int = 400) -> str:
    """The lecturer's words exactly as typed, in paragraphs, with the numbers filled in."""
    bold = {name: f"<b>{escape(number)}</b>".replace(" %", "\xa0%") for name, number in numbers.items()}
    filled = "".join(escape(words) + (bold[name] if name else "") for words, name in pieces(text))
    return "".join(f'<p style="font-weight:{weight}">{each}</p>' for each in re.split(r"\n\n+", filled) if each)


def _share(name: str, this: Lesson) -> None:
    now, classes = state.current(), None
    # The classes are spelled out if some are not downloaded, or a later download would change the numbers.
    if this.bars and now.dataset in BUILTIN and "classes" in (dataset := dataset_for(now)).options:
        classes = dataset.classes
    data: dict[str, Any] = {key: getattr(now, key) for key in DATA_KEYS} | {"classes": classes}
    pinned = lesson_settings(Settings(**data), name)
    if pinned.dataset == OWN:
        st.markdown("Your uploads are yours alone, so a link cannot show them. Choose another data set to share.")
    else:
        same = "the same numbers as you" if _as_written(now, name) else "the settings in the lesson's file"
        st.markdown(f"Everyone who opens this link is asked the question, and gets {same}.")
        st.code(f"{st.context.url or ''}?{urlencode(pinned.address())}", language=None, wrap_lines=True)
    st.download_button(
        "Download this lesson's file",
        this.source,
        offered_lessons()[name].name,
        "text/plain",
        on_click="ignore",
        icon=":material/download:",
    )
    st.caption("Change it, put it in a folder, and run `bearing-lab --lessons FOLDER`.")
