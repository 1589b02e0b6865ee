"""Universal File Format: the time records among data sets 58 and 58b, whose fields stand in fixed columns."""

import re

import numpy as np

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.data.readers.variables import as_column
from bearing_core.data.units import normalise_unit

_TIME_RESPONSE, _TIME_AXIS = 1, 17
_REAL_TYPES = {2: ("f4", "S13"), 4: ("f8", "S20")}  # a number in binary, and as text
_HEADER = re.compile(rb"    -1 *\r?\n( {4}58(?=[bB\s])(?:.*\n){12})")
_END = re.compile(rb"    -1 *(?:\r?\n|\Z)")


def read(source: InputFile) -> list[RawContents]:
    content = source.start(source.size)
    if not content[-256:].rstrip().endswith(b"    -1"):
        raise ValueError("the last data set is not closed")
    tables: list[RawContents] = []
    position = 0
    while (header := _HEADER.search(content, position)) and (end := _END.search(content, header.end())):
        source.check_channels(len(tables) + 1)
        position = end.end()
        body = memoryview(content)[header.end() : end.start()]
        tables.append(_data_set(source, header[1].decode(errors="replace").split("\n"), body))
    return tables


def _data_set(source: InputFile, records: list[str], body: memoryview) -> RawContents:
    name = records[1].strip() if records[1].strip() not in ("", "NONE") else f"node {records[6][41:51].strip()}"
    function, (kind, count, is_even) = int(records[6][:5]), (int(records[7][at : at + 10]) for at in (0, 10, 20))
    over_time = function == _TIME_RESPONSE or (function < _TIME_RESPONSE and int(records[8][:10]) == _TIME_AXIS)
    if not over_time or kind not in _REAL_TYPES:
        return RawContents(notes=[f"{name!r} is set aside: it is not a time record."])
    binary, text = _REAL_TYPES[kind]
    if records[0][6:7] in ("b", "B"):
        point = np.dtype([(field, "<>"[int(records[0][7:13]) - 1] + binary) for field in "xy"[is_even:]])
    else:
        point = np.dtype([("x", "S13"), ("y", text)][is_even:])
        body = memoryview(b"".join(line[: len(line) - len(line) % point.itemsize] for line in bytes(body).splitlines()))
    source.reserve(abs(count) * (2 - is_even))
    points = np.frombuffer(body, point, count)
    rate = rate_from_step(float(records[7][43:56]), records[8][46:67]) if is_even else None
    times = [] if is_even else [as_column("time", points["x"], unit=normalise_unit(records[8][46:67]) or "s")]
    return RawContents([*times, as_column(name, points["y"], rate, records[9][46:67])], [Fact("start", records[3])])
