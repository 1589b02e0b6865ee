"""Single views, without a browser."""

import re
from base64 import b64decode

import numpy as np
import pytest
from scipy.stats import kurtosis

from bearing_core import load_dataset
from bearing_core.data.public.download import fetch
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.recording import Recording
from bearing_core.plots.signals import waveform_figure
from pages.common.settings import Settings
from tests.support.pages import charts, opened, problems

FEW = {"dataset": "simulated", "classes": "Healthy,Inner 7 mil,Outer 7 mil"}


def words(app):
    return " ".join(element.value for element in (*app.markdown, *app.info)).replace("\\", "").replace("*", "")


def test_a_long_waveform_is_an_outline_that_cannot_be_zoomed_and_loses_no_impact():
    samples = np.zeros(500_000)
    samples[123_457] = 9
    figure = waveform_figure(Recording(samples, 1000), "#000000")
    assert figure.layout["xaxis"]["fixedrange"] and max(figure.data[1]["y"]) == 9 and len(figure.data[1]["y"]) < 4000


def test_an_unreadable_recording_leaves_the_one_beside_it(mill):
    fetch(BUILTIN["mill"].needed())
    BUILTIN["mill"].records["Pitted #40"].path.write_bytes(b"broken")
    app = opened("datasets", dataset="mill", beside="Record Pitted #40")
    assert len(charts(app)) == len(app.get("audio")) == 1 and "damaged" in app.info[0].value
    assert app.button(key="mend-1")


def test_one_recording_can_have_the_whole_width():
    assert len(charts(opened("datasets", **FEW, beside=""))) == 1


def test_loudness_and_spikiness_are_the_rms_and_the_kurtosis():
    window = load_dataset("simulated", classes=["Inner 7 mil", "Outer 7 mil"]).windows[0]
    said = f"loudness of {window.std():.3g} and a spikiness of {kurtosis(window, fisher=False):.1f}"
    assert said in words(opened("features", **FEW))


@pytest.mark.parametrize(("label", "rate"), [("Healthy", 48_000), ("Inner 7 mil", 12_000)])
def test_an_as_published_window_is_drawn_on_its_own_time_axis(real_data, label, rate):
    app = opened("features", dataset="cwru-published-11").selectbox(key="window-class").select(label).run()
    assert np.frombuffer(b64decode(charts(app)[0]["data"][0]["x"]["bdata"]))[-1] == pytest.approx(1000 * 2047 / rate)


def test_the_bar_on_compare_keeps_its_scale():
    for gain in ("1", "1.2"):
        table = opened("compare", **FEW, draws=2, classifiers="gra", gain=gain).get("html")[0].proto.body
        (mean, place), *_ = re.findall(r'([\d.]+)</td><td class="text">[^<]*to.*?<b style="left:([\d.]+)%', table)
        assert mean == place


def test_the_gain_has_a_step_for_each_per_cent_near_one():
    options = opened("knowledge-base", **FEW).select_slider(key="set-gain").options
    assert {f"× {per_cent / 100:g}" for per_cent in range(85, 116)} <= set(options)


def test_shots_are_picked_from_the_keyboard_and_a_new_draw_starts_afresh():
    app = opened("knowledge-base", **FEW, shots=1)
    app.multiselect(key="set-picked").set_value([]).run()
    assert "1 change by hand" in words(app) and "can never be named: Healthy" in words(app)
    app.selectbox(key="shots-class").select("Inner 7 mil").run().multiselect(key="set-picked").set_value([]).run()
    assert "two classes" in app.toast[0].value and len(app.multiselect(key="set-picked").value) == 1
    assert "by hand" not in words(app.slider(key="set-shots").set_value(2).run()) and not problems(app)


def test_a_choice_lasts_until_what_it_was_chosen_from_changes():
    chosen = Settings("cwru", beside="Record 130", edits=(4,))
    assert chosen.with_changes(classifier="svm", shots=chosen.shots).edits == (4,)
    assert (chosen.with_changes(draw=2).edits, chosen.with_changes(draw=2).beside) == ((), "Record 130")
    assert chosen.with_changes(load=2).beside is None


def test_every_excerpt_of_a_missed_window_is_set_against_the_whole(real_data):
    app, differing = opened("knowledge-base", dataset="cwru", inside="Check by hand"), 0
    picker = app.selectbox(key="query-window")
    for position in range(sum("missed" in option for option in picker.options)):
        app.session_state["inside"] = "Check by hand"
        app.selectbox(key="query-window").select_index(position).run()
        excerpt = re.findall(r"</span>([^<]+)", app.get("html")[0].proto.body)
        verdicts = re.findall(
            r"excerpt names ([^,]+), (?:as the whole|but the whole knowledge base (.+?)\. The)", words(app)
        )
        assert len(verdicts) == 2 and {"Ball 14 mil", *(whole or named for named, whole in verdicts)} <= set(excerpt)
        differing += any(whole for _, whole in verdicts)
    assert differing
