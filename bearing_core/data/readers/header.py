"""The lines above a table's numbers: column names, units, and stated facts such as the sampling rate."""

import re
from dataclasses import dataclass

from bearing_core.data.readers import cells, labels
from bearing_core.data.readers.cells import WHITESPACE
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.layout import Layout, is_comment
from bearing_core.data.units import known_unit

_FACT = re.compile(
    r"(?P<name>[^\W\d][^\d:=,;\t|]{0,40}?)[\s:=,;|]+"
    r"(?P<value>\d+(?:[ ,.'\xa0]\d{3}(?!\d))*(?:[.,]\d+)?(?:[eE][+-]?\d+)?)"
    r"(?![\d:/-])[ \t,;]*(?P<unit>[^\W\d][\w/]*(?![\w/]|\s*[:=]))?"
)
_UNIT_FACT = re.compile(r"\W*(units?)[\s:=,;]+([^,;\t]+)[\s,;]*", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    length: int
    names: list[str]
    units: list[str]
    facts: list[Fact]


def read_header(lines: list[str], layout: Layout) -> Header:
    length = next((index for index, line in enumerate(lines) if _is_data(line, layout)), len(lines))
    if _numbers_its_columns(lines[length : length + 9], layout):
        return Header(length + 1, [""] * layout.width, [""] * layout.width, read_facts(lines[:length], layout.decimal))
    above = [line for line in lines[:length] if re.search(r"[^\s,;|=*#_-]", line) and not _states_fact(line, layout)]
    rows = [row for line in above[-4:] if (row := _labels(line, layout))]
    names, units = [""] * layout.width, [""] * layout.width
    if len(rows) > 1 and _holds_units(rows[-1]):
        units = [unit.strip("()[]") for unit in rows.pop()]
    if rows:
        # Of several rows, the last that names most columns; a title names only the first.
        names = max(reversed(rows), key=lambda row: sum(bool(row[position]) for position in layout.used))
        if _holds_units(names) and not any(units):
            units = [known_unit(name) or "" if len(name) > 1 or name in "gs" else "" for name in names]
    return Header(length, names, units, read_facts(lines[:length], layout.decimal))


def read_facts(lines: list[str], decimal: str) -> list[Fact]:
    facts = []
    for line in lines:
        line = line[:1000].replace('"', "")
        if unit := _UNIT_FACT.fullmatch(line):
            facts.append(Fact(unit[1], unit[2]))
        for found in _FACT.finditer(line):
            values = [cells.number(found["value"], mark) for mark in (decimal, "," if decimal == "." else ".")]
            if value := values[0] or values[1]:
                facts.append(Fact(found["name"].strip(), value, known_unit(found["unit"] or "")))
    return facts


def _states_fact(line: str, layout: Layout) -> bool:
    return any(
        (isinstance(fact.value, str) and ":" in line) or pattern.fullmatch(labels.key(fact.name))
        for fact in read_facts([line], layout.decimal)
        for pattern in (labels.RATE_NAME, labels.STEP_NAME, labels.SPEED_NAME)
    )


def _is_data(line: str, layout: Layout) -> bool:
    row = cells.split(line, layout.delimiter)
    if is_comment(line) or len(row) <= layout.used[-1] or any(row[layout.width :]):
        return False
    numbers = [row[position] for position in layout.numbers]
    return (
        all(cells.is_number(cell) or cell.casefold() in cells.MISSING for cell in numbers)
        and any(cells.is_number(cell) or cell.casefold() == "nan" for cell in numbers)
        and all(cells.clock(row[position]) is not None for position in layout.clocks)
        and not _states_fact(line, layout)
    )


def _numbers_its_columns(lines: list[str], layout: Layout) -> bool:
    """Whether the first line is the '0,1,2' that pandas writes above unnamed columns of fractions."""
    first, *rest = [cells.split(line, layout.delimiter) for line in lines] or [[]]
    has_index = first[:1] == [""]
    numbered = first[has_index:] == [str(position) for position in range(layout.width - has_index)]
    return (
        numbered
        and layout.width > 1
        and all(layout.decimal in cell for row in rest for cell in row[has_index:])
        and bool(rest)
    )


def _labels(line: str, layout: Layout) -> list[str] | None:
    """A line's cells, if they line up with the columns."""
    line = re.sub(r"^\s*(#|%|//)\s*(?=[^\s,;])", "", line)
    options = [cells.split(line, layout.delimiter)]
    if layout.delimiter == WHITESPACE:
        options += [re.split(r"\s+(?![\s(\[])", line.strip()), re.split(r"\s{2,}|\t", line.strip())]
    options += [cells.split(line, delimiter) for delimiter in ",;\t"]
    for row in options:
        if len(row) > layout.used[-1] and not any(row[layout.width + 1 :]):
            if layout.delimiter == WHITESPACE and len(row) != layout.width:
                continue
            return [" ".join(cell.split()) for cell in (row + [""] * layout.width)[: layout.width]]
    return None


def _holds_units(row: list[str]) -> bool:
    filled = [cell for cell in row if cell not in ("", "-")]
    return 2 * sum(bool(known_unit(cell) or re.fullmatch(r"\[.*\]|\(.*\)", cell)) for cell in filled) >= len(filled) > 0
