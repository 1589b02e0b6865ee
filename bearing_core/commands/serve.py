"""`bearing-lab`: serve the dashboard."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bearing_core.commands.warm_up import warming_up

FOLDER_VARIABLE = "BEARING_LAB_FOLDER"


def app_path() -> Path:
    """A wheel carries the dashboard inside the package; a checkout keeps it beside the package."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "dashboard" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"


def serve(folder: str | None, streamlit_options: Sequence[str]) -> int:
    if folder:
        from bearing_core.data.loading import load_dataset

        os.environ[FOLDER_VARIABLE] = str(Path(folder).resolve())
        load_dataset(Path(folder))  # so that the host hears of a bad folder, and not the visitors

    from streamlit.web.cli import main

    warming_up()
    sys.argv = ["bearing-lab", "run", str(app_path()), *streamlit_options]
    return main(prog_name="bearing-lab")
