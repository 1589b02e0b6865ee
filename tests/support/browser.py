"""A real server and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

PAGES = ("", "datasets", "features", "knowledge-base", "compare", "few-shot", "papers", "diagnose")
BEARING_LAB = (sys.executable, "-m", "bearing_core.cli")
QUIET_CHROMIUM = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")


def find_chromium():
    names = (os.environ.get("BEARING_LAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(process, port):
    for _ in range(6000):
        assert process.poll() is None, "the server stopped"
        with suppress(OSError), socket.create_connection(("localhost", port)):
            return
        time.sleep(0.01)
    raise TimeoutError(f"nothing listens on port {port}")


@contextmanager
def serving(data, *options, command=BEARING_LAB, cwd=None, base="", env=None):
    """A cold server on loopback, with `data` as its data folder. Gives its process, whose `url` ends in a slash."""
    port = free_port()
    process = subprocess.Popen(
        [*command, "--server.port", str(port), "--server.headless", "true", *options],
        env={**os.environ, "BEARING_LAB_DATA": str(data), **(env or {})},
        cwd=cwd,
        stdout=subprocess.DEVNULL,
    )
    process.port, process.url = port, f"http://localhost:{port}/{base}"
    try:
        wait_until_up(process, port)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        yield browser
        browser.close()


def visitor(browser, **options):
    """A page in a browser context of its own, as a new visitor has. Start's drawing stands still, to spare the CPU."""
    usual = {"viewport": {"width": 1366, "height": 900}, "reduced_motion": "reduce"}
    page = browser.new_context(**usual | options).new_page()
    page.set_default_timeout(120_000)
    return page


def settle(page, milliseconds=600):
    """Waits until the page has been whole and idle for a moment."""
    page.wait_for_function(
        """milliseconds => {
            const idle = document.querySelector('[data-test-script-state="notRunning"] h1')
                && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
            window.idleSince = idle ? window.idleSince || performance.now() : 0;
            if (!idle || performance.now() - window.idleSince < milliseconds) return false;
            window.idleSince = 0;
            return true;
        }""",
        arg=milliseconds,
        polling=50,
    )


def visit(page, url):
    page.goto(url)
    settle(page)


def link(page, title):
    return page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True)


def go_to(page, title):
    link(page, title).click()
    page.locator("h1", has_text="Bearing Lab" if title == "Start" else title).wait_for()
    settle(page)


def errors_on(page):
    shown = page.locator('[data-testid="stException"], [data-testid="stAlertContentError"], [role="dialog"]')
    return shown.all_inner_texts()
