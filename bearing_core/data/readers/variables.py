"""Named arrays, scalars and structs, as MATLAB, NumPy and HDF5 files hold them, as columns and facts."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bearing_core.data.readers.contents import Channel, RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact

_SHORT = 64


def gather(source: InputFile, variables: dict[str, Any]) -> list[RawContents]:
    raw = RawContents()
    for name, value in _leaves("", variables):
        array = np.asarray(value).squeeze()
        if array.size == 1 and array.dtype.kind in "fiuU":
            raw.facts.append(Fact(name, array.item()))
        elif array.size > 1 and array.dtype.kind in "fiuMm" and array.ndim <= 2:
            source.check_channels(len(raw.columns) + (min(array.shape) if array.ndim == 2 else 1))
            raw.columns += _columns(name, array)
            raw.facts += [Fact("start", str(array.flat[0]))] if array.dtype.kind == "M" else []
        elif array.size > 1:
            reason = f"has {array.ndim} dimensions" if array.ndim > 2 else "does not hold real numbers"
            raw.notes.append(f"{name or 'The array'!r} is set aside: it {reason}.")
    shortest = min(_SHORT, max((len(column.samples) for column in raw.columns), default=0) / 4)
    short = [column for column in raw.columns if len(column.samples) < shortest]
    raw.notes += [f"{column.name!r} is set aside: it has only {len(column.samples)} values." for column in short]
    raw.columns = [column for column in raw.columns if column not in short]
    return [raw]


def as_column(name: str, values: np.ndarray, rate: float | None = None, unit: str | None = None) -> Channel:
    """Numbers as they are, and dates or durations as seconds from the first."""
    if values.dtype.kind in "Mm":
        return Channel(name, (values - values[:1]) / np.timedelta64(1, "s"), unit="s")
    with np.errstate(invalid="ignore", over="ignore"):
        return Channel(name, np.ascontiguousarray(values, dtype=np.float64), rate, unit)


def _columns(name: str, array: np.ndarray) -> list[Channel]:
    if array.ndim == 1:
        return [as_column(name or "column 1", array)]
    word, series = ("column", array.T) if array.shape[0] >= array.shape[1] else ("row", array)
    return [as_column(f"{name} {word} {number}".strip(), values) for number, values in enumerate(series, 1)]


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Every array or scalar, under the name that MATLAB would give it. A function is called for its value."""
    value = value() if callable(value) else value
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {field: value[field] for field in value.dtype.names}
    if hasattr(value, "_fieldnames"):  # a struct that scipy left as an object
        value = {field: getattr(value, field) for field in value._fieldnames}
    if isinstance(value, dict):
        for field, item in value.items():
            yield from _leaves(f"{path}.{field}" if path else field, item)
    elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype.kind == "O"):
        for number, item in enumerate(value if isinstance(value, list) else value.flat, 1):
            label = item.get("Name", item.get("name")) if isinstance(item, dict) else None
            label = label() if callable(label) else label
            yield from _leaves(f"{path}.{label}" if isinstance(label, str) and label else f"{path}({number})", item)
    else:
        yield path, value
