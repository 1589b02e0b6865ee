import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from bearing_core import plugins
from bearing_core.models import CLASSIFIERS, FEATURES
from tests.support.browser import chromium, find_chromium
from tests.support.rigs import mill as mill

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings: cwru/, hit-sm/, adi/, ims/, mfpt/ and formats/."""
    folder = os.environ.get("BEARING_LAB_DATA")
    parts = ("cwru", "hit-sm", "adi", "ims", "mfpt", "formats")
    if not folder or not all((Path(folder) / part).is_dir() for part in parts):
        pytest.skip("needs real recordings: set BEARING_LAB_DATA as docs/development.md describes")
    return Path(folder)


@pytest.fixture
def no_recordings(tmp_path, monkeypatch):
    """An empty data folder, as on a new computer."""
    monkeypatch.setenv("BEARING_LAB_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("needs Chromium on the PATH, or named by BEARING_LAB_CHROMIUM")
    with chromium() as running:
        yield running


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("BEARING_LAB_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def registry():
    """Whatever the test registers is forgotten afterwards."""
    with patch.dict(FEATURES), patch.dict(CLASSIFIERS), patch.object(sys, "path", [*sys.path]):
        yield
    plugins.FILES.clear()
