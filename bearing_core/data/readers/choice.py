"""Which channel a user means. Where two ordinary readings of what they typed differ, they are asked."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from bearing_core.data.readers.labels import split_unit
from bearing_core.errors import InputError
from bearing_core.wording import some

_MOST_LISTED = 12


class ChannelNeeded(InputError):
    """The user must choose one of `channels`."""

    def __init__(self, message: str, channels: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.channels = tuple(channels)


def choose(wanted: str | int | None, names: Sequence[str], file: str, set_aside: Sequence[str] = ()) -> int:
    """The position of the one channel that is meant. `set_aside` names the file's columns that are no signal."""
    found = meanings(wanted, names, file, set_aside)
    if len(found) == 1:
        return found[0]
    quoted = [repr(name) for name in names]
    listed = some(quoted, _MOST_LISTED)
    if wanted is None:
        raise ChannelNeeded(f"{file} has {len(names):,} channels: choose one of {listed}.", names)
    if found:
        options = some([quoted[position] for position in found], _MOST_LISTED, " or ")
        raise ChannelNeeded(f"In {file}, channel {wanted!r} could mean {options}: give the whole name.", names)
    raise ChannelNeeded(f"{file} has no signal channel {wanted!r}: choose one of {listed}.", names)


def meanings(wanted: str | int | None, names: Sequence[str], file: str, set_aside: Sequence[str] = ()) -> list[int]:
    """The positions of all the channels that could be meant."""
    positions = range(len(names))
    if not isinstance(wanted, str):
        return [position for position in positions if wanted is None or wanted == position]
    typed = wanted.strip()
    # A dead sensor 'x' that was set aside must not be answered with 'gyro x'.
    for spelling in (str, str.casefold, lambda name: split_unit(name)[0].casefold(), words):
        found = [position for position in positions if spelling(names[position]) == spelling(typed)]
        is_set_aside = any(spelling(name) == spelling(typed) for name in set_aside)
        if spelling(typed) and (found or (is_set_aside and not typed.isdecimal())):
            return [position for position in found if split_unit(typed)[1] in (None, split_unit(names[position])[1])]
    if ordinal := re.fullmatch(r"(?i)(\d{1,9})(st|nd|rd|th)", typed):
        return [position for position in positions if position + 1 == int(ordinal[1])]
    if not re.match(r"\w", typed):
        return []
    phrase = f" {' '.join(words(typed))} "
    named = [position for position in positions if phrase in f" {' '.join(words(names[position]))} "]
    if re.fullmatch(r"\d{1,9}", typed):
        # Names that count from 0 themselves, as 'ai0' and 'ai1' do, leave no doubt.
        counted = [] if named == [int(typed)] else [int(typed) - 1, int(typed)]
        return [position for position in positions if position in named or position in counted]
    # CWRU's 99.mat holds X098_DE_time beside its own X099_DE_time.
    own = [position for position in named if _record_numbers(names[position]) & _record_numbers(PurePath(file).stem)]
    return own or named


def words(name: str) -> list[str]:
    """A name's words and numbers, without its unit, letter case and leading zeros."""
    return re.findall(r"[^\W\d_]+|[1-9]\d*|0(?!\d)", (split_unit(name)[0] or name).casefold())


def _record_numbers(name: str) -> set[int]:
    """The number that makes up a file's whole name, or that leads a variable's as in X099_DE_time."""
    return {int(number) for number in re.findall(r"^X?(\d{2,9})(?:_|$)", name)}
