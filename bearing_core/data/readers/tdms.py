"""National Instruments TDMS files."""

from collections.abc import Mapping
from typing import Any

from nptdms import TdmsFile

from bearing_core.data.readers.contents import RawContents
from bearing_core.data.readers.input_file import InputFile
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.timing import rate_from_step
from bearing_core.data.readers.variables import as_column
from bearing_core.data.units import TIME, normalise_unit


def read(source: InputFile) -> list[RawContents]:
    # Given a stream and not a path, npTDMS looks for no index file beside it.
    with source.open() as stream, TdmsFile.open(stream) as file:
        channels = [channel for group in file.groups() for channel in group.channels()]
        if file.file_status.incomplete_final_segment or not channels:
            raise source.cut_short()
        source.check_channels(len(channels))
        source.reserve(sum(len(channel) for channel in channels))
        names_repeat = len({channel.name for channel in channels}) < len(channels)
        tables = []
        for group in file.groups():
            facts = _facts({**file.properties, **group.properties})
            findings = RawContents(facts=facts, prefix=f"{group.name}: " if names_repeat else "")
            for channel in group.channels():
                if len(channel) and channel.dtype.kind in "fiuM":
                    unit = str(channel.properties.get("unit_string", ""))
                    findings.columns.append(as_column(channel.name, channel[:], _rate(channel.properties), unit))
                else:
                    findings.notes.append(f"{channel.name!r} is set aside: it holds no samples.")
            tables.append(findings)
    return tables


def _rate(properties: Mapping[str, Any]) -> float | None:
    unit = normalise_unit(properties.get("wf_xunit_string")) or "s"
    return rate_from_step(float(properties.get("wf_increment", 0)) * TIME.get(unit, 0))


def _facts(properties: Mapping[str, Any]) -> list[Fact]:
    facts = []
    for name, value in properties.items():
        try:
            # NI's condition-monitoring software stores the speed in rpm, as text.
            facts.append(Fact(name, float(str(value)), "rpm" if name == "NI_CM_Speed" else None))
        except ValueError:
            facts.append(Fact(name, str(value)))
    return facts
