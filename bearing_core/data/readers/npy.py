"""NumPy's .npy and .npz files."""

import math
import zipfile
from typing import IO

from numpy.lib import format as npy_format

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.variables import gather
from bearing_core.errors import InputError


def read(source: InputFile) -> list[RawContents]:
    with source.open() as stream:
        if source.start(2) != b"PK":
            _reserve(source, stream, source.size)
            stream.seek(0)
            return gather(source, {"": npy_format.read_array(stream, allow_pickle=False)})
        with zipfile.ZipFile(stream) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            source.check_channels(len(members))
            source.check_unpacked(sum(member.file_size for member in members))
            for member in members:
                with archive.open(member) as packed:
                    _reserve(source, packed, member.file_size)
            variables = {}
            for member in members:
                with archive.open(member) as packed:
                    variables[member.filename.removesuffix(".npy")] = npy_format.read_array(packed, allow_pickle=False)
    return gather(source, variables)


def _reserve(source: InputFile, stream: IO[bytes], size: int) -> None:
    """Check what an array's header announces, before the array is read."""
    is_first_version = npy_format.read_magic(stream) == (1, 0)
    read_header = npy_format.read_array_header_1_0 if is_first_version else npy_format.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(f"{source.name} holds pickled Python objects, which are never loaded: save plain arrays.")
    count = abs(math.prod(shape))
    source.reserve(count * len(dtype.names or "1"))
    if stream.tell() + count * dtype.itemsize > size:
        raise source.cut_short()
