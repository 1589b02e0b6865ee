"""The files in a folder or a zip. Nothing is unpacked to disk, and nothing before its size has been checked."""

import io
import mmap
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from bearing_core.data.readers import DEFAULT_LIMIT, SUFFIXES
from bearing_core.errors import InputError

MAX_FILES = 5000
MAX_MEMBERS = 4 * MAX_FILES  # a zip also lists folders, and what an operating system leaves in them
LONGEST_NAME = 250  # a zip allows 65,535 characters
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, OverflowError)


@dataclass(frozen=True)
class ListedFile:
    """A file by its path within the folder or zip. `fetch` gives what `open_file` takes."""

    name: str
    fetch: Callable[[], Path | bytes]

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(self.name[-LONGEST_NAME:]))


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{0 if size >= 1e7 else 1}f} MB"


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sorting key that puts run2 before run10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", name)]


def printable(name: str) -> str:
    """Without control characters, and without bytes that were not text in the system's encoding."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", name)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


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


def _wanted(name: str) -> bool:
    path = PurePosixPath(name)
    litter = any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)
    litter |= path.stem.lower() in ("readme", "licence", "license", "notes")
    return not litter and not name.endswith("/") and path.suffix.lower() in SUFFIXES


def _checked(entries: Iterator[ListedFile], holder: str) -> list[ListedFile]:
    found = list(islice((entry for entry in entries if _wanted(entry.name)), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise InputError(f"{holder} holds more than {MAX_FILES:,} files, which is the limit.")
    if not found:
        raise InputError(f"{holder} holds no recordings: their names must end in one of {', '.join(SUFFIXES)}.")
    return sorted(found, key=lambda entry: natural_order(entry.name))


def zip_entries(source: Path | bytes, name: str, limit: float) -> list[ListedFile]:
    archive = Zip(source, name, limit)
    entries = (ListedFile(member.replace("\\", "/"), partial(archive.read, member)) for member in archive.members)
    return _checked(entries, name)


def entries_in(path: Path, limit: float) -> list[ListedFile]:
    """The recordings in a folder with its subfolders or in a zip; or the one file that `path` is."""
    if not path.exists():
        raise InputError(f"There is no file or folder at {str(path)!r}.")
    if not path.is_dir():
        return (
            zip_entries(path, path.name, limit) if is_zip(path.name) else [ListedFile(path.name, partial(Path, path))]
        )
    files = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    entries = (ListedFile(file.relative_to(path).as_posix(), partial(Path, file)) for file in files)
    return _checked(entries, f"The folder {str(path)!r}")


def entries_among(paths: Sequence[Path], limit: float) -> list[ListedFile]:
    """The recordings at several paths, named as if their common folder held nothing else."""
    if len(paths) == 1:
        return entries_in(paths[0], limit)
    whole = {path.absolute(): path for path in paths}
    common = os.path.commonpath([path.parent for path in whole])

    def entries() -> Iterator[ListedFile]:
        for path, given in whole.items():
            folder = path if path.is_dir() else path.with_suffix("") if is_zip(path.name) else path.parent
            for entry in entries_in(given, limit):
                yield ListedFile((folder.relative_to(common) / entry.name).as_posix(), entry.fetch)

    return _checked(entries(), "The list of files")
