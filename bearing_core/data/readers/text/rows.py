"""The rows of a text table as numbers. Regular blocks go through a compiled parser, the rest line by line."""

import io
import warnings
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bearing_core.arrays import Floats
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.cells import WHITESPACE
from bearing_core.data.readers.text.layout import Layout, Place, is_comment, is_quoted_blank
from bearing_core.errors import InputError

_LONGEST_FOOTER = 20
_SMALL_BLOCK = 2048  # characters that are not worth halving again to find an irregular line
_HALF_DAY = 43_200
_THREADS = 4


class Rows:
    """Takes blocks of whole lines in order, and gives one array for each used column."""

    def __init__(self, source: InputFile, layout: Layout, place: Place, first_line: int) -> None:
        self.source, self.layout, self.place = source, layout, place
        self.flaws: list[str] = []
        self._line = self._first_line = first_line
        self._columns = [bytearray() for _ in layout.used]  # these grow in place, which arrays cannot
        self._blank: int | None = None  # a blank row that no sample has followed yet
        self._footer: list[tuple[int, str]] = []  # lines that are no data, which only the end may have
        self._first_blank: int | None = None
        self._stretches: set[int] = set()  # the lengths of the runs of rows that end in a blank
        self._breaks = self._stretch = 0

    @property
    def empty_row(self) -> str | None:
        """Where a blank row may be a missing sample. Blanks that cut the table into equal parts are spacers."""
        is_regular = self._breaks > 1 and len(self._stretches) == 1 and self._stretch <= max(self._stretches)
        return self.place.at(self._first_blank) if self._first_blank and not is_regular else None

    def add_all(self, blocks: Iterable[str]) -> None:
        """Arrow parses the next few blocks on other threads meanwhile."""
        ahead: deque[tuple[str, Future[list[Floats] | None]]] = deque()
        with ThreadPoolExecutor(_THREADS) as pool:
            for block in blocks:
                ahead.append((block, pool.submit(self._parse_delimited, block)))
                if len(ahead) > _THREADS:
                    oldest, parsed = ahead.popleft()
                    self.add(oldest, parsed.result())
            for block, parsed in ahead:
                self.add(block, parsed.result())

    def add(self, block: str, parsed: list[Floats] | None = None) -> None:
        if not block:
            return
        if columns := parsed or self._parse_regular(block):
            self._before_samples(len(columns[0]))
            self._keep(columns)
            self._line += len(columns[0])
        elif len(block) > _SMALL_BLOCK and (middle := block.rfind("\n", 0, len(block) // 2) + 1):
            self._add_halves(block[:middle], block[middle:])
        else:
            self._add_lines(block)

    def _add_halves(self, *halves: str) -> None:
        """Narrow down on a few irregular lines, but give up on a block that is irregular throughout."""
        probe = halves[1][: halves[1].rfind("\n", 0, _SMALL_BLOCK) + 1]
        add = self.add if probe and self._parse_regular(probe) else self._add_lines
        for half in halves:
            add(half)

    def finish(self) -> list[Floats]:
        if self._footer:
            number, problem = self._footer[0]
            self.flaws.append(f"{self.place.at(number)} {problem}; the table is taken to end before it.")
        return [
            _past_midnight(np.frombuffer(column)) if position in self.layout.clocks else np.frombuffer(column)
            for position, column in zip(self.layout.used, self._columns, strict=True)
        ]

    def _keep(self, columns: list[Floats]) -> None:
        self.source.reserve(len(columns) * len(columns[0]))
        for column, values in zip(self._columns, columns, strict=True):
            column.extend(np.ascontiguousarray(values).data)

    def _before_samples(self, count: int) -> None:
        if self._footer:
            raise self._footer_error()
        if self._blank:
            self._first_blank = self._first_blank or self._blank
            self._stretches.add(self._stretch)
            self._blank, self._breaks, self._stretch = None, self._breaks + 1, 0
        self._stretch += count

    def _footer_error(self) -> InputError:
        number, problem = self._footer[0]
        return InputError(f"{self.place.at(number)} {problem}: correct it, or write NaN for a missing value.")

    def _parse_regular(self, block: str) -> list[Floats] | None:
        """The columns of a block in which every line is a row of data, or None."""
        columns = self._parse_delimited(block)
        with suppress(ValueError):
            if not columns and self.layout.delimiter == WHITESPACE:
                return _parse_spaced(block, self.layout)
        return columns

    def _parse_delimited(self, block: str) -> list[Floats] | None:
        with suppress(ValueError):
            # Arrow takes every space for a delimiter, which is right only where they come singly.
            if self.layout.delimiter != WHITESPACE or self.layout.width == len(self.layout.used):
                return _parse(block, self.layout)
        return None

    def _add_lines(self, block: str) -> None:
        rows = []
        for number, line in enumerate(block.split("\n")[:-1], self._line):
            row = ["NaN"] if self.layout.width == 1 and is_quoted_blank(line) else self.layout.split(line)
            if not any(row) or line == "\x1a":
                # Among several columns an empty line holds no cell at all, so it is no missing sample.
                if (len(row) > 1 or self.layout.width == 1) and not self._blank:
                    self._blank = number
            elif not is_comment(line):
                if number == self._first_line and any(row[self.layout.width :]) and not self.layout.has_comments:
                    self.flaws.append(f"{self.place.at(number)} has more cells than the others; those are left out.")
                    row = row[: self.layout.width]
                values = self._values(row)
                if isinstance(values, str):
                    self._footer.append((number, values))
                    if len(self._footer) > _LONGEST_FOOTER:
                        raise self._footer_error()
                else:
                    self._before_samples(1)
                    rows.append(values)
        count = block.count("\n")
        self._line += count
        self.source.reserve(count - len(rows))  # so that endless blank lines also meet the limit
        if rows:
            self._keep(list(np.array(rows).T))

    def _values(self, row: list[str]) -> list[float] | str:
        """A row's numbers, or what is wrong with it."""
        layout = self.layout
        used = layout.used
        short = len(row) < layout.width if layout.delimiter == WHITESPACE else len(row) <= used[-1]
        if short or (any(row[layout.width :]) and not layout.has_comments):
            text = cells.quoted(layout.delimiter.join(row))
            return f"reads {text}, which is {len(row):,} cell(s) where other rows have {layout.width:,}"
        values = []
        for position in used:
            cell = row[position]
            value = cells.clock(cell) if position in layout.clocks else cells.number(cell, layout.decimal)
            if value is None:
                mark = "point" if layout.decimal == "." else "comma"
                kind = "a time" if position in layout.clocks else "a number"
                like = f" with a decimal {mark} like the others" if cells.is_number(cell) else ""
                return f"holds {cells.quoted(cell)}, which is not {kind}{like}"
            if layout.decimal not in cell and not layout.is_grouped and cells.has_two_readings(cell):
                return cells.two_readings(cell)
            values.append(value)
        return values


def _parse(block: str, layout: Layout) -> list[Floats] | None:
    names = [str(position) for position in range(layout.width)]
    texts = {*layout.clocks, *layout.suffixes}
    types = {str(position): pa.string() if position in texts else pa.float64() for position in layout.used}
    data = block.encode()
    if layout.used[0] and (b"#" in data or b"%" in data or b"//" in data) and any(map(is_comment, block.split("\n"))):
        return None
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=layout.delimiter, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=types, include_columns=list(types), null_values=[""], decimal_point=layout.decimal
        ),
    )
    # A stray quote would swallow the lines after it.
    if b'"' in data and len(table) != data.count(b"\n"):
        return None
    columns = [
        _seconds(column)
        if position in layout.clocks
        else _floats(_less_unit(column, layout.suffixes[position], layout.decimal) if position in texts else column)
        for position, column in zip(layout.used, table.columns, strict=True)
    ]
    if layout.delimiter == WHITESPACE and any(column.null_count for column in table.columns):
        raise ValueError("spaces are doubled")
    if all(column.null_count for column in table.columns) and np.isnan(columns).all(axis=0).any():
        return None
    return columns


def _floats(column: pa.ChunkedArray) -> Floats:
    """Arrow's own conversion to NumPy imports pandas, which takes longer than reading most files."""
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    validity, data = array.buffers()
    values = np.frombuffer(data, np.float64, len(array))
    if not array.null_count:
        return values
    return np.where(
        np.unpackbits(np.frombuffer(validity, np.uint8), count=len(array), bitorder="little"), values, np.nan
    )


def _less_unit(column: pa.ChunkedArray, unit: str, decimal: str) -> pa.ChunkedArray:
    import pyarrow.compute as pc  # slow to import, and few tables need it

    other_mark = "," if decimal == "." else "."
    if not pc.all(pc.ends_with(column, unit)).as_py() or pc.any(pc.match_substring(column, other_mark)).as_py():
        raise ValueError("a cell is unlike the others")
    numbers = pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(column, 0, -len(unit)))
    return pc.replace_substring(numbers, decimal, ".").cast(pa.float64())


def _seconds(column: pa.ChunkedArray) -> Floats:
    import pyarrow.compute as pc

    try:
        return column.cast(pa.timestamp("ns")).cast(pa.int64()).to_numpy() % (86_400 * 10**9) / 1e9
    except pa.ArrowInvalid:
        parts = pc.extract_regex(column, cells.CLOCK)
    if parts.null_count:
        raise ValueError("a cell holds no time")
    hour, minute, second = (
        _floats(pc.utf8_lpad(pc.replace_substring(part, ",", "."), 1, "0").cast(pa.float64()))
        for part in parts.flatten()
    )
    return hour * 3600 + minute * 60 + second


def _parse_spaced(block: str, layout: Layout) -> list[Floats] | None:
    if layout.decimal == ",":
        if "." in block:
            return None
        block = block.replace(",", ".")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a block of blank lines, which the shape shows as well
        table = np.loadtxt(io.StringIO(block), comments=None, ndmin=2)
    return list(table.T[layout.used]) if table.shape == (block.count("\n"), layout.width) else None


def _past_midnight(seconds: Floats) -> Floats:
    """Times of day that keep rising past midnight, and past noon on a twelve-hour clock."""
    if len(seconds) and np.fmax.reduce(seconds) - np.fmin.reduce(seconds) > _HALF_DAY / 2:
        present = np.isfinite(seconds)
        seconds[present] = np.unwrap(seconds[present], period=_HALF_DAY)
    return seconds
