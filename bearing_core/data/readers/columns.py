"""From the columns that a reader found to signal channels, each with its rate, unit and shaft speed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bearing_core.data.readers.contents import Channel, FileContents, RawContents
from bearing_core.data.readers.facts import Statements, in_rpm, nearest
from bearing_core.data.readers.labels import Fact, split_unit
from bearing_core.data.readers.roles import Role, direction, join_clock, roles_of
from bearing_core.data.readers.timing import Timing, read_timing
from bearing_core.data.units import SPEED, TIME, normalise_unit
from bearing_core.errors import InputError
from bearing_core.wording import counted

_RATES_AGREE = 2e-3
_ROUGH_RATES_AGREE = 0.03
_CLOCKS_AGREE = 1.05
_STEADY = 0.05  # of the speed: load alone slows an induction motor by nearly as much
_SPEED_STRETCHES = 20


def find_channels(name: str, raw_tables: list[RawContents]) -> FileContents:
    tables = [_Table(raw) for raw in raw_tables]
    channels = [table.describe(signal) for table in tables for signal in table.signals]
    notes = [note for table in tables for note in table.notes]
    set_aside = tuple(name for table in tables for name in table.set_aside)
    if not channels:
        raise _no_signal(name, notes)
    started = next((table.started for table in tables if table.started), None)
    return FileContents(name, tuple(_named_apart(channels)), tuple(dict.fromkeys(notes)), started, set_aside)


def _no_signal(name: str, notes: list[str]) -> InputError:
    if any(Role.SPECTRUM.value in note for note in notes):
        return InputError(f"{name} holds a spectrum, not a waveform: export the signal over time instead.")
    reasons = "; ".join([note.rstrip(".") for note in notes if Role.EMPTY.value not in note][:4])
    return InputError(f"{name} holds no signal" + (f" ({reasons})." if reasons else "."))


class _Table:
    """The roles of one table's columns, and what those that are no signal say about those that are."""

    def __init__(self, raw: RawContents) -> None:
        self.raw, self.notes, self.flaws, self.facts = raw, list(raw.notes), list(raw.flaws), list(raw.facts)
        columns = [
            replace(column, unit=normalise_unit(column.unit) or split_unit(column.name)[1])
            for column in join_clock(raw.columns)
        ]
        roles = roles_of(columns)
        self.signals = [column for column in columns if roles[column] is Role.SIGNAL]
        self.names = [signal.name for signal in self.signals]
        self.set_aside = [column.name for column in columns if roles[column] is not Role.SIGNAL]
        if raw.empty_row and self.signals and not {Role.TIME, Role.INDEX} & set(roles.values()):
            doubt = "with no time column it could be a missing sample or a spacer"
            raise InputError(f"{raw.empty_row} is blank, and {doubt}: delete it, or write NaN there.")
        self.order = [column for column in columns if roles[column] in (Role.SIGNAL, Role.TIME)]
        self.timings: dict[Channel, Timing] = {}
        self.skips: dict[int, str] = {}
        self.measured_speeds: set[str] = set()
        for column, role in roles.items():
            if role is not Role.SIGNAL:
                self.notes.append(f"{raw.prefix + column.name!r} is set aside: it {role.value}.")
            if role is Role.TIME:
                self.timings[column] = _timing(column)
            elif role is Role.INDEX:
                self._add_index(column)
            elif role is Role.CONSTANT:
                self.facts.append(Fact(column.name, float(np.nanmax(column.samples)), column.unit))
            elif role is Role.SPEED:
                self._add_speed(column)
        self.stated = Statements(self.facts)
        self.started = next((timing.started for timing in self.timings.values() if timing.started), self.stated.started)

    def _add_index(self, column: Channel) -> None:
        steps = np.diff(column.samples)
        skips = np.flatnonzero(steps > 1)
        if 0 < len(skips) < np.count_nonzero(steps == 1):
            self.skips[len(column.samples)] = (
                f"The count in {column.name!r} has {counted(len(skips), 'gap')}, first after "
                f"{column.samples[skips[0]]:.0f}; the samples on either side are joined."
            )

    def _add_speed(self, column: Channel) -> None:
        speeds = np.abs(column.samples[np.isfinite(column.samples)])
        usual, low, high = float(np.median(speeds)), speeds.min(), speeds.max()
        # Medians of stretches show a run-up, but not a tachometer's noise.
        stretches = np.array_split(speeds, min(_SPEED_STRETCHES, len(speeds)))
        if high - low > _STEADY * usual and np.ptp([np.median(part) for part in stretches]) > _STEADY * usual:
            self.flaws.append(
                f"The shaft speed is not steady, so none is taken from {column.name!r}: it runs from {low:,.4g} to "
                f"{high:,.4g}. Fault frequencies smear; use a stretch at one speed."
            )
            return
        self.facts.append(Fact(column.name, in_rpm(column.name, usual, column.unit) or 0, "rpm"))
        if low < high:
            self.measured_speeds.add(column.name)

    def _clocks_of(self, signal: Channel) -> list[Channel]:
        """The time columns that may belong to a signal: first those that give a rate, with the fewest flaws."""
        clocks = [clock for clock in self.timings if len(clock.samples) == len(signal.samples)]
        struct = signal.name.rpartition(".")[0]
        adjoin = any(one in clocks and other in clocks for one, other in pairwise(self.order))
        if own := [clock for clock in clocks if struct and clock.name.rpartition(".")[0] == struct]:
            clocks = own
        elif self.order[0] in clocks and self.order[-1] not in clocks and not adjoin:
            clocks = [column for column in self.order[: self.order.index(signal)] if column in clocks][-1:]
        return sorted(clocks, key=lambda clock: (not self.timings[clock].rate, len(self.timings[clock].flaws)))

    def describe(self, signal: Channel) -> Channel:
        stated = Fact("", signal.rate) if signal.rate else nearest(self.stated.rates, signal.name, self.names)
        speed, unit = (nearest(facts, signal.name, self.names) for facts in (self.stated.speeds, self.stated.units))
        # In a signal's name, '10 s' or '1797 rpm' describes the test.
        own_unit = None if signal.unit in TIME or signal.unit in SPEED else signal.unit
        channel = Channel(
            self.raw.prefix + signal.name,
            signal.samples,
            stated.value if stated else None,
            own_unit or (unit.value if unit else None),
            speed.value if speed else None,
            (*signal.flaws, *self.flaws),
            rate_is_stated=stated is not None,
            rpm_is_stated=speed is not None and speed.name not in self.measured_speeds,
            rate_doubt=self.stated.doubt,
        )
        origin = repr(stated.name) if stated and stated.name else "the file's header"
        clocks = self._clocks_of(signal)
        if (rates := [rate for clock in clocks if (rate := self.timings[clock].rate)]) and (
            max(rates) > _CLOCKS_AGREE * min(rates)
        ):
            disagreement = f"its time columns disagree, from {min(rates):,g} to {max(rates):,g} Hz"
            channel = replace(channel, rate_doubt=disagreement)
        elif clocks:
            channel = self._timed(channel, clocks[0], origin)
            origin = origin if channel.rate_is_stated else f"the column {clocks[0].name!r}"
        elif len(signal.samples) in self.skips:
            channel = replace(channel, flaws=(*channel.flaws, self.skips[len(signal.samples)]))
        if channel.rate:
            verb = "states" if channel.rate_is_stated else "suggests"
            self.notes.append(f"{origin[0].upper()}{origin[1:]} {verb} a rate of {channel.rate:,g} Hz.")
        elif channel.rate_doubt:
            self.notes.append(f"The sampling rate is unclear: {channel.rate_doubt}.")
        if speed:
            self.notes.append(f"Shaft speed taken from {speed.name!r}: {speed.value:,g} rpm.")
        return channel

    def _timed(self, channel: Channel, clock: Channel, origin: str) -> Channel:
        """A channel in the order of its times, with their rate unless they agree with the one stated."""
        samples, flaws, rate, timing = channel.samples, list(channel.flaws), channel.rate, self.timings[clock]
        if not np.isfinite(clock.samples[-1]):
            timed = len(samples) - int(np.isfinite(clock.samples)[::-1].argmax())
            if np.isfinite(samples[timed:]).any():
                flaws.append(f"Left out for having no time: the last {counted(len(samples) - timed, 'row')}.")
            samples = samples[:timed]
        if direction(clock.samples) < 0:
            samples = samples[::-1].copy()
            self.notes.append(f"The rows are reversed, since {clock.name!r} runs from last to first.")
        if rate and not timing.rate:
            timing = _timing(clock, rate)
        flaws += timing.flaws
        tolerance = _ROUGH_RATES_AGREE if timing.is_rough else _RATES_AGREE
        if timing.rate and not (rate and abs(timing.rate / rate - 1) <= tolerance):
            if rate:
                flaws.append(f"The times give {timing.rate:,g} Hz, which is used, but {origin} says {rate:,g} Hz.")
            channel = replace(channel, rate=timing.rate, rate_is_stated=False)
        return replace(channel, samples=samples, flaws=tuple(flaws), rate_doubt=timing.doubt or channel.rate_doubt)


def _timing(clock: Channel, stated_rate: float | None = None) -> Timing:
    return read_timing(clock.name, clock.samples[:: direction(clock.samples)], clock.unit, stated_rate)


def _named_apart(channels: list[Channel]) -> Iterator[Channel]:
    seen: Counter[str] = Counter()
    for channel in channels:
        seen[channel.name] += 1
        yield replace(channel, name=f"{channel.name} #{seen[channel.name]}") if seen[channel.name] > 1 else channel
