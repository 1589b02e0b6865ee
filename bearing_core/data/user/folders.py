"""A data set from a user's own files, in a folder, in a zip or uploaded."""

import hashlib
import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_high

import numpy as np

from bearing_core.data.dataset import SHORTEST_WINDOW, Dataset, Source, chosen_classes, in_bearing_groups
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.recording import RATE_TOLERANCE, Recording
from bearing_core.data.units import ACCELERATION, in_unit
from bearing_core.data.user.archive import natural_order
from bearing_core.data.user.classes import propose_classes, spelled_alike
from bearing_core.data.user.files import OwnFile, files_in, holder_of
from bearing_core.data.user.names import exactness, is_only_healthy, part_named
from bearing_core.data.user.overlap import overlapping
from bearing_core.data.user.table import Details
from bearing_core.errors import InputError
from bearing_core.memo import Memo
from bearing_core.wording import megabytes, some

FOLDER_LIMIT = 4_000_000_000  # bytes of samples at eight each, and what a zip may unpack to
MAX_CLASSES = 100
LONGEST_LABEL = 100
WINDOW_SECONDS = 0.17  # the papers' 2,048 samples at 12 kHz
WINDOW_TURNS = 2
LONGEST_PROPOSED_WINDOW = 16_384
UNLIKE_LEVELS = 2.0  # RMS values this far apart are seldom those of one sound machine at one speed
STRAY_RATE = 0.1  # of the usual rate: so slow a recording would drag all the others down to it

Kept = list[tuple[OwnFile, Recording]]


class OwnDataset(Dataset):
    """Its recordings are in memory at its rate already, so its memo is left to what is computed from them."""

    def original(self, source: Source) -> Recording:
        return source.read()

    @property
    def found(self) -> str:
        """The classes with their numbers of recordings, and the channels that were read."""
        counts = Counter(source.label for source in self.sources)
        classes = ", ".join(f"{label} ({count:,})" for label, count in counts.items())
        channels = [f"“{name}”" for name in self.channels]
        return f"Classes found, with their recordings: {classes}." + (
            f" Read from {some(channels)}." if channels else ""
        )


def load_folder(
    *paths: str | os.PathLike[str],
    rate: float | None = None,
    channel: str | int | None = None,
    window: int | None = None,
    classes: Sequence[str] | None = None,
    speed: float | None = None,
    load: float | None = None,
    bearing: str | None = None,
    unit: str | None = None,
    pattern: str | None = None,
    limit: int = FOLDER_LIMIT,
) -> Dataset:
    """The recordings in folders, zips or files, with classes from the table `recordings.csv` or else from their names.

    `rate`, `speed` (rpm), `load`, `bearing` and `unit` are for files that do not state their own, and `channel` is
    for files with several. `classes` chooses some of the classes, and a `pattern` such as `{class}_{rpm}_{n}` says
    what the names mean.
    """
    given = [Path(each) for each in paths]
    path = given[0] if len(given) == 1 else Path(os.path.commonpath([each.absolute() for each in given]))
    defaults = Details(rate=rate, rpm=speed, load=load, bearing=bearing, channel=channel, unit=unit).checked()
    files, size = [], 0
    remarks: list[str] = []
    for file in files_in(given, defaults, limit, pattern, remarks):
        files.append(file if file.details.label != "" else replace(file, recording=None))
        if file.details.label != "":
            size += file.recording.samples.nbytes if file.recording else 0
            if classes is None and (file.details.label or not pattern):
                _check_answered(file)
        if size > limit:
            raise InputError(f"The recordings in {str(path)!r} take more than the limit of {megabytes(limit)}.")
    files = _classified(files, holder_of(given), pattern, remarks, ask=classes is None)
    if classes is not None:  # they must be among those proposed, so they confirm that reading
        labels = spelled_alike(file.details.label or "" for file in files)
        chosen = chosen_classes(classes, filter(None, labels), repr(str(path)))
        files = [file for file, label in zip(files, labels, strict=True) if label in chosen]
    asked = {"rate": rate, "channel": channel, "window": window, "classes": classes}
    asked |= {"speed": speed, "load": load, "bearing": bearing, "unit": unit, "pattern": pattern}
    options = {option: value for option, value in asked.items() if value is not None}
    return own_dataset(
        files, name=str(path), title=path.resolve().name, window=window, options=options, remarks=remarks
    )


def _classified(
    files: list[OwnFile], holder: str, pattern: str | None, remarks: list[str], *, ask: bool
) -> list[OwnFile]:
    """Every readable file with a class, which is empty if a pattern gives the others theirs."""
    readable = {f"{holder}/{file.name}": file for file in files if file.recording or file.answerable}
    if all(file.details.label is not None for file in readable.values()):
        return files
    if pattern and re.search(r"(?i)\{ *(class|label) *\}", pattern):
        labels = dict.fromkeys(readable, "")
    else:
        proposal = propose_classes(list(readable))
        if ask and proposal.question:
            raise InputError(proposal.question)
        if proposal.remark and not all(file.details.rpm for file in readable.values()):
            remarks.append(proposal.remark)
        labels = proposal.classes
    return [replace(file, details=file.details.over(Details(labels.get(f"{holder}/{file.name}")))) for file in files]


def _check_answered(file: OwnFile) -> None:
    if file.answerable:
        raise InputError(str(file.problem))


def own_dataset(
    files: Iterable[OwnFile],
    *,
    name: str,
    title: str,
    window: int | None = None,
    options: Mapping[str, object] | None = None,
    memo_megabytes: float = 200,
    remarks: Sequence[str] = (),
) -> Dataset:
    """The files that have a class, at one rate and in one unit. Its notes say what was changed or left out."""
    unusable: list[str] = []
    kept: Kept = []
    files = sorted(files, key=lambda file: natural_order(file.name))
    classless = [file.name for file in files if file.details.label == ""]
    files = [file for file in files if file.details.label != ""]
    for file, label in zip(files, spelled_alike(file.details.label or "" for file in files), strict=True):
        _check_answered(file)
        if not file.recording:
            unusable.append(f"Left out: {file.problem}")
        elif not np.ptp(file.recording.samples):
            unusable.append(f"Left out: {file.name} never changes.")
        else:
            kept.append((replace(file, details=replace(file.details, label=label)), file.recording))
    notes = _first_few(unusable, "More files left out")
    notes += [f"Left out as having no class: {some(classless)}."] if classless else []
    notes += remarks
    kept = _as_baseline(kept, notes)
    _check_classes(kept, notes)
    kept = _without_repeats(kept, notes)
    kept, rate = _at_one_rate(kept, notes)
    kept, unit = _in_one_unit(kept, notes)
    window = _sensible_window(kept, rate) if window is None else window
    kept = _leave_out(kept, [len(r.samples) < window for _, r in kept], f"shorter than {window:,} samples", notes)
    _check_classes(kept, notes)
    flawed = [f"{file.name}: {' '.join(recording.flaws)}" for file, recording in kept if recording.flaws]
    notes += _first_few(flawed, "More files with flaws")
    return OwnDataset(
        name,
        title,
        in_bearing_groups([_source(file, recording) for file, recording in kept]),
        rate,
        window,
        options=options or {},
        notes=tuple(notes),
        unit=unit,
        spread=True,
        memo=Memo(memo_megabytes),
    )


def _first_few(notes: list[str], others: str) -> list[str]:
    return notes if len(notes) <= 3 else [*notes[:2], f"{others}: {len(notes) - 2:,}."]


def _leave_out(kept: Kept, unfit: Sequence[bool], reason: str, notes: list[str]) -> Kept:
    if names := [file.name for (file, _), out in zip(kept, unfit, strict=True) if out]:
        notes.append(f"Left out as {reason}: {some(names)}.")
    return [pair for pair, out in zip(kept, unfit, strict=True) if not out]


def _as_baseline(kept: Kept, notes: list[str]) -> Kept:
    """Recordings of one class whose name tells no state, such as a machine's name or none, are taken as healthy."""
    labels = {str(file.details.label) for file, _ in kept}
    if len(labels) != 1 or exactness(label := labels.pop()):
        return kept
    levels: dict[float | None, list[float]] = {}
    for _, recording in kept:
        levels.setdefault(recording.rpm, []).append(float(recording.samples.std()))
    if (spread := max(max(alike) / min(alike) for alike in levels.values())) > UNLIKE_LEVELS:
        raise InputError(
            f"The names give just one class, {label!r}, but one recording is {spread:.1f} times as loud as another. "
            "Say their classes with a pattern or in the table. If all are healthy, put them in a folder of that name."
        )
    notes.append(
        f"The names give just one class, {label!r}, so all are taken as healthy and make a baseline. If the files "
        "differ in class, say how with a pattern or in the table."
    )
    return [(replace(file, details=replace(file.details, label=HEALTHY)), recording) for file, recording in kept]


def _check_classes(kept: Kept, notes: list[str]) -> None:
    labels = list(dict.fromkeys(str(file.details.label) for file, _ in kept))
    if len(labels) < 2 and not is_only_healthy(labels):
        found = f"only {labels[0]!r} has" if labels else "none has"
        advice = ["If the files differ in class, say how with a pattern or in the table."] if len(kept) > 1 else []
        problem = f"At least two classes are needed, or a healthy one alone, and {found} a usable recording."
        raise InputError(" ".join([problem, *notes, *advice]))
    if len(labels) > MAX_CLASSES:
        raise InputError(
            f"These files make {len(labels):,} classes, past the limit of {MAX_CLASSES}: put them in one folder per "
            "class, or name their classes in the table."
        )
    if len(longest := max(labels, key=len)) > LONGEST_LABEL:
        raise InputError(f"The class {longest[:30] + '…'!r} is longer than {LONGEST_LABEL} characters.")


def _without_repeats(kept: Kept, notes: list[str]) -> Kept:
    """Of recordings that share samples the longest stays, or a test would ask about its own shots."""
    partners = defaultdict(set)
    for first, second in sorted(overlapping([recording.samples for _, recording in kept])):
        one, other = kept[first][0], kept[second][0]
        if one.details.label != other.details.label:
            raise InputError(
                f"{one.name} and {other.name} hold the same samples, so they cannot be the two classes "
                f"{one.details.label!r} and {other.details.label!r}: leave one out."
            )
        partners[first].add(second)
        partners[second].add(first)
    staying: set[int] = set()
    for number in sorted(range(len(kept)), key=lambda number: -len(kept[number][1].samples)):
        if not partners[number] & staying:
            staying.add(number)
    repeats = [number not in staying for number in range(len(kept))]
    return _leave_out(kept, repeats, "repeating the samples of another file", notes)


def _at_one_rate(kept: Kept, notes: list[str]) -> tuple[Kept, float]:
    """The lowest rate, since a band that only some recordings hold would give their class away."""
    usual = median_high(recording.rate for _, recording in kept)
    strays = [recording.rate < STRAY_RATE * usual for _, recording in kept]
    kept = _leave_out(kept, strays, f"sampled far below the others' {usual:,g} Hz", notes)
    rate = min(recording.rate for _, recording in kept)
    faster = [(file.name, recording.rate) for file, recording in kept if recording.rate > rate * (1 + RATE_TOLERANCE)]
    kept = [(file, recording.at_rate(rate)) for file, recording in kept]
    if faster:
        named = some([f"{name} (from {own:,g} Hz)" for name, own in faster])
        notes.append(f"Resampled to {rate:,g} Hz, the lowest rate here: {named}.")
        kept = _without_repeats(kept, notes)
    return kept, rate


def _in_one_unit(kept: Kept, notes: list[str]) -> tuple[Kept, str | None]:
    units = Counter(recording.unit for _, recording in kept if recording.unit)
    if not units:
        return kept, None
    unit = "g" if "g" in units else units.most_common(1)[0][0]
    if len(units) > 1 and not units.keys() <= ACCELERATION.keys():
        examples = {recording.unit: f"{file.name} is in {recording.unit!r}" for file, recording in kept}
        raise InputError(
            f"{' and '.join(examples[name] for name in units)}, and only units of acceleration can be brought to one: "
            "correct the unit in the table, or leave files out."
        )
    if converted := [f"{file.name} (from {r.unit})" for file, r in kept if r.unit not in (None, unit)]:
        notes.append(f"Converted to {unit}: {some(converted)}.")
    if unstated := [file.name for file, recording in kept if not recording.unit]:
        notes.append(f"Taken to be in {unit} like the others: {some(unstated)}.")
    return [(file, in_unit(replace(r, unit=r.unit or unit), unit)) for file, r in kept], unit


def _sensible_window(kept: Kept, rate: float) -> int:
    """A power of two that holds a few impacts, halved while the recordings are too short to give shots and tests."""
    slowest = min((recording.rpm for _, recording in kept if recording.rpm), default=math.inf)
    samples = min(rate * max(WINDOW_SECONDS, WINDOW_TURNS * 60 / slowest), LONGEST_PROPOSED_WINDOW)
    lengths = defaultdict(list)
    for file, recording in kept:
        lengths[file.details.label].append(len(recording.samples))
    window = 2 ** round(math.log2(max(samples, SHORTEST_WINDOW)))
    usable = [each for each in lengths.values() if max(each) >= SHORTEST_WINDOW]
    while window > SHORTEST_WINDOW and any(sum(n // window for n in each) < 2 for each in usable):
        window //= 2
    return window


def _source(file: OwnFile, recording: Recording) -> Source:
    label = str(file.details.label)
    return Source(
        file.name,
        label,
        (hashlib.sha256(np.ascontiguousarray(recording.samples).data).hexdigest(), recording.rate),
        lambda: recording,
        rpm=recording.rpm,
        load=file.details.load,
        orders=file.orders,
        location=part_named(label),
        specimen=file.details.specimen,
    )
