"""The lines above a table's numbers: column names, units, and stated facts such as the sampling rate."""

import re
from dataclasses import dataclass

from bearing_core.data.readers import labels
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.cells import WHITESPACE
from bearing_core.data.readers.text.layout import Layout, is_comment
from bearing_core.data.readers.text.statements import stated_around, stated_under, states_setting
from bearing_core.data.units import known_unit

_NEAREST_ROWS = 4
_ROWS_COMPARED = 30
_UNLIKE = 20  # times the range of the rows compared
_MARKS = cells.MISSING - {"", "none"}  # these start the data; a dash or 'none' may be a unit
_COMMENT_MARK = re.compile(r"^\s*(#|%|//)\s*(?=[^\s,;])")
_ROW_TITLE = re.compile(r"\W*(headers?|headings?|columns?|names?|fields?|channels?|labels?|units?|format)\W*", re.I)
_NOTE_COLUMN = re.compile(r"(comment|note|remark|event|marker|label|class|flag|statu)s?")


@dataclass(frozen=True)
class Header:
    length: int
    names: list[str]
    units: list[str]
    facts: list[Fact]
    skipped: int | None = None  # the number of a line under the names that looks like damaged data
    is_unplaced: bool = False  # there are names, but nothing shows which column each belongs to


def read_header(lines: list[str], layout: Layout) -> Header:
    length = next((index for index in range(len(lines)) if _starts_data(lines, index, layout)), len(lines))
    facts = stated_around(lines, length, layout)
    names, units = [""] * layout.width, [""] * layout.width
    if _numbers_its_columns(lines[length : length + 9], layout):
        return Header(length + 1, names, units, facts)
    found = {
        number: _lined_up(row, lines[length : length + _ROWS_COMPARED], layout)
        for number, line in enumerate(lines[:length], 1)
        if re.search(r"[^\s,;|=*#_-]", line) and not states_setting(line, layout) and (row := _cells(line, layout))
    }
    rows = {number: row for number, row in found.items() if row}
    if not rows or max(found) not in rows:
        return Header(length, names, units, facts, is_unplaced=bool(found))
    nearest = list(rows)[::-1][:_NEAREST_ROWS]
    used = {number: [row[position] for position in layout.used] for number, row in rows.items()}
    unit_row = next((number for number in nearest[:-1] if _holds_units(used[number])), None)
    if unit_row:
        units = [unit.strip("()[]") for unit in rows[unit_row]]
        nearest.remove(unit_row)
    # The nearest row that names most columns, and gives most units: a title names only the first.
    name_row = max(nearest, key=lambda n: (sum(map(_is_name, used[n])), sum(map(_has_unit, used[n]))))
    is_numbers = _is_data(lines[name_row - 1], layout)
    if not is_numbers and not any(map(_is_sample, used[name_row])):
        names = rows[name_row]
    if not unit_row and _holds_units(names):
        units = [name if _is_unit(name) else "" for name in names]
    damaged = [
        number
        for number, row in used.items()
        if (number >= name_row and any(map(_is_sample, row))) or (number > name_row and any(map(cells.is_number, row)))
    ]
    return Header(length, names, units, facts, min(damaged, default=name_row if is_numbers else None))


def _starts_data(lines: list[str], index: int, layout: Layout) -> bool:
    if not _is_data(line := lines[index], layout):
        return False
    following = lines[index + 1 : index + 1 + _ROWS_COMPARED]
    below = [cell for next_line in following[:1] if not is_comment(next_line) for cell in layout.split(next_line)]
    precedes_names = any(map(_is_name, below)) and not any(map(cells.is_number, below))
    if index and precedes_names and stated_under(lines[index - 1], line, layout):
        return False
    if not any(layout.split(layout.tidy(line))[layout.width :]):
        return True
    # A row with extra cells is data only if its numbers are like those below it.
    for (first,), rest in zip(_values([line], layout), _values(following, layout), strict=True):
        if rest and abs(first - rest[0]) > _UNLIKE * ((max(rest) - min(rest)) or abs(rest[0]) or 1):
            return False
    return True


def _is_data(line: str, layout: Layout) -> bool:
    row = layout.split(layout.tidy(line))
    if is_comment(line) or len(row) <= layout.used[-1]:
        return False
    numbers, first = [row[position] for position in layout.numbers], layout.numbers[0]
    return (
        all(cells.is_number(cell) or cell.casefold() in cells.MISSING for cell in numbers)
        and any(cells.is_number(cell) or cell.casefold().strip("-?") in _MARKS for cell in numbers)
        and all(cells.is_clock(row[position]) or not row[position] for position in layout.clocks)
        and not (first and labels.names_a_setting(row[first - 1]))
    )


def _values(lines: list[str], layout: Layout) -> list[list[float]]:
    """For each column of numbers, those in the lines that are data."""
    rows = [layout.split(layout.tidy(line)) for line in lines if _is_data(line, layout)]
    return [[cells.number(row[position], layout.decimal) or 0.0 for row in rows] for position in layout.numbers]


def _numbers_its_columns(lines: list[str], layout: Layout) -> bool:
    """Whether the first line is the '0,1,2' that pandas writes above unnamed columns of fractions."""
    first, rest = layout.split("".join(lines[:1])), map(layout.split, lines[1:])
    has_index = first[:1] == [""]
    numbered = layout.width > 1 and first[has_index:] == [*map(str, range(layout.width - has_index))]
    return numbered and len(lines) > 1 and all(layout.decimal in cell for row in rest for cell in row[has_index:])


def _cells(line: str, layout: Layout) -> list[str] | None:
    """A line's cells, if there are about as many as columns."""
    line = _COMMENT_MARK.sub("", layout.affixes.strip(line, layout.delimiter))
    if (title := _ROW_TITLE.match(line)) and ":" in title[0]:
        line = line[title[0].index(":") + 1 :].lstrip(" ,;\t")
    line = line if layout.delimiter == ";" else re.sub(r"^; *(?=\w)", "", line)
    options = [layout.split(line)]
    if layout.delimiter == WHITESPACE:
        options += [re.split(r"\s+(?![\s(\[])", line.strip()), re.split(r"\s{2,}|\t", line.strip())]
    for row in options + [cells.split(line, delimiter) for delimiter in ",;\t"]:
        fits = len(row) == layout.width or (layout.delimiter != WHITESPACE and len(row) > layout.used[-1])
        if fits and not any(row[layout.width + 1 :]):
            return [" ".join(cell.split()) for cell in row]
    return None


def _lined_up(row: list[str], data: list[str], layout: Layout) -> list[str] | None:
    """One cell for each column. A row with a cell to spare has a title in front, or names a column that is empty."""
    row, filled = row + [""] * (layout.width + 1), len(_trimmed(row)) - 1
    if filled <= layout.used[-1] or not data or filled < len(_trimmed(layout.split(layout.tidy(data[0])))):
        return row[: layout.width]
    columns = zip(layout.numbers, _values(data, layout), strict=True)
    rising = [*layout.clocks, *(place for place, values in columns if sorted(values) == values != values[::-1])]
    for shift in (0, 1):
        if any(labels.names_a_count(row[place + shift]) for place in rising):
            return row[shift : shift + layout.width]
    if _ROW_TITLE.fullmatch(row[0]) or (not row[0] and 0 in layout.used and filled == layout.width):
        return row[1 : 1 + layout.width]
    is_note = _NOTE_COLUMN.fullmatch(labels.key(row[filled])) or not _is_name(row[filled])
    return row[: layout.width] if filled < layout.width or is_note or labels.names_a_setting(row[filled]) else None


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]


def _has_unit(cell: str) -> bool:
    return labels.split_unit(cell)[1] is not None


def _is_name(cell: str) -> bool:
    return bool(cell) and not cells.is_number(cell) and not _is_sample(cell)


def _is_sample(cell: str) -> bool:
    """Whether a cell holds one number with more decimals than a name would, such as 'ca. 0.125'."""
    return bool(re.fullmatch(r"\D*\d+[.,]\d{3,}(?:[eE][+-]?\d+)?\D*", cell))


def _is_unit(cell: str) -> bool:
    # A lone 'a' or 'v' is a name.
    return bool(known_unit(cell) or re.fullmatch(r"\[.*\]|\(.*\)", cell)) and (len(cell) > 1 or cell in "sgGV")


def _holds_units(row: list[str]) -> bool:
    filled = [cell for cell in row if cell not in ("", "-")]
    names_time = any(labels.TIME_HINT.search(labels.key(cell)) for cell in filled)
    return 2 * sum(map(_is_unit, filled)) >= len(filled) > 0 and not names_time
