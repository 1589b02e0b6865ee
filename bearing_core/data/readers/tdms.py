"""National Instruments TDMS files."""

from nptdms import TdmsFile

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.data.readers.variables import as_column


def read(source: InputFile) -> list[RawContents]:
    # Given a stream and not a path, npTDMS looks for no index file beside it.
    with source.open() as stream, TdmsFile.open(stream) as file:
        channels = [channel for group in file.groups() for channel in group.channels()]
        if file.file_status.incomplete_final_segment or not channels:
            raise EOFError
        source.check_channels(len(channels))
        source.reserve(sum(len(channel) for channel in channels))
        names_repeat = len({channel.name for channel in channels}) < len(channels)
        tables = []
        for group in file.groups():
            facts = [_fact(name, str(value)) for name, value in (file.properties | group.properties).items()]
            raw = RawContents(facts=facts, prefix=f"{group.name}: " if names_repeat else "")
            for channel in group.channels():
                if len(channel) and channel.dtype.kind in "fiuM":
                    own = channel.properties
                    rate = rate_from_step(float(own.get("wf_increment", 0)), own.get("wf_xunit_string"))
                    raw.columns.append(as_column(channel.name, channel[:], rate, str(own.get("unit_string", ""))))
                else:
                    raw.notes.append(f"{channel.name!r} is set aside: it holds no samples.")
            tables.append(raw)
    return tables


def _fact(name: str, text: str) -> Fact:
    value = cells.number(text, ".")
    # NI's condition-monitoring software stores the speed in rpm, as text.
    return Fact(name, text) if value is None else Fact(name, value, "rpm" if name == "NI_CM_Speed" else None)
