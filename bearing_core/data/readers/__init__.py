"""Recordings from the files that people bring: one path for the library, uploads and the command line."""

from importlib import import_module
from os import PathLike

from bearing_core.data.readers.columns import understand
from bearing_core.data.readers.contents import Channel, ChannelNeeded, FileContents, RateNeeded
from bearing_core.data.readers.input_file import DEFAULT_LIMIT, InputFile
from bearing_core.data.recording import Recording
from bearing_core.errors import InputError

__all__ = [
    "DEFAULT_LIMIT",
    "SUFFIXES",
    "Channel",
    "ChannelNeeded",
    "FileContents",
    "RateNeeded",
    "open_file",
    "read_recording",
]

# Suffix: what such a file is called, and the module whose `read` reads it.
_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".asc"), ("a text table", "text.table")),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("an Excel workbook", "excel")),
    ".mat": ("a MATLAB file", "matlab"),
    **dict.fromkeys((".h5", ".hdf5"), ("an HDF5 file", "hdf5")),
    **dict.fromkeys((".npy", ".npz"), ("a NumPy file", "npy")),
    ".wav": ("a WAV file", "wav"),
    ".tdms": ("a TDMS file", "tdms"),
    **dict.fromkeys((".uff", ".unv"), ("a UFF file", "uff")),
    ".lvm": ("a LabVIEW measurement file", "lvm"),
}
SUFFIXES = tuple(_FORMATS)

# First bytes: what they announce, and the suffixes that such a file may have.
_SIGNATURES = {
    b"MATLAB 5.0 MAT": ("a MATLAB file", (".mat",)),
    b"MATLAB 7.3 MAT": ("a MATLAB file", (".mat", ".h5", ".hdf5")),
    b"\x89HDF": ("an HDF5 file", (".h5", ".hdf5", ".mat")),
    b"\x93NUMPY": ("a NumPy file", (".npy", ".npz")),
    b"RIFF": ("a WAV file", (".wav",)),
    b"TDSm": ("a TDMS file", (".tdms",)),
    b"LabVIEW Measurement": ("a LabVIEW measurement file", (".lvm",)),
    b"PK\x03\x04": ("a workbook or another zip archive", (".xlsx", ".xlsm", ".xls", ".npz", ".npy")),
    b"\xd0\xcf\x11\xe0": ("an old or password-protected workbook", (".xls",)),
}


def read_recording(
    source: str | PathLike[str] | bytes,
    *,
    rate: float | None = None,
    channel: str | int | None = None,
    name: str | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Recording:
    """One channel of a file. See `open_file` and `FileContents.recording` for the arguments."""
    return open_file(source, name=name, limit=limit).recording(rate=rate, channel=channel)


def open_file(
    source: str | PathLike[str] | bytes, *, name: str | None = None, limit: int = DEFAULT_LIMIT
) -> FileContents:
    """What a file holds, whether or not it states a rate or has several channels.

    `source` is a path, or the bytes of an upload with its `name`. `limit` is in bytes, and bounds both the
    file and what it unpacks to.
    """
    file = InputFile(source, name, limit)
    if file.suffix not in _FORMATS:
        raise InputError(f"{file.name} is of no known type: its name must end in one of {', '.join(SUFFIXES)}.")
    kind, module = _FORMATS[file.suffix]
    start = file.start(32)
    for signature, (announced, suffixes) in _SIGNATURES.items():
        if start.startswith(signature) and file.suffix not in suffixes:
            raise InputError(f"{file.name} is not {kind} but {announced}: such a name ends in {suffixes[0]}.")
    read = import_module(f"{__name__}.{module}").read
    try:
        findings = read(file)
    except (InputError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise InputError(f"{file.name} does not fit in this computer's memory.") from None
    except BaseException as error:  # libraries fail on damaged files in every way, Rust panics included
        raise InputError(
            f"{file.name} cannot be read as {kind}: it is damaged, cut short or something else."
        ) from error
    return understand(file.name, findings)
