"""LabVIEW measurement files: text tables in segments, each of which may repeat the header."""

import re
from collections.abc import Iterator

import numpy as np

from bearing_core.data.readers.contents import Channel, RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.layout import Layout, Place
from bearing_core.data.readers.text.rows import Rows
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.errors import InputError

_HEADER_LINE = re.compile(r"\n((?!NaN|Inf)[A-Za-z*][^\n]*)")


def read(source: InputFile) -> list[RawContents]:
    fields: dict[str, list[str]] = {}
    delimiter = "\t"
    segments: dict[tuple[str, ...], list[RawContents]] = {}
    segment: _Segment | None = None
    for number, text, is_header in _pieces(source):
        if not is_header:
            if segment:
                segment.rows.add(text)
            continue
        if segment:
            segments.setdefault(segment.key, []).append(segment.finish())
            segment = None
        if text.startswith("Separator,"):
            delimiter = ","
        name, *values = cells.split(text, delimiter)
        fields[name] = values
        if name == "X_Value":
            segment = _Segment(source, fields, delimiter, number + 1)
    if segment:
        segments.setdefault(segment.key, []).append(segment.finish())
    if not segments:
        raise InputError(f"{source.name} has no line that starts with 'X_Value': if it is a plain table, name it .txt.")
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in segments.values()]


def _pieces(source: InputFile) -> Iterator[tuple[int, str, bool]]:
    """Each header line and each block of rows, with the number of its first line."""
    number = 1
    for block in source.text():
        for index, piece in enumerate(_HEADER_LINE.split("\n" + block[:-1])):
            is_header = bool(index % 2)
            if piece:
                yield number, piece if is_header else piece[1:] + "\n", is_header
                number += 1 if is_header else piece.count("\n")


class _Segment:
    def __init__(self, source: InputFile, fields: dict[str, list[str]], delimiter: str, first_line: int) -> None:
        self.names = ["X_Value", *(name for name in fields["X_Value"] if name not in ("", "Comment"))]
        self.fields = dict(fields)
        self.key = (*self.names, *fields.get("Delta_X", ()))
        self.decimal = fields.get("Decimal_Separator", ["."])[0] or "."
        has_times = fields.get("X_Columns", ["One"])[0] != "No"
        self.used = tuple(range(0 if has_times else 1, len(self.names)))
        layout = Layout(delimiter, self.decimal, len(self.names), self.used, has_comments=True)
        self.rows = Rows(source, layout, Place(source.name), first_line)

    def _field(self, name: str, position: int) -> str:
        """A channel's header field. With a time column for each channel, it stands above that or the channel."""
        values = self.fields.get(name, [])
        return next((value for value in values[max(0, position - 1) : position + 1] if value), "")

    def finish(self) -> RawContents:
        columns = []
        for position, values in zip(self.used, self.rows.finish(), strict=True):
            name = self.names[position]
            step = cells.number(self._field("Delta_X", position), self.decimal) or 0
            is_timed = self._field("X_Dimension", position) in ("Time", "")
            if name == "X_Value":
                # Without timing, LabVIEW counts the rows here.
                counts = np.array_equal(np.diff(values[:100]), np.ones(len(values[1:100])))
                columns.append(Channel(name, values, unit="s" if is_timed and not counts else None))
            else:
                # Delta_X may be rounded to six decimals, so a time column is the better witness.
                rate = rate_from_step(step) if is_timed and 0 not in self.used else None
                unit = self.fields.get("Y_Unit_Label", [])[position - 1 : position]
                columns.append(Channel(name, values, rate, unit[0] if unit else None))
        return RawContents(columns, flaws=self.rows.flaws)


def _joined(parts: list[RawContents]) -> RawContents:
    columns = [
        Channel(pieces[0].name, np.concatenate([piece.samples for piece in pieces]), pieces[0].rate, pieces[0].unit)
        for pieces in zip(*(part.columns for part in parts), strict=True)
    ]
    notes = [f"{len(parts):,} segments are joined end to end."]
    return RawContents(columns, notes=notes, flaws=[flaw for part in parts for flaw in part.flaws])
