"""The rows of a text table as numbers. Arrow parses them; the lines that it refuses are mended for it, or named."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bearing_core.arrays import Floats
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.affixes import Affixes
from bearing_core.data.readers.text.layout import Layout, Place, is_comment
from bearing_core.errors import InputError
from bearing_core.wording import counted

_LONGEST_FOOTER = 20
_HALF_DAY = 43_200
_DAY_IN_NS = 86_400 * 10**9
_PIECE = 1 << 16

Block = bytes | memoryview


class Rows:
    """Reads blocks of whole lines into `columns`, one for each that the layout uses."""

    def __init__(
        self, source: InputFile, blocks: Iterable[Block], layout: Layout, place: Place, first_line: int
    ) -> None:
        self.layout, self.place = layout, place
        self.flaws: list[str] = []
        self._line = self._first_line = self._may_be_long = first_line
        self._count = 0
        self._blanks: dict[int, int] = {}  # the rows of data before a blank row: its line
        self._footer: list[tuple[int, str]] = []  # the rows of data before a line that is none, and what it is
        grown = [bytearray() for _ in layout.used]  # these grow in place, which arrays cannot
        for data in filter(None, blocks):
            if layout.is_padded or layout.affixes != Affixes():
                data = layout.tidy(str(data, errors="replace")).encode()
            lines = _count_lines(data)
            source.reserve(lines * len(grown))
            table = _parse_if_regular(data, lines, layout) or _parse(self._mended(data), layout)
            for position, values, column in zip(layout.used, grown, table.columns, strict=True):
                for chunk in column.chunks:
                    values.extend((_seconds(chunk) if position in layout.clocks else chunk.to_numpy(False)).data)
            self._line, self._count = self._line + lines, self._count + len(table)
            self._check_footer(self._count)
        self.columns = [np.frombuffer(values) for values in grown]
        for position in layout.clocks:
            _unwrap_midnight(self.columns[layout.used.index(position)])
        self.flaws += [f"{problem}; the table is taken to end before it." for _, problem in self._footer[:1]]

    @property
    def empty_row(self) -> str | None:
        """Where a blank row may be a missing sample. Blanks that cut the table into equal parts are spacers."""
        inner = [count for count in self._blanks if 0 < count < self._count]
        *parts, last = np.diff([0, *inner, self._count])
        is_regular = len(parts) > 1 and len(set(parts)) == 1 and last <= parts[0]
        return self.place.at(self._blanks[inner[0]]) if inner and not is_regular else None

    def _check_footer(self, count: int) -> None:
        if self._footer and (self._footer[0][0] < count or len(self._footer) > _LONGEST_FOOTER):
            raise InputError(f"{self._footer[0][1]}: correct it, or write NaN for a missing value.")

    def _mended(self, data: Block) -> bytes:
        """The block with only rows of data, each in a form that Arrow takes."""
        kept, number, count = [], self._line - 1, self._count
        for regular, line in re.findall(rf"((?:{self.layout.row_pattern}\n)*+)(.*\n)?", str(data, errors="replace")):
            kept.append(regular)
            number, count = number + regular.count("\n") + 1, count + regular.count("\n")
            row = self.layout.split(line.strip("\n\x1a"))
            if not any(row):
                # Among several columns an empty line holds no cell at all, so it is no missing sample.
                if line and (len(row) > 1 or self.layout.width == 1):
                    self._blanks.setdefault(count, number)
            elif not is_comment(line):
                try:
                    kept.append(self._mended_row(row, number))
                    count += 1
                except ValueError as problem:
                    self._footer.append((count, f"{self.place.at(number)} {problem}"))
                    self._check_footer(count)
        return "".join(kept).encode()

    def _mended_row(self, row: list[str], number: int) -> str:
        layout = self.layout
        # Text beside a row is a note. So are numbers beside the first rows, but further down they show damage.
        is_long = not layout.has_comments and any(map(cells.is_number, row[layout.width : layout.width + 1]))
        if is_long and number == self._may_be_long:
            self._may_be_long += 1
            if number == self._first_line:
                self.flaws.append(f"{self.place.at(number)} has more cells than the others; those are left out.")
        elif is_long or len(row) < (layout.width if layout.delimiter == cells.WHITESPACE else layout.used[-1] + 1):
            text = cells.quoted(layout.delimiter.join(row))
            raise ValueError(
                f"reads {text}, which is {counted(len(row), 'cell')} where other rows have {layout.width:,}"
            )
        mended = [cell.replace('"', "") for cell in (row + [""] * layout.width)[: layout.width]]
        for position in layout.numbers:
            if (value := cells.number(cell := row[position], layout.decimal)) is None:
                mark = "point" if layout.decimal == "." else "comma"
                like = f" with a decimal {mark} like the others" if cells.is_number(cell) else ""
                raise ValueError(f"holds {cells.quoted(cell)}, which is not a number{like}")
            if layout.decimal not in cell and not layout.is_grouped and cells.has_two_readings(cell):
                raise ValueError(cells.two_readings(cell))
            mended[position] = repr(value).replace(".", layout.decimal)
        return '"' + f'"{layout.delimiter}"'.join(mended) + '"\n'


def _count_lines(data: Block) -> int:
    """Several times as fast as `bytes.count`, in pieces that stay in the cache."""
    codes = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + _PIECE] == ord("\n"))) for at in range(0, len(codes), _PIECE))


def _parse(data: Block, layout: Layout) -> pa.Table:
    types = {str(position): pa.string() if position in layout.clocks else pa.float64() for position in layout.used}
    read = csv.ReadOptions(column_names=[*map(str, range(layout.width))], use_threads=False, block_size=len(data) + 2)
    convert = csv.ConvertOptions(column_types=types, include_columns=[*types], null_values=[""])
    convert.decimal_point = layout.decimal
    return csv.read_csv(
        pa.BufferReader(pa.py_buffer(data or b"\n")), read, csv.ParseOptions(delimiter=layout.delimiter), convert
    )


def _parse_if_regular(data: Block, lines: int, layout: Layout) -> pa.Table | None:
    """None where Arrow refuses a line, or may have passed over a blank row, a comment or a stray quote."""
    try:
        table = _parse(data, layout)
    except pa.ArrowInvalid:
        return None
    has_blanks = all(table[str(position)].null_count for position in layout.numbers)
    has_skipped = len(table) < lines and (layout.width == 1 or b'"' in bytes(data))
    text = bytes(data) if layout.numbers[0] else b""  # a comment cannot pass for a row that starts with a number
    has_comments = b"#" in text or b"%" in text or (b"/" in text and b"//" in text)
    return None if has_blanks or has_skipped or has_comments else table


def _seconds(column: pa.Array) -> Floats:
    """The time of day in each cell, or NaN where it holds none."""
    import pyarrow.compute as pc  # slow to import, and few tables need it

    try:
        nanoseconds = column.cast(pa.timestamp("ns")).to_numpy().view(np.int64)
        return (nanoseconds - nanoseconds // _DAY_IN_NS * _DAY_IN_NS) / 1e9
    except pa.ArrowInvalid:
        hour, minute, second = (
            pc.utf8_lpad(pc.replace_substring(part, ",", "."), 1, "0").cast(pa.float64()).to_numpy(False)
            for part in pc.extract_regex(column, cells.CLOCK).flatten()
        )
        return hour * 3600 + minute * 60 + second


def _unwrap_midnight(seconds: Floats) -> None:
    """Keep times of day rising past midnight, and past noon on a twelve-hour clock."""
    if len(seconds) and np.fmax.reduce(seconds) - np.fmin.reduce(seconds) > _HALF_DAY / 2:
        present = np.isfinite(seconds)
        seconds[present] = np.unwrap(seconds[present], period=_HALF_DAY)
