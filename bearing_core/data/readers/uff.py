"""Universal File Format: the time records among data sets 58 and 58b."""

import re
import tempfile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyuff

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.data.readers.variables import as_column
from bearing_core.data.units import TIME, normalise_unit

_TIME_RESPONSE, _TIME_AXIS = 1, 17
_REAL_TYPES = {2: "f4", 4: "f8"}
_END = b"    -1"
_BINARY_HEADER = re.compile(rb"\n {4}58[bB].*\n(?:.*\n){11}")


def read(source: InputFile) -> list[RawContents]:
    with source.open() as stream:
        content = stream.read()
    if not content[-256:].rstrip().endswith(_END):
        raise ValueError("the last data set is not closed")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copy.uff")  # pyuff reads only from a path
        with path.open("wb") as copy:
            bodies = iter(_copy_text(source, content, copy))
        file = pyuff.UFF(str(path))
        numbers = [number for number, kind in enumerate(file.get_set_types()) if kind == 58]
        source.check_channels(len(numbers))
        headers = {number: file.read_sets(number, header_only=True) for number in numbers}
        source.reserve(sum(abs(header["num_pts"]) for header in headers.values()))
        return [
            _findings(source, _with_numbers(header, next(bodies)) if header["binary"] else file.read_sets(number))
            for number, header in headers.items()
        ]


def _copy_text(source: InputFile, content: bytes, copy: BinaryIO) -> list[memoryview]:
    """Copies all but the binary numbers, and gives those: pyuff would make a Python object of each."""
    view, position = memoryview(content), 0
    bodies: list[memoryview] = []
    while header := _BINARY_HEADER.search(content, position):
        source.check_channels(len(bodies) + 1)
        copy.write(view[position : header.end()])
        position = content.index(_END, header.end())
        bodies.append(view[header.end() : position])
    copy.write(view[position:])
    copy.write(b"\n")  # pyuff overlooks a last line that does not end
    return bodies


def _with_numbers(header: dict[str, Any], body: memoryview) -> dict[str, Any]:
    kind = np.dtype(("<" if header["byte_ordering"] == 1 else ">") + _REAL_TYPES.get(header["ord_data_type"], "f4"))
    values = np.frombuffer(body, kind, len(body) // kind.itemsize).astype(np.float64)
    return header | ({"data": values} if header["abscissa_spacing"] else {"x": values[::2], "data": values[1::2]})


def _findings(source: InputFile, record: dict[str, Any]) -> RawContents:
    name = record["id1"] if record["id1"] not in ("", "NONE") else f"node {record['rsp_node']}"
    over_time = record["func_type"] == _TIME_RESPONSE or record["abscissa_spec_data_type"] == _TIME_AXIS
    if not over_time or record["func_type"] > _TIME_RESPONSE or record["ord_data_type"] not in _REAL_TYPES:
        return RawContents(notes=[f"{name!r} is set aside: it is not a time record."])
    count = record["num_pts"]
    if len(record["data"]) < count:
        raise source.cut_short()
    scale = TIME.get(normalise_unit(record["abscissa_axis_units_lab"]) or "s", 1.0)
    is_even = record["abscissa_spacing"] == 1
    rate = rate_from_step(record["abscissa_inc"] * scale) if is_even else None
    signal = as_column(name, record["data"][:count], rate, record["ordinate_axis_units_lab"])
    return RawContents([signal] if is_even else [as_column("time", record["x"][:count] * scale, unit="s"), signal])
