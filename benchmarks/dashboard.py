"""The real server in a real browser, against a page that does nothing: `python -m benchmarks.dashboard`.

Times run from the key press or click until the result on the page has changed. With --all, every control is listed;
with --cwru, the simulated rig and the large upload are left out.
"""

import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Locator, Page
from scipy.io import wavfile

from bearing_core.data.public.catalogue import data_folder
from bearing_core.data.public.simulation import FAULTS, SimulatedRun, simulate
from benchmarks.classroom import megabytes, yardstick
from tests.support.browser import PAGES, chromium, errors_on, go_to, link, serving, settle, visit, visitor

RESULTS = (
    '.table, .stTable, .js-plotly-plot .cartesianlayer, [data-testid="stMetricValue"], [data-testid="stDataFrame"]'
)
# Resolves at the first frame after the results change or, for a control that changes none, after the run has ended.
# A control at the end of its range starts no run, and gives NaN.
STOPWATCH = """selector => {
    const look = () => [...document.querySelectorAll(selector)].map(each => each.innerHTML).join();
    const before = look();
    let started, ran = false;
    for (const event of ["keydown", "click"]) addEventListener(event, () => started = performance.now(), true);
    const state = document.querySelector("[data-test-script-state]");
    new MutationObserver(() => ran = true).observe(state, {attributeFilter: ["data-test-script-state"]});
    window.stopwatch = new Promise(resolve => {
        const tick = () => {
            const now = look(), ended = ran && state.dataset.testScriptState === "notRunning";
            const changed = now && now !== before && !(before.startsWith(now) || before.endsWith(now));
            const drawing = '[data-testid="stSkeleton"], [data-testid="stPlotlyChart"]:not(:has(.cartesianlayer))';
            const idle = ended && !document.querySelector(drawing);
            if (started && (changed || idle)) resolve((performance.now() - started) / 1000);
            else if (started && !ran && performance.now() - started > 1500) resolve(NaN);
            else requestAnimationFrame(tick);
        };
        tick();
    });
}"""
FOUR_CLASSIFIERS = ".table:has(.dot):has(th:nth-child(10))"  # class by class, up to PSO-LSSVM's column
COLD_STARTS = 3


def timed(page: Page, act: Callable[[], None], selector: str = RESULTS, *, wait: bool = True) -> float:
    page.evaluate(STOPWATCH, selector)
    act()
    seconds = page.evaluate("window.stopwatch")
    if wait:
        settle(page, 250)
    assert not page.get_by_test_id("stException").count(), errors_on(page)
    return seconds


def cold_start(browser: Browser, serve: Callable[[], AbstractContextManager]) -> float:
    times = []
    for _ in range(COLD_STARTS):
        page = visitor(browser)
        started = time.perf_counter()
        with serve() as server:
            page.goto(server.url)
            page.locator(RESULTS).filter(has_text=re.compile(r"\d")).first.wait_for()
            times.append(time.perf_counter() - started)
        page.context.close()
    return median(times)


def slide(page: Page, steps: int, selector: str) -> list[float]:
    slider = page.get_by_role("slider", name="Shots per class")
    return [timed(page, lambda: slider.press("ArrowRight"), selector) for _ in range(steps)]


def controls(page: Page, area: Locator) -> Iterator[tuple[str, Callable[[], float], Callable[[], float]]]:
    """Each visible control's name, a timed way to change it, and a timed way to change it back."""

    def press(control: Locator, key: str) -> Callable[[], float]:
        return lambda: timed(page, lambda: control.press(key))

    def click(control: Locator) -> Callable[[], float]:
        return lambda: timed(page, control.click)

    def choose(box: Locator, which: Callable[[Locator], Locator]) -> Callable[[], float]:
        def act() -> float:
            option = which(page.get_by_role("option"))
            for _ in range(3):  # a click that has to scroll closes the list again
                if not option.is_visible():
                    box.press("ArrowDown")
                    page.wait_for_timeout(200)
            return timed(page, option.click)

        return act

    for slider in area.locator('[data-testid="stSlider"]:visible').all():
        thumb = slider.get_by_role("slider").last
        if thumb.is_enabled():
            yield slider.locator("label").first.inner_text(), press(thumb, "ArrowRight"), press(thumb, "ArrowLeft")
    for box in area.locator('[data-testid="stSelectbox"]:visible').all():
        field, name = box.get_by_role("combobox"), box.locator("label").inner_text()
        if name != "Data set" and (shown := field.input_value()):
            same = re.compile(f"^{re.escape(shown)}$")
            other = choose(field, lambda options, same=same: options.filter(has_not_text=same).first)
            yield name, other, choose(field, lambda options, same=same: options.filter(has_text=same).first)
    for group in area.locator('[data-testid="stButtonGroup"]:visible').all():
        buttons = group.locator('button[data-variant="segmented_control"]')
        for position in range(1, buttons.count()):
            yield buttons.nth(position).inner_text(), click(buttons.nth(position)), click(buttons.first)
    for toggle in area.locator('[data-testid="stCheckbox"]:visible label').all():
        yield toggle.inner_text(), click(toggle), click(toggle)
    for button in area.get_by_role("button", name="Redraw").all():
        yield "Redraw", click(button), click(button)


def tour(page: Page) -> list[tuple[str, float, float]]:
    """Every page, tab and control: what it was, its time when first used, and its time when used again."""
    rows, links = [], page.get_by_test_id("stTopNavLink").filter(visible=True)
    order = [*range(1, len(PAGES)), 0]
    first = {position: timed(page, links.nth(position).click) for position in order}
    for position in order:
        title = links.nth(position).inner_text()
        rows.append((f"{title}: open", first[position], timed(page, links.nth(position).click)))
        tabs = page.get_by_role("tablist").first.get_by_role("tab")
        places = [*range(1, tabs.count()), 0]
        opened = {at: timed(page, tabs.nth(at).click) for at in places if len(places) > 1}
        for at in places:
            if opened:
                rows.append((f"{title}: {tabs.nth(at).inner_text()}", opened[at], timed(page, tabs.nth(at).click)))
            area = page.get_by_role("tabpanel").first if at else page.locator("body")
            for name, change, undo in controls(page, area):
                rows.append((f"{title}: {name}", change(), undo()))
    return [row for row in rows if not np.isnan(row[1:]).any()]


def upload_large_set(page: Page, folder: Path) -> None:
    """Seven simulated classes of 20 s at 51.2 kHz, which is most of a visitor's room. Ends on Compare."""
    paths = [folder / f"{location} {size}.wav" for location, size in FAULTS[:7]]
    for path, fault in zip(paths, FAULTS, strict=False):
        halves = [simulate(SimulatedRun(*fault), seed=seed).at_rate(51_200).samples for seed in (0, 1)]
        wavfile.write(path, 51_200, np.concatenate(halves).astype(np.float32))
    go_to(page, "Datasets")
    page.get_by_role("tab", name="Add your own").click()
    started = time.perf_counter()
    page.locator("input[type=file]").set_input_files(paths)
    page.get_by_text("Every page can now use").wait_for()
    size = sum(path.stat().st_size for path in paths) / 1e6
    print(f"  {size:.0f} MB uploaded and understood in {time.perf_counter() - started:.1f} s")
    go_to(page, "Compare")


def arrive(page: Page, url: str, upload_from: Path | None) -> None:
    visit(page, url)
    if upload_from:
        upload_large_set(page, upload_from)


def report(what: str, seconds: float, unit: float) -> None:
    print(f"  {what:<58}{seconds:6.2f} s {seconds / unit:5.1f}×", flush=True)


def measure(page: Page, url: str, upload_from: Path | None, step: float) -> None:
    arrive(page, f"{url}compare?shots=1", upload_from)
    times = slide(page, 19, FOUR_CLASSIFIERS)
    report("Shots slider, new settings, up to 10 shots (median)", median(times[:9]), step)
    report("Shots slider, new settings, 18 to 20 shots (median)", median(times[-3:]), step)
    curves = link(page, "Few-shot").click
    if not upload_from:  # an upload's preview has loaded Plotly already
        report("First points of the curves, as the browser's first chart", timed(page, curves, wait=False), step)
        visit(page, f"{url}?seed=1")
    report("First points of the curves, after another chart", timed(page, curves, wait=False), step)

    # Few draws, or the tour would spend its time waiting for curves to fill in.
    arrive(page, f"{url}compare?shots=5&draws=3", upload_from)
    rows = tour(page)
    report("Switching pages (median)", median(again for what, _, again in rows if what.endswith(": open")), step)
    report(f"{len(rows)} pages, tabs and controls, first use (median)", median(row[1] for row in rows), step)
    report("The same, used again (median)", median(row[2] for row in rows), step)
    report("The slowest of them, used again", max(row[2] for row in rows), step)
    for what, first, again in sorted(rows, key=lambda row: -max(row[1:]))[: None if "--all" in sys.argv else 5]:
        print(f"    {what:<48} first {first:5.2f} s, again {again:5.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        empty = Path(scratch)
        start = cold_start(browser, yardstick)
        with yardstick() as server:
            visit(page := visitor(browser), server.url)
            step = median(slide(page, 12, "h3"))
            print(f"Yardstick: {step:.2f} s a key press, {start:.2f} s cold, {megabytes(server.pid):.0f} MB")
            page.context.close()

        cases = (("Simulated rig", empty, None), ("CWRU", data_folder(), None), ("Large upload", empty, empty))
        for name, data, upload_from in cases[1:2] if "--cwru" in sys.argv else cases:
            print(name)
            if not upload_from:
                report("Cold start to the first result", cold_start(browser, partial(serving, data)), start)
            with serving(data) as server:
                measure(page := visitor(browser), server.url, upload_from, step)
                print(f"  Server memory {megabytes(server.pid):.0f} MB")
                page.context.close()


if __name__ == "__main__":
    main()
