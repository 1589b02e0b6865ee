"""Excel workbooks. Each sheet goes through the table reader, so both understand the same layouts."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook

from bearing_core.data.readers.contents import Findings
from bearing_core.data.readers.layout import NoTable, Place
from bearing_core.data.readers.source import BLOCK_BYTES, Source
from bearing_core.data.readers.table import read_table

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_BYTES_PER_CELL = 32  # calamine holds a sheet as a full rectangle of cells this large
_BLOCK_ROWS = 20_000


def read(source: Source) -> list[Findings]:
    with source.open() as stream:
        if source.start(2) == b"PK":
            _check_size(source, stream)
            stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
    tables: dict[str, Findings] = {}
    problems = []
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.start is not None:
            try:
                tables[name] = read_table(source, _as_text(sheet), Place(f"sheet {name!r} of {source.name}", "Row"))
            except NoTable:
                problems.append(f"Sheet {name!r} is set aside: it holds no column of numbers.")
    if len(tables) > 1:
        for name, findings in tables.items():
            findings.prefix = f"{name}: "
    return [*tables.values(), Findings(notes=problems)]


def _check_size(source: Source, stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream) as archive:
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            letters: set[bytes] = set()
            height, tail = 0, b""
            with archive.open(member) as part:
                while block := part.read(BLOCK_BYTES):
                    if found := _FILLED_CELL.findall(tail + block):
                        columns, rows = zip(*found, strict=True)
                        letters.update(columns)
                        height = max(height, *map(int, rows))
                    tail = block[-256:]
            source.check_unpacked(_BYTES_PER_CELL * height * max(map(_column_number, letters), default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:8]))


def _as_text(sheet: CalamineSheet) -> Iterator[str]:
    rows = sheet.iter_rows()
    while block := list(islice(rows, _BLOCK_ROWS)):
        yield "".join("\t".join(map(_cell_text, row)) + "\n" for row in block)


def _cell_text(value: Any) -> str:
    if isinstance(value, str):
        return " ".join(value.split())
    return str(value % timedelta(days=1) if isinstance(value, timedelta) else value)
