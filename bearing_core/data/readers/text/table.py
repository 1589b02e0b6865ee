"""Text tables: CSV, TSV and columns lined up with spaces."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

from bearing_core.data.readers.contents import Channel, RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.affixes import Affixes
from bearing_core.data.readers.text.header import read_header
from bearing_core.data.readers.text.layout import Layout, Place, find_layout, is_comment
from bearing_core.data.readers.text.rows import Block, Rows
from bearing_core.data.readers.text.statements import read_facts

_HEAD_WIDTH = 1 << 14  # characters of a line that are enough to tell its layout
_MOST_COLUMNS = 256


def read(source: InputFile) -> list[RawContents]:
    return [read_text_table(source, source.blocks(), Place(source.name))]


def read_text_table(source: InputFile, blocks: Iterator[bytes], place: Place) -> RawContents:
    """A table from blocks of whole lines."""
    first = next(blocks, b"")
    if (lines := _first_lines(first)) and len(lines) < cells.HEAD_LINES:  # a title may precede one very long row
        lines = _first_lines(first := first + next(blocks, b""))
    head = b"".join(lines).decode(errors="replace").split("\n")[:-1]
    layout = find_layout(head if max(map(len, head), default=0) <= _HEAD_WIDTH else [*map(_shortened, head)], place)
    if _lies_in_rows(head, layout):
        return _read_transposed(source, chain([first], blocks), layout, place)
    header = read_header(head, layout)
    # Apart from the rest, an odd first row does not send a whole block to be mended.
    start = header.length + any(layout.split("".join(head[header.length : header.length + 1]))[layout.width :])
    body: list[Block] = [b"".join(lines[header.length : start]), memoryview(first)[sum(map(len, lines[:start])) :]]
    rows = Rows(source, chain(body, blocks), layout, place, header.length + 1)
    columns = [
        Channel(
            layout.labels.get(position) or header.names[position] or f"column {position + 1}",
            values,
            unit="s" if position in layout.clocks else layout.units.get(position, header.units[position]),
        )
        for position, values in zip(layout.used, rows.columns, strict=True)
    ]
    first_row = layout.split(layout.tidy("".join(head[header.length : header.length + 1])))
    notes = [
        f"{name!r} is set aside: its first rows hold {f'text such as {cells.quoted(cell)}' if cell else 'no numbers'}."
        for position, (name, cell) in enumerate(zip_longest(header.names, first_row))
        if name and position not in layout.used
    ]
    rows.flaws += [
        f"Column {position + 1} of {place.name} is left out, since its numbers are mixed with text."
        for position in layout.mixed
    ]
    if header.is_unplaced:
        notes.append("There are more names than columns, so the columns are numbered instead.")
    if header.skipped:
        rows.flaws.append(f"{place.at(header.skipped)} is skipped: it is unlike the rows of numbers below it.")
    if layout.width == 1 and header.length and not head[header.length - 1].strip():
        notes.append(f"{place.at(header.length)} is blank, so the recording starts after it.")
    if layout.decimal == ",":
        notes.append("Commas are read as decimal marks.")
    return RawContents(columns, header.facts, notes, rows.flaws, empty_row=rows.empty_row)


def _first_lines(block: bytes) -> list[bytes]:
    return list(islice(io.BytesIO(block), cells.HEAD_LINES))


def _shortened(line: str) -> str:
    return line if len(line) <= _HEAD_WIDTH else line[:_HEAD_WIDTH].rstrip("+-eE\t;|,. ")


def _lies_in_rows(head: list[str], layout: Layout) -> bool:
    count = len(layout.numbers)
    rows = count >= 8 and sum(
        2 * sum(map(cells.is_number, cells.split(_shortened(line), layout.delimiter))) > count for line in head[:8]
    )
    return count > _MOST_COLUMNS or (count >= 8 and count > 2 * rows and sum(map(bool, head)) <= 8)


def _read_transposed(source: InputFile, blocks: Iterable[bytes], layout: Layout, place: Place) -> RawContents:
    """A table in which each line is a channel, perhaps with its name in front."""
    found = RawContents(notes=["Each row is read as a channel."])
    upright = replace(layout, delimiter=";", width=1, numbers=(0,), clocks=(), affixes=Affixes())
    lines = (line for block in blocks for line in block.decode(errors="replace").split("\n")[:-1])
    for number, line in enumerate(lines, 1):
        line = line[1:-1] if line.startswith("[") and line.endswith("]") else line  # a printed list
        start = cells.split(_shortened(line), layout.delimiter)
        if is_comment(line) or 2 * sum(map(cells.is_number, start)) < min(len(layout.numbers), _MOST_COLUMNS):
            found.facts += read_facts([line], layout)
            continue
        source.check_channels(len(found.columns) + 1)
        is_named = cells.number(start[0], layout.decimal) is None
        is_plain = not layout.is_padded and '"' not in line
        column = line.replace(layout.delimiter, "\n") if is_plain else "\n".join(layout.split(line))
        within = Place(f"{place.word.lower()} {number:,} of {place.name}", "Value")
        rows = Rows(source, [(column.partition("\n")[2] if is_named else column).encode() + b"\n"], upright, within, 1)
        name = start[0] if is_named else f"row {number}"
        found.columns.append(Channel(name, rows.columns[0], flaws=tuple(rows.flaws)))
        found.empty_row = found.empty_row or rows.empty_row
    return found
