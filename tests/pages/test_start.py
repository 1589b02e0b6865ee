import re

import numpy as np
import pytest
from playwright.sync_api import expect

from bearing_core import compare, load_dataset
from bearing_core.evaluation.playground import playground
from pages.views.start.playground import _checked
from tests.support.browser import errors_on, go_to, serving, settle, visit, visitor
from tests.support.impacts import PUBLISHED_6205
from tests.support.pages import opened, problems

PARTS = {"outer": "Outer race", "inner": "Inner race", "ball": "Ball"}
# Frames come when the test asks for them, and every signal that is played is kept.
INSTRUMENTS = """() => {
    const waiting = new Map();
    let now = 0, count = 0;
    window.requestAnimationFrame = callback => (waiting.set(++count, callback), count);
    window.cancelAnimationFrame = number => waiting.delete(number);
    window.nextFrame = milliseconds => {
        const due = [...waiting.values()];
        waiting.clear();
        now += milliseconds;
        due.forEach(callback => callback(now));
    };
}"""
LISTENER = """const start = AudioBufferSourceNode.prototype.start, stop = AudioBufferSourceNode.prototype.stop;
AudioBufferSourceNode.prototype.start = function () { window.heard = this.buffer; start.call(this); };
AudioBufferSourceNode.prototype.stop = function () { window.heard = null; stop.call(this); };"""
# For each frame, read from the drawing alone: the shaft's angle, how far the pit is from touching, in ball radii,
# and how large the newest two pixels of the waveform are.
FILM = """(panel, part) => Array.from({length: 700}, () => {
    nextFrame(30);
    const all = name => [...panel.querySelectorAll(name)], radius = all(".body")[0].r.baseVal.value;
    const place = circle => new DOMPoint(0, circle.cy.baseVal.value)
        .matrixTransform(all(".drawing")[0].getCTM().inverse().multiply(circle.getCTM()));
    const pit = place(all(".pit")[0]), balls = all(".body").map(place), pitch = Math.hypot(balls[0].x, balls[0].y);
    const gap = part === "ball"
        ? radius - Math.abs(Math.hypot(pit.x, pit.y) - pitch)
        : Math.min(...balls.map(ball => Math.hypot(ball.x - pit.x, ball.y - pit.y))) - radius;
    const {a, b} = all(".turning")[0].transform.baseVal[0].matrix;
    const newest = all(".waveform .trace")[0].getAttribute("d").split("L").slice(-5).map(at => +at.split(" ")[1]);
    return [Math.atan2(b, a), gap / radius, Math.max(...newest) - Math.min(...newest)];
})"""


@pytest.fixture(scope="module")
def cold(tmp_path_factory):
    """A server without any recordings."""
    with serving(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture
def page(browser):
    page = visitor(browser, viewport={"width": 1366, "height": 768})
    failures = []
    page.on("pageerror", lambda error: failures.append(error))
    yield page
    page.context.close()
    assert not failures


def scores(page):
    """Each classifier's accuracy, once the server has answered."""
    expect(page.locator(".panel.waiting")).to_have_count(0, timeout=60_000)
    return page.locator(".classifiers b").all_inner_texts()


def expected(field, shots, test=0):
    answers = (field.answers(name, sorted(shots), field.tests[test]) for name in ("gra", "agra", "svm", "pso-lssvm"))
    return [f"{int(np.nanmean(each.class_accuracy) + 0.5)} %" for each in answers]


def test_the_playground_follows_the_mouse_and_the_keyboard(cold, page):
    field = playground(load_dataset("simulated"))
    visit(page, cold.url)
    assert scores(page) == expected(field, field.typical)
    assert page.locator(".badge").all_inner_texts() == ["Simulated", "Simulated data"]

    (odd,), (usual,) = set(field.odd) - set(field.typical), set(field.typical) - set(field.odd)
    for window in (odd, usual):
        page.locator(f"#window-{window}").click(force=True)
        scores(page)
    assert scores(page) == expected(field, field.odd) != expected(field, field.typical)
    assert page.locator(".mistake").count() > 35

    page.get_by_role("button", name="Back to typical shots").press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("listbox", name="Windows that can be shots")).to_be_focused()
    for key in ("ArrowDown", "Home", "ArrowRight", "Enter", "ArrowDown", "End", " "):
        page.keyboard.press(key)
        scores(page)  # the server's answer must leave the focus and the cursor where they are
    shots = [*field.typical, 1, 99]
    assert scores(page) == expected(field, shots)
    assert page.get_by_role("option", selected=True).count() == 5

    page.get_by_role("radio", name="Same recordings").press("ArrowLeft")
    expect(page.get_by_role("radio", name="Another bearing")).to_be_checked()
    assert scores(page) == expected(field, shots, test=2)
    choices = [page.get_by_role("radio", name=name) for name in ("AGRA", "Inner race")]
    for choice in choices:
        choice.check()
    page.get_by_role("slider", name="Shots per class").press("ArrowRight")
    page.get_by_text("with 4 shots").wait_for()
    settle(page)
    assert all(choice.is_checked() for choice in choices)
    assert scores(page) == expected(field, shots, test=2) and not errors_on(page)


def test_the_drawn_pit_is_struck_as_often_as_the_formulas_say_and_the_waveform_jumps_then(cold, page):
    visit(page, cold.url)
    page.evaluate(INSTRUMENTS)
    page.get_by_role("button", name="Play").dispatch_event("click")
    for part, title in PARTS.items():
        page.get_by_role("radio", name=title, exact=True).dispatch_event("click")
        angle, gap, swing = np.transpose(page.locator(".panel").first.evaluate(FILM, part))
        turns = np.unwrap(angle) / (2 * np.pi)
        touching = np.flatnonzero((gap[1:-9] <= gap[:-10]) & (gap[1:-9] < gap[2:-8]) & (gap[1:-9] < 0.02)) + 1
        assert np.ptp(turns) == pytest.approx(700 * 0.03 * 30 / 100, rel=0.01)  # "100 times slower"
        assert (len(touching) - 1) / np.ptp(turns[touching]) == pytest.approx(PUBLISHED_6205[part], rel=0.003)
        before, after = (np.median(swing[touching[1:] + frames]) for frames in (-1, 2))
        assert after > 4 * before
        assert f"{round(30 * PUBLISHED_6205[part])} impacts a second" in page.locator(".rate").inner_text()


def test_the_sound_and_the_spectrum_change_with_the_drawing_and_the_server_is_not_asked(cold, page):
    page.add_init_script(LISTENER)
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, cold.url)
    assert sent and page.evaluate("window.heard") is None
    sent.clear()
    page.get_by_role("button", name="Listen").click()
    for part, title in PARTS.items():
        page.get_by_role("radio", name=title, exact=True).check()
        rate, sound = page.evaluate("[heard.sampleRate, [...heard.getChannelData(0)].join()]")
        power = np.array(sound.split(","), dtype=float) ** 2
        hertz = np.abs(np.fft.rfft(power - power.mean()))[: 500 * len(power) // rate].argmax() * rate / len(power)
        assert hertz == pytest.approx(30 * PUBLISHED_6205[part], abs=0.5)
        curve = np.array(re.findall(r"([\d.]+) ([\d.]+)", page.locator(".spectrum .trace").get_attribute("d")), float)
        assert curve[:, 1].argmin() * 500 / len(curve) == pytest.approx(hertz, abs=1.5)
    page.get_by_role("radio", name="Healthy").check()
    assert not page.locator(".pit, .harmonic").count() and not sent
    go_to(page, "Diagnose")
    assert page.evaluate("window.heard") is None


def test_the_bearing_is_on_the_first_screen_and_stands_still_for_reduced_motion(cold, page):
    visit(page, cold.url)
    box = page.locator(".panel").first.bounding_box()
    assert box["y"] + box["height"] <= 768
    shaft = page.locator(".turning")
    still = shaft.get_attribute("transform")
    settle(page)
    assert shaft.get_attribute("transform") == still
    page.get_by_role("button", name="Next impact").click()
    stepped = shaft.get_attribute("transform")
    assert stepped != still
    page.emulate_media(reduced_motion="no-preference")
    expect(shaft).not_to_have_attribute("transform", stepped)


def test_the_hard_tests_figure_stands_beside_the_easy_one():
    app = opened("", dataset="simulated", shots=2)
    methods = ["rms:gra", "box:agra", "recommended"]
    results = [
        compare(load_dataset("simulated"), methods=methods, shots=2, draws=5, test=test)
        for test in ("same-recording", "unseen-bearing")
    ]
    assert [each.value for each in app.metric] == [f"{r.accuracy(m, 2):.1f} %" for r in results for m in methods]


@pytest.mark.parametrize("dataset", ["cwru", "hit-sm", "adi", "cwru-published-7"])
def test_start_works_on_every_kind_of_rig(real_data, dataset):
    app = opened("", dataset=dataset, shots=1)
    assert not problems(app) and not app.info and len(app.metric) == 6


@pytest.mark.parametrize("sent", [None, 3, {"shots": "1", "test": 0}, {"shots": [1], "test": 9}])
def test_a_choice_that_makes_no_sense_gives_the_first_one(sent):
    field = playground(load_dataset("simulated"))
    assert _checked(sent, field) == (field.typical, 0)
    assert _checked({"shots": [5, -1, 999, "x", 5, 2], "test": 1}, field) == ([2, 5], 1)
