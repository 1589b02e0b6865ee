"""Files that a visitor has uploaded for one purpose, with what they have said of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from bearing_core.data.readers import FileContents
from bearing_core.data.user.archive import natural_order
from bearing_core.data.user.classes import spelled_alike
from bearing_core.data.user.files import OwnFile, is_recording
from bearing_core.data.user.table import Details, match_rows
from bearing_core.errors import InputError
from pages.uploads.naming import Naming

MAX_UPLOADS = 300  # files in one batch
_EDITIONS = count()


@dataclass(eq=False)
class Upload:
    digest: bytes
    contents: FileContents | str
    file: OwnFile | None = None
    asked: object = None  # what `file` was understood with


@dataclass(eq=False)
class Batch:
    uploads: dict[str, Upload] = field(default_factory=dict)
    stated: dict[str, Details] = field(default_factory=dict)
    listed: dict[str, Details] = field(default_factory=dict)  # rows of a table whose files are yet to come
    typed: dict[str, Any] = field(default_factory=dict)  # the inputs for all files, as they were entered
    naming: Naming = field(default_factory=Naming)
    remarks: dict[str, str] = field(default_factory=dict)  # why a file that was given has no row
    results: dict[object, Any] = field(default_factory=dict)  # computed from all the files; it goes when one does
    # It changes with the rows, so that the editor's edits never land on other files.
    edition: int = field(default_factory=_EDITIONS.__next__)

    @property
    def readable(self) -> list[FileContents]:
        return [upload.contents for upload in self.uploads.values() if isinstance(upload.contents, FileContents)]

    def for_all(self) -> tuple[Details, list[str]]:
        """The details typed for all files, and what is wrong with any that cannot be used."""
        details, slips = Details(), []
        for name in ("rate", "rpm", "bearing", "channel", "unit"):
            try:
                details = details.with_cells({name: self.typed.get(name)}).checked()
            except InputError as error:
                slips.append(str(error))
        return details, slips

    def arrays(self) -> Iterator[np.ndarray]:
        yield from (channel.samples for contents in self.readable for channel in contents.channels)
        yield from (up.file.recording.samples for up in self.uploads.values() if up.file and up.file.recording)

    def name_for(self, name: str, digest: bytes) -> str:
        """Another file of the same name gets a number, unless the first could not be read."""
        (stem, dot, suffix), number = name.rpartition(".") if "." in name else (name, "", ""), 1
        while (there := self.uploads.get(name)) and there.digest != digest and not isinstance(there.contents, str):
            number += 1
            name = f"{stem} ({number}){dot}{suffix}"
        return name

    def settle(self) -> None:
        """Run after files have come."""
        rows, waiting = match_rows(self.listed, self.uploads)
        self.stated |= {name: row.over(self.stated.get(name, Details())) for name, row in rows.items()}
        self.listed = {name: self.listed[name] for name in waiting[-MAX_UPLOADS:]}
        self.uploads = {name: self.uploads[name] for name in sorted(self.uploads, key=natural_order)}
        self.edition, self.results = next(_EDITIONS), {}

    def said(self, *, with_classes: bool) -> dict[str, tuple[Details, Details | None]]:
        """For each file, what its row states and what the pattern reads from its name."""
        given = {name: details.label for name, details in self.stated.items() if details.label is not None}
        names = [name for name, upload in self.uploads.items() if is_recording(upload.contents)]
        self.naming.update(names, self.typed.get("pattern", "").strip(), {*filter(None, given.values())})
        proposed = {name: self.naming.class_of(name) for name in self.uploads if with_classes and name not in given}
        spelled = spelled_alike(given.values(), known=filter(None, proposed.values()))
        labels = proposed | dict(zip(given, spelled, strict=True))
        return {
            name: (replace(self.stated.get(name, Details()), label=labels.get(name)), self.naming.patterned.get(name))
            for name in self.uploads
        }

    @property
    def question(self) -> str | None:
        """What must be settled about the classes before anything is learnt from them."""
        if any(self.stated.get(name, Details()).label is None for name in self.naming.in_doubt):
            return "The names of these files can be read in more than one way: say which are the classes."
        return self.naming.slip

    def remove(self, *names: str) -> None:
        self.uploads = {name: upload for name, upload in self.uploads.items() if name not in names}
        self.stated = {name: details for name, details in self.stated.items() if name not in names}
        if not self.uploads:
            self.listed, self.remarks, self.naming = {}, {}, Naming()
            self.typed.pop("pattern", None)
        self.edition, self.results = next(_EDITIONS), {}
