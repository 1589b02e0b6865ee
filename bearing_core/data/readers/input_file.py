"""A file on disk or in memory, and the limit on what it may unpack to."""

import codecs
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, BinaryIO

from bearing_core.arrays import positive
from bearing_core.errors import InputError

# Ten minutes at 51.2 kHz take 1.6 GB as two columns of text at full precision.
DEFAULT_LIMIT = 2_000_000_000
MAX_CHANNELS = 1024
BLOCK_BYTES = 1 << 22
_KEPT_START = 128


class InputFile:
    def __init__(self, source: str | os.PathLike[str] | bytes, name: str | None, limit: int) -> None:
        self.limit = positive(limit, "The size limit")
        self._numbers, self._start = 0, b""
        self._origin = Path(source) if isinstance(source, str | os.PathLike) else bytes(source)
        if isinstance(self._origin, Path) and not self._origin.is_file():
            raise InputError(f"There is no file at {str(self._origin)!r}.")
        self.name = name or getattr(self._origin, "name", "")
        if not self.name:
            raise InputError("A file given as bytes needs its name, such as 'pump.csv', to tell its type.")
        self.size = self._origin.stat().st_size if isinstance(self._origin, Path) else len(self._origin)
        self.suffix = (getattr(self._origin, "suffix", "") or Path(self.name).suffix).lower()
        if not self.size:
            raise InputError(f"{self.name} is empty.")
        if self.size > self.limit:
            raise InputError(f"{self.name} takes {_size(self.size)}, more than the limit of {_size(self.limit)}.")

    def open(self) -> BinaryIO:
        if isinstance(self._origin, bytes):
            return io.BytesIO(self._origin)
        try:
            return self._origin.open("rb")
        except OSError as error:
            raise InputError(f"{self.name} cannot be opened: {error.strerror}.") from None

    def start(self, length: int) -> bytes:
        if len(self._start) >= length:
            return self._start[:length]
        with self.open() as stream:
            start = stream.read(length)
        self._start = start[:_KEPT_START]
        return start

    def blocks(self) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole lines that each end in a line feed."""
        import webencodings

        encoding = webencodings.decode(self.start(3), "utf-8")[1].name
        with self.open() as raw:
            # Arrow parses UTF-8 as it is, and copies of the text would cost a tenth of the time.
            stream: IO[Any] = raw if encoding == "utf-8" else io.TextIOWrapper(raw, encoding, errors="replace")
            while piece := stream.read(min(BLOCK_BYTES, self.size)) + stream.readline():
                block = (piece.encode() if isinstance(piece, str) else piece).removeprefix(codecs.BOM_UTF8)
                if b"\0" in block:
                    raise InputError(f"{self.name} is not plain text: save it as CSV in UTF-8.")
                if b"\r" in block:
                    block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                yield block if block.endswith(b"\n") else block + b"\n"

    def text(self) -> Iterator[str]:
        return (block.decode(errors="replace") for block in self.blocks())

    def check_unpacked(self, size: float) -> None:
        if size > self.limit:
            raise InputError(f"{self.name} unpacks to {_size(size)} or more, past the limit of {_size(self.limit)}.")

    def reserve(self, numbers: int) -> None:
        """Count numbers that are about to be unpacked, at eight bytes each, against the limit."""
        self._numbers += numbers
        self.check_unpacked(8 * self._numbers)

    def check_channels(self, count: int) -> None:
        if count > MAX_CHANNELS:
            raise InputError(
                f"{self.name} holds {count:,} or more separate series, past the limit of {MAX_CHANNELS:,}: "
                "save each channel as one column."
            )


def _size(size: float) -> str:
    unit, scale = next((pair for pair in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)) if size >= pair[1]), ("bytes", 1))
    return f"{size / scale:,.5g} {unit}"
