"""The knowledge-base file: a zip of a JSON description and two NumPy arrays. See docs/knowledge-base-format.md."""

import io
import json
import os
import secrets
import shutil
import zipfile
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.readers import SUFFIXES
from bearing_core.data.user.archive import BASE_DESCRIPTION, BASE_SUFFIX, Zip, is_knowledge_base, is_zip
from bearing_core.errors import InputError
from bearing_core.features.spectrum import Singles
from bearing_core.wording import megabytes

FORMAT, VERSION = "bearing-lab knowledge base", 2
SUFFIX = BASE_SUFFIX
DESCRIPTION, WINDOWS, STRETCHES = BASE_DESCRIPTION, "windows.npy", "stretches.npy"
SIZE_LIMIT = 300_000_000
DESCRIPTION_LIMIT = 4_000_000
_ADVICE = "give it as a file to diagnose or to learn from."


def pack(description: dict[str, Any], windows: Floats, stretches: Singles) -> bytes:
    """The same knowledge base always gives the same bytes."""
    packed = io.BytesIO()
    text = json.dumps({"format": FORMAT, "version": VERSION, **description}, indent=1)
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(DESCRIPTION), text, zipfile.ZIP_DEFLATED)
        for member, samples, kind in ((WINDOWS, windows, "<f8"), (STRETCHES, stretches, "<f4")):
            array = io.BytesIO()
            np.save(array, samples.astype(kind, copy=False), allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(member), array.getbuffer())  # noisy samples hardly shrink
    return packed.getvalue()


def unpack(source: Path | bytes, name: str, limit: float) -> tuple[dict[str, Any], Floats, Singles]:
    """A file of version 1 comes back as one of version 2 that has no stretches."""
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    if not size:
        raise InputError(f"{name} is empty.")
    if Path(name).suffix.lower() in SUFFIXES and not is_knowledge_base(source):
        raise InputError(f"{name} looks like a recording, not a knowledge base: {_ADVICE}")
    if size > limit:
        raise InputError(f"{name} takes {megabytes(size)}, past the limit of {megabytes(limit)}.")
    archive = Zip(source, name, limit)
    if DESCRIPTION not in archive.members or archive.members[DESCRIPTION].file_size > DESCRIPTION_LIMIT:
        advice = f" If it is a zip of recordings, {_ADVICE}" if is_zip(name) else ""
        raise InputError(
            f"{name} is not a knowledge base: those are saved by Bearing Lab, and end in {SUFFIX}.{advice}"
        )
    text = archive.read(DESCRIPTION)
    try:
        description = json.loads(text)
    except (ValueError, RecursionError):
        description = None
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise damaged(name, "its description cannot be read")
    version = description.get("version")
    if type(version) is not int or version < 1:
        raise damaged(name, "it states no version")
    if version > VERSION:
        raise InputError(
            f"{name} was saved by a newer Bearing Lab, in version {version} of the format; "
            f"this one reads up to version {VERSION}, so update it."
        )
    windows = _array(archive, WINDOWS, "<f8", 2)
    if version == 1:
        return {**description, "stretches": []}, windows, np.empty(0, dtype=np.float32)
    return description, windows, _array(archive, STRETCHES, "<f4", 1)


def _array(archive: Zip, member: str, kind: str, dimensions: int) -> Any:
    what = member.removesuffix(".npy")
    if member not in archive.members:
        raise damaged(archive.name, f"its {what} are missing")
    content = archive.read(member)
    try:
        array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except Exception:  # NumPy parses the header as Python, which fails in many ways
        raise damaged(archive.name, f"its {what} cannot be read") from None
    if array.dtype != kind or array.ndim != dimensions:
        raise damaged(archive.name, f"its {what} are not rows of numbers")
    return array


def damaged(name: str, why: str) -> InputError:
    return InputError(f"{name} is damaged: {why[0].lower()}{why[1:].removesuffix('.')}.")


def write_atomically(path: Path, content: bytes) -> None:
    """The file is either as it was or whole, even if the power fails. It keeps its mode, and links to it hold."""
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"{str(path)!r} cannot be written: it is read-only.")
    draft = target.parent / f".bearing-lab-{secrets.token_hex(6)}.part"
    try:
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{str(path)!r} cannot be written: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def locked(path: Path) -> AbstractContextManager[object]:
    """Waits until no other process is changing the file, by whichever link it came."""
    from filelock import FileLock  # slow to import, and only `learn` needs it

    target = Path(os.path.realpath(path))
    if not target.is_file() or not os.access(target.parent, os.W_OK):
        return nullcontext()
    return FileLock(target.with_name(f".bearing-lab-{target.name}.lock"), mode=0o666)  # colleagues must open it too


def back_up(path: Path) -> Path:
    """A copy beside the file, such as `rig.backup-1.bkb`. Earlier copies stay."""
    names = (path.with_name(f"{path.stem}.backup-{number}{path.suffix}") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    shutil.copy2(path, copy)
    return copy
