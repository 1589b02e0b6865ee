"""What a reader finds in a file, what is understood of it, and the recording taken from that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bearing_core.arrays import Floats, positive
from bearing_core.data.quality import find_flaws
from bearing_core.data.readers.labels import Fact, split_unit
from bearing_core.data.recording import RATE_TOLERANCE, Recording
from bearing_core.errors import InputError

MAX_MISSING = 0.05


class RateNeeded(InputError):
    """The file does not settle the sampling rate, so the user must give it."""


class ChannelNeeded(InputError):
    """The user must choose one of `channels`."""

    def __init__(self, message: str, channels: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.channels = tuple(channels)


@dataclass(frozen=True, eq=False)
class Channel:
    """One series of numbers. A missing sample is NaN here, and is filled in only in a `Recording`."""

    name: str
    samples: Floats
    rate: float | None = None
    unit: str | None = None
    rpm: float | None = None
    flaws: tuple[str, ...] = ()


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
    rate_doubt: str | None = None  # why a time column or a stated rate could not be used

    @property
    def rpm(self) -> float | None:
        """The shaft speed, if the file gives just one."""
        speeds = {channel.rpm for channel in self.channels} - {None}
        return speeds.pop() if len(speeds) == 1 else None

    def recording(self, rate: float | None = None, channel: str | int | None = None) -> Recording:
        """One channel, chosen by name in any letter case or by position from 0. `rate` wins over the file's."""
        chosen = self._choose(channel)
        flaws = list(chosen.flaws)
        if rate is None:
            if chosen.rate is None:
                doubt = f" ({self.rate_doubt})" if self.rate_doubt else ""
                raise RateNeeded(f"{self.name} does not state its sampling rate{doubt}: give the rate in Hz.")
            rate = chosen.rate
        rate = positive(rate, "The sampling rate")
        if chosen.rate and abs(rate / chosen.rate - 1) > 10 * RATE_TOLERANCE:
            flaws.append(f"The rate given, {rate:,g} Hz, is used, but the file says {chosen.rate:,g} Hz.")
        samples, filled = self._complete(chosen)
        flaws += [*filled, *find_flaws(samples, rate)]
        return Recording(samples, rate, self.name, chosen.name, chosen.unit, chosen.rpm, tuple(flaws))

    def _choose(self, wanted: str | int | None) -> Channel:
        names = [channel.name for channel in self.channels]
        listed = ", ".join(map(repr, names[:12])) + (f" and {len(names) - 12:,} more" if len(names) > 12 else "")
        if wanted is None:
            if len(names) == 1:
                return self.channels[0]
            raise ChannelNeeded(f"{self.name} has {len(names):,} channels: choose one of {listed}.", names)
        if isinstance(wanted, str):
            key = wanted.strip().casefold()
            for matches in (
                lambda name: name == wanted,
                lambda name: name.casefold() == key,
                lambda name: split_unit(name)[0].casefold() == key,
                lambda name: not key.isdigit() and key in re.split(r"[\s._:]+", split_unit(name)[0].casefold()),
            ):
                if len(found := [channel for channel in self.channels if matches(channel.name)]) == 1:
                    return found[0]
        if str(wanted) in (positions := [str(position) for position in range(len(names))]):
            return self.channels[positions.index(str(wanted))]
        raise ChannelNeeded(
            f"{self.name} has no one channel {wanted!r}: choose one of {listed}, or its position from 0.", names
        )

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
