"""The Papers page, and the second paper's three tabs on the Features page."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from bearing_core import load_dataset
from bearing_core.cli import main
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.features.multifractal import Multifractal
from bearing_core.features.stable import AlphaStable
from bearing_core.papers import PAPERS
from pages.common.text import as_typed
from tests.support.pages import charts

APP = str(Path(__file__).parents[2] / "app.py")
SCOPES = ("One window", "Average by class")


def opened(page, **address):
    app = AppTest.from_file(APP, default_timeout=120).switch_page(f"pages/{page}.py")
    app.query_params.update(address)
    return sound(app.run())


def sound(app):
    assert not [element.value for element in (*app.exception, *app.error)]
    return app


def after(app, tab, **controls):
    """AppTest does not keep a tab open, so each run names it again."""
    app.query_params.update(tab)
    for key, value in controls.items():
        app.session_state[key] = value
    return sound(app.run())


def words(app):
    return "\n".join(element.value for element in (*app.markdown, *app.caption, *app.info))


def tables(app):
    bodies = [element.proto.body for element in app.get("html") if "<table>" in element.proto.body]
    return [[re.findall(r"([^>]*)</td>", row) for row in body.split("<tr>")[2:]] for body in bodies]


def numbers(app):
    return np.array([[float(cell.replace(",", "")) for cell in row[1:]] for row in tables(app)[-1]])


def test_the_page_gives_the_commands_verdicts(real_data, capsys):
    shown = words(opened("papers", draws="3", seed="2"))
    main(["reproduce", "--draws", "3", "--seed", "2", "--json"])
    for claim in (claim for paper in json.loads(capsys.readouterr().out) for claim in paper["claims"]):
        assert f"{claim['verdict']}] {as_typed(claim['claim'])}  \n:small[:gray[{as_typed(claim['evidence'])}" in shown


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
def test_every_table_and_figure_opens(real_data, paper):
    tab = {"tab": f"{paper.name.capitalize()} paper"}
    app = opened("papers", draws="2", **tab)
    for exhibit in paper.exhibits:
        after(app, tab, **{f"exhibit-{paper.name}": exhibit.name})
        assert f"paper's {exhibit.name}, made again" in words(app)
        assert tables(app)


def test_the_recommended_method_stands_beside_each_papers(real_data):
    first, second = tables(opened("papers", draws="2", tab="Beyond the papers"))
    for table in (first, second):
        assert [row[0] for row in table][2:] == ["Recommended"] * 2
        assert float(table[2][2]) > float(table[0][2])


def test_the_rate_tab_has_a_row_for_each_method(real_data):
    app = opened("papers", draws="2", tab="One sampling rate")
    assert [len(table) for table in tables(app)] == [len(paper.cells) for paper in PAPERS.values()]


@pytest.mark.parametrize("tab", ["Verdict", "First paper", "Second paper", "One sampling rate", "Beyond the papers"])
def test_without_recordings_the_page_offers_them_and_shows_no_result(no_recordings, tab):
    app = opened("papers", tab=tab)
    assert any(button.label.startswith("Download them (12 files") for button in app.button)
    assert not (charts(app) or tables(app) or app.metric)


def test_a_paper_whose_recordings_are_here_is_shown_without_the_other(real_data, tmp_path, monkeypatch):
    (tmp_path / "cwru").mkdir()
    for record in BUILTIN["cwru-published-7"].needed():
        (tmp_path / "cwru" / record.file).write_bytes(record.path.read_bytes())
    monkeypatch.setenv("BEARING_LAB_DATA", str(tmp_path))
    app = opened("papers", draws="2")
    assert [heading.value for heading in app.subheader] == [PAPERS["second"].title]
    assert any(button.label.startswith("Download them (5 files") for button in app.button)


def features_tab(look, window=1024):
    return opened("features", dataset="simulated", classes="Healthy,Outer 7 mil", window=str(window), look=look)


@pytest.mark.parametrize("window", [256, 300, 16384])
@pytest.mark.parametrize("look", ["Multifractal", "Stable", "Fusion"])
def test_each_tab_works_for_a_window_and_by_class_at_any_length(look, window):
    app = features_tab(look, window)
    for scope, rows in zip(SCOPES, (1, 2), strict=True):
        after(app, {"look": look}, scope=scope)
        assert len(charts(app)) == 2
        assert len(numbers(app)) == rows


@pytest.mark.parametrize(("look", "family"), [("Multifractal", Multifractal), ("Stable", AlphaStable)])
def test_a_tab_opens_with_the_features_that_classifiers_get(look, family):
    dataset = load_dataset("simulated", classes=["Healthy", "Outer 7 mil"], window=1024)
    features = family().transform(dataset.windows)
    app = after(features_tab(look), {"look": look}, scope=SCOPES[1])
    means = [features[dataset.labels == name].mean(axis=0) for name in dataset.classes]
    assert numbers(app) == pytest.approx(np.array(means), abs=6e-4)


@pytest.mark.parametrize(
    ("look", "key", "value"),
    [
        ("Multifractal", "mfdfa-q", (2, 10)),
        ("Multifractal", "mfdfa-scales-256", (8, 16)),
        ("Multifractal", "mfdfa-order", 5),
        ("Fusion", "fusion-gamma", 1.0),
        ("Fusion", "fusion-contribution", 80),
    ],
)
def test_a_control_changes_the_result_and_outlives_a_visit_to_another_page(no_recordings, look, key, value):
    app = features_tab(look)
    usual = tables(app)
    changed = tables(after(app, {"look": look}, **{key: value}))
    app.switch_page("pages/papers.py").run()
    assert usual != changed == tables(after(app.switch_page("pages/features.py"), {"look": look}))


@pytest.mark.parametrize(("key", "value"), [("mfdfa-q", (3, 3)), ("mfdfa-scales-256", (32, 32))])
def test_a_range_closed_to_a_point_is_explained(key, value):
    app = after(features_tab("Multifractal"), {"look": "Multifractal"}, **{key: value})
    assert "needs a range" in words(app)


def test_the_map_remains_when_one_component_is_kept():
    app = after(features_tab("Fusion"), {"look": "Fusion"}, **{"fusion-gamma": 0.001, "fusion-contribution": 50})
    assert "1 component kept" in words(app)
    assert len(charts(app)) == 2


@pytest.mark.parametrize(("step", "axis"), [("h(q)", "Hurst"), ("τ(q)", "Scaling exponent")])
def test_each_step_of_the_analysis_is_drawn_for_every_class(step, axis):
    app = after(features_tab("Multifractal"), {"look": "Multifractal"}, scope=SCOPES[1], **{"mfdfa-step": step})
    chart = charts(app)[1]
    assert axis in chart["layout"]["yaxis"]["title"]["text"]
    assert {"Healthy", "Outer 7 mil"} <= {trace["name"] for trace in chart["data"]}
