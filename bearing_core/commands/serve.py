"""`bearing-lab`: serve the dashboard."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from streamlit.web.cli import main
from threadpoolctl import threadpool_limits

import bearing_core.plots.scores  # noqa: F401 (every slow library, before visitors' threads can race to import it)
from bearing_core.commands.file_options import remarks_on
from bearing_core.data.loading import FOLDER_VARIABLE, PATTERN_VARIABLE, load_dataset
from bearing_core.evaluation.lessons.reading import LESSONS_VARIABLE, check_folder
from bearing_core.evaluation.workers import WORKERS


def app_path() -> Path:
    """A wheel carries the dashboard inside the package; a checkout keeps it beside the package."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "dashboard" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"


def serve(
    folder: str | None, streamlit_options: Sequence[str], pattern: str | None = None, lessons: str | None = None
) -> int:
    if lessons is not None:
        check_folder(Path(lessons))
        os.environ[LESSONS_VARIABLE] = str(Path(lessons).resolve())
    if folder:
        os.environ[FOLDER_VARIABLE] = str(Path(folder).resolve())
        os.environ[PATTERN_VARIABLE] = pattern or ""
        # Read now, so that the host hears of a bad folder, and not the visitors.
        print(*remarks_on(load_dataset(Path(folder), pattern=pattern).comparable()), sep="\n", file=sys.stderr)
    threadpool_limits(1)  # our matrices are small: several BLAS threads per visitor would only fight over the cores
    WORKERS.enabled = True
    gc.freeze()  # or every full collection would walk through the libraries, while all visitors wait
    gc.set_threshold(10_000)  # most of a run's objects are gone by then, and need never be walked through
    sys.argv = ["bearing-lab", "run", str(app_path()), *streamlit_options]
    return main(prog_name="bearing-lab")
