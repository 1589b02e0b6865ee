"""HDF5 files, which include MATLAB's version 7.3."""

import math
from functools import partial
from typing import Any

import h5py
import numpy as np

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.variables import gather
from bearing_core.errors import InputError

_MAX_OBJECTS = 10_000


def read(source: InputFile) -> list[RawContents]:
    with source.open() as stream, h5py.File(stream, "r") as file:
        survey = _Survey(source, file)
        tables = gather(source, survey.visit(file))
    tables[0].notes += survey.notes
    return tables


class _Survey:
    """Finds the data sets and counts them against the limit, before any is unpacked."""

    def __init__(self, source: InputFile, file: h5py.File) -> None:
        self.source, self.file = source, file
        self.seen: set[Any] = set()
        self.notes: list[str] = []

    def visit(self, node: h5py.Group | h5py.Dataset) -> Any:
        if node.id in self.seen or node.attrs.get("MATLAB_empty"):
            return {}
        self.seen.add(node.id)
        self._check_count(len(self.seen))
        if "MATLAB_object_decode" in node.attrs:
            self.notes.append(f"{node.name!r} is a MATLAB table or other object: save its columns as plain arrays.")
            return {}
        if isinstance(node, h5py.Dataset):
            return self._dataset(node)
        members = _attributes(node)
        for name in node:
            # A soft link adds nothing of its own, and may lead through an external one.
            if not isinstance(node.get(name, getlink=True), h5py.HardLink):
                self.notes.append(f"{name!r} is set aside: it is a link, and links are not followed.")
            elif not name.startswith("#") and not isinstance(member := node[name], h5py.Datatype):
                members[name] = self.visit(member)
                if isinstance(member, h5py.Dataset):
                    members |= {f"{name}.{field}": value for field, value in _attributes(member).items()}
        return members

    def _dataset(self, dataset: h5py.Dataset) -> Any:
        if dataset.external or dataset.is_virtual:
            self.notes.append(f"{dataset.name!r} is set aside: its data lie in another file, which is not opened.")
            return {}
        # A chunk is unpacked whole, however little of it the data set uses.
        size = max(dataset.size or 0, math.prod(dataset.chunks or (0,)))
        self.source.reserve(size * max(math.ceil(dataset.dtype.itemsize / 8), len(dataset.dtype.names or ())))
        if h5py.check_ref_dtype(dataset.dtype) is h5py.Reference:
            self._check_count(size)
            return [self.visit(self.file[reference]) for reference in np.ravel(dataset[()]) if reference]
        if dataset.dtype.names == ("real", "imag"):
            self.notes.append(f"{dataset.name!r} is set aside: it does not hold real numbers.")
            return {}
        return partial(_load, dataset) if dataset.size and not dataset.dtype.hasobject else {}

    def _check_count(self, count: int) -> None:
        if count > _MAX_OBJECTS:
            raise InputError(f"{self.source.name} holds more variables than the limit of {_MAX_OBJECTS:,}.")


def _attributes(node: h5py.Group | h5py.Dataset) -> dict[str, Any]:
    names = [name for name in node.attrs if node.attrs.get_id(name).shape in ((), (1,), (1, 1))]
    values = {name: node.attrs[name] for name in names if not name.startswith("MATLAB_")}
    return {
        name: value.decode(errors="replace") if isinstance(value, bytes) else value for name, value in values.items()
    }


def _load(dataset: h5py.Dataset) -> np.ndarray | str:
    array, matlab_class = np.asarray(dataset[()]), dataset.attrs.get("MATLAB_class")
    if matlab_class in (b"char", "char"):
        return array.astype("<u2").tobytes().decode("utf-16-le", errors="replace")
    return array if matlab_class is None else array.T  # MATLAB stores columns first
