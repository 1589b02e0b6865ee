"""Tables of text, such as a list of files, whose cells are wanted as they stand."""

import csv
import io
import math
from collections.abc import Collection
from os import PathLike

from bearing_core.data.readers.input_file import DEFAULT_LIMIT, InputFile
from bearing_core.data.readers.text import cells
from bearing_core.errors import InputError


def read_cells(
    source: str | PathLike[str] | bytes,
    *,
    headings: Collection[str],
    name: str | None = None,
    limit: int = DEFAULT_LIMIT,
) -> list[list[str]]:
    """The filled rows of a table, from the one that names the columns.

    That is the row with the most of `headings`, which are in lower case. It also shows the delimiter.
    """
    file = InputFile(source, name, limit)
    text = "".join(file.text())
    lines = text.split("\n")
    try:
        *_, start, delimiter = min(
            (-len({cell.casefold() for cell in row}.intersection(headings)), -len(row), number, delimiter)
            for number, line in enumerate(lines[: cells.HEAD_LINES])
            for delimiter in ",;\t|"
            for row in [cells.split(line, delimiter)]
        )
        rows = csv.reader(io.StringIO("\n".join(lines[start:])), delimiter=delimiter, skipinitialspace=True)
        return [row for cells_read in rows if any(row := [cell.strip() for cell in cells_read])]
    except csv.Error:
        raise InputError(f"{file.name} is no table: a cell is far too long, or a quote is not closed.") from None


def parse_number(cell: str) -> float:
    """The finite number in a cell, with either decimal mark. '1,797' is refused, and '1.797' is taken as it stands."""
    if "," in cell and cells.has_two_readings(cell):
        raise InputError(f"A cell {cells.two_readings(cell)}: write it without the comma.")
    for decimal in ".,":
        if (value := cells.number(cell, decimal)) is not None and math.isfinite(value):
            return value
    raise InputError(f"{cells.quoted(cell)} is not a plain number such as 1797.5.")
