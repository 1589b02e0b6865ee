"""Recordings from the files that people bring: one path for the library, uploads and the command line."""

from importlib import import_module
from os import PathLike
from pathlib import PurePath

from bearing_core.data.readers.choice import ChannelNeeded
from bearing_core.data.readers.columns import find_channels
from bearing_core.data.readers.contents import Channel, FileContents, RateNeeded, shared_channels
from bearing_core.data.readers.input_file import DEFAULT_LIMIT, InputFile
from bearing_core.data.readers.text.plain import parse_number, read_cells
from bearing_core.data.recording import Recording
from bearing_core.errors import InputError

__all__ = [
    "DEFAULT_LIMIT",
    "SUFFIXES",
    "Channel",
    "ChannelNeeded",
    "FileContents",
    "RateNeeded",
    "can_be_recording",
    "open_file",
    "parse_number",
    "read_cells",
    "read_recording",
    "shared_channels",
]

# Suffix: what such a file is called, and the module whose `read` reads it.
_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".asc"), ("a text table", "text.table")),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("an Excel workbook", "excel")),
    ".mat": ("a MATLAB file", "matlab"),
    **dict.fromkeys((".h5", ".hdf5"), ("an HDF5 file", "hdf5")),
    **dict.fromkeys((".npy", ".npz"), ("a NumPy file", "npy")),
    **dict.fromkeys((".wav", ".flac", ".aif", ".aiff", ".au", ".caf", ".w64", ".rf64"), ("a sound file", "audio")),
    ".tdms": ("a TDMS file", "tdms"),
    **dict.fromkeys((".uff", ".unv"), ("a UFF file", "uff")),
    ".lvm": ("a LabVIEW measurement file", "lvm"),
}
SUFFIXES = tuple(_FORMATS)

# What lies among recordings. Any other suffix, or none, may be a logger's own name for a text table.
_NO_RECORDINGS = (
    ".pdf .doc .docx .odt .ods .rtf .ppt .pptx .md .rst .tex .htm .html .xml .json .yaml .yml .toml .ini .cfg "
    ".png .jpg .jpeg .gif .bmp .tif .tiff .svg .heic .fig .mp3 .m4a .aac .ogg .opus .wma .mp4 .mov .avi "
    ".py .pyc .ipynb .m .r .c .h .ino .sh .bat .exe .dll .lnk .url .db .pkl .zip .gz .tar .7z .rar "
    ".tdms_index .bak .tmp .part .crdownload"
)
_DOCUMENTS = ("readme", "license", "licence", "copying", "makefile")

# First bytes that settle the format whatever the name says, and that format's suffix.
_SIGNATURES = {
    b"MATLAB 5.0 MAT": ".mat",
    b"MATLAB 7.3 MAT": ".mat",
    b"\x89HDF": ".h5",
    b"\x93NUMPY": ".npy",
    b"RIFF": ".wav",
    b"fLaC": ".flac",
    b"TDSm": ".tdms",
    b"LabVIEW Measurement": ".lvm",
    b"\xd0\xcf\x11\xe0": ".xls",
}


def can_be_recording(name: str) -> bool:
    """False for a file whose name shows it to be a document, a picture, a program or an archive."""
    path = PurePath(name.lower())
    return path.suffix not in _NO_RECORDINGS.split() and path.name not in _DOCUMENTS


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
    kind, module = _FORMATS[_true_suffix(file)]
    read = import_module(f"{__name__}.{module}").read
    try:
        tables = read(file)
    except (InputError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except EOFError:
        raise InputError(f"{file.name} is cut short: it ends before the data that it announces.") from None
    except MemoryError:
        raise InputError(f"{file.name} does not fit in this computer's memory.") from None
    except BaseException as error:  # libraries fail on damaged files in every way, Rust panics included
        raise InputError(
            f"{file.name} cannot be read as {kind}: it is damaged, cut short or something else."
        ) from error
    return find_channels(file.name, tables)


def _true_suffix(file: InputFile) -> str:
    if not can_be_recording("file" + file.suffix):
        raise InputError(f"{file.name} is no kind of recording that can be read: those are {', '.join(SUFFIXES)}.")
    start = file.start(32)
    for signature, suffix in _SIGNATURES.items():
        if start.startswith(signature):
            return suffix
    if start.startswith(b"PK\x03\x04"):
        return ".npz" if file.suffix in (".npz", ".npy") else ".xlsx"
    # Loggers name their text .xls so that Excel opens it.
    return file.suffix if file.suffix in _FORMATS and file.suffix != ".xls" else ".txt"
