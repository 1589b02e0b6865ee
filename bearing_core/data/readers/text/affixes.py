"""Text that every row repeats around its numbers, as in '10:00:00.004 -> [X: 0.11 g, Y: 0.22 g]'."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bearing_core.data.readers.text import cells
from bearing_core.data.units import ACCELERATION, TIME, known_unit

_CELL_UNITS = {*TIME, *ACCELERATION, "V", "mV", "rpm"}
# A terminal's timestamp, which is not followed by the table's own delimiter.
_STAMP = re.compile(
    r"^\[?((?:\d[\d/.-]{7,9}[ T])?\d\d?:\d\d:\d\d(?:[.,]\d+)?)"
    r"(?:\] *| *[-=]?> *|(?::| -)? +(?![+-]\d\d:?\d\d\b)(?=[+-]?\d|\w+ ?[:=]))",
    re.MULTILINE,
)
_BRACKETS = re.compile(r"(?<![^\s,;|])[\[({<]+|[\])}>]+(?=,? *$)", re.MULTILINE)
_AFTER_NUMBER = r'(?<=\d) ?({})(?![^\s,;|"])'
_BEFORE_NUMBER = r"""(?<![\w.])["']?({})(?:["']? *[:=] *(?!\d+:)| +(?=[+-]?\d+\.\d+[,;]))(?=[\d+.-]|nan|inf)"""
_ANY_UNIT = re.compile(_AFTER_NUMBER.format(r'(?![eE][+-]?\d)[^\W\d_][^\s,;|"]*'))
_ANY_LABEL = re.compile(_BEFORE_NUMBER.format(r"\$?[^\W\d](?:[\w()\[\]/^ ]|\.(?!\d)){0,40}?"))


@dataclass(frozen=True)
class Affixes:
    has_stamp: bool = False
    has_brackets: bool = False
    units: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()

    @classmethod
    def of(cls, line: str) -> "Affixes":
        has_stamp = bool(_STAMP.match(line))
        line = _STAMP.sub("", line)
        has_brackets = bool(re.match(r"\s*[\[({<].*[\])}>],? *$", line))
        line = cls(has_brackets=has_brackets).strip(line, "")
        units = tuple(unit for unit in _ANY_UNIT.findall(line) if known_unit(unit) in _CELL_UNITS)
        return cls(has_stamp, has_brackets, units, tuple(_ANY_LABEL.findall(cls(units=units).strip(line, ""))))

    def strip(self, text: str, delimiter: str | None) -> str:
        """The same lines with bare numbers. A timestamp becomes a column, or is dropped if there is no delimiter."""
        if self.has_stamp:
            stamp = r'"\1"' if delimiter == "," else r"\1"  # it may have a decimal comma
            text = _STAMP.sub(stamp + delimiter if delimiter else "", text)
        if self.has_brackets:
            text = _BRACKETS.sub("", text)
        for pattern, spellings in ((_AFTER_NUMBER, self.units), (_BEFORE_NUMBER, self.labels)):
            if spellings:
                text = re.sub(pattern.format(_any_of(spellings)), "", text)
        return text

    def by_column(self, line: str, delimiter: str) -> tuple[dict[int, str], dict[int, str]]:
        """The labels and the units in one row, by the columns that they belong to."""
        line = Affixes(self.has_stamp, self.has_brackets).strip(line, delimiter)
        inner = Affixes(units=self.units, labels=self.labels)
        labels, units = (
            {
                len(cells.split(inner.strip(line[: found.start()], delimiter) + "0", delimiter)) - 1: found[1]
                for found in (re.finditer(pattern.format(_any_of(spellings)), line) if spellings else ())
            }
            for pattern, spellings in ((_BEFORE_NUMBER, self.labels), (_AFTER_NUMBER, self.units))
        )
        return labels, units


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(spellings), key=len, reverse=True)))
