"""Putting files in time order: by the time in their names or contents, or else by their numbering."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from bearing_core.data.user.archive import natural_order
from bearing_core.data.user.names import moment_in
from bearing_core.wording import some

Times = list[datetime | None]


class Order(NamedTuple):
    positions: list[int]
    times: Times  # of the files as they were given
    said: str


def as_given(count: int) -> Order:
    return Order(list(range(count)), [None] * count, "In the order given.")


def times_in_names(names: Sequence[str]) -> Times:
    """Where day and month could be swapped, the reading under which the files span less time is taken."""
    day_first = [moment_in(name) for name in names]
    if not any(re.search(r"(?<!\d)\d\d?-\d\d?-\d{4}", name) for name in names):
        return day_first

    def span(times: Times) -> float:
        known = list(filter(None, times))
        return (max(known) - min(known)).total_seconds() if known else 0

    return min(day_first, [moment_in(name, day_first=False) for name in names], key=span)


def put_in_order(names: Sequence[str], named: Times, recorded: Times) -> Order:
    """Times count if most files have one, and of two kinds the one that tells more files apart."""
    positions, by = _by_names(names)
    kinds = {"the time in their names": named, "the time in their contents": recorded}
    told_apart = {kind: len({*filter(None, times)}) for kind, times in kinds.items() if _usable(times)}
    if not told_apart:
        return Order(positions, [None] * len(names), f"In order of {by}, as the files give no times.")
    kind = max(told_apart, key=told_apart.__getitem__)
    times, keys = kinds[kind], {}
    latest = next(filter(None, (times[position] for position in positions)))
    for position in positions:
        keys[position] = latest = times[position] or latest
    said = f"In order of {kind}."
    if timeless := [names[position] for position in positions if not times[position]]:
        said += f" Placed by {by} for lack of a time: {some(timeless)}."
    return Order(sorted(positions, key=keys.__getitem__), times, said)


def _usable(times: Times) -> bool:
    known = list(filter(None, times))
    return 2 * len(known) > len(times) and len(set(known)) >= min(2, len(times))


def _by_names(names: Sequence[str]) -> tuple[list[int], str]:
    """Numbers come before words where they alone tell the files apart, as in ok_9 and noisy_10."""
    numbers = [tuple(map(int, re.findall(r"\d+", re.sub(r"\.[a-zA-Z]\w*$", "", name)))) for name in names]
    numbered = [each for each in numbers if each]
    is_numbered = 2 * len(numbered) > len(names)
    decides = is_numbered and len(set(numbered)) == len(numbered) and len(set(map(len, numbered))) == 1
    keys = [(not own, own if decides else (), natural_order(name)) for name, own in zip(names, numbers, strict=True)]
    return sorted(range(len(names)), key=keys.__getitem__), "their numbering" if is_numbered else "their names"
