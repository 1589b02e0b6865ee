"""WAV, FLAC and the other lossless sound formats. Integer samples are scaled so that full scale is 1."""

import io
import re

import soundfile

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.variables import as_column

_DATA_LENGTH = r"^ *(?:data|SSND|Data Size|riff|Riff size) +: (\d+) \(should be (\d+)\)"
_UNKNOWN_LENGTH = 0x7FFF0000  # a recorder that streams its output announces this much or more


def read(source: InputFile) -> list[RawContents]:
    finished = _with_true_length(source)
    with finished or source.open() as stream, soundfile.SoundFile(stream) as sound:
        # libsndfile reads a truncated file without complaint, but for this line in its log.
        lengths = re.findall(_DATA_LENGTH, sound.extra_info, re.MULTILINE)
        if any(int(found) < int(announced) < _UNKNOWN_LENGTH for announced, found in lengths):
            raise EOFError
        source.reserve(sound.frames * sound.channels)
        samples, rate = sound.read(sound.frames, always_2d=True), float(sound.samplerate)
        facts = [Fact("start", sound.date)]
    columns = [as_column(f"channel {number}", values, rate) for number, values in enumerate(samples.T, 1)]
    flaws = ["The file's header was never finished, so the recording may end early."] if finished else []
    return [RawContents(columns, facts, flaws=flaws)]


def _with_true_length(source: InputFile) -> io.BytesIO | None:
    """A mended copy of a WAV file whose recorder stopped before it wrote down how many samples there are."""
    if source.start(4) != b"RIFF":
        return None
    with source.open() as stream:
        stream.seek(12)
        while len(chunk := stream.read(8)) == 8:
            start, size = stream.tell(), int.from_bytes(chunk[4:], "little")
            stream.seek(start + size + size % 2)
            if chunk.startswith(b"data"):
                # Only chunks and tags may follow the samples, and those start with their names.
                rest = stream.read(64)
                is_tag = re.match(rb"\0?(ID3|TAG|APE|[\w ]{4}...\0)", rest, re.DOTALL)
                if len(rest) < 64 or (size and (is_tag or not any(rest))):
                    return None
                mended = io.BytesIO(source.start(source.size))
                for position in (4, start - 4):
                    mended.getbuffer()[position : position + 4] = b"\xff" * 4
                return mended
    return None
