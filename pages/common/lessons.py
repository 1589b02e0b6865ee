"""The lessons on offer. A file is read again when it changes, so a lecturer's edit shows on the next reload."""

import os
from functools import lru_cache
from pathlib import Path

from bearing_core.errors import InputError
from bearing_core.evaluation.lessons.lesson import Lesson
from bearing_core.evaluation.lessons.reading import LESSONS_VARIABLE, lesson_files, read_lesson

BUILT_IN = Path(__file__).parents[1] / "lessons"


def offered_lessons() -> dict[str, Path]:
    """The built-in lessons and then the host's, of which one with a built-in name takes that lesson's place."""
    folders = [BUILT_IN, *map(Path, filter(None, [os.environ.get(LESSONS_VARIABLE)]))]
    return {name: path for folder in folders if folder.is_dir() for name, path in lesson_files(folder).items()}


def lesson_named(name: str) -> Lesson:
    try:
        path = offered_lessons()[name]
        return _read(path, path.stat().st_mtime_ns)
    except (KeyError, OSError):
        raise InputError(f"The lesson “{name}” can no longer be read on this server.") from None


@lru_cache(maxsize=256)
def _read(path: Path, _changed: int) -> Lesson:
    return read_lesson(path)
