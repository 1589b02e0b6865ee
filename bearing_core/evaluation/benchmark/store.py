"""Finished cells on disk, one small JSON file each."""

import hashlib
import json
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

import bearing_core
from bearing_core.diagnosis.storage import write_atomically
from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark.cells import Cell
from bearing_core.evaluation.benchmark.windows import Scores
from bearing_core.memo import digest

LIBRARIES = ("numpy-", "scipy-", "scikit_learn-", "pywavelets-")  # what the built-in methods compute with


def _code_version() -> str:
    """Changes with any edit to the package's code or tables, released or not."""
    files = sorted(path for path in Path(bearing_core.__file__).parent.rglob("*") if path.suffix in (".py", ".csv"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


CODE_VERSION = _code_version()  # now, while the files are still those that were imported


@cache
def _installed() -> list[str]:
    """Every package with its version, from the names of their folders."""
    return sorted({info.name.lower() for folder in sys.path for info in Path(folder).glob("*.dist-info")})


class Store:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or Path(platformdirs.user_cache_dir("bearing-lab"), "benchmark")).expanduser()

    def _path(self, cell: Cell) -> Path:
        # A user's method may rest on any package.
        packages = [name for name in _installed() if name.startswith(LIBRARIES) or (cell.method and cell.method.own)]
        return self.folder / f"{digest((CODE_VERSION, packages, cell.key))}.json"

    def get(self, cell: Cell) -> Scores | None:
        """None also for a file that is damaged, whose cell is then scored again."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            kept = json.loads(self._path(cell).read_bytes())
            return kept["scores"] if kept["checksum"] == digest(kept["scores"]) else None
        return None

    def put(self, cell: Cell, scores: Scores) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{str(self.folder)!r} cannot be written: {error.strerror}.") from None
        write_atomically(self._path(cell), json.dumps({"scores": scores, "checksum": digest(scores)}).encode())
