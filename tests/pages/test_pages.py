import gc
import json
import re
import shlex
import subprocess
import sys
from urllib.parse import parse_qsl, urlencode

import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import wavfile
from streamlit.delta_generator import DeltaGenerator

from bearing_core.data.loading import FOLDER_VARIABLE
from bearing_core.data.public.simulation import SimulatedRun, simulate
from bearing_core.evaluation.splits import TESTS
from bearing_core.models import CLASSIFIERS, FEATURES, FIRST_PAPER
from bearing_core.plots.scores import method_colours
from pages.common import work
from pages.common.lessons import offered_lessons
from pages.common.settings import PARSERS, Settings, from_address
from tests.support.browser import BEARING_LAB, PAGES
from tests.support.pages import TAB_KEYS, every_tab, opened, problems

QUICK = {"dataset": "simulated", "draws": 2, "methods": "box:agra"}
SENSIBLE = {
    "dataset": ["simulated", "cwru", "own", "folder", "cwru-published-7"],
    "classes": ["Healthy", "Healthy,Inner 7 mil", "Inner 7 mil,Outer 7 mil,Ball 7 mil", "Inner 2°,Healthy"],
    "load": ["0", "3"],
    "speed": ["1200", "600"],
    "sensor": ["FE"],
    "window": ["256", "257", "6000", "16384"],
    "features": list(FEATURES),
    "classifier": list(CLASSIFIERS),
    "classifiers": ["", "rhythm", "gra,gra", "bp,recommended"],
    "methods": ["", "rhythm", "rms:gra"],
    "shots": ["1", "20"],
    "draw": ["999999"],
    "ways": ["2", "5", "1000"],
    "seed": ["7"],
    "test": list(TESTS),
    "noise": ["white", "pink"],
    "snr": ["-20", "40"],
    "gain": ["0.01", "100,0.01"],
    "disturb": ["both"],
    "recording": ["Record 105"],
    "beside": [""],
    "fold": ["2", "1000"],
    "edits": ["0", "3,60,61,9999"],
    "lesson": list(offered_lessons()),
}
ODD = st.text(max_size=9) | st.sampled_from(
    ["", "-1", "1e999", "nan", "9" * 5000, "../../etc", "/tmp", "<b>**x**", "1,2,3", "٣", "None", "\x00"]
)
ADDRESSES = st.fixed_dictionaries(
    {}, optional={name: st.one_of(*[st.sampled_from(values)] * 3, ODD) for name, values in SENSIBLE.items()}
)


def text_of(app):
    return re.sub(r"<[^>]+>", " ", " ".join(element.proto.body for element in app.get("html")))


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("more", [{}, {"test": "unseen-bearing", "features": "fusion", "classifier": "rhythm"}])
def test_every_tab_draws_valid_figures_labelled_as_simulated(no_recordings, page, more):
    for app in every_tab(page, **QUICK, **more):
        assert not problems(app)
        for chart in app.get("plotly_chart"):
            figure = go.Figure(json.loads(chart.proto.spec))
            assert figure.layout.title.text == "Simulated data"


@pytest.mark.parametrize("page", TAB_KEYS)
@pytest.mark.parametrize("dataset", ["cwru", "hit-sm"])
def test_every_tab_works_on_real_recordings(real_data, page, dataset):
    for app in every_tab(page, **QUICK | {"dataset": dataset, "classifier": "recommended"}):
        assert not problems(app)


@pytest.mark.parametrize("page", PAGES)
def test_no_address_ends_in_a_traceback(no_recordings, page):
    tabs = [tab.label for tab in opened(page, **QUICK).tabs] or [""]

    @settings(max_examples=20)
    @given(ADDRESSES, st.sampled_from(tabs) | ODD)
    def check(address, tab):
        assert not opened(page, **QUICK | address | {"draws": 1, TAB_KEYS.get(page, "tab"): tab}).exception

    check()


@settings(max_examples=300)
@given(ADDRESSES)
def test_settings_come_back_from_their_address(address):
    chosen, _ = from_address(address)
    assert from_address(dict(parse_qsl(urlencode(chosen.address()), keep_blank_values=True))) == (chosen, [])


def test_every_setting_travels_in_the_address():
    assert PARSERS.keys() == vars(Settings()).keys()


@pytest.mark.parametrize("address", [{"draws": "100000"}, {"window": "99999999"}, {"dataset": "/tmp"}])
def test_a_value_past_its_bounds_is_refused_aloud(no_recordings, address):
    assert next(iter(address)) in opened("features", **address).warning[0].value


def test_a_link_never_falls_back_to_another_data_set(no_recordings):
    app = opened("few-shot", dataset="cwru", lesson="shots")
    assert "not on this computer" in app.info[0].value
    assert not app.slider


def test_an_unavailable_test_gives_its_reason(real_data):
    assert "one speed" in opened("compare", dataset="cwru", test="other-speed").error[0].value


def test_the_grid_ignores_a_test_that_is_unavailable(real_data):
    assert not problems(
        opened("few-shot", **QUICK | {"dataset": "cwru"}, test="other-speed", study="Where methods break")
    )


def test_the_slider_stops_where_a_class_is_short():
    assert opened("knowledge-base", **QUICK, window=16384, shots=20).slider(key="set-shots").max == 6


def test_the_swarm_says_when_it_had_nothing_to_tune_on():
    assert "nothing to tune on" in opened("compare", **QUICK, shots=1, show="Swarm").info[0].value


@pytest.mark.parametrize("draw", [2, 40])
def test_a_busy_server_says_why_averages_wait_and_ends_with_the_same_tables(monkeypatch, draw):
    address, words = QUICK | {"seed": 4712 + draw, "draws": 4, "draw": draw}, []
    with monkeypatch.context() as busy:
        busy.setattr(work, "_FILLING", set(range(9)))
        busy.setattr(DeltaGenerator, "progress", lambda _, share, text: words.append(text))
        crowded = opened("compare", **address)
    assert work.BUSY in words[0] and not work._FILLING
    assert text_of(crowded) == text_of(opened("compare", **address))


def test_a_long_job_pauses_and_can_be_carried_on(monkeypatch):
    monkeypatch.setattr(work, "BUDGET_SECONDS", 0)
    app = opened("few-shot", **QUICK | {"seed": 4711, "draws": 5, "methods": "box:pso-lssvm"})
    assert "paused" in app.info[0].value
    monkeypatch.undo()
    assert app.button(key="carry-on").click().run().code


@pytest.mark.parametrize(
    "address",
    [
        {"shots": 2, "seed": 5, "classes": "Healthy,Inner 7 mil,Ball 7 mil,Ball 14 mil", "window": 1024, "load": 2},
        {"test": "other-load", "noise": "pink", "snr": -3, "gain": "0.5,2", "disturb": "both", "features": "fusion"},
    ],
)
def test_the_exported_python_and_command_give_the_pages_numbers(address):
    app = opened("compare", dataset="simulated", draws=4, **address)
    shown = re.findall(r"([\d.]+)\s+([\d.]+)\sto\s([\d.]+)", text_of(app))
    python, command = (block.value for block in app.code)
    runs = (
        [sys.executable, "-c", f"{python}\nprint(result.table.to_json(orient='records', double_precision=15))"],
        [*BEARING_LAB, *shlex.split(command)[1:], "--json"],
    )
    assert len(shown) == 6
    for words in runs:
        printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        rows = json.loads(printed[printed.index("[") :])
        assert [tuple(f"{row[name]:.1f}" for name in ("accuracy", "low", "high")) for row in rows] == shown


def test_a_method_that_cannot_run_costs_only_its_own_row():
    app = opened("compare", **QUICK, window=256, classifiers="gra,rhythm")
    assert "one turn" in app.info[0].value and "Box + GRA" in text_of(app) and not problems(app)


@pytest.mark.parametrize(("tab", "heeded"), [("Learning curves", False), ("Luck of the draw", True)])
def test_the_sidebar_shows_the_features_only_where_they_count(tab, heeded):
    assert ("Features" in [box.label for box in opened("few-shot", **QUICK, study=tab).selectbox]) == heeded


def test_a_method_has_one_colour_however_often_it_appears():
    assert method_colours([FIRST_PAPER] * 2) == method_colours([FIRST_PAPER])


@pytest.mark.parametrize("page", ["datasets", "compare"])
def test_a_hosted_folder_is_every_visitors_first_choice_and_hides_its_place(tmp_path, monkeypatch, page):
    (folder := tmp_path / "secret-place" / "rig").mkdir(parents=True)
    for location in ("inner", "outer"):
        wavfile.write(folder / f"{location}.wav", 12_000, simulate(SimulatedRun(location, 7)).samples)
    (folder / "broken.wav").write_bytes(b"RIFF")
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    app = opened(page, draws=1)
    assert app.session_state["settings"].dataset == "folder" and not problems(app)
    assert not any("secret-place" in str(element.proto) for element in app.main if hasattr(element, "proto"))


def test_a_session_keeps_nothing_of_the_charts_that_it_showed_before():
    def alive():
        gc.collect()
        return sum(type(each).__name__ == "Drawn" for each in gc.get_objects())

    app, counts = opened("knowledge-base", **QUICK), []
    for _ in range(6):
        next(button for button in app.button if button.label == "Redraw").click().run()
        counts.append(alive())
    assert not app.exception and 0 < counts[-1] <= counts[1]
