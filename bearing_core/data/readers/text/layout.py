"""How a text table is laid out, judged from its first lines: delimiter, decimal mark and the kind of each column."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile

from bearing_core.data.readers.labels import TIME_HINT, key
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.cells import WHITESPACE
from bearing_core.data.units import ACCELERATION, TIME, known_unit
from bearing_core.errors import InputError

_SAMPLE = 40
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_eE]")
_ONE_COMMA = re.compile(r"[+−-]?\d+(,\d+)?([eE][+-]?\d+)?")
_ONLY_DECIMAL = re.compile(r"^[−-]0,|,0\d|[eE]")
_UNIT_AFTER = r'(?<=\d) ?({})(?![^\s,;|"])'
_ANY_UNIT = re.compile(_UNIT_AFTER.format(r'(?![eE][+-]?\d)[^\W\d_][^\s,;|"]*'))
_CELL_UNITS = {*TIME, *ACCELERATION, "V", "mV", "rpm"}


class NoTable(InputError):
    """The text holds no column of numbers."""


@dataclass(frozen=True)
class Place:
    """How to point the user at a line."""

    name: str
    word: str = "Line"

    def at(self, number: int) -> str:
        return f"{self.word} {number:,} of {self.name}"


@dataclass(frozen=True)
class Layout:
    delimiter: str
    decimal: str
    width: int
    numbers: tuple[int, ...]
    clocks: tuple[int, ...] = ()
    is_grouped: bool = False  # whether the numbers plainly have thousands separators
    has_comments: bool = False  # whether a row may end in extra cells of text
    is_padded: bool = False  # whether runs of spaces line the columns up
    units: dict[int, str] = field(default_factory=dict)  # by column, a unit that is written after every number

    @cached_property
    def used(self) -> list[int]:
        return sorted(self.numbers + self.clocks)

    @cached_property
    def row_pattern(self) -> str:
        """Matches a line that needs no mending."""
        mark, pad = re.escape(self.delimiter), "" if self.delimiter == WHITESPACE else " *"
        number = rf"{pad}[+-]?[0-9]++(?:(?!{mark})[{self.decimal}][0-9]++)?+(?:[eE][+-]?[0-9]++)?+{pad}"
        return mark.join(number if place in self.numbers else rf'[^\n"#%{mark}]*+' for place in range(self.width))

    def split(self, line: str) -> list[str]:
        return cells.split(line, self.delimiter)

    def tidy(self, text: str) -> str:
        """The same lines without padding, and without the units after their numbers."""
        if self.units:
            text = re.sub(_UNIT_AFTER.format("|".join(map(re.escape, self.units.values()))), "", text)
        while self.is_padded and "  " in text:
            text = text.replace("    ", " ").replace("  ", " ")
        return text.replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ") if self.is_padded else text


def _without_units(line: str) -> str:
    return _ANY_UNIT.sub(lambda found: "" if known_unit(found[1]) in _CELL_UNITS else found[0], line)


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "%", "//")) and not re.match(r"\s*#(N/A|[A-Z/0]+[!?])", line)


def find_layout(lines: list[str], place: Place) -> Layout:
    filled = [number for number, line in enumerate(lines, 1) if line]
    spread = {number: lines[number - 1] for number in filled[:: len(filled) // _SAMPLE + 1]}
    candidates = {number: line for number, line in spread.items() if _DIGIT.search(line) and not is_comment(line)}
    # Titles and headers come first and footers last, so data is surest in between.
    sample = {number: line for number, line in candidates.items() if not _LETTER.search(line)}
    if len(sample) < len(candidates) / 4:
        sample = {number: _without_units(candidates[number]) for number in list(candidates)[len(candidates) // 2 :]}
    if not sample:
        raise _no_table(lines, place)
    delimiter = _delimiter(sample, lines, place)
    rows = {number: cells.split(line, delimiter) for number, line in sample.items()}
    _, width = max((count, width) for width, count in Counter(map(len, rows.values())).items())
    rows = {number: row for number, row in rows.items() if len(row) == width}
    example = lines[list(rows)[len(rows) // 2] - 1]
    units = {
        len(cells.split(_without_units(example[: found.start()]), delimiter)) - 1: found[1]
        for found in _ANY_UNIT.finditer(example)
        if known_unit(found[1]) in _CELL_UNITS
    }
    numbers, clocks = [], []
    for position, column in enumerate(zip(*rows.values(), strict=True)):
        present = [cell for cell in column if cell.casefold() not in cells.MISSING]
        if 4 * sum(map(cells.is_number, present)) >= len(present) > 0:
            numbers.append(position)
        elif 2 * sum(map(cells.is_clock, present)) > len(present):
            clocks.append(position)
    if not numbers:
        raise _no_table(lines, place)
    if delimiter == ",":
        _refuse_split_decimals(sample, place)
    columns = [[row[position] for row in rows.values()] for position in numbers]
    is_grouped = any(re.search(r"\d[.,]\d{3}[.,]\d", " ".join(column)) for column in columns)
    decimal = _decimal(columns, list(rows), place)
    is_padded = delimiter == WHITESPACE and any("  " in f" {line} " for line in sample.values())
    return Layout(delimiter, decimal, width, tuple(numbers), tuple(clocks), is_grouped, False, is_padded, units)


def _no_table(lines: list[str], place: Place) -> NoTable:
    start = next((f": it starts with {cells.quoted(line.strip())}" for line in lines if line.strip()), "")
    return NoTable(f"{place.name} holds no column of numbers{start}.")


def _delimiter(sample: dict[int, str], head: list[str], place: Place) -> str:
    lines = [re.sub(r'"[^"]*"', "0.0", line) for line in sample.values()]

    def mostly(test: list[bool]) -> bool:
        return 2 * sum(test) > len(test)

    for delimiter in "\t;|":
        # A tab after a comma or semicolon only lines the columns up.
        if mostly([delimiter in re.sub(r"(?<=[,;])\t+", "", line) for line in lines]):
            return delimiter
    words = [line.split() for line in lines]
    spaced = mostly([len(row) > 1 for row in words])
    if spaced and mostly([all(map(cells.is_number, row)) and not any(w.endswith(",") for w in row) for row in words]):
        return WHITESPACE
    if all(_ONE_COMMA.fullmatch(line.strip()) for line in lines) and any("," in line for line in lines):
        return "," if _two_columns(sample, head, place) else ";"
    is_one_column = mostly([bool(_ONE_COMMA.fullmatch(line.strip()) and _ONLY_DECIMAL.search(line)) for line in lines])
    is_grouped = not all("." in line for line in lines) and all(cells.number(line, ",") is not None for line in lines)
    if mostly(["," in line for line in lines]):  # a lone column may hold 1.234,5 among 17,25
        return ";" if is_one_column or is_grouped else ","
    return WHITESPACE if spaced and not is_grouped else ";"


def _two_columns(sample: dict[int, str], head: list[str], place: Place) -> bool:
    """Whether lines such as '12,345' hold two whole numbers, and not one with a decimal comma."""
    lines = [line.strip() for line in sample.values()]
    if any(_ONLY_DECIMAL.search(line) for line in lines):
        return False
    above = [line for line in takewhile(lambda line: not _ONE_COMMA.fullmatch(line.strip()), head) if line.strip()]
    names = cells.split(above[-1], ",") if above else []
    if len(names) == 2 and not (known_unit(names[1]) in ACCELERATION and not TIME_HINT.search(key(names[0]))):
        return True
    firsts = [int(line.replace("−", "-").partition(",")[0]) for line in lines]
    if len(firsts) >= 8 and all(before < after for before, after in pairwise(firsts)):
        return True
    if names and max(map(abs, firsts)) < 100:
        return False
    number, line = next((number, line) for number, line in sample.items() if "," in line)
    raise InputError(
        f"{place.at(number)} reads {cells.quoted(line.strip())}, which could be one number or two: "
        "name both columns in a first line, or use a decimal point."
    )


def _refuse_split_decimals(sample: dict[int, str], place: Place) -> None:
    """Commas between columns as well as within numbers leave only whole numbers, some spelt '-0' or '007'."""
    text = "\n".join(sample.values())
    if "." not in text and '"' not in text and "-0," in text and re.search(r",0\d\d", text):
        problem = "has commas both within and between numbers: save it with semicolons between the columns."
        raise InputError(f"{place.at(min(sample))} {problem}")


def _decimal(columns: list[list[str]], lines: list[int], place: Place) -> str:
    """The decimal mark that more cells need."""
    sample = [cell for column in columns for cell in column]
    points, commas = (sum(cells.number(cell, other) is None for cell in sample) for other in ",.")
    for column in columns if points == commas else ():
        # '1.234' is taken at face value, unless it stands among numbers such as '987'.
        hundreds = any(re.fullmatch(r"-?[1-9]\d\d", cell) for cell in column)
        for line, cell in zip(lines, column, strict=True):
            if cells.has_two_readings(cell) and ("," in cell or hundreds):
                fix = "save the numbers with a decimal point and no thousands separator"
                raise InputError(f"{place.at(line)} {cells.two_readings(cell)}: {fix}.")
    return "," if commas > points else "."
