"""How a text table is laid out, judged from its first lines: delimiter, decimal mark and the kind of each column."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import compress, count, islice, pairwise, takewhile

from bearing_core.data.readers.labels import TIME_HINT, key
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.affixes import Affixes
from bearing_core.data.readers.text.cells import WHITESPACE
from bearing_core.data.units import ACCELERATION, known_unit
from bearing_core.errors import InputError
from bearing_core.memo import cached_property

_SAMPLE = 30
_SPARSE = 1 / 8  # a column with fewer of its cells filled holds notes
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_eE]")
_ANY_AFFIX = re.compile(r"[^\d\s,;|.eE+-]")
_INNER_NUMBER = re.compile(r"(?<![\w.:])\d+\.\d+(?![\d.:])")
_ONE_COMMA = re.compile(r"[+−-]?\d+(,\d+)?([eE][+-]?\d+)?")
_ONLY_DECIMAL = re.compile(r"^[−-]0,|,0\d|[eE]")
# A mark that cannot be a thousands separator, or that repeats as only such a separator does.
_POINT, _COMMA = (
    re.compile(rf"\{mark}(?!\d{{3}}(?![\deE]))\d|(?<!\d)0?\{mark}\d|\d{{4}}\{mark}|\{other}\d{{3}}[.,]\d")
    for mark, other in (".,", ",.")
)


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
    affixes: Affixes = field(default_factory=Affixes)
    labels: dict[int, str] = field(default_factory=dict)  # by column, a name that is written before every number
    units: dict[int, str] = field(default_factory=dict)  # and a unit that is written after it
    mixed: tuple[int, ...] = ()  # columns of text in which there seem to be samples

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
        """The same lines without affixes and padding."""
        text = self.affixes.strip(text, self.delimiter)
        while self.is_padded and "  " in text:
            text = text.replace("    ", " ").replace("  ", " ")
        return text.replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ") if self.is_padded else text


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "%", "//")) and not re.match(r"\s*#(N/A|[A-Z/0]+[!?])", line)


def find_layout(lines: list[str], place: Place) -> Layout:
    filled = list(compress(count(1), lines))
    spread = {number: lines[number - 1] for number in filled[:: len(filled) // _SAMPLE + 1]}
    candidates = {number: line for number, line in spread.items() if _DIGIT.search(line) and not is_comment(line)}
    # Titles and headers come first and footers last, so data is surest in between.
    sample = {number: line for number, line in candidates.items() if not _LETTER.search(line)}
    has_letters = len(sample) < len(candidates) / 4
    sample = dict(list(candidates.items())[len(candidates) // 2 :]) if has_letters else sample
    if not sample:
        raise _no_table(lines, place)
    affixes, example = _affixes(list(sample.values()))
    bare = {number: affixes.strip(line, None) for number, line in sample.items()} if example else sample
    delimiter = _delimiter(bare, lines, place)
    if affixes.has_stamp and delimiter not in "".join(bare.values()):
        delimiter = WHITESPACE
    bare = {number: affixes.strip(line, delimiter) for number, line in sample.items()} if example else sample
    rows = {number: cells.split(line, delimiter) for number, line in bare.items()}
    _, width = max((times, width) for width, times in Counter(map(len, rows.values())).items())
    rows = {number: row for number, row in rows.items() if len(row) == width}
    columns = list(zip(*rows.values(), strict=True))
    numbers, clocks, mixed = _kinds(columns)
    if not numbers:
        raise _no_table(lines, place)
    if delimiter == ",":
        _refuse_split_decimals(sample, place)
    text = " ".join(" ".join(columns[position]) for position in numbers)
    decimal = _decimal(text, [columns[position] for position in numbers], list(rows), place)
    is_grouped = bool(re.search(r"[.,]\d{3}[.,]\d", text))
    is_padded = delimiter == WHITESPACE and any("  " in f" {line} " for line in bare.values())
    labels, units = affixes.by_column(example, delimiter) if example else ({}, {})
    return Layout(
        delimiter, decimal, width, numbers, clocks, is_grouped, False, is_padded, affixes, labels, units, mixed
    )


def _affixes(lines: list[str]) -> tuple[Affixes, str]:
    """The affixes that most lines have, and one of those lines."""
    middle = lines[len(lines) // 2]
    if not _ANY_AFFIX.search(middle) or Affixes.of(middle) == Affixes() == Affixes.of(lines[-1]):
        return Affixes(), ""
    found = [Affixes.of(line) for line in lines]
    affixes, times = Counter(found).most_common(1)[0]
    return (affixes, lines[found.index(affixes)]) if 2 * times > len(lines) else (Affixes(), "")


def _kinds(columns: list[tuple[str, ...]]) -> tuple[tuple[int, ...], ...]:
    """The positions of the columns of numbers, of times, and of text with samples in it."""
    numbers, clocks, mixed = [], [], []
    for position, column in enumerate(columns):
        present = [cell for cell in column if cell.casefold() not in cells.MISSING]
        if len(present) <= _SPARSE * len(column):
            continue
        is_clock = cells.is_clock(present[0]) and 2 * sum(map(cells.is_clock, present)) > len(present)
        found_numbers = (True for cell in present if cells.is_number(cell))
        if not is_clock and any(islice(found_numbers, (len(present) - 1) // 4, None)):  # a quarter are enough
            numbers.append(position)
        elif is_clock or 2 * sum(map(cells.is_clock, present)) > len(present):
            clocks.append(position)
        elif 2 * len({found[0] for cell in present if (found := _INNER_NUMBER.search(cell))}) > len(present) > 2:
            mixed.append(position)
    return tuple(numbers), tuple(clocks), tuple(mixed)


def _no_table(lines: list[str], place: Place) -> NoTable:
    start = next((f": it starts with {cells.quoted(line.strip())}" for line in lines if line.strip()), "")
    return NoTable(f"{place.name} holds no column of numbers{start}.")


def _delimiter(sample: dict[int, str], head: list[str], place: Place) -> str:
    text = re.sub(r'"[^"\n]*"', "0.0", "\n".join(sample.values()))
    if "\t" in text:
        text = re.sub(r"(?<=[,;])\t+", "", text)  # a tab after a comma or semicolon only lines the columns up
    lines = text.split("\n")

    def mostly(test: list[bool]) -> bool:
        return 2 * sum(test) > len(test)

    for delimiter in "\t;|":
        if delimiter in text and mostly([delimiter in line for line in lines]):
            return delimiter
    words = [line.split() for line in lines] if " " in text else []
    spaced = mostly([len(row) > 1 for row in words])
    if spaced and "," in text and mostly([all(cells.is_number(w) and w[-1] != "," for w in row) for row in words]):
        return WHITESPACE
    if "," not in text:
        return WHITESPACE if spaced else ";"
    if all(_ONE_COMMA.fullmatch(line.strip()) for line in lines):
        return "," if _two_columns(sample, head, place) else ";"
    if not all("." in line for line in lines) and (
        mostly([bool(_ONE_COMMA.fullmatch(line.strip()) and _ONLY_DECIMAL.search(line)) for line in lines])
        or all(cells.number(line, ",") is not None for line in lines)  # such as 1.234,5 among 17,25
    ):
        return ";"
    return "," if mostly(["," in line for line in lines]) else WHITESPACE if spaced else ";"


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


def _decimal(text: str, columns: list[tuple[str, ...]], lines: list[int], place: Place) -> str:
    """The decimal mark that more cells need. `text` joins all the cells."""
    if "," not in text and _POINT.search(text):
        return "."
    if "." not in text and _COMMA.search(text):
        return ","
    points, commas = len(_POINT.findall(text)), len(_COMMA.findall(text))
    for column in () if points or commas else columns:
        # '1.234' is taken at face value, unless it stands among numbers such as '987'.
        hundreds = any(re.fullmatch(r"-?[1-9]\d\d", cell) for cell in column)
        for line, cell in zip(lines, column, strict=True):
            if cells.has_two_readings(cell) and ("," in cell or hundreds):
                fix = "save the numbers with a decimal point and no thousands separator"
                raise InputError(f"{place.at(line)} {cells.two_readings(cell)}: {fix}.")
    return "," if commas > points else "."
