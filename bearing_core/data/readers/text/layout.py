"""How a text table is laid out, judged from its first lines: delimiter, decimal mark and the kind of each column."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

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
_SUFFIX = re.compile(r'(?<=\d) ?(?![eE][+-]?\d)[^\W\d_][^\s,;|"]*')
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
    suffixes: dict[int, str] = field(default_factory=dict)  # by column, a unit that is written after every number

    @cached_property
    def used(self) -> list[int]:
        return sorted(self.numbers + self.clocks)

    def split(self, line: str) -> list[str]:
        return _without_suffixes(cells.split(line, self.delimiter), self.suffixes)


def _without_suffixes(row: list[str], suffixes: dict[int, str]) -> list[str]:
    return [cell.removesuffix(suffixes.get(place, "")).rstrip() for place, cell in enumerate(row)] if suffixes else row


def _without_units(text: str) -> str:
    return _SUFFIX.sub(lambda found: "" if known_unit(found[0]) in _CELL_UNITS else found[0], text)


def _suffixes(rows: list[list[str]]) -> dict[int, str]:
    """The columns in which most cells are a number and the same unit, as in MATLAB's '0.125 sec'."""
    suffixes = {}
    for position, column in enumerate(zip(*rows, strict=True)):
        units = [cell[len(bare) :].strip() for cell in column if (bare := _without_units(cell)) != cell]
        if 2 * len(units) > len(column):
            suffixes[position] = Counter(units).most_common(1)[0][0]
    return suffixes


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "%", "//")) and not re.match(r"\s*#(N/A|[A-Z/0]+[!?])", line)


def is_quoted_blank(line: str) -> bool:
    """How pandas and Python's csv module write a missing value that is alone on its line."""
    return line == '""'


def find_layout(lines: list[str], place: Place) -> Layout:
    candidates = {number: line for number, line in enumerate(lines, 1) if _DIGIT.search(line) and not is_comment(line)}
    # Titles and headers come first and footers last, so data is surest in between.
    numeric = {number: line for number, line in candidates.items() if not _LETTER.search(line)}
    chosen = numeric if len(numeric) >= len(candidates) / 4 else dict(list(candidates.items())[len(candidates) // 2 :])
    sample = dict(list(chosen.items())[:: max(1, len(chosen) // _SAMPLE)])
    no_numbers = NoTable(f"{place.name} holds no column of numbers{_first_words(lines)}.")
    if not sample:
        raise no_numbers
    above = [line for line in lines[: min(chosen) - 1] if line.strip()]
    has_letters = chosen is not numeric
    bare = {number: _without_units(line) for number, line in sample.items()} if has_letters else sample
    delimiter = _delimiter(bare, above[-1] if above else None, place)
    rows = {number: cells.split(line, delimiter) for number, line in sample.items()}
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda width: (widths[width], width))
    rows = {number: row for number, row in rows.items() if len(row) == width}
    suffixes = _suffixes(list(rows.values())) if has_letters else {}
    rows = {number: _without_suffixes(row, suffixes) for number, row in rows.items()}
    numbers, clocks = [], []
    for position, column in enumerate(zip(*rows.values(), strict=True)):
        filled = [cell for cell in column if cell.casefold() not in cells.MISSING]
        if 4 * sum(map(cells.is_number, filled)) >= len(filled) > 0:
            numbers.append(position)
        elif 2 * sum(map(cells.is_clock, filled)) > len(filled):
            clocks.append(position)
    if not numbers:
        raise no_numbers
    if delimiter == ",":
        _refuse_split_decimals(rows, place)
    columns = [{number: row[position] for number, row in rows.items()} for position in numbers]
    is_grouped = any(re.search(r"\d[.,]\d{3}[.,]\d", cell) for column in columns for cell in column.values())
    decimal = _decimal(columns, place)
    return Layout(delimiter, decimal, width, tuple(numbers), tuple(clocks), is_grouped, suffixes=suffixes)


def _first_words(lines: list[str]) -> str:
    first = next((line.strip() for line in lines if line.strip()), None)
    return f": it starts with {cells.quoted(first)}" if first else ""


def _delimiter(sample: dict[int, str], header: str | None, place: Place) -> str:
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
        return "," if _two_columns(sample, header, place) else ";"
    if mostly([bool(_ONE_COMMA.fullmatch(line.strip()) and _ONLY_DECIMAL.search(line)) for line in lines]):
        return ";"
    if all(cells.number(line, ",") is not None for line in lines) and not all("." in line for line in lines):
        return ";"  # such as 1.234,5 among 17,25
    if mostly(["," in line for line in lines]):
        return ","
    return WHITESPACE if spaced else ";"


def _two_columns(sample: dict[int, str], header: str | None, place: Place) -> bool:
    """Whether lines such as '12,345' hold two whole numbers, and not one with a decimal comma."""
    lines = [line.strip() for line in sample.values()]
    if any(_ONLY_DECIMAL.search(line) for line in lines):
        return False
    names = cells.split(header, ",") if header else []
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


def _refuse_split_decimals(rows: dict[int, list[str]], place: Place) -> None:
    """Commas between columns as well as within numbers leave only whole numbers, some spelt '-0' or '007'."""
    if any("." in cell or "," in cell for row in rows.values() for cell in row):
        return
    padded = [(number, row) for number, row in rows.items() if any(re.fullmatch(r"0\d\d+", cell) for cell in row[1:])]
    if padded and any("-0" in row for row in rows.values()):
        number, row = padded[0]
        raise InputError(
            f"{place.at(number)} reads {cells.quoted(','.join(row))}, with commas both within and between numbers: "
            "save it with semicolons between the columns."
        )


def _decimal(columns: list[dict[int, str]], place: Place) -> str:
    """The decimal mark that more cells need. Each column maps line numbers to cells."""
    sample = [cell for column in columns for cell in column.values() if cells.is_number(cell)]
    points = sum(cells.number(cell, ",") is None for cell in sample)
    commas = sum(cells.number(cell, ".") is None for cell in sample)
    if points or commas:
        return "," if commas > points else "."
    for column in columns:
        # '1.234' is taken at face value, unless it stands among numbers such as '987'.
        hundreds = any(re.fullmatch(r"-?[1-9]\d\d", cell) for cell in column.values())
        for line, cell in column.items():
            if cells.has_two_readings(cell) and ("," in cell or hundreds):
                raise InputError(
                    f"{place.at(line)} {cells.two_readings(cell)}: "
                    "save the numbers with a decimal point and no thousands separator."
                )
    return "."
