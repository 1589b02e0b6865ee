"""LabVIEW measurement files: text tables in segments, each of which may repeat the header."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from bearing_core.data.readers.contents import Channel, RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.roles import Role
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.layout import Layout, Place
from bearing_core.data.readers.text.rows import Rows
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.errors import InputError

_HEADER_LINE = re.compile(r"\n((?!NaN|Inf)[A-Za-z*][^\n]*)")


def read(source: InputFile) -> list[RawContents]:
    fields: dict[str, list[str]] = {}
    segments: dict[tuple[str, ...], list[RawContents]] = {}
    delimiter, name = "," if b"\nSeparator," in source.start(1000) else "\t", ""
    for (is_header, number), pieces in groupby(_pieces(source), key=lambda piece: piece[0]):
        texts = (text for _, text in pieces)
        if is_header:
            name, *fields[name] = cells.split(next(texts), delimiter)
        elif name == "X_Value":
            segment = _segment(source, texts, fields, delimiter, number + 1)
            segments.setdefault((*fields[name], *fields.get("Delta_X", ())), []).append(segment)
    if not segments:
        raise InputError(f"{source.name} has no rows under a line that starts with 'X_Value', as LabVIEW writes them.")
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in segments.values()]


def _pieces(source: InputFile) -> Iterator[tuple[tuple[bool, int], str]]:
    """Each header line and each block of rows, under whether it is a header and the latest header's line number."""
    number = header = 0
    for block in source.text():
        for index, piece in enumerate(_HEADER_LINE.split("\n" + block[:-1])):
            number += 1 if index % 2 else piece.count("\n")
            header = number if index % 2 else header
            yield (bool(index % 2), header), piece if index % 2 else piece and piece[1:] + "\n"


def _segment(
    source: InputFile, blocks: Iterable[str], fields: dict[str, list[str]], delimiter: str, first_line: int
) -> RawContents:
    def field(name: str, first: int = 0, last: int = 0) -> str:
        return next(filter(None, fields.get(name, [])[max(0, first) : last + 1]), "")

    names = ["X_Value", *(name for name in fields["X_Value"] if name not in ("", "Comment"))]
    decimal = field("Decimal_Separator") or "."
    used = tuple(range(field("X_Columns") == "No", len(names)))
    layout = Layout(delimiter, decimal, len(names), used, has_comments=True)
    rows = Rows(source, map(str.encode, blocks), layout, Place(source.name), first_line)
    columns = []
    for position, values in zip(used, rows.columns, strict=True):
        # With a time column for each channel, a field stands above that or above the channel.
        step = cells.number(field("Delta_X", position - 1, position), decimal) or 0
        is_timed = field("X_Dimension", position - 1, position) in ("Time", "")
        if names[position] == "X_Value":
            counts = (np.diff(values[:100]) == 1).all()  # as LabVIEW does here when it has no timing
            columns.append(Channel("X_Value", values, unit="s" if is_timed and not counts else None))
        else:
            # Delta_X may be rounded to six decimals, so a time column is the better witness.
            rate = rate_from_step(step) if is_timed and 0 not in used else None
            columns.append(Channel(names[position], values, rate, field("Y_Unit_Label", position - 1, position - 1)))
    if field("X_Dimension") == "Frequency":
        return RawContents(notes=[f"{column.name!r} is set aside: it {Role.SPECTRUM.value}." for column in columns])
    return RawContents(columns, [Fact("start", f"{field('Date')} {field('Time')}")], flaws=rows.flaws)


def _joined(parts: list[RawContents]) -> RawContents:
    columns = [
        replace(pieces[0], samples=np.concatenate([piece.samples for piece in pieces]))
        for pieces in zip(*(part.columns for part in parts), strict=True)
    ]
    notes = [f"{len(parts):,} segments are joined end to end."]
    return RawContents(columns, parts[0].facts, parts[0].notes + notes, [flaw for part in parts for flaw in part.flaws])
