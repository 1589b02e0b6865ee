import os
import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from bearing_core import compare, load_dataset, trend
from bearing_core.data.public import simulation
from bearing_core.evaluation.lessons.reading import LESSONS_VARIABLE
from pages.common.controls import GAINS
from pages.common.lessons import BUILT_IN, lesson_named, offered_lessons
from tests.support.browser import errors_on, serving, settle, visit, visitor
from tests.support.pages import ROOT, opened, problems

QUICK = {"dataset": "simulated", "draws": 2, "methods": "box:agra"}
# What each built-in lesson asks about.
ASKED = {
    "shots": {"methods": "box:agra", "shots": 1},
    "luck": {"methods": "box:agra", "shots": 1},
    "features": {"methods": "box-traditional:svm", "shots": 3},
    "noise": {"methods": "box:agra", "shots": 1, "gain": (0.5, 2)},
    "bearing": {"methods": "box:agra", "shots": 1, "test": "unseen-bearing"},
}


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def words(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.fixture
def own(tmp_path, monkeypatch):
    """A lecturer's copy of a built-in lesson, with its own data and seed."""
    text = (BUILT_IN / "4-noise.txt").read_text("utf-8").replace("Noise and gain", "Mine")
    (tmp_path / "mine.txt").write_text("dataset: simulated\nclasses: Healthy, Ball 7 mil\nseed: 7\n" + text, "utf-8")
    monkeypatch.setenv(LESSONS_VARIABLE, str(tmp_path))
    return tmp_path / "mine.txt"


@pytest.mark.parametrize("name", ASKED)
def test_a_lesson_hides_its_answer_until_there_is_a_prediction_and_can_ask_again(name):
    app = opened("few-shot", **QUICK, lesson=name)
    assert not app.metric and not app.get("plotly_chart")
    app.slider(key=f"guess-{name}").set_value(77)
    press(app, "Show the answer")

    asked = ASKED[name]
    draws = compare(load_dataset("simulated"), draws=2, **asked).accuracies(asked["methods"], asked["shots"])
    answer = draws.min() if name == "luck" else draws.mean()
    assert [metric.value for metric in app.metric] == ["77 %", f"{answer:.1f} %"]
    assert app.get("plotly_chart") and "{" not in words(app).split("</style>")[-1]

    press(app, "Predict again")
    assert not app.metric and not app.get("plotly_chart") and app.slider(key=f"guess-{name}")


def test_a_link_carries_the_lessons_settings_and_a_bare_one_gains_them():
    app = opened("few-shot", **QUICK, lesson="noise", test="other-load", features="rms")
    settings = app.session_state["settings"]
    assert (settings.gain, settings.shots, settings.test, settings.features) == ((0.5, 2), 1, "same-recording", "box")
    link = dict(parse_qsl(app.code[0].value.partition("?")[2]))
    assert link == {"dataset": "simulated", "draws": "2", "lesson": "noise", "shots": "1", "gain": "0.5,2"}


def test_leaving_a_lesson_takes_its_handicap_away():
    app = opened("few-shot", **QUICK, study="Lessons").button(key="lesson-noise").click().run()
    assert app.session_state["settings"].disturbance
    assert not press(app, "Leave the lessons").session_state["settings"].disturbance


def test_a_lesson_that_cannot_run_says_why_and_offers_a_way_on():
    app = opened("few-shot", **QUICK, classes="Healthy,Inner 7 mil", lesson="bearing")
    assert not problems(app) and "two or more bearings" in app.info[0].value
    assert press(app, "Use the simulated rig instead").slider(key="guess-bearing")


@pytest.mark.parametrize("more", [{}, {"classes": "Healthy,Inner 7 mil"}, {"window": 256}, {"window": 16384}])
def test_the_link_on_start_leads_to_a_lesson_that_runs(more):
    link = next(each.proto for each in opened("", **QUICK, **more).get("page_link") if "lesson" in each.proto.label)
    address = dict(parse_qsl(link.query_string))
    app = opened("few-shot", **address)
    assert not problems(app) and app.slider(key=f"guess-{address['lesson']}")


def test_a_lecturers_lesson_brings_its_data_and_says_when_they_were_changed(own):
    app = opened("few-shot", draws=2, lesson="mine")
    settings = app.session_state["settings"]
    assert (settings.dataset, settings.classes, settings.seed) == ("simulated", ("Healthy", "Ball 7 mil"), 7)
    assert app.subheader[0].value == f"Lesson {len(offered_lessons())}: Mine"
    app.number_input(key="set-seed").set_value(8).run()
    assert press(app, "Go back to its settings").session_state["settings"].seed == 7


def test_a_file_with_a_built_in_name_takes_that_lessons_place(own):
    own.rename(own.with_name("4-noise.txt"))
    assert list(offered_lessons()).index("noise") == 3 and lesson_named("noise").title == "Mine"


def test_a_mistake_made_while_serving_costs_only_that_lesson(own):
    assert not problems(opened("few-shot", **QUICK, lesson="mine"))
    own.write_text(own.read_text("utf-8").replace("seed: 7", "seed: x"), "utf-8")
    os.utime(own, (0, 0))
    (message,) = problems(opened("few-shot", **QUICK, lesson="mine"))
    assert "line 3" in message and own.parent.name not in message.replace("\\", "")
    listed = opened("few-shot", **QUICK, study="Lessons")
    assert "line 3" in listed.warning[0].value and listed.button(key="lesson-shots")


def test_a_lecturer_turns_an_experiment_into_a_lesson_and_serves_it(no_recordings, browser, tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    with serving(no_recordings) as server:
        lecturer = visitor(browser)
        visit(lecturer, f"{server.url}compare?features=rms&classifiers=svm,gra&shots=2&draws=3&seed=9&gain=1.2")
        lecturer.get_by_text("Take it away").click()
        with lecturer.expect_download() as download:
            lecturer.get_by_role("button", name="Download as a lesson").click()
        text = Path(download.value.path()).read_text("utf-8")
    typed = "<img src=x> **1 < 2** $x$ :smile: [a](b) www.example.invalid"
    for old in ("My lesson", "What does", "Going from", "label: Loudness (RMS) + SVM"):
        assert old in text
        text = text.replace(old, f"{old} {typed}", 1)
    (folder / "week 3.txt").write_text(text, "utf-8")

    with serving(no_recordings, "--lessons", folder) as server:
        student = visitor(browser)
        visit(student, f"{server.url}few-shot?lesson=week-3")
        assert {("seed", "9"), ("gain", "1.2,1.2"), ("shots", "2")} <= set(parse_qsl(student.url.partition("?")[2]))
        student.get_by_role("button", name="Show the answer").click()
        student.get_by_text("Going from").wait_for()
        settle(student)
        main = student.get_by_test_id("stMain")
        answer = compare(load_dataset("simulated"), methods="rms:gra", shots=2, draws=3, seed=9, gain=1.2)
        assert main.get_by_test_id("stMetricValue").last.inner_text() == f"{answer.accuracy('rms:gra', 2):.1f} %"
        assert main.inner_text().replace("\u2060", "").count(typed) >= 4
        assert not main.locator('img, .katex, a[href*="example"], a[href="b"]').count() and not errors_on(student)

        student.get_by_role("button", name="Predict again").click()
        student.get_by_role("button", name="Show the answer").wait_for()
        settle(student)
        assert "Going from" not in main.inner_text() and not main.get_by_test_id("stMetricValue").count()


def test_the_gain_slider_can_find_the_gain_that_costs_ten_points(real_data):
    def accuracy(gain):
        return compare(load_dataset("cwru"), methods="box:agra", shots=1, gain=gain).accuracy("box:agra", 1)

    losses = (accuracy(1) - accuracy(gain) for gain in GAINS if gain > 1)
    assert next(loss for loss in losses if loss >= 10) < 13


def test_the_manuals_lesson_runs(own):
    (text,) = re.findall(r"```text\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.DOTALL)
    own.write_text(text, "utf-8")
    assert len(press(opened("few-shot", **QUICK, lesson="mine"), "Show the answer").metric) == 2


def test_the_early_warning_is_measured_on_the_run_that_is_here(no_recordings):
    app = opened("few-shot", lesson="warning")
    assert not app.metric and not problems(app)
    press(app, "Show the answer")
    recordings = [simulation.snapshot(n, wear=simulation.wear_at(n)) for n in range(simulation.RUN_SNAPSHOTS)]
    rms = np.array([each.samples.std() for each in recordings])
    lead = np.argmax(rms >= 2 * np.median(rms[:10])) + 1 - trend(recordings).first_alarm().number
    assert lead > 0 and (app.metric[1].label, app.metric[1].value) == (
        "The answer, on simulated data",
        f"{2 * lead} hours",
    )
    assert app.get("plotly_chart") and "{" not in words(app).split("</style>")[-1]
