"""What a text table states outside its numbers: above them, under a name of its own, or beside the first rows."""

import re
from itertools import pairwise

from bearing_core.data.readers import labels
from bearing_core.data.readers.labels import Fact
from bearing_core.data.readers.text import cells
from bearing_core.data.readers.text.layout import Layout
from bearing_core.data.units import known_unit

_ROWS_WITH_NOTES = 30
_OTHER_DATE = re.compile(r"calib|export|print|modif|firmware|build|\bend|stop|expir", re.IGNORECASE)
_FACT = re.compile(
    r"(?P<name>[^\W\d][^\d:=,;\t|]{0,40}?)[\s:=,;|]+"
    r"(?P<value>\d+(?:[ ,.'\xa0]\d{3}(?!\d))*(?:[.,]\d+)?(?:[eE][+-]?\d+)?)"
    r"(?![\d:/-])[ \t,;]*(?P<unit>[^\W\d][\w/]*(?![\w/]|\s*[:=]))?"
)
_UNIT_FACT = re.compile(r"\W*(units?)(?: *[:=][\s,;]*| *[,;\t])([^,;\t]{1,40})[\s,;]*", re.IGNORECASE)


def stated_around(lines: list[str], length: int, layout: Layout) -> list[Fact]:
    """The facts in the first lines of a table, of which `length` are its header."""
    header = [line[:1000] for line in lines[:length]]
    facts = read_facts(header, layout)
    for upper, lower in pairwise(header):
        facts += stated_under(upper, lower, layout)
    if len(layout.used) < layout.width or any(
        layout.split(line)[layout.width :] for line in lines[length : length + 2]
    ):
        for line in lines[length : length + _ROWS_WITH_NOTES]:
            row = enumerate(layout.split(layout.tidy(line)))
            facts += read_facts([";".join("!" if place in layout.used else cell for place, cell in row)], layout)
    first_row = " ".join(layout.split(layout.tidy(lines[length][:1000]))) if layout.clocks and lines[length:] else ""
    above = " ".join(line for line in header if not _OTHER_DATE.search(line))
    return [*facts, Fact("start", first_row), Fact("start", above)]


def stated_under(upper: str, lower: str, layout: Layout) -> list[Fact]:
    """Settings in two rows, with each value under its name."""
    pairs = zip(layout.split(upper), layout.split(lower), strict=False)
    return read_facts([f"{name}: {value}" for name, value in pairs if labels.names_a_setting(name)], layout)


def read_facts(lines: list[str], layout: Layout) -> list[Fact]:
    facts = []
    for line in lines:
        line = line[:1000]
        if layout.delimiter == "," and not re.search(r"[:=] *\d", line):
            line = ";".join(cells.split(line, ","))
        line = line.replace('"', "")
        if stated_unit := _UNIT_FACT.fullmatch(line):
            facts.append(Fact(stated_unit[1], stated_unit[2]))
        for found in _FACT.finditer(line):
            text, unit = found["value"], known_unit(found["unit"] or "")
            if cells.has_two_readings(text) and layout.decimal in text and unit == "Hz":
                unit = None  # '25.600 Hz' is no safe evidence of 25.6 Hz
            if value := cells.number(text, layout.decimal) or cells.number(text, ".") or cells.number(text, ","):
                facts.append(Fact(found["name"].strip(), value, unit))
    return facts


def states_setting(line: str, layout: Layout) -> bool:
    return any(isinstance(fact.value, str) or labels.names_a_setting(fact.name) for fact in read_facts([line], layout))
