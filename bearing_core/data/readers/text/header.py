"""The lines above a table's numbers: column names, units, and stated facts such as the sampling rate."""

import re
from dataclasses import dataclass

from bearing_core.data.readers import labels
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.cells import WHITESPACE
from bearing_core.data.readers.text.layout import Layout, is_comment
from bearing_core.data.units import known_unit

_NEAREST_ROWS = 4
_MARKS = cells.MISSING - {"", "none"}  # these start the data; a dash or 'none' may be a unit
_FACT = re.compile(
    r"(?P<name>[^\W\d][^\d:=,;\t|]{0,40}?)[\s:=,;|]+"
    r"(?P<value>\d+(?:[ ,.'\xa0]\d{3}(?!\d))*(?:[.,]\d+)?(?:[eE][+-]?\d+)?)"
    r"(?![\d:/-])[ \t,;]*(?P<unit>[^\W\d][\w/]*(?![\w/]|\s*[:=]))?"
)
_UNIT_FACT = re.compile(r"\W*(units?)(?: *[:=][\s,;]*| *[,;\t])([^,;\t]{1,40})[\s,;]*", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    length: int
    names: list[str]
    units: list[str]
    facts: list[Fact]
    skipped: int | None = None  # the number of a line under the names that looks like damaged data


def read_header(lines: list[str], layout: Layout) -> Header:
    length = next((index for index, line in enumerate(lines) if _is_data(line, layout)), len(lines))
    facts = read_facts(lines[:length], layout)
    names, units = [""] * layout.width, [""] * layout.width
    if _numbers_its_columns(lines[length : length + 9], layout):
        return Header(length + 1, names, units, facts)
    rows = {
        number: row
        for number, line in enumerate(lines[:length], 1)
        if re.search(r"[^\s,;|=*#_-]", line) and not _states_fact(line, layout) and (row := _labels(line, layout))
    }
    if not rows:
        return Header(length, names, units, facts)
    nearest = list(rows)[::-1][:_NEAREST_ROWS]
    unit_row = next((number for number in nearest[:-1] if _holds_units(rows[number])), None)
    if unit_row:
        units = [unit.strip("()[]") for unit in rows[unit_row]]
        nearest.remove(unit_row)
    # The nearest row that names most columns: a title names only the first.
    name_row = max(nearest, key=lambda number: sum(_is_name(rows[number][position]) for position in layout.used))
    if not any(map(_is_sample, rows[name_row])):
        names = rows[name_row]
    if not unit_row and _holds_units(names):
        units = [name if _is_unit(name) else "" for name in names]
    damaged = [
        number
        for number, row in rows.items()
        if (number >= name_row and any(map(_is_sample, row))) or (number > name_row and any(map(cells.is_number, row)))
    ]
    return Header(length, names, units, facts, min(damaged, default=None))


def read_facts(lines: list[str], layout: Layout) -> list[Fact]:
    facts = []
    for line in lines:
        line = line[:1000]
        if layout.delimiter == "," and not re.search(r"[:=] *\d", line):
            line = ";".join(cells.split(line, ","))
        line = line.replace('"', "")
        if stated_unit := _UNIT_FACT.fullmatch(line):
            facts.append(Fact(stated_unit[1], stated_unit[2]))
        for found in _FACT.finditer(line):
            text, unit = found["value"], known_unit(found["unit"] or "")
            if cells.has_two_readings(text) and layout.decimal in text and unit == "Hz":
                unit = None  # '25.600 Hz' is no safe evidence of 25.6 Hz
            if value := cells.number(text, layout.decimal) or cells.number(text, ".") or cells.number(text, ","):
                facts.append(Fact(found["name"].strip(), value, unit))
    return facts


def _states_fact(line: str, layout: Layout) -> bool:
    patterns = (labels.RATE_NAME, labels.STEP_NAME, labels.SPEED_NAME)
    return any(
        isinstance(fact.value, str) or any(pattern.fullmatch(labels.key(fact.name)) for pattern in patterns)
        for fact in read_facts([line], layout)
    )


def _is_data(line: str, layout: Layout) -> bool:
    row = layout.split(layout.tidy(line))
    if is_comment(line) or len(row) <= layout.used[-1]:
        return False
    numbers = [row[position] for position in layout.numbers]
    return (
        all(cells.is_number(cell) or cell.casefold() in cells.MISSING for cell in numbers)
        and any(cells.is_number(cell) or cell.casefold().strip("-?") in _MARKS for cell in numbers)
        and all(cells.is_clock(row[position]) or not row[position] for position in layout.clocks)
        and not _states_fact(line, layout)
    )


def _numbers_its_columns(lines: list[str], layout: Layout) -> bool:
    """Whether the first line is the '0,1,2' that pandas writes above unnamed columns of fractions."""
    first, *rest = [cells.split(line, layout.delimiter) for line in lines] or [[]]
    has_index = first[:1] == [""]
    numbered = layout.width > 1 and first[has_index:] == [*map(str, range(layout.width - has_index))]
    return numbered and bool(rest) and all(layout.decimal in cell for row in rest for cell in row[has_index:])


def _labels(line: str, layout: Layout) -> list[str] | None:
    """A line's cells, if they line up with the columns."""
    line = re.sub(r"^\s*(#|%|//)\s*(?=[^\s,;])", "", line)
    options = [cells.split(line, layout.delimiter)]
    if layout.delimiter == WHITESPACE:
        options += [re.split(r"\s+(?![\s(\[])", line.strip()), re.split(r"\s{2,}|\t", line.strip())]
    options += [cells.split(line, delimiter) for delimiter in ",;\t"]
    for row in options:
        fits = len(row) == layout.width or (layout.delimiter != WHITESPACE and len(row) > layout.used[-1])
        if fits and not any(row[layout.width + 1 :]):
            return [" ".join(cell.split()) for cell in (row + [""] * layout.width)[: layout.width]]
    return None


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
