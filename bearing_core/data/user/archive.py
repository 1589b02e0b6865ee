"""The files in a folder or a zip. Nothing is unpacked to disk, and nothing before its size has been checked."""

import io
import mmap
import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path, PurePosixPath

from bearing_core.data.readers import DEFAULT_LIMIT, SUFFIXES, can_be_recording
from bearing_core.errors import InputError
from bearing_core.wording import megabytes, printable, some

MAX_FILES = 5000
MAX_MEMBERS = 4 * MAX_FILES  # a zip also lists folders, and what an operating system leaves in them
LONGEST_NAME = 250  # a zip allows 65,535 characters
BASE_SUFFIX, BASE_DESCRIPTION = ".bkb", "knowledge-base.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, OverflowError)


@dataclass(frozen=True)
class ListedFile:
    """A file by its path within the folder or zip. `fetch` gives what `open_file` takes."""

    name: str
    fetch: Callable[[], Path | bytes]
    passed_over: str | None = None  # why it is not taken for a recording

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(self.name[-LONGEST_NAME:]))


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sorting key that puts run2 before run10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", name)]


def absolute(path: Path) -> Path:
    """Without `..`, but with links under their own names, which may be classes."""
    return Path(os.path.normpath(path.absolute()))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_knowledge_base(source: Path | bytes) -> bool:
    """Whatever it is called: it is a zip whose first member, named from byte 30 on, is the description."""
    if isinstance(source, Path):
        if not (source.is_file() and os.access(source, os.R_OK)):
            return False
        with source.open("rb", buffering=0) as file:
            source = file.read(64)
    return source.startswith(b"PK") and source.startswith(BASE_DESCRIPTION.encode(), 30)


class Zip:
    """A zip whose members together unpack to at most `limit` bytes."""

    def __init__(self, source: Path | bytes, name: str, limit: float) -> None:
        self.name = name
        try:
            if _listed_members(source) > MAX_MEMBERS:
                raise InputError(f"{name} holds more than {MAX_FILES:,} files, which is the limit.")
            self._zip = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
        except InputError:
            raise
        except _DAMAGE:
            raise InputError(f"{name} cannot be opened: it is damaged, cut short or another kind of file.") from None
        self.members = {member.filename: member for member in self._zip.infolist()}
        if (size := sum(member.file_size for member in self.members.values())) > limit:
            raise InputError(f"{name} unpacks to {megabytes(size)}, past the limit of {megabytes(limit)}.")

    def read(self, name: str) -> bytes:
        member = self.members[name]
        if member.file_size > DEFAULT_LIMIT:
            size, limit = megabytes(member.file_size), megabytes(DEFAULT_LIMIT)
            raise InputError(f"{name} in {self.name} unpacks to {size}, past the limit of {limit} for one file.")
        if member.flag_bits & 1:
            raise InputError(f"{name} in {self.name} is protected by a password: zip it again without one.")
        # Python's other decompressors take no limit, so a false size would get past the check.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{name} in {self.name} is packed in an unusual way: zip it again with Deflate.")
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)
        except MemoryError:
            raise InputError(f"{name} in {self.name} does not fit in this computer's memory.") from None
        except _DAMAGE:
            raise InputError(f"{name} in {self.name} is damaged.") from None


def _listed_members(source: Path | bytes) -> int:
    """Counted up to the limit, because `ZipFile` would build the whole list first."""

    def count(content: bytes | mmap.mmap) -> int:
        return sum(1 for _ in islice(re.finditer(b"PK\x01\x02", content), MAX_MEMBERS + 1))

    if isinstance(source, bytes):
        return count(source)
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return count(content)


def _is_litter(name: str) -> bool:
    """What an operating system or a spreadsheet leaves behind, which no one put there."""
    return bool(re.search(r"(?i)(^|/)(__MACOSX/|\._|\.bearing-lab-|~\$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)", name))


def _why_passed_over(name: str) -> str | None:
    path = PurePosixPath(name)
    if any(part.startswith(".") and part != ".." for part in path.parts):
        return "hidden"
    if path.stem.lower() in ("readme", "licence", "license", "notes"):
        return "notes"
    if is_zip(name):
        return "zips within a folder or zip, to be unpacked or given by name"
    if path.suffix.lower() == BASE_SUFFIX:
        return "knowledge bases"
    return None if can_be_recording(name) else "of no type that can be read"


def passed_over(entries: Iterable[ListedFile]) -> list[str]:
    """A counted remark for each reason, with an example of each suffix first."""
    names: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        if entry.passed_over:
            names[entry.passed_over][PurePosixPath(entry.name).suffix.lower()].append(entry.name)
    remarks = []
    for reason, by_suffix in names.items():
        mixed = [name for row in zip_longest(*by_suffix.values()) for name in row if name]
        remarks.append(f"Passed over as {reason} ({len(mixed):,}): {some(mixed, 5)}.")
    return remarks


def _checked(entries: Iterable[ListedFile], holder: str) -> list[ListedFile]:
    found, recordings = [], 0
    for entry in entries:
        found.append(entry)
        recordings += not entry.passed_over
        if recordings > MAX_FILES:
            raise InputError(f"{holder} holds more than {MAX_FILES:,} files, which is the limit.")
    if not recordings:
        problem = f"{holder} holds no recordings, such as files ending in {some(SUFFIXES, 12)}."
        raise InputError(" ".join([problem, *passed_over(found)]))
    return sorted(found, key=lambda entry: natural_order(entry.name))


def zip_entries(source: Path | bytes, name: str, limit: float) -> list[ListedFile]:
    """Every file in a zip, those that are `passed_over` too."""
    archive = Zip(source, name, limit)
    paths = {member: member.replace("\\", "/") for member in archive.members}
    entries = (
        ListedFile(path, partial(archive.read, member), _why_passed_over(path))
        for member, path in paths.items()
        if not path.endswith("/") and not _is_litter(path)
    )
    return _checked(entries, name)


def _folder_entries(top: Path) -> Iterator[ListedFile]:
    """Links are followed, unless they lead back to a folder on the way there."""
    pending = [(top, frozenset([top.resolve(), *top.resolve().parents]))]
    while pending:
        folder, above = pending.pop()
        try:
            inside = sorted(folder.iterdir())
        except OSError:
            yield ListedFile(f"{folder.relative_to(top).as_posix()}/", partial(Path, folder), "closed to this user")
            continue
        for path in inside:
            name, fetch = path.relative_to(top).as_posix(), partial(Path, path)
            if _is_litter(name) or path.name == "__MACOSX":
                continue
            if not path.exists():
                yield ListedFile(name, fetch, "links that lead nowhere")
            elif not path.is_dir():
                yield ListedFile(name, fetch, _why_passed_over(name))
            elif path.name.startswith("."):
                yield ListedFile(f"{name}/", fetch, "hidden")
            elif path.resolve() in above:
                yield ListedFile(f"{name}/", fetch, "links that lead in a circle")
            else:
                pending.append((path, above | {path.resolve()}))


def entries_in(path: Path, limit: float) -> list[ListedFile]:
    """The files in a folder with its subfolders or in a zip; or the one file that `path` is."""
    if not path.exists():
        raise InputError(f"There is no file or folder at {str(path)!r}.")
    if path.is_dir():
        return _checked(_folder_entries(path), f"The folder {str(path)!r}")
    return zip_entries(path, path.name, limit) if is_zip(path.name) else [ListedFile(path.name, partial(Path, path))]


def entries_among(paths: Sequence[Path], limit: float) -> list[ListedFile]:
    """The files at several paths, named as if their common folder held nothing else."""
    if len(paths) == 1:
        return entries_in(paths[0], limit)
    whole = {absolute(path): path for path in paths}
    common = os.path.commonpath([path.parent for path in whole])

    def entries() -> Iterator[ListedFile]:
        for path, given in whole.items():
            folder = path if path.is_dir() else path.with_suffix("") if is_zip(path.name) else path.parent
            for entry in entries_in(given, limit):
                yield replace(entry, name=(folder.relative_to(common) / entry.name).as_posix())

    return _checked(entries(), "The list of files")
