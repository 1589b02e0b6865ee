"""Loading plug-ins. Only whoever starts the program names one: never a visitor, an address or a knowledge base."""

import os
import runpy
import sys
import traceback
import warnings
from functools import cache
from pathlib import Path

from bearing_core.errors import InputError

ENTRY_POINTS = "bearing_lab.plugins"
FILES: list[str] = []  # those loaded so far, which exported code and commands must load too


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file, which registers its methods. It may import the modules beside it."""
    file = Path(path).resolve()
    if not file.is_file():
        raise InputError(f"There is no plug-in at {os.fspath(path)!r}.")
    sys.path.append(str(file.parent))
    try:
        # Its classes then belong to no module that can be imported, so joblib sends their code to its workers.
        runpy.run_path(str(file), run_name="bearing_lab_plugin")
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        where = f" in line {lines[-1]}" if lines else ""
        raise InputError(f"The plug-in {file.name} failed{where} with {type(error).__name__}: {error}") from error
    FILES.append(os.fspath(path))


@cache
def load_installed() -> None:
    """Load each installed package's entry point: a module that registers its methods, or a function that does."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            if callable(loaded := entry.load()):
                loaded()
        except Exception as error:
            warnings.warn(f"The plug-in {entry.name} failed with {type(error).__name__}: {error}", stacklevel=2)
