"""In a real browser: what a page shows is what is so, and what a visitor chose is not lost."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from bearing_core import KnowledgeBase
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.papers import PAPERS
from tests.support.browser import BEARING_LAB, errors_on, link, serving, settle, visit, visitor
from tests.support.pages import ROOT

LAPTOP = {"width": 1366, "height": 768}
PATIENT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def server(real_data):
    with serving(real_data) as cold:
        yield cold


@pytest.fixture
def page(browser):
    yield (page := visitor(browser, viewport=LAPTOP))
    page.context.close()


def text(page):
    return page.get_by_test_id("stMain").inner_text().replace("\u2060", "")


def box(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def choose(page, name, option):
    box(page, name).scroll_into_view_if_needed()
    settle(page)  # a list closes if its panel is still opening or scrolling
    box(page, name).click()
    box(page, name).fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def drawn(page, chart, trace):
    """The x and y of a trace, as the browser holds them."""
    plot = page.locator(".js-plotly-plot").nth(chart)
    return np.array(plot.evaluate("(plot, n) => ['x', 'y'].map(axis => [...plot._fullData[n][axis]])", trace))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()
    settle(page)


def test_the_papers_end_with_each_verdict_once_and_with_its_numbers(real_data, page):
    with serving(real_data) as cold:
        visit(page, f"{cold.url}papers?dataset=cwru&draws=10&seed=6")
        shown = text(page)
        assert "Provisional" not in shown and page.locator(".js-plotly-plot").count() == 2
        for claim in (claim for paper in PAPERS.values() for claim in paper.claims):
            (evidence,) = re.findall(rf"{re.escape(claim.text)}\n(.*)", shown)
            assert len(re.findall(r"\d+\.?\d*", evidence)) >= 2, claim.text

        slight, serious = re.search(r"α_min fails only on slight against serious ball, (\S+) ≈ (\S+)", shown).groups()
        page.get_by_role("tab", name="Second paper").click()
        choose(page, "Table or figure", "Figure 6 and Table 2")
        table = page.locator(".table").first
        for name, mean in (("Ball 7 mil", slight), ("Ball 21 mil", serious)):
            assert table.locator("tr", has_text=name).locator("td").nth(4).inner_text() == mean


def test_zooming_into_a_waveform_shows_the_recorded_samples(server, page):
    visit(page, f"{server.url}datasets?browse=Waveform")
    recording = BUILTIN["cwru"].records["97"].read()
    for _ in range(2):
        area = page.locator(".nsewdrag").first.bounding_box()
        x, y = area["x"] + 0.2 * area["width"], area["y"] + area["height"] / 2
        drag(page, (x, y), (x + 0.1 * area["width"], y))
    times, samples = drawn(page, 0, 1)
    assert times[-1] - times[0] == pytest.approx(0.1, rel=0.2)
    first = round(times[0] * recording.rate)
    assert samples == pytest.approx(recording.samples[first : first + len(samples)], abs=1e-6)
    assert drawn(page, 1, 1)[0, 0] == pytest.approx(times[0], abs=1e-3)


def test_datasets_opens_on_healthy_beside_faulty_with_both_sounds_in_view(server, page):
    visit(page, f"{server.url}datasets")
    assert [box(page, name).input_value().split(" · ")[0] for name in ("Recording", "Beside it")] == [
        "Healthy",
        "Inner 7 mil",
    ]
    axes = page.locator(".js-plotly-plot").evaluate_all(
        "all => all.map(p => [p.layout.xaxis.range, p.layout.yaxis.range])"
    )
    assert axes[0] == axes[1] and axes[0][0] == [0, 0.1]
    sounds = [each.bounding_box() for each in page.locator("audio").all()]
    assert len(sounds) == 2 and all(each["y"] + each["height"] <= LAPTOP["height"] for each in sounds)


def test_the_conditions_recordings_and_view_travel_in_every_address(server, page):
    visit(page, f"{server.url}datasets")
    choose(page, "Beside it", "Outer 7 mil")
    page.get_by_text("Classes and windows").click()
    choose(page, "Load", "2 hp")
    assert "load 2 hp · 1,750 rpm · sensor: drive end" in text(page)
    assert all("2 hp" in box(page, name).input_value() for name in ("Recording", "Beside it"))

    choose(page, "Beside it", "Ball 14 mil · 2 hp")
    page.get_by_role("radio", name="Spectrogram").click()
    settle(page)
    visit(again := page.context.new_page(), page.url)
    assert box(again, "Beside it").input_value().startswith("Ball 14 mil · 2 hp") and "A spectrogram is" in text(again)

    with page.context.expect_page() as opened:
        link(page, "Features").click(button="middle")
    expect(opened.value.get_by_text("load 2 hp · 1,750 rpm")).to_be_visible(**PATIENT)


def test_the_excerpt_keeps_the_winner_and_the_true_class_and_says_where_it_differs(server, page):
    visit(page, f"{server.url}knowledge-base?inside=Why+this+class%3F")
    truth = box(page, "True class").input_value().removeprefix("True class: ")
    winners = re.findall(r"names (.+?), which is wrong", text(page))
    page.get_by_role("tab", name="Check by hand").click()
    expect(page.get_by_text("0·ln 0 is 0")).to_be_visible(**PATIENT)
    settle(page)
    assert {truth, *winners} <= set(page.locator(".table").first.locator("td:first-child").all_inner_texts())
    assert re.findall(r"but the whole knowledge base (.+?)\. The (?:features|shots) that", text(page)) == winners
    assert len(winners) == 2


def test_a_download_survives_controls_and_failures(mill, no_recordings, tmp_path, page):
    (plugin := tmp_path / "mill.py").write_text(
        "from pathlib import Path\nfrom tests.support.rigs import BUILTIN, mill_rig\n"
        f"BUILTIN['mill'] = mill_rig(Path({str(BUILTIN['mill'].table)!r}), {mill.url!r})\n"
    )
    with serving(no_recordings, command=(*BEARING_LAB, "--plugin", str(plugin)), cwd=ROOT) as cold:
        mill.script = ["404"] * 4
        visit(page, f"{cold.url}datasets?dataset=mill")
        page.get_by_text("Classes and windows", exact=True).click()
        page.get_by_role("button", name="Download them").click()
        expect(page.get_by_test_id("stCode")).to_have_text(
            [f"{mill.url}day%20one/Sound%20%235.csv", str(no_recordings / "mill")], **PATIENT
        )

        mill.script.clear()
        mill.open.clear()
        page.get_by_role("button", name="Try again").click()
        page.get_by_role("progressbar").wait_for()
        box(page, "Load").click()
        page.get_by_role("option", name="40 kN").click()
        page.wait_for_url(re.compile("load=40"))
        expect(page.get_by_role("button", name="Stop", exact=True).last).to_be_visible()
        mill.open.set()
        expect(page.get_by_text("3 classes · load 40 kN")).to_be_visible(**PATIENT)

        damaged = BUILTIN["mill"].records["Sound #40"].path
        damaged.write_bytes(damaged.read_bytes()[:3000])
        page.reload()
        page.get_by_role("button", name="Get the rest").click()
        expect(page.get_by_text("3 classes · load 40 kN")).to_be_visible(**PATIENT)


def test_the_rest_is_not_offered_when_no_download_can_bring_it(server, page):
    visit(page, f"{server.url}datasets?dataset=cwru&sensor=FE")
    assert "Inner 28 mil is left out" in text(page) and "Get the rest" not in text(page)


def test_the_gain_can_be_dragged_down_and_cleared_classes_stay_cleared(server, page):
    visit(page, f"{server.url}knowledge-base?shots=1")
    page.get_by_text("Noise and gain").click()
    slider = page.get_by_test_id("stSlider").filter(has_text="Sensor gain")
    slider.scroll_into_view_if_needed()
    settle(page)  # the thumb moves while its panel is still opening or scrolling
    slider.hover()
    thumb = slider.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    drag(page, (x, y), (x - 30, y))
    expect(page).to_have_url(re.compile("gain="), **PATIENT)
    low, high = map(float, parse_qs(urlsplit(page.url).query)["gain"][0].split(","))
    assert 0.8 < low == high < 1

    page.get_by_text("Classes and windows").click()
    page.get_by_test_id("stSidebar").get_by_role("button", name="Clear all").click()
    expect(page.get_by_text("Choose at least two classes")).to_be_visible(**PATIENT)
    assert "Healthy" not in page.get_by_test_id("stMultiSelect").first.inner_text()


def test_shots_are_picked_by_clicking_and_then_saved_and_taken_to_diagnose(server, page):
    visit(page, f"{server.url}knowledge-base?shots=2&classes=Healthy,Inner+7+mil,Ball+14+mil")

    def click(trace, changes):
        mark = page.locator(".scatterlayer .trace").nth(trace).locator(".point").first.bounding_box()
        page.mouse.click(mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2, delay=50)
        expect(page.get_by_text(f"with {changes} by hand")).to_be_visible(**PATIENT)
        settle(page)

    click(0, "1 change")  # a healthy test window
    click(0, "2 changes")
    click(-1, "1 change")  # the first of those again
    page.reload()
    settle(page)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save").click()
    base = KnowledgeBase.from_bytes(saving.value.path().read_bytes())
    assert (base.counts, base.method) == ({"Healthy": 3, "Inner 7 mil": 2, "Ball 14 mil": 2}, "box:agra")
    starts = sorted(shot.start for shot in base.shots)
    assert starts == pytest.approx(sorted(page.locator(".js-plotly-plot").evaluate("p => [...p._fullData.at(-1).x]")))

    page.get_by_role("button", name="Diagnose").click()
    expect(page.get_by_text("A knowledge base of 3 classes, with 7 shots")).to_be_visible(**PATIENT)


def test_the_address_follows_the_view_and_the_view_follows_the_back_button(server, page):
    visit(page, f"{server.url}features?dataset=cwru&look=Map")
    for role, name, view in (("tab", "Multifractal and", "Multifractal"), ("radio", "Stable", "Stable")):
        page.get_by_role(role, name=name).click()
        page.wait_for_url(re.compile(f"look={view}(&|$)"))
    page.go_back()
    expect(page.get_by_text("Multifractal analysis")).to_be_visible(**PATIENT)
    page.go_back()
    expect(page.get_by_text("Each dot is a window")).to_be_visible(**PATIENT)


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("features", "spikiness"),
        ("features?look=Fusion", "Kernel principal"),
        ("features?look=Map", "Each dot is a window"),
        ("knowledge-base?inside=Why+this+class%3F&classifier=recommended", "Recommended grades"),
        ("compare?show=Confusion&draws=1", "on the diagonal"),
        ("few-shot?study=Which+classes+need+shots&draws=1", "one shot is enough"),
    ],
)
def test_an_address_lands_on_its_view_with_a_whole_chart_that_no_toolbar_covers(server, page, address, words):
    visit(page, server.url + address)
    assert words in text(page) and not errors_on(page) and page.get_by_role("tab").count() <= 5
    chart = page.get_by_test_id("stPlotlyChart").first.bounding_box()
    assert chart["y"] + chart["height"] <= LAPTOP["height"]
    for plot in page.locator(".js-plotly-plot").all():
        toolbar = plot.locator(".modebar").bounding_box()
        covered = (part.bounding_box() for part in plot.locator(".legend, .nsewdrag, .bartext").all())
        assert max(part["x"] + part["width"] for part in covered if part) <= toolbar["x"] + 1
