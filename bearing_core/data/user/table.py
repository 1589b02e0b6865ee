"""What a user says about their files, and the CSV table that keeps it beside them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from bearing_core.arrays import positive
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.readers import parse_number, read_cells
from bearing_core.data.user.archive import MAX_FILES, ListedFile
from bearing_core.errors import InputError
from bearing_core.tables import FORMULA_STARTS
from bearing_core.wording import printable

TABLE_NAME = "recordings.csv"
TABLE_BYTES = 1000 * MAX_FILES
NUMBERS = ("rate", "rpm", "load")
COLUMNS = ("class", *NUMBERS, "bearing", "channel", "unit", "specimen")
SYNONYMS = {"label": "class", "speed": "rpm", "shaft speed": "rpm", "fs": "rate"}
SYNONYMS |= dict.fromkeys(("sampling rate", "sample rate", "sampling frequency"), "rate")
_HEADINGS = {name: name for name in ("file", *COLUMNS)} | SYNONYMS
_HEADINGS |= dict.fromkeys(("filename", "file name", "path", "file path"), "file")
_UNITS = {"rate": "hz|s/s|sps", "rpm": "rpm|r/min|1/min"}
_NOT_GIVEN = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null")


@dataclass(frozen=True)
class Details:
    """One row of the table. None is not said; an empty `label` leaves the file out."""

    label: str | None = None
    rate: float | None = None  # Hz
    rpm: float | None = None
    load: float | None = None  # in any one unit
    bearing: str | None = None  # as `FaultOrders.parse` reads it
    channel: str | int | None = None
    unit: str | None = None
    specimen: str | None = None  # which physical bearing this is

    def over(self, other: "Details") -> "Details":
        """These details, with `other`'s wherever these say nothing."""
        said = {name: value for name, value in vars(self).items() if value is not None}
        return Details(**vars(other) | said) if said else other

    def checked(self) -> "Details":
        """For details that serve many files, so that a slip in them is reported once."""
        for number, what in ((self.rate, "The sampling rate"), (self.rpm, "The shaft speed")):
            if number is not None:
                positive(number, what)
        if self.bearing:
            FaultOrders.parse(self.bearing)
        return self

    def with_cells(self, cells: Mapping[str, Any]) -> "Details":
        """With some of the table's columns filled in or cleared."""
        changes: dict[str, Any] = {}
        for column, cell in cells.items():
            text = "" if cell is None else printable(" ".join(str(cell).split()))
            if column == "class":
                changes["label"] = text
            elif text.lower() in _NOT_GIVEN:
                changes[column] = None
            elif column in NUMBERS:
                changes[column] = cell if isinstance(cell, float) else _number(text, column)
            else:  # a spreadsheet takes the bearing 6205 for a number
                changes[column] = re.sub(r"^(\d+)[.,]0+$", r"\1", text)
        return replace(self, **changes)


def _number(text: str, column: str) -> float:
    bare = re.sub(rf"(?i) ?(?:{_UNITS[column]})$", "", text) if column in _UNITS else text
    if column in _UNITS and re.fullmatch(r"[1-9]\d?[.,]\d{3}", bare):
        plain = re.sub(r"\D", "", bare)
        raise InputError(f"The {column} {text!r} can be read in two ways: write {plain} if that is meant.")
    try:
        return parse_number(bare)
    except InputError:
        raise InputError(f"The {column} must be a plain number such as 1797.5, not {text!r}.") from None


def as_table(rows: Mapping[str, Details]) -> pd.DataFrame:
    records = [{"file": name, "class": details.label, **asdict(details)} for name, details in rows.items()]
    kinds = {column: "float64" if column in NUMBERS else "string" for column in ("file", *COLUMNS)}
    return pd.DataFrame(records, columns=list(kinds)).astype(kinds)


def is_table(name: str) -> bool:
    """A browser numbers a second download, as in `recordings (1).csv`."""
    return bool(re.fullmatch(r"(?i)recordings( ?\(\d+\))?\.csv", PurePosixPath(name).name))


def read_details(entry: ListedFile) -> dict[str, Details]:
    """The rows of a table, by the files that they name from the table's own folder."""
    lines = read_cells(entry.fetch(), headings=_HEADINGS, name=entry.name, limit=TABLE_BYTES)
    heading, *rows = lines or [[]]
    places = _places(heading, entry.name)
    table: dict[str, Details] = {}
    folder = entry.name.removesuffix(PurePosixPath(entry.name).name)
    for row in rows:
        cells = {column: _as_typed("".join(row[place : place + 1])) for column, place in places.items()}
        name = cells.pop("file").replace("\\", "/").removeprefix("./")
        if not name or (name.startswith("#") and not any(cells.values())) or row == heading:
            continue
        try:
            if any(row[len(heading) :]):
                raise InputError("It has more cells than the heading: put quotes round a cell that holds commas.")
            if "\N{REPLACEMENT CHARACTER}" in "".join(cells.values()):
                raise InputError("Some letters cannot be read: save the table as CSV in UTF-8.")
            details = Details().with_cells(cells)
            if table.setdefault(folder + name.removeprefix(folder), details) != details:
                raise InputError("An earlier row says something else of the same file.")
        except InputError as error:
            raise InputError(f"{entry.name}, in the row of {name[:60]!r}: {error}") from None
    return table


def _places(heading: list[str], name: str) -> dict[str, int]:
    """Where each column is. Other columns are the user's own, unless one looks like a slip for a missing column."""
    places: dict[str, int] = {}
    others = []
    for place, cell in sorted(enumerate(heading), key=lambda pair: pair[1].lower() not in ("file", *COLUMNS)):
        words, *unit = re.split(r" ?[(\[]| (?=k?hz$|rpm$|hp$)", " ".join(re.findall(r"[^\s_#]+", cell.lower())))
        if not (column := _HEADINGS.get(words)):
            others.append(words)
        elif column in places and cell.lower() == heading[places[column]].lower():
            raise InputError(f"{name} has the column {cell} twice.")
        elif column not in places:
            if unit and column in _UNITS and not re.fullmatch(_UNITS[column], unit[0].strip(")] ")):
                raise InputError(f"{name} has the column {cell!r}: give rates in Hz and speeds in rpm.")
            places[column] = place
    missing = [column for column in ("file", *COLUMNS) if column not in places]
    for other in others:
        if meant := get_close_matches(other, missing, 1, 0.85):
            raise InputError(f"{name} has the column {other!r}: call it {meant[0]}, or something unlike that.")
    if "file" not in places:
        raise InputError(
            f"{name} is taken for the table of files, so it needs the column file and any of "
            f"{', '.join(COLUMNS)}; its heading is {', '.join(heading)[:100]!r}."
        )
    return places


def _as_typed(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip(" ").startswith(FORMULA_STARTS) else cell


def match_rows(table: Mapping[str, Details], names: Iterable[str]) -> tuple[dict[str, Details], list[str]]:
    """The table's rows by the files they mean, and the rows that mean no one file.

    Leading folders and letter case may differ, and the suffix may be missing.
    """
    by_ending = defaultdict(list)
    for name in names:
        for spelling in {name.casefold(), name.casefold().removesuffix(PurePosixPath(name).suffix.casefold())}:
            by_ending[spelling.rpartition("/")[2]].append((name, f"/{spelling}"))
    matched, unmatched = {}, []
    for listed, details in table.items():
        wanted = f"/{listed.casefold()}"
        alike = by_ending[wanted.rpartition("/")[2]]
        meant = (
            [name for name, _ in alike if name == listed]
            or [name for name, spelling in alike if spelling == wanted]
            or [name for name, spelling in alike if spelling.endswith(wanted) or wanted.endswith(spelling)]
        )
        if len(meant) == 1 and (meant[0] == listed or meant[0] not in matched):
            matched[meant[0]] = details
        else:
            unmatched.append(listed)
    return matched, unmatched
