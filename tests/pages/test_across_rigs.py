import json

import pytest

from bearing_core import benchmark
from bearing_core.evaluation.benchmark import cells, store
from bearing_core.memo import SHARED
from pages.views.compare import across_rigs
from tests.support.browser import errors_on, serving, visit, visitor
from tests.support.pages import opened, problems
from tests.support.small_rigs import small_rig

ADDRESS = {"show": "Across rigs", "draws": 3, "across": "Box + GRA"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(store.platformdirs, "user_cache_dir", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def bars(app):
    assert not problems(app)
    (chart,) = app.get("plotly_chart")
    return [value for trace in json.loads(chart.proto.spec)["data"] if trace["type"] == "bar" for value in trace["x"]]


def test_the_picture_holds_the_benchmarks_scores_and_reads_them_from_disk(no_recordings, cache, monkeypatch):
    shown = bars(opened("compare", **ADDRESS))
    assert not cache.exists()
    assert shown == benchmark("box:gra", tests=across_rigs.WINDOW_TESTS, draws=3, jobs=1).table["accuracy"].tolist()
    SHARED.clear()
    monkeypatch.setattr(cells, "window_scores", None)
    assert bars(opened("compare", **ADDRESS)) == shown


def test_a_visitors_recordings_join_and_leave_nothing_behind(no_recordings, cache, monkeypatch):
    own = small_rig("Mine")
    monkeypatch.setattr(across_rigs, "offered", lambda: ["own"])
    monkeypatch.setattr(across_rigs, "dataset_for", lambda _: own)
    SHARED.clear()
    app = opened("compare", **ADDRESS).toggle("across-whole").set_value(True).run()
    assert len(bars(app)) == 5 and "Race faults" in "".join(each.proto.body for each in app.get("html"))
    assert not cache.exists() and not [key for key in SHARED._cache if key[0] in ("benchmark", "outcome", "measured")]


def test_with_nothing_to_score_it_says_why(no_recordings, cache):
    app = opened("compare", **ADDRESS | {"across": "Rhythm", "across-speed": "false"})
    assert bars(app) == [] and "which is withheld" in "".join(each.proto.body for each in app.get("html"))


def test_the_picture_is_whole_on_the_first_screen(browser, real_data):
    with serving(real_data) as server:
        page = visitor(browser, viewport={"width": 1366, "height": 768})
        visit(page, f"{server.url}compare?show=Across+rigs&draws=1")
        box = page.get_by_test_id("stPlotlyChart").bounding_box()
        assert not errors_on(page) and box["y"] + box["height"] <= 768
        assert page.locator(".barlayer .point").count() >= 3 * 19
