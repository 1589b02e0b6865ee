"""Universal File Format: the time records among data sets 58 and 58b."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import pyuff

from bearing_core.data.readers.contents import Findings
from bearing_core.data.readers.source import Source
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.data.readers.variables import as_column
from bearing_core.data.units import TIME, normalise_unit

_TIME_RESPONSE, _TIME_AXIS = 1, 17
_REAL_TYPES = (2, 4)


def read(source: Source) -> list[Findings]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copy.uff")  # pyuff reads only from a path
        with source.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
            copy.write(b"\n")  # pyuff overlooks a last line that does not end
            stream.seek(max(0, source.size - 256))
            is_whole = stream.read().rstrip().endswith(b"    -1")
        if not is_whole:
            raise ValueError("the last data set is not closed")
        file = pyuff.UFF(str(path))
        numbers = [number for number, kind in enumerate(file.get_set_types()) if kind == 58]
        source.check_channels(len(numbers))
        source.reserve(sum(abs(file.read_sets(number, header_only=True)["num_pts"]) for number in numbers))
        return [_findings(source, file.read_sets(number)) for number in numbers]


def _findings(source: Source, record: dict[str, Any]) -> Findings:
    name = record["id1"] if record["id1"] not in ("", "NONE") else f"node {record['rsp_node']}"
    over_time = record["func_type"] == _TIME_RESPONSE or record["abscissa_spec_data_type"] == _TIME_AXIS
    if not over_time or record["func_type"] > _TIME_RESPONSE or record["ord_data_type"] not in _REAL_TYPES:
        return Findings(notes=[f"{name!r} is set aside: it is not a time record."])
    count = record["num_pts"]
    if len(record["data"]) < count:
        raise source.cut_short()
    scale = TIME.get(normalise_unit(record["abscissa_axis_units_lab"]) or "s", 1.0)
    is_even = record["abscissa_spacing"] == 1
    rate = rate_from_step(record["abscissa_inc"] * scale) if is_even else None
    signal = as_column(name, record["data"][:count], rate, record["ordinate_axis_units_lab"])
    return Findings([signal] if is_even else [as_column("time", record["x"][:count] * scale, unit="s"), signal])
