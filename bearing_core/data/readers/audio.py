"""WAV, FLAC and the other lossless sound formats. Integer samples are scaled so that full scale is 1."""

import re

import soundfile

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.variables import as_column

_UNKNOWN_LENGTH = 0x7FFF0000  # a recorder that streams its output announces this much or more


def read(source: InputFile) -> list[RawContents]:
    with source.open() as stream, soundfile.SoundFile(stream) as sound:
        # libsndfile reads a truncated file without complaint, but for this line in its log.
        lengths = re.search(r"^data : (\d+) \(should be (\d+)\)", sound.extra_info, re.MULTILINE)
        if lengths and int(lengths[2]) < int(lengths[1]) < _UNKNOWN_LENGTH:
            raise EOFError
        source.reserve(sound.frames * sound.channels)
        samples, rate = sound.read(sound.frames, always_2d=True), float(sound.samplerate)
    return [RawContents([as_column(f"channel {number}", values, rate) for number, values in enumerate(samples.T, 1)])]
