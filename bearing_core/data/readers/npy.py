"""NumPy's .npy and .npz files."""

import math
import zipfile
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.variables import gather
from bearing_core.errors import InputError


def read(source: InputFile) -> list[RawContents]:
    with source.open() as stream:
        if source.start(2) != b"PK":
            return gather(source, {"": _array(source, stream)})
        with zipfile.ZipFile(stream) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            source.check_channels(len(members))
            source.check_unpacked(sum(member.file_size for member in members))
            arrays = {member.filename[:-4]: _array(source, archive.open(member)) for member in members}
    return gather(source, arrays)


def _array(source: InputFile, stream: IO[bytes]) -> np.ndarray:
    """What an array's header announces is checked before the array is read."""
    is_first_version = npy_format.read_magic(stream) == (1, 0)
    read_header = npy_format.read_array_header_1_0 if is_first_version else npy_format.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(f"{source.name} holds pickled Python objects, which are never loaded: save plain arrays.")
    source.reserve(abs(math.prod(shape)) * max(len(dtype.names or ()), math.ceil(dtype.itemsize / 8)))
    stream.seek(0)
    return npy_format.read_array(stream, allow_pickle=False)
