"""National Instruments TDMS files."""

import logging
import os
import struct

from nptdms import TdmsChannel, TdmsFile
from nptdms.log import log_manager

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.roles import Role
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.data.readers.variables import as_column
from bearing_core.data.units import FREQUENCY, normalise_unit

_LEAD_IN = 28
_BIG_ENDIAN = 1 << 6


def read(source: InputFile) -> list[RawContents]:
    log_manager.set_level(logging.ERROR)  # its warnings are flaws here
    # Given a stream and not a path, npTDMS looks for no index file beside it.
    with source.open() as stream, TdmsFile.open(stream) as file:
        channels = [channel for group in file.groups() for channel in group.channels()]
        is_unfinished = file.file_status.incomplete_final_segment
        if not channels or (is_unfinished and not _was_never_closed(source)):
            raise EOFError
        source.check_channels(len(channels))
        source.reserve(sum(len(channel) for channel in channels))
        names_repeat = len({channel.name for channel in channels}) < len(channels)
        tables = []
        for group in file.groups():
            facts = [_fact(name, str(value)) for name, value in (file.properties | group.properties).items()]
            raw = RawContents(facts=facts, prefix=f"{group.name}: " if names_repeat else "")
            raw.flaws += ["The file was never closed, so the recording may end early."] if is_unfinished else []
            for channel in group.channels():
                _add_channel(channel, raw)
            tables.append(raw)
    return tables


def _add_channel(channel: TdmsChannel, raw: RawContents) -> None:
    properties = channel.properties
    axis_unit = normalise_unit(properties.get("wf_xunit_string"))
    if not len(channel) or channel.dtype.kind not in "fiuM" or axis_unit in FREQUENCY:
        role = Role.SPECTRUM if axis_unit in FREQUENCY else Role.EMPTY
        raw.notes.append(f"{channel.name!r} is set aside: it {role.value}.")
        return
    values, rate = channel[:], rate_from_step(float(properties.get("wf_increment", 0)), axis_unit)
    raw.columns.append(as_column(channel.name, values, rate, str(properties.get("unit_string", ""))))
    raw.facts.insert(0, Fact("start", str(values[0] if values.dtype.kind == "M" else properties.get("wf_start_time"))))


def _was_never_closed(source: InputFile) -> bool:
    """Whether the last segment has the length that a logger writes until it knows the real one."""
    with source.open() as stream:
        while len(lead_in := stream.read(_LEAD_IN)) == _LEAD_IN:
            (length,) = struct.unpack_from(">Q" if lead_in[4] & _BIG_ENDIAN else "<Q", lead_in, 12)
            if length >= source.size:
                return bool(length == 2**64 - 1)
            stream.seek(length, os.SEEK_CUR)
    return False


def _fact(name: str, text: str) -> Fact:
    value = cells.number(text, ".")
    # NI's condition-monitoring software stores the speed in rpm, as text.
    return Fact(name, text) if value is None else Fact(name, value, "rpm" if name == "NI_CM_Speed" else None)
