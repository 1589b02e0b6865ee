"""What one visitor has uploaded. It is kept in memory until an hour after they last used it."""

import hashlib
import math
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st
from cachetools import TTLCache

from bearing_core.data.dataset import Dataset
from bearing_core.data.readers import FileContents
from bearing_core.data.user.archive import ListedFile, is_zip, natural_order, zip_entries
from bearing_core.data.user.classes import propose_classes
from bearing_core.data.user.files import OwnFile, is_recording, open_entry, understand
from bearing_core.data.user.folders import own_dataset
from bearing_core.data.user.table import Details, is_table, match_rows, read_details
from bearing_core.diagnosis.files import FileDiagnosis
from bearing_core.diagnosis.knowledge_base import KnowledgeBase, MissingMethod
from bearing_core.errors import InputError
from pages.uploads.cleanup import close_when_abandoned
from pages.uploads.limits import LimitReached, bytes_of, check_limits, visitor_limit

MAX_UPLOADS = 300  # labelled files, and as many unknown ones
READING_SECONDS = 60  # of processor time, for one upload
FOLDER_NAME = "my-recordings"  # what exported code calls the folder in which these files would lie

# One file is unpacked at a time, so that what reading needs for a moment is needed once.
_UNPACKING = threading.Lock()
_COUNTING = threading.Lock()
VISITORS: "TTLCache[str, Visitor]" = TTLCache(math.inf, ttl=3600)


@dataclass(eq=False)
class Upload:
    digest: bytes
    contents: FileContents | str
    file: OwnFile | None = None
    asked: tuple[Details, Details] | None = None  # what `file` was understood with


@dataclass(eq=False)
class UploadedFiles:
    """Files for one purpose, with what the visitor has said of them."""

    uploads: dict[str, Upload] = field(default_factory=dict)
    stated: dict[str, Details] = field(default_factory=dict)
    listed: dict[str, Details] = field(default_factory=dict)  # rows of a table whose files are yet to come
    edition: int = 0  # changes with the rows, so that the editor's edits never land on other files

    def remove(self, *names: str) -> None:
        for name in names:
            self.uploads.pop(name, None)
            self.stated.pop(name, None)
        self.edition += 1

    def name_for(self, name: str, digest: bytes) -> str:
        """Another file of the same name gets a number, unless the first could not be read."""
        (stem, dot, suffix), number = name.rpartition("."), 1
        while (there := self.uploads.get(name)) and there.digest != digest and not isinstance(there.contents, str):
            number += 1
            name = f"{stem} ({number}){dot}{suffix}"
        return name


class Visitor:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # a run that has gone stale may still be reading files
        self.labelled, self.unknown = UploadedFiles(), UploadedFiles()
        self.dataset: Dataset | None = None
        self.dataset_problem: str | None = None
        self.base: KnowledgeBase | None = None
        self.previous_base: KnowledgeBase | None = None
        self.unopened: tuple[str, np.ndarray] | None = None  # a knowledge-base file that waits for another method
        self.findings: WeakKeyDictionary[OwnFile, FileDiagnosis] = WeakKeyDictionary()
        self.turns: defaultdict[str, int] = defaultdict(int)  # per uploader
        self.refusals: dict[str, list[str]] = {}  # per uploader
        self.held = 0  # bytes
        self._dataset_files: list[OwnFile] = []
        self._memo_bytes = 0

    def _arrays(self) -> Iterator[np.ndarray]:
        for upload in (*self.labelled.uploads.values(), *self.unknown.uploads.values()):
            if isinstance(upload.contents, FileContents):
                yield from (channel.samples for channel in upload.contents.channels)
            if upload.file and upload.file.recording:
                yield upload.file.recording.samples
        if self.dataset:
            yield from (source.read().samples for source in self.dataset.sources)
        if self.unopened:
            yield self.unopened[1]
        for base in filter(None, (self.base, self.previous_base)):
            yield from (shot.samples for shot in base.shots)

    def recount(self) -> None:
        self.held = bytes_of(self._arrays()) + self._memo_bytes

    def claim(self, what: str, arrays: Iterable[np.ndarray], extra: int = 0) -> None:
        """Counts `arrays` as the visitor's, if the limits allow."""
        wanted = bytes_of([*self._arrays(), *arrays]) + self._memo_bytes + extra
        with _COUNTING:
            check_limits(what, wanted, sum(other.held for other in VISITORS.values() if other is not self))
            self.held = wanted

    def receive(self, batch: UploadedFiles, uploads: Iterable[tuple[str, bytes]]) -> list[str]:
        """Adds files, zips and tables to a batch. Gives the reason for each one that it refused."""
        refusals: list[str] = []
        deadline = time.thread_time() + READING_SECONDS
        for entry in _entries(uploads, refusals):
            try:
                self._add(batch, entry, deadline)
            except InputError as error:
                refusals.append(str(error))
        rows, waiting = match_rows(batch.listed, batch.uploads)
        batch.stated |= {name: row.over(batch.stated.get(name, Details())) for name, row in rows.items()}
        batch.listed = {name: batch.listed[name] for name in waiting[-MAX_UPLOADS:]}
        batch.edition += 1
        return refusals

    def _add(self, batch: UploadedFiles, entry: ListedFile, deadline: float) -> None:
        if is_table(entry.name):
            batch.listed |= read_details(entry)
            return
        if len(batch.uploads) >= MAX_UPLOADS:
            raise LimitReached(f"{entry.name} is one too many: this page keeps {MAX_UPLOADS} files at most.")
        if time.thread_time() > deadline:
            raise LimitReached(f"{entry.name} was not read, as the files before it took too long. Upload it again.")
        with _UNPACKING:
            content = entry.fetch()
            assert isinstance(content, bytes)
            digest = hashlib.sha256(content).digest()
            name = batch.name_for(entry.name, digest)
            if name in batch.uploads and batch.uploads[name].digest == digest:
                return
            contents = open_entry(ListedFile(name, lambda: content), visitor_limit())
            if isinstance(contents, FileContents):
                self.claim(name, (channel.samples for channel in contents.channels))
            batch.uploads[name] = Upload(digest, contents)

    def files(self, batch: UploadedFiles, defaults: Details) -> list[OwnFile]:
        """The batch's files as now understood. One whose details are unchanged stays the same object."""
        names = sorted(batch.uploads, key=natural_order)
        readable = [name for name in names if is_recording(batch.uploads[name].contents)]
        proposed = propose_classes(readable).classes if batch is self.labelled else {}
        files = []
        for name in names:
            upload = batch.uploads[name]
            asked = batch.stated.get(name, Details()).over(Details(proposed.get(name))), defaults
            if not upload.file or upload.asked != asked:
                upload.file = None
                upload.file, upload.asked = self._understood(name, upload.contents, *asked), asked
            files.append(upload.file)
        self.recount()
        return files

    def _understood(self, name: str, contents: FileContents | str, stated: Details, defaults: Details) -> OwnFile:
        file = understand(name, contents, stated, defaults)
        try:
            self.claim(name, [file.recording.samples] if file.recording else [])  # a copy, if gaps were filled in
        except LimitReached as error:
            return OwnFile(name, file.details, problem=str(error))
        return file

    def build_dataset(self, files: list[OwnFile]) -> None:
        """Brings `dataset` or `dataset_problem` up to date."""
        if files == self._dataset_files:
            return
        self._dataset_files = files
        self.dataset, self.dataset_problem, self._memo_bytes = None, None, 0
        memo = visitor_limit() // 25 + sum(file.recording.samples.nbytes for file in files if file.recording) // 4
        try:
            dataset = own_dataset(files, name=FOLDER_NAME, title="Your recordings", memo_megabytes=memo / 2**20)
            self.claim("the data set", (source.read().samples for source in dataset.sources), extra=memo)
            self.dataset, self._memo_bytes = dataset, memo
        except InputError as error:
            self.dataset_problem = str(error)
            if isinstance(error, LimitReached):
                self._dataset_files = []  # so that it is tried again
        self.recount()

    def change(self, make: Callable[[], KnowledgeBase | None]) -> list[str]:
        """The knowledge base before is kept, so that a slip can be undone. If the change is refused, both stay."""
        try:
            base = make()
            self.claim("the knowledge base", (shot.samples for shot in (base.shots if base else ())))
        except InputError as error:
            return [str(error)]
        self.previous_base, self.base, self.findings = self.base, base, WeakKeyDictionary()
        return []

    def open_base(self, uploads: Iterable[tuple[str, bytes]], method: str | None = None) -> list[str]:
        ((name, content),) = uploads
        self.unopened = None

        def opened() -> KnowledgeBase:
            try:
                return KnowledgeBase.from_bytes(content, name=name, limit=visitor_limit(), method=method).fitted()
            except InputError as error:
                if method or isinstance(error, MissingMethod):
                    self.claim(name, [kept := np.frombuffer(content, np.uint8)])
                    self.unopened = name, kept
                raise

        with _UNPACKING:
            return self.change(opened)


def _entries(uploads: Iterable[tuple[str, bytes]], refusals: list[str]) -> Iterator[ListedFile]:
    """A zip's files go in a folder of its name, so that one zip per class gives classes too."""
    for name, content in uploads:
        if not is_zip(name):
            yield ListedFile(name, content.__bytes__)
            continue
        try:
            inside = zip_entries(content, name, visitor_limit())
        except InputError as error:
            refusals.append(str(error))
            continue
        folder = name[: -len(".zip")] + "/"
        yield from (ListedFile(folder + entry.name.removeprefix(folder), entry.fetch) for entry in inside)


def this_visitor() -> Visitor:
    close_when_abandoned()
    token = st.session_state.setdefault("visitor", secrets.token_hex(16))
    with _COUNTING:
        VISITORS[token] = visitor = VISITORS.get(token) or Visitor()
    return visitor
