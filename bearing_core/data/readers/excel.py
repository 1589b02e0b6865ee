"""Excel workbooks. Each sheet goes through the table reader, so both understand the same layouts."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import BLOCK_BYTES, InputFile
from bearing_core.data.readers.text.layout import NoTable, Place
from bearing_core.data.readers.text.table import read_text_table

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]*)(\d+)["'][^>/]*>""")
_BYTES_PER_CELL = 32  # calamine holds a sheet as a full rectangle of cells this large
_BLOCK_ROWS = 20_000


def read(source: InputFile) -> list[RawContents]:
    with source.open() as stream:
        if source.start(2) == b"PK":
            _check_size(source, stream)
            stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
    tables, notes = {}, []
    for name in workbook.sheet_names:
        if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=False)).start is not None:
            place = Place(f"sheet {name!r} of {source.name}", "Row")
            try:
                tables[name] = read_text_table(source, _as_text(sheet), place)
            except NoTable:
                notes.append(f"Sheet {name!r} is set aside: it holds no column of numbers.")
    sheets = [replace(table, prefix=f"{name}: " if len(tables) > 1 else "") for name, table in tables.items()]
    return [*sheets, RawContents(notes=notes)]


def _check_size(source: InputFile, stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream) as archive:
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            with archive.open(member) as part:
                source.check_unpacked(_BYTES_PER_CELL * _area(part))


def _area(part: IO[bytes]) -> int:
    """The cells in the rectangle from A1 to the last filled row and column of a sheet's XML."""
    height = width = 0
    tail = b""
    while block := part.read(BLOCK_BYTES):
        text, tail = tail + block, block[-256:]
        if found := _FILLED_CELL.findall(text):
            columns, rows = zip(*found, strict=True)
            last = max(set(columns), key=lambda letters: (len(letters), letters.upper())).upper()[::-1][:8]
            width = max(width, sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(last)))
            height = max(height, *map(int, set(rows)))
        if b"<c>" in text or b"<c t=" in text or b"<c s=" in text:  # cells may leave out their address
            width = max(width, *(row.count(b"<c") for row in text.split(b"<row")))
    return height * width


def _as_text(sheet: CalamineSheet) -> Iterator[bytes]:
    rows = sheet.iter_rows()
    while block := list(islice(rows, _BLOCK_ROWS)):
        yield "".join("\t".join(map(_cell_text, row)) + "\n" for row in block).encode()


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, str):
        return " ".join(value.split())
    if type(value) is date:  # a timestamp that falls on midnight
        return f"{value} 00:00:00"
    return str(value % timedelta(days=1) if isinstance(value, timedelta) else value)
