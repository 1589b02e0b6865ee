"""The sampling rate, shaft speed and unit that a file states in single named values."""

import re
from datetime import datetime

from bearing_core.data.readers import labels
from bearing_core.data.readers.dates import find_moment
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.timing import LONGEST_BARE_STEP, rate_from_step
from bearing_core.data.units import FREQUENCY, SPEED, TIME, normalise_unit

# Below these, a bare number could as well be in kHz or be the shaft's frequency.
_LOWEST_BARE_RATE = 100
_FASTEST_SHAFT_HZ = 500
_LONGEST_AXIS_STEP = 0.1  # seconds; an 'interval' of more is the time between recordings
_START_NAME = re.compile(r"(wf|recording|measurement|acquisition)?(start|started|recorded)?(at|date)?(time)?(stamp)?")


class Statements:
    def __init__(self, facts: list[Fact]) -> None:
        self.rates: list[Fact] = []
        self.speeds: list[Fact] = []
        self.units: list[Fact] = []
        self.doubt: str | None = None
        self.started: datetime | None = None
        keys = {labels.key(fact.name) for fact in facts}
        for name, value, unit in facts:
            if isinstance(value, str):
                if labels.key(name) in ("unit", "units") and (unit := normalise_unit(value)):
                    self.units.append(Fact(name, unit))
                elif _START_NAME.fullmatch(labels.key(name)):
                    self.started = self.started or find_moment(value)
            elif 0 < value < 1e12:
                self._add_number(name, float(value), unit or labels.split_unit(name)[1], keys)

    def _add_number(self, name: str, value: float, unit: str | None, keys: set[str]) -> None:
        key = labels.key(name)
        if key == "rate" and "sr" in keys and value < _FASTEST_SHAFT_HZ:  # the MFPT layout
            self.speeds.append(Fact(name, value * SPEED["Hz"]))
        elif labels.RATE_NAME.fullmatch(key) or (key == "rate" and not any(map(labels.RATE_NAME.fullmatch, keys))):
            if unit in FREQUENCY:
                self.rates.append(Fact(name, value * FREQUENCY[unit]))
            elif key.endswith("datarate"):
                return  # with no unit of frequency, it may be in bits a second
            elif unit is None and value >= (_FASTEST_SHAFT_HZ if key == "rate" else _LOWEST_BARE_RATE):
                self.rates.append(Fact(name, value))
            else:
                self.doubt = f"{name!r} is {value:g}, which need not be a sampling rate in Hz"
        elif labels.STEP_NAME.fullmatch(key) or labels.AXIS_STEP_NAME.fullmatch(key):
            if labels.AXIS_STEP_NAME.fullmatch(key) and value * TIME.get(unit or "s", 1) > _LONGEST_AXIS_STEP:
                return
            if unit in TIME or (unit is None and value <= LONGEST_BARE_STEP):
                if rate := rate_from_step(value, unit):
                    self.rates.append(Fact(name, rate))
            else:
                self.doubt = f"{name!r} is {value:g}, but in no known unit"
        elif rpm := in_rpm(name, value, unit):
            self.speeds.append(Fact(name, rpm))


def in_rpm(name: str, value: float, unit: str | None) -> float | None:
    """A value in rpm, if its name and unit show it to be a shaft speed."""
    key = labels.key(name)
    if unit == "rpm" or (unit is None and "rpm" in key):
        return value
    return value * SPEED[unit] if unit in SPEED and labels.SPEED_HINT.search(key) else None


def nearest(statements: list[Fact], channel: str, channels: list[str]) -> Fact | None:
    """The statement meant for one of `channels`: X099RPM for X099_DE_time, run2.fs for run2.x. None if unclear."""
    depths = {}
    for stated in statements:
        scope = re.sub(r"[^.\d]*$", "", stated.name)  # up to the last dot or digit
        # What belongs to no channel, as settings.fs or run.x_values.increment, serves the struct around it.
        while scope and not any(f"{other}.".startswith(scope) for other in channels):
            scope = re.sub(r"[^.]*\.?$", "", scope, count=1)
        if f"{channel}.".startswith(scope):
            depths[stated] = len(scope)
    deepest = max(depths.values(), default=0)
    best = [stated for stated, depth in depths.items() if depth == deepest]
    return best[0] if len({stated.value for stated in best}) == 1 else None
