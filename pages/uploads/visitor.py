"""One visitor's work: their files, the data set and the knowledge base made from them, and their diagnoses."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from bearing_core.data.dataset import Dataset
from bearing_core.data.readers import FileContents
from bearing_core.data.user.archive import BASE_SUFFIX, MAX_FILES, ListedFile, is_knowledge_base, is_zip, zip_entries
from bearing_core.data.user.files import OwnFile, open_entry, understand
from bearing_core.data.user.folders import own_dataset
from bearing_core.data.user.table import is_table, read_details
from bearing_core.diagnosis.files import FileDiagnosis
from bearing_core.diagnosis.knowledge_base import KnowledgeBase, MissingMethod
from bearing_core.errors import InputError
from pages.uploads import browser, store
from pages.uploads.batch import MAX_UPLOADS, Batch, Upload
from pages.uploads.draft import Draft, Recipe
from pages.uploads.store import LimitReached, bytes_of, visitor_limit

READING_SECONDS = 60  # of processor time, for one upload
FOLDER_NAME = "my-recordings"  # what exported code calls the folder in which these files would lie

Given = Iterable[tuple[str, bytes]]

# One file is unpacked at a time, so that what reading needs for a moment is needed once.
_UNPACKING = threading.Lock()


class Visitor(store.Work):
    def __init__(self) -> None:
        self.lock = threading.RLock()  # their other tab, or a run that has gone stale, may be at work too
        self.batches: defaultdict[str, Batch] = defaultdict(Batch)  # by purpose
        self.labelled, self.unknown = self.batches["labelled"], self.batches["unknown"]
        self.dataset: Dataset | None = None
        self.dataset_problem: str | None = None
        self.draft, self.previous = Draft(), Draft()
        self.base_refusals: dict[str, str] = {}  # by the name of the file, which is "" for a change
        self.base_problem: str | None = None  # why the knowledge base lags behind the labelled recordings
        self.unopened: tuple[str, bytes] | None = None  # a knowledge-base file that waits for another method
        self.findings: WeakKeyDictionary[OwnFile, FileDiagnosis] = WeakKeyDictionary()
        self._made_from: object = ([], None)
        self._dataset_edition = 0
        self._memo_bytes = 0

    @property
    def base(self) -> KnowledgeBase | None:
        return self.draft.base

    @property
    def has_classes(self) -> bool:
        """Whether their data set is one for every page. Healthy recordings alone serve only as a baseline."""
        return bool(self.dataset and len(self.dataset.classes) > 1)

    @property
    def has_work(self) -> bool:
        return bool(self.base or self.previous.base or any(batch.uploads for batch in self.batches.values()))

    def _size(self, arrays: Iterable[np.ndarray] = ()) -> int:
        held = [array for batch in self.batches.values() for array in batch.arrays()]
        held += [source.read().samples for source in self.dataset.sources] if self.dataset else []
        bases = self.draft.nbytes + self.previous.nbytes + (len(self.unopened[1]) if self.unopened else 0)
        return bytes_of([*held, *arrays]) + self._memo_bytes + bases

    def _claim(self, what: str, arrays: Iterable[np.ndarray] = (), extra: int = 0) -> None:
        store.reserve(self, self._size(arrays) + extra, what)

    def receive(self, batch: Batch, given: Given) -> None:
        """Adds files, zips and tables to a batch. Each one that gets no row gets a remark."""
        deadline = time.thread_time() + READING_SECONDS
        for entry in _entries(given, batch.remarks):
            try:
                self._add(batch, entry, deadline)
                self._withdraw_remarks(entry.name)
            except InputError as error:
                batch.remarks[entry.name] = str(error)
        batch.remarks = dict(list(batch.remarks.items())[-MAX_FILES:])
        batch.settle()

    def _withdraw_remarks(self, name: str) -> None:
        for remarks in (self.base_refusals, *(batch.remarks for batch in self.batches.values())):
            remarks.pop(name, None)
            remarks.pop(name.partition("/")[0] + ".zip", None)

    def _add(self, batch: Batch, entry: ListedFile, deadline: float) -> None:
        if entry.passed_over:
            raise InputError(f"{entry.name} was passed over ({entry.passed_over}).")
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
            if is_knowledge_base(content) or entry.name.lower().endswith(BASE_SUFFIX):
                raise InputError(f"{entry.name} is a knowledge base: put it in the box “A saved knowledge base”.")
            digest = hashlib.sha256(content).digest()
            name = batch.name_for(entry.name, digest)
            if name in batch.uploads and batch.uploads[name].digest == digest:
                return
            contents = open_entry(ListedFile(name, lambda: content), visitor_limit())
            if isinstance(contents, FileContents):
                self._claim(name, (channel.samples for channel in contents.channels))
            batch.uploads[name] = Upload(digest, contents)

    def files(self, batch: Batch) -> list[OwnFile]:
        """The batch's files as now understood. One whose details are unchanged stays the same object."""
        with self.lock:
            said = batch.said(with_classes=batch is self.labelled)
            files, (defaults, _) = [], batch.for_all()
            for name, upload in batch.uploads.items():
                stated, patterned = said[name]
                asked = stated, defaults, patterned
                if not upload.file or upload.asked != asked:
                    upload.file, upload.asked = None, None
                    file = understand(name, upload.contents, *asked)
                    try:
                        self._claim(name, [file.recording.samples] if file.recording else [])  # it may be a copy
                        upload.file, upload.asked = file, asked
                    except LimitReached as error:
                        upload.file = OwnFile(name, file.details, problem=str(error))
                files.append(upload.file)
            self.held = self._size()
            return files

    def refresh(self) -> None:
        """Brings the data set up to date, and the knowledge base if that was made from it."""
        with self.lock:
            if (made_from := (self.files(self.labelled), self.labelled.question)) != self._made_from:
                self._made_from, self._dataset_edition = made_from, self._dataset_edition + 1
                self._build_dataset(*made_from)

    def _build_dataset(self, files: list[OwnFile], question: str | None) -> None:
        self.dataset, self.dataset_problem, self._memo_bytes = None, None, 0
        memo = visitor_limit() // 25 + sum(file.recording.samples.nbytes for file in files if file.recording) // 4
        try:
            if question:
                raise InputError(question)
            dataset = own_dataset(files, name=FOLDER_NAME, title="Your recordings", memo_megabytes=memo / 2**20)
            self._claim("the data set", (source.read().samples for source in dataset.sources), extra=memo)
            self.dataset, self._memo_bytes = dataset, memo
        except InputError as error:
            self.dataset_problem = str(error)
            if isinstance(error, LimitReached):
                self._made_from = None  # so that it is tried again
        if not files:  # whatever is uploaded next is another set of recordings
            self.draft, self.previous = Draft(self.base), Draft(self.previous.base)
        self._follow()

    def _follow(self) -> None:
        self.base_problem = None
        if self.draft.recipe and self.draft.edition != self._dataset_edition:
            try:
                if not self.dataset:
                    raise InputError(self.dataset_problem)
                remade = self.draft.remade(self.dataset, self._dataset_edition)
                self._claim("the knowledge base", extra=remade.nbytes - self.draft.nbytes)
                self.draft, self.findings = remade, WeakKeyDictionary()
            except InputError as error:
                self.base_problem = str(error)
        self.held = self._size()

    def from_labelled(self, recipe: Recipe, refers_to: int = 0) -> Draft:
        """A knowledge base that will follow every correction to the labelled recordings."""
        if not self.dataset:
            raise InputError(self.dataset_problem or "There are no labelled recordings any more.")
        return Draft(None, recipe, recipe_bytes=refers_to).remade(self.dataset, self._dataset_edition)

    def change(self, make: Callable[[], Draft], name: str = "") -> None:
        """The knowledge base before is kept, so that a slip can be undone. If the change is refused, both stay."""
        with self.lock:
            try:
                draft = make()
                self._claim("the knowledge base", extra=draft.nbytes - self.previous.nbytes)
            except InputError as error:
                self.base_refusals = {name: str(error)}
                return
            self.previous, self.draft, self.findings = self.draft, draft, WeakKeyDictionary()
            self.base_refusals, self.unopened = {}, None
            self._withdraw_remarks(name)
            self._follow()

    def open_base(self, given: Given, method: str | None = None) -> None:
        ((name, content),) = given

        def opened() -> Draft:
            self.unopened = None
            try:
                with _UNPACKING:
                    base = KnowledgeBase.from_bytes(content, name=name, limit=visitor_limit(), method=method)
                    return Draft(base.fitted())
            except InputError as error:
                if method or isinstance(error, MissingMethod):
                    self._claim(name, extra=len(content))
                    self.unopened = name, content
                raise

        self.change(opened, name)


def _entries(given: Given, remarks: dict[str, str]) -> Iterator[ListedFile]:
    """A zip's files go in a folder of its name, so that one zip per class gives classes too."""
    for name, content in given:
        if not is_zip(name):
            yield ListedFile(name, content.__bytes__)
            continue
        try:
            inside = zip_entries(content, name, visitor_limit())
        except InputError as error:
            remarks[name] = str(error)
            continue
        folder = name[: -len(".zip")] + "/"
        yield from (replace(entry, name=folder + entry.name.removeprefix(folder)) for entry in inside)


def this_visitor() -> Visitor:
    return store.kept(browser.secret(), Visitor)
