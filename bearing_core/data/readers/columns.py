"""From the columns that a reader found to signal channels, each with its rate, unit and shaft speed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bearing_core.data.readers.contents import Channel, FileContents, RawContents
from bearing_core.data.readers.facts import Statements, in_rpm, nearest
from bearing_core.data.readers.labels import Fact, split_unit
from bearing_core.data.readers.roles import Role, direction, join_clock, role_of
from bearing_core.data.readers.timing import Timing, read_timing
from bearing_core.data.units import SPEED, TIME, normalise_unit
from bearing_core.errors import InputError

_RATES_AGREE = 2e-3
_CLOCKS_AGREE = 1.05


def understand(name: str, raw_tables: list[RawContents]) -> FileContents:
    tables = [_Table(raw) for raw in raw_tables]
    channels = [table.describe(signal) for table in tables for signal in table.signals]
    notes = [note for table in tables for note in table.notes]
    set_aside = tuple(name for table in tables for name in table.set_aside)
    doubt = next((table.doubt for table in tables if table.doubt), None)
    if not channels:
        reasons = "; ".join([note.rstrip(".") for note in notes if Role.EMPTY.value not in note][:4])
        raise InputError(f"{name} holds no signal" + (f" ({reasons})." if reasons else "."))
    if doubt and not all(channel.rate for channel in channels):
        notes.append(f"The sampling rate is unclear: {doubt}.")
    return FileContents(name, tuple(_named_apart(channels)), tuple(dict.fromkeys(notes)), doubt, None, set_aside)


class _Table:
    """The roles of one table's columns, and what those that are no signal say about those that are."""

    def __init__(self, raw: RawContents) -> None:
        self.raw = raw
        self.notes = list(raw.notes)
        columns = [
            replace(column, unit=normalise_unit(column.unit) or split_unit(column.name)[1])
            for column in join_clock(raw.columns)
        ]
        roles = {column: role_of(column) for column in columns}
        if Role.SIGNAL not in roles.values():
            # A coarsely quantised signal also seldom changes, but unlike a speed it keeps coming back.
            roles |= {c: Role.SIGNAL for c in columns if roles[c] is Role.HELD and np.nanmin(c.samples) <= 0}
        self.signals = [column for column in columns if roles[column] is Role.SIGNAL]
        self.names = [signal.name for signal in self.signals]
        self.set_aside = [column.name for column in columns if roles[column] is not Role.SIGNAL]
        self.varying = {column.name for column in columns if roles[column] is Role.SPEED and np.ptp(column.samples)}
        if raw.empty_row and self.signals and not {Role.TIME, Role.INDEX} & set(roles.values()):
            doubt = "with no time column it could be a missing sample or a spacer"
            raise InputError(f"{raw.empty_row} is blank, and {doubt}: delete it, or write NaN there.")
        self.order = [column for column in columns if roles[column] in (Role.SIGNAL, Role.TIME)]
        self.timings: dict[Channel, Timing] = {}
        self.skips: dict[int, str] = {}
        facts = list(raw.facts)
        for column, role in roles.items():
            if role is Role.SIGNAL:
                continue
            self.notes.append(f"{raw.prefix + column.name!r} is set aside: it {role.value}.")
            if role is Role.TIME:
                self.timings[column] = read_timing(column)
            elif role is Role.INDEX:
                self._add_index(column)
            elif role is Role.CONSTANT:
                facts.append(Fact(column.name, float(np.nanmax(column.samples)), column.unit))
            elif role is Role.SPEED:
                speed = abs(float(np.nanmedian(column.samples)))
                facts.append(Fact(column.name, in_rpm(column.name, speed, column.unit) or 0, "rpm"))
        self.stated = Statements(facts)
        self.doubt = next((timing.doubt for timing in self.timings.values() if timing.doubt), self.stated.doubt)

    def _clock_of(self, signal: Channel) -> Channel | None:
        """The time column that belongs to a signal: of several, one that gives a rate, with the fewest flaws."""
        clocks = [clock for clock in self.timings if len(clock.samples) == len(signal.samples)]
        struct = signal.name.rpartition(".")[0]
        adjoin = any(one in clocks and other in clocks for one, other in pairwise(self.order))
        if own := [clock for clock in clocks if struct and clock.name.rpartition(".")[0] == struct]:
            clocks = own
        elif self.order[0] in clocks and self.order[-1] not in clocks and not adjoin:
            clocks = [column for column in self.order[: self.order.index(signal)] if column in clocks][-1:]
        rates = [rate for clock in clocks if (rate := self.timings[clock].rate)]
        if rates and max(rates) > _CLOCKS_AGREE * min(rates):
            self.doubt = f"its time columns disagree, from {min(rates):,g} to {max(rates):,g} Hz"
            return None
        faults = {clock: (not self.timings[clock].rate, len(self.timings[clock].flaws)) for clock in clocks}
        return min(faults, key=faults.__getitem__, default=None)

    def _add_index(self, column: Channel) -> None:
        steps = np.diff(column.samples)
        skips = np.flatnonzero(steps > 1)
        if 0 < len(skips) < np.count_nonzero(steps == 1):
            self.skips[len(column.samples)] = (
                f"The count in {column.name!r} has {len(skips):,} gap(s), first after {column.samples[skips[0]]:.0f}; "
                "the samples on either side are joined."
            )

    def describe(self, signal: Channel) -> Channel:
        samples = signal.samples
        flaws = [*signal.flaws, *self.raw.flaws]
        stated = Fact("", signal.rate) if signal.rate else nearest(self.stated.rates, signal.name, self.names)
        rate, origin = stated and stated.value, repr(stated.name) if stated and stated.name else "the file's header"
        rate_is_stated = bool(rate)
        if clock := self._clock_of(signal):
            timing = self.timings[clock]
            timed = len(samples) - int(np.isfinite(clock.samples)[::-1].argmax())
            if timed < len(samples) and np.isfinite(signal.samples[timed:]).any():
                flaws.append(f"The last {len(samples) - timed:,} row(s) have no time, and are left out.")
            samples = samples[:timed]
            if direction(clock.samples) < 0:
                samples = samples[::-1].copy()
                self.notes.append(f"The rows are reversed, since {clock.name!r} runs from last to first.")
            if rate and not timing.rate:
                timing = read_timing(clock, rate)
            flaws += timing.flaws
            if timing.rate and not (rate and abs(timing.rate / rate - 1) <= _RATES_AGREE):
                if rate:
                    flaws.append(f"The times give {timing.rate:,g} Hz, which is used, but {origin} says {rate:,g} Hz.")
                rate, origin, rate_is_stated = timing.rate, f"the column {clock.name!r}", False
        elif len(samples) in self.skips:
            flaws.append(self.skips[len(samples)])
        if rate:
            self.notes.append(f"Rate taken from {origin}: {rate:,g} Hz.")
        if speed := nearest(self.stated.speeds, signal.name, self.names):
            self.notes.append(f"Shaft speed taken from {speed.name!r}: {speed.value:,g} rpm.")
        unit = nearest(self.stated.units, signal.name, self.names)
        # In a signal's name, '10 s' or '1797 rpm' describes the test.
        own_unit = None if signal.unit in TIME or signal.unit in SPEED else signal.unit
        return Channel(
            self.raw.prefix + signal.name,
            samples,
            rate,
            own_unit or (unit.value if unit else None),
            speed.value if speed else None,
            tuple(flaws),
            rate_is_stated,
            speed is not None and speed.name not in self.varying,
        )


def _named_apart(channels: list[Channel]) -> Iterator[Channel]:
    seen: Counter[str] = Counter()
    for channel in channels:
        seen[channel.name] += 1
        yield replace(channel, name=f"{channel.name} #{seen[channel.name]}") if seen[channel.name] > 1 else channel
