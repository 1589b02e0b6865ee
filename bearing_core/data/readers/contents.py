"""What a reader finds in a file, what is understood of it, and the recording taken from that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from bearing_core.arrays import Floats, positive
from bearing_core.data.quality import find_flaws
from bearing_core.data.readers.choice import choose, meanings
from bearing_core.data.readers.labels import Fact
from bearing_core.data.recording import RATE_TOLERANCE, Recording
from bearing_core.errors import InputError

MAX_MISSING = 0.05


class RateNeeded(InputError):
    """The file does not settle the sampling rate, so the user must give it."""


@dataclass(frozen=True, eq=False)
class Channel:
    """One series of numbers. A missing sample is NaN here, and is filled in only in a `Recording`."""

    name: str
    samples: Floats
    rate: float | None = None
    unit: str | None = None
    rpm: float | None = None
    flaws: tuple[str, ...] = ()
    rate_is_stated: bool = False  # outright, as in a header, and not inferred from times
    rpm_is_stated: bool = False  # as one value, and not as the median of a column that varies
    rate_doubt: str | None = None  # why a time column or a stated rate could not be used


@dataclass
class RawContents:
    """What a reader found in one table or file, before signals are told from time, counters and speed."""

    columns: list[Channel] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flaws: list[str] = field(default_factory=list)
    prefix: str = ""  # tells the channels of one sheet from those of another
    empty_row: str | None = None  # where a row between samples was blank


@dataclass(frozen=True, eq=False)
class FileContents:
    name: str
    channels: tuple[Channel, ...]
    notes: tuple[str, ...] = ()
    started: datetime | None = None  # without a time zone: in UTC if the file names one, otherwise as written
    set_aside: tuple[str, ...] = ()  # the columns that are no signal

    @property
    def rpm(self) -> float | None:
        """The shaft speed, if the file gives just one."""
        speeds = {channel.rpm for channel in self.channels} - {None}
        return speeds.pop() if len(speeds) == 1 else None

    def channel(self, wanted: str | int | None = None) -> Channel:
        """The channel meant by a name or part of one, or by an integer position from 0."""
        return self.channels[choose(wanted, [channel.name for channel in self.channels], self.name, self.set_aside)]

    def recording(self, rate: float | None = None, channel: str | int | None = None) -> Recording:
        """One channel, with its missing samples filled in and its flaws found. `rate` wins over the file's."""
        chosen = self.channel(channel)
        flaws = list(chosen.flaws)
        if rate is None:
            if chosen.rate is None:
                doubt = f" ({chosen.rate_doubt})" if chosen.rate_doubt else ""
                raise RateNeeded(f"{self.name} does not state its sampling rate{doubt}: give the rate in Hz.")
            rate = chosen.rate
        rate = positive(rate, "The sampling rate")
        if chosen.rate and abs(rate / chosen.rate - 1) > 10 * RATE_TOLERANCE:
            source = "the file says" if chosen.rate_is_stated else "its times suggest"
            flaws.append(f"The rate given, {rate:,g} Hz, is used, but {source} {chosen.rate:,g} Hz.")
        samples, filled = self._complete(chosen)
        flaws += [*filled, *find_flaws(samples, rate)]
        return Recording(samples, rate, self.name, chosen.name, chosen.unit, chosen.rpm, tuple(flaws))

    def _complete(self, channel: Channel) -> tuple[Floats, list[str]]:
        """The samples with missing ones filled in, so that none moves in time."""
        present = np.isfinite(channel.samples)
        if present.all():
            return channel.samples, []
        length = len(present) - int(present[::-1].argmax())
        samples, missing = channel.samples[:length].copy(), np.flatnonzero(~present[:length])
        flaws = []
        if len(missing):
            count = f"{len(missing):,} of {length:,} samples missing or infinite, first at sample {missing[0] + 1:,}"
            if len(missing) > max(1, MAX_MISSING * length):
                raise InputError(f"{channel.name!r} in {self.name} has {count}: too many to fill in.")
            known = np.flatnonzero(present)
            samples[missing] = np.interp(missing, known, samples[known])
            flaws.append(f"The signal has {count}; each is filled in from its neighbours, so time does not shift.")
        if length < len(present):
            flaws.append(f"The signal ends at sample {length:,} of {len(present):,}: the rest are missing.")
        return samples, flaws


def shared_channels(files: Sequence[FileContents]) -> list[str]:
    """What can be typed to choose a channel in all these files at once, such as 'DE' among CWRU's."""
    names = [[channel.name for channel in file.channels] for file in files]
    shared = []
    for name in names[0] if names else ():
        for option in (name, *re.findall(r"[^\W\d_]+", name)):
            found = [meanings(option, own, file.name, file.set_aside) for own, file in zip(names, files, strict=True)]
            if all(len(positions) == 1 for positions in found) and names[0][found[0][0]] == name:
                shared.append(option)
                break
    return shared
