"""What a user says about their files, and the CSV table that keeps it beside them."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from bearing_core.arrays import positive
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.user.archive import MAX_FILES, ListedFile, printable
from bearing_core.errors import InputError
from bearing_core.tables import FORMULA_STARTS

TABLE_NAME = "recordings.csv"
TABLE_BYTES = 1000 * MAX_FILES
NUMBERS = ("rate", "rpm", "load")
COLUMNS = ("class", *NUMBERS, "bearing", "channel", "unit", "specimen")
_HEADINGS = {"label": "class", "speed": "rpm"}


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
        return replace(other, **{name: value for name, value in vars(self).items() if value is not None})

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
            else:
                changes[column] = (_number(text, column) if column in NUMBERS else text) if text else None
        return replace(self, **changes)


def _number(text: str, column: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"The {column} must be a plain number such as 1797.5, not {text!r}.")


def as_table(rows: Mapping[str, Details]) -> pd.DataFrame:
    records = [{"file": name, "class": details.label, **asdict(details)} for name, details in rows.items()]
    kinds = {column: "float64" if column in NUMBERS else "string" for column in ("file", *COLUMNS)}
    return pd.DataFrame(records, columns=list(kinds)).astype(kinds)


def is_table(name: str) -> bool:
    """A browser numbers a second download, as in `recordings (1).csv`."""
    return bool(re.fullmatch(r"(?i)recordings( ?\(\d+\))?\.csv", PurePosixPath(name).name))


def read_details(entry: ListedFile) -> dict[str, Details]:
    """The rows of a table, by the files that they name from the table's own folder."""
    source = entry.fetch()
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream:
        content = stream.read(TABLE_BYTES + 1)
    if len(content) > TABLE_BYTES:
        raise InputError(f"{entry.name} is too long to be the table of files; a recording needs another name.")
    try:
        text = content.decode("utf-8-sig")
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        heading, rows = next(lines, []), list(islice(filter(any, lines), MAX_FILES))
    except (UnicodeDecodeError, csv.Error):
        raise InputError(f"{entry.name} cannot be read: save it as CSV in UTF-8.") from None
    columns = [_HEADINGS.get(name.strip().lower(), name.strip().lower()) for name in heading]
    if "file" not in columns or not set(columns) <= {"file", "", *COLUMNS}:
        raise InputError(
            f"{entry.name} is taken for the table of files, so it needs the column file and any of "
            f"{', '.join(COLUMNS)}; its first line is {', '.join(heading)[:100]!r}."
        )
    table, folder = {}, entry.name.removesuffix(PurePosixPath(entry.name).name)
    for row in rows:
        cells = {column: _as_typed(cell) for column, cell in zip(columns, row, strict=False) if column}
        try:
            if any(row[len(columns) :]):
                raise InputError("It has more cells than the heading: put quotes round a cell that holds commas.")
            if name := cells.pop("file", "").strip().replace("\\", "/"):
                table[folder + name.removeprefix(folder)] = Details().with_cells(cells)
        except InputError as error:
            raise InputError(f"{entry.name}, in the row of {row[0][:60]!r}: {error}") from None
    return table


def _as_typed(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip(" ").startswith(FORMULA_STARTS) else cell


def match_rows(table: Mapping[str, Details], names: Iterable[str]) -> tuple[dict[str, Details], list[str]]:
    """The table's rows by the files they mean, and the rows that mean no one file. Leading folders may differ."""
    by_ending = defaultdict(list)
    for name in names:
        by_ending[PurePosixPath(name).name].append(name)
    matched, unmatched = {}, []
    for listed, details in table.items():
        alike = by_ending[PurePosixPath(listed).name]
        meant = [name for name in alike if name == listed] or [
            name for name in alike if name.endswith(f"/{listed}") or listed.endswith(f"/{name}")
        ]
        if len(meant) == 1 and (meant[0] == listed or meant[0] not in matched):
            matched[meant[0]] = details
        else:
            unmatched.append(listed)
    return matched, unmatched
