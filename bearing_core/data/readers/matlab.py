"""MATLAB files. Version 7.3 is HDF5; earlier ones are unpacked and checked here, then read by SciPy."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.variables import gather

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CONTAINER_CLASSES = {1, 2, 3, 16, 17}  # cell, struct, object, function, opaque
_SPARSE_CLASS, _OPAQUE_CLASS = 5, 17
_COMPLEX_FLAG = 0x800
_NUMBERS_PER_ARRAY = 64  # the memory that an array takes even when empty


def read(source: InputFile) -> list[RawContents]:
    header = source.start(_HEADER)
    if header.startswith((b"MATLAB 7.3", b"\x89HDF")) or header.endswith(b"\x00\x02IM"):
        from bearing_core.data.readers import hdf5

        return hdf5.read(source)
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabOpaque

    is_version_4 = 0 in header[:4]
    with source.open() if is_version_4 else _unpacked(source, header) as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        loaded = loadmat(stream, simplify_cells=True)
    variables = {name: value for name, value in loaded.items() if not name.startswith("__")}
    plain = {name: value for name, value in variables.items() if not isinstance(value, MatlabOpaque)}
    if is_version_4:
        source.reserve(sum(getattr(value, "size", 1) for value in plain.values()))
    tables = gather(source, plain)
    if len(plain) < len(variables):
        tables[0].notes.append("MATLAB tables and other objects cannot be read: save their columns as plain arrays.")
    return tables


def _unpacked(source: InputFile, header: bytes) -> io.BytesIO:
    """The same file without compression. SciPy trusts every size and type in a file, so they are checked first."""
    order = {b"IM": "<", b"MI": ">"}[header[-2:]]
    elements = list(_elements(memoryview(source.start(source.size))[_HEADER:], order, padded=False))
    tags = [zlib.decompressobj().decompress(data[:4096], 8) for kind, data in elements if kind == _COMPRESSED]
    source.check_unpacked(sum(size for _, size in struct.iter_unpack(order + "II", b"".join(tags))))
    unpacked = io.BytesIO()
    unpacked.write(header)
    for kind, data in elements:
        if kind == _COMPRESSED:
            size = struct.unpack(order + "II", tags.pop(0))[1]
            inflater = zlib.decompressobj()
            data = memoryview(inflater.decompress(data, size + 16))[8 : 8 + size]
            if not inflater.eof:  # only at its end has zlib compared the checksum
                raise ValueError("a variable is not of the size that it announces")
        _check_matrix(source, data, order)
        unpacked.write(struct.pack(order + "II", _MATRIX, len(data)))
        unpacked.write(data)
    unpacked.seek(0)
    return unpacked


def _elements(data: memoryview, order: str, *, padded: bool = True) -> Iterator[tuple[int, memoryview]]:
    position = 0
    while position + 8 <= len(data):
        kind, size = struct.unpack_from(order + "II", data, position)
        if kind >> 16:  # up to four bytes are packed into the tag itself
            yield kind & 0xFFFF, data[position + 4 : position + 4 + min(kind >> 16, 4)]
            position += 8
            continue
        if position + 8 + size > len(data):
            raise EOFError
        yield kind, data[position + 8 : position + 8 + size]
        position += 8 + size + (-size % 8 if padded else 0)


def _check_matrix(source: InputFile, data: memoryview, order: str) -> None:
    source.reserve(_NUMBERS_PER_ARRAY)
    if not len(data):
        return
    parts = _elements(data, order)
    flags = struct.unpack_from(order + "I", next(parts)[1])[0]
    array_class = flags & 0xFF
    if array_class != _OPAQUE_CLASS:
        shape = next(parts)[1]
        source.reserve(math.prod(struct.unpack(f"{order}{len(shape) // 4}I", shape)))
    count = 0
    for kind, part in parts:
        count += 1
        if kind == _MATRIX and array_class in _CONTAINER_CLASSES:
            _check_matrix(source, part, order)
        elif kind not in _DATA_TYPES:
            raise ValueError(f"unknown data type {kind}")
    name_and_data = 2 + 2 * (array_class == _SPARSE_CLASS) + bool(flags & _COMPLEX_FLAG)
    if array_class not in _CONTAINER_CLASSES and count < name_and_data:
        raise ValueError("an array lacks its data")
