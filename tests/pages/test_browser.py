import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.browser import BEARING_LAB, PAGES, errors_on, go_to, serving, settle, visit, visitor
from tests.support.pages import ROOT

STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))
TITLES = ("Start", "Datasets", "Features", "Knowledge base", "Compare", "Few-shot", "Papers", "Diagnose")


def test_a_cold_server_shows_the_comparison_and_every_page(real_data, browser):
    with serving(real_data) as server:
        page = visitor(browser)
        visit(page, f"{server.url}compare?shots=1&draws=3")
        table = page.locator(".table").first
        assert "dataset=cwru" in page.url
        assert re.findall(r"Box \+ (\S+)", table.inner_text()) == ["GRA", "AGRA", "SVM", "PSO-LSSVM"]
        one_shot = table.locator("td:nth-child(2)").all_inner_texts()

        page.get_by_role("slider", name="Shots per class").press("ArrowRight")
        page.get_by_text("with 2 shots").wait_for()
        settle(page)
        assert table.locator("td:nth-child(2)").all_inner_texts() != one_shot

        for title in TITLES:
            go_to(page, title)
            assert not errors_on(page), title
            assert "shots=2" in page.url
        go_to(page, "Compare")
        page.reload()
        page.get_by_text("with 2 shots").wait_for()


@pytest.mark.parametrize("path", PAGES[1:])
def test_any_page_can_be_the_first_that_a_cold_server_is_asked_for(no_recordings, browser, path):
    command = STREAMLIT_RUN if PAGES.index(path) % 2 else BEARING_LAB
    with serving(no_recordings, command=command) as server:
        page = visitor(browser)
        visit(page, f"{server.url}{path}?draws=1&methods=box:gra")
        assert page.locator("h1").inner_text().startswith(TITLES[PAGES.index(path)])
        assert page.get_by_test_id("stTopNavLink").count() >= len(TITLES) and not errors_on(page)


def test_the_server_listens_on_loopback_and_the_page_calls_no_one_else(no_recordings, browser):
    with serving(no_recordings) as server:
        page, elsewhere = visitor(browser), []
        page.route(lambda url: not url.startswith(server.url), lambda route: (elsewhere.append(route), route.abort()))
        visit(page, server.url)
        listening = {link.laddr.ip for link in psutil.Process(server.pid).net_connections() if link.status == "LISTEN"}
        assert listening and listening <= {"127.0.0.1", "::1"}
        assert [route.request.url for route in elsewhere] == []


def test_the_controls_show_the_same_settings_on_every_page(no_recordings, browser):
    with serving(no_recordings) as server:
        page = visitor(browser)
        visit(page, f"{server.url}compare?draws=1&features=rms&test=later-in-time")
        page.get_by_role("slider", name="Shots per class").press("ArrowRight")
        page.get_by_text("with 4 shots").wait_for()
        for title in ("Knowledge base", "Diagnose", "Compare", "Knowledge base"):
            go_to(page, title)
            if title != "Diagnose":
                names = ("Data set", "Features", "Test")
                shown = [page.get_by_role("combobox", name=name, exact=True).input_value() for name in names]
                assert shown == ["Simulated rig", "Loudness (RMS)", "Later in time"]
                assert page.get_by_role("slider", name="Shots per class").input_value() == "4"


def answer(page):
    page.get_by_role("button", name="Show the answer").click()
    page.get_by_text("You predicted").wait_for()
    settle(page)
    return re.findall(r"\d+\.\d", page.get_by_test_id("stMain").inner_text())


def test_a_lesson_link_shows_a_student_the_lecturers_figures(real_data, browser):
    with serving(real_data) as server:
        lecturer = visitor(browser)
        visit(lecturer, f"{server.url}few-shot?dataset=hit-sm&seed=11&draws=10&speed=1200&study=Lessons")
        lecturer.get_by_role("button", name="Noise and gain").last.click()
        figures = answer(lecturer)
        lecturer.get_by_role("button", name="Share with a class").click()
        link = lecturer.get_by_test_id("stPopoverBody").locator("pre code").inner_text()
        assert link.startswith(f"{server.url}few-shot?dataset=hit-sm")
    with serving(real_data) as cold:
        student = visitor(browser)
        visit(student, link.replace(server.url, cold.url))
        assert len(figures) > 6 and answer(student) == figures


def test_the_worst_draw_opens_on_the_knowledge_base_page(no_recordings, browser):
    with serving(no_recordings) as server:
        page = visitor(browser)
        visit(page, f"{server.url}few-shot?study=Luck+of+the+draw&classifier=svm")
        link = page.get_by_role("link", name="Open the worst")
        number, accuracy = re.search(r"draw (\d+), ([\d.]+) %", link.inner_text()).groups()
        link.click()
        expect(page.get_by_text(f"In draw {number}, Box + SVM scores {accuracy} %")).to_be_visible(timeout=60_000)
