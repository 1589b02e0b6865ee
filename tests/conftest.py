import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings: cwru/, hit-sm/, mfpt/ and formats/."""
    folder = os.environ.get("BEARING_LAB_DATA")
    if not folder or not all((Path(folder) / part).is_dir() for part in ("cwru", "hit-sm", "mfpt", "formats")):
        pytest.skip("needs real recordings: set BEARING_LAB_DATA as docs/development.md describes")
    return Path(folder)
