import io
import json

import pandas as pd
import pytest
import streamlit as st
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from bearing_core import KnowledgeBase, load_dataset, load_plugin, register_classifier, register_method
from bearing_core.models import CLASSIFIERS, FEATURES
from tests.support.pages import ROOT, every_tab, opened, problems

QUICK = {"dataset": "simulated", "classes": "Healthy,Inner 7 mil,Outer 7 mil", "draws": 2, "shots": 2}


@pytest.fixture
def own(registry, no_recordings):
    load_plugin(ROOT / "docs/examples/my_method.py")
    register_method("raw", KNeighborsClassifier(1))
    register_classifier("linear", LinearSVC())
    register_classifier("greedy", KNeighborsClassifier(1000))


@pytest.mark.parametrize("page", ["features", "knowledge-base", "compare", "few-shot"])
@pytest.mark.parametrize(
    ("features", "classifier"), [("bands", "bands"), ("raw", "raw"), ("log-spectrum", "linear"), ("statistics", "knn")]
)
def test_every_tab_shows_a_method_or_says_why_not(own, page, features, classifier):
    chosen = {"features": features, "classifier": classifier, "classifiers": classifier}
    for app in every_tab(page, **QUICK, **chosen, methods=classifier if classifier == features else "", window=16384):
        assert not problems(app) and not app.warning


def test_a_view_that_cannot_be_filled_says_so(own):
    assert "no features to show" in opened("features", **QUICK, features="raw", look="Map").info[0].value
    why = opened("knowledge-base", **QUICK, classifier="linear", inside="Why this class?")
    assert "neither grades nor" in why.info[0].value


def test_a_method_that_fails_leaves_the_others_on_the_page(own):
    app = opened("compare", **QUICK, classifiers="greedy,gra")
    assert not problems(app) and "n\\_neighbors" in app.warning[0].value
    assert all(title in app.get("html")[0].proto.body for title in ("Box + GRA", "(baseline to beat)"))


def test_compare_runs_episodes_and_says_who_won(no_recordings):
    app = opened("compare", **QUICK | {"draws": 10}, classifiers="gra", ways=2)
    assert "ways=2" in app.code[0].value and "--ways 2" in app.code[1].value
    assert "Chance is 50.0 %" in app.get("html")[0].proto.body
    assert any("wins" in text.value or "cannot tell" in text.value for text in app.markdown)
    assert app.selectbox(key="set-ways").set_value(3).run().session_state["settings"].ways is None


@pytest.mark.parametrize("page", ["compare", "few-shot"])
def test_every_saved_file_says_where_it_comes_from(no_recordings, monkeypatch, page):
    files = []
    # Across rigs has no one data set or sensor, and lists the rigs that are absent too.
    monkeypatch.setattr("pages.views.compare.across_rigs.across_rigs", lambda: None)
    monkeypatch.setattr(
        st, "download_button", lambda label, make, name, *_, **__: ".csv" in name and files.append(make())
    )
    for app in every_tab(page, **QUICK, seed=7, classifiers="gra", methods="box:gra", window=16384):
        for chart in app.get("plotly_chart"):
            saving = json.loads(chart.proto.config)["toImageButtonOptions"]
            assert saving["format"] == "svg"
            assert all(word in saving["filename"] for word in ("Simulated", "sensor", "box-", "-shot", "seed-7"))
    assert len(files) > 2
    for table in (pd.read_csv(io.BytesIO(content)) for content in files):
        assert table[["dataset", "sensor", "method", "test", "shots"]].notna().all(axis=None)
        assert set(table["seed"]) == {7}


def test_a_file_whose_method_is_missing_opens_with_another(own):
    content = KnowledgeBase.from_dataset(load_dataset("simulated"), shots=1, method="bands").to_bytes()
    del CLASSIFIERS["bands"], FEATURES["bands"]
    app = opened("diagnose")
    uploader = next(each for each in app.file_uploader if "base" in each.key)
    app = uploader.upload("rig.bkb", content).run()
    assert "which is not installed" in app.warning[0].value
    app = app.selectbox(key="open-method").set_value("box:gra").run().button(key="open-with").click().run()
    assert not app.warning and any("Box + GRA" in text.value for text in app.markdown)
