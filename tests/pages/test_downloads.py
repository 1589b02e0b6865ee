import time
from types import SimpleNamespace

import pytest

from bearing_core.data.public.download import fetch
from bearing_core.data.public.rigs import BUILTIN
from pages.common import downloads
from tests.support.pages import every_tab, opened, problems


def finished(app):
    for _ in range(2000):
        if downloads.DOWNLOAD not in app.session_state or app.session_state[downloads.DOWNLOAD].finished:
            return app.run()
        time.sleep(0.01)
    raise TimeoutError


def words(app):
    return " ".join(element.value for element in (*app.markdown, *app.caption)).replace("\\", "").replace("\u2060", "")


def buttons(app):
    return [button.key for button in app.button]


@pytest.fixture
def records(mill):
    fetch(BUILTIN["mill"].needed())
    return BUILTIN["mill"].records


def test_a_download_outlasts_a_moved_control_and_the_pages_then_speak_of_the_rig(mill):
    mill.open.clear()
    app = opened("datasets", dataset="mill").button(key="download").click().run()
    app.selectbox(key="set-load").select(40).run()
    assert app.button(key="download").disabled and "stop-download" in buttons(app)
    mill.open.set()
    app = finished(app)
    assert (mill.asked, problems(app)) == (6, [])
    assert "load 40 kN · 1,500 rpm · sensor: on top" in words(app)
    assert "Pitted #40" in app.selectbox(key="set-beside").value
    assert "Pitted #5" in app.selectbox(key="set-load").select(5).run().selectbox(key="set-beside").value


@pytest.mark.parametrize("page", ["", "datasets", "features", "knowledge-base", "compare", "few-shot"])
def test_every_page_says_the_load_speed_and_sensor_of_a_new_rig(records, page):
    app = opened(page, dataset="mill", sensor="s", draws=1, shots=1, methods="rms:agra", classifiers="agra")
    assert problems(app) == [] and "load 5 kN · 1,500 rpm · sensor: at the side" in words(app)


def test_the_catalogue_and_a_harder_test_know_a_new_rig(records):
    assert any("6 of 6 records. Made up for a test." in words(app) for app in every_tab("datasets", dataset="mill"))
    assert "load 5 and 40 kN" in words(
        opened("compare", dataset="mill", test="other-load", draws=1, methods="rms:agra")
    )


def test_a_download_can_be_stopped(mill):
    mill.open.clear()
    app = opened("datasets", dataset="mill").button(key="download").click().run()
    app.button(key="stop-download").click().run()
    mill.open.set()
    app = finished(app)
    assert (mill.asked, problems(app), app.button(key="download").disabled) == (1, [], False)


def test_the_first_download_leaves_the_simulation(mill, monkeypatch):
    monkeypatch.setattr("pages.common.frame.real_rigs", lambda: {"mill": BUILTIN["mill"]})
    app = opened("datasets")
    assert app.session_state["settings"].dataset == "simulated"
    app = finished(app.button(key="get-real").click().run())
    assert (app.session_state["settings"].dataset, problems(app)) == ("mill", [])


@pytest.mark.parametrize("host", ["localhost:8501", "class.example"])
def test_a_failure_gives_the_exact_address_and_the_folder(mill, no_recordings, monkeypatch, host):
    monkeypatch.setattr(
        "streamlit.context", SimpleNamespace(ip_address=None, cookies={}, url=f"http://{host}/datasets")
    )
    mill.script = ["404"] * 4
    app = finished(opened("datasets", dataset="mill").button(key="download").click().run())
    folder = str(no_recordings / "mill") if host.startswith("localhost") else "mill"
    assert [code.value for code in app.code] == [f"{mill.url}day%20one/Sound%20%235.csv", folder]
    assert len(problems(app)) == 1
    assert problems(finished(app.button(key="retry-download").click().run())) == []


@pytest.mark.parametrize(("damaged", "button"), [(["Sound #5"], "get-rest"), (["Sound #5", "Pitted #5"], "download")])
def test_a_damaged_file_can_be_downloaded_again(records, damaged, button):
    for name in damaged:
        records[name].path.write_bytes(records[name].path.read_bytes()[:3000])
    app = opened("datasets", dataset="mill")
    assert "mill/Sound #5.csv is damaged" in words(app)
    app = finished(app.button(key=button).click().run())
    assert "3 classes" in words(app) and button not in buttons(app)


def test_the_real_run_to_failure_is_offered_for_download(no_recordings):
    app = opened("diagnose", tab="Trend", run="IMS run to failure")
    assert not problems(app) and any(button.label.startswith("Download them (82 files") for button in app.button)
