"""Single cells of a table: numbers as people write them, clock times, and marks for a missing value."""

import csv
import math
import re
import unicodedata

WHITESPACE = " "
HEAD_LINES = 600  # from which a table's layout is judged
_BLANKS = ("", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "?", "1.#qnan", "1.#ind", "-1.#ind")
_SPREADSHEET_ERRORS = ("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
_OUT_OF_RANGE = ("∞", "infinity", "1.#inf", "over", "overflow", "overload", "ovf")
MISSING = {*_BLANKS, *_SPREADSHEET_ERRORS, *(sign + mark for sign in ("", "+", "-", "−") for mark in _OUT_OF_RANGE)}
# Only the time of day is taken from a timestamp, so the order of day and month never matters.
CLOCK = r"(?:^|[ T_])(?:(?P<hour>\d\d?):)?(?P<minute>\d\d?):(?P<second>\d\d(?:[.,]\d+)?)(?:$|[ Z+\-APap])"

_CLOCK = re.compile(CLOCK)
_TWO_READINGS = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'’ ]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[.'’ ]\d{3})+(?:,\d*)?"),
}


def split(line: str, delimiter: str) -> list[str]:
    if line == '""':  # how pandas and Python's csv module write a missing value that is alone on its line
        return ["NaN"]
    if delimiter == WHITESPACE:
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)] if '"' in line else line.split()
    if '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def number(cell: str, decimal: str) -> float | None:
    """The number in a cell, NaN for a mark of a missing value, or None for anything else."""
    if decimal == "." or "." not in cell:
        try:
            return None if "_" in cell else float(cell.replace(decimal, "."))
        except ValueError:
            pass
    if cell.casefold() in MISSING:
        return math.nan
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").removeprefix("'")
    if _GROUPED[decimal].fullmatch(plain):
        return float(re.sub(rf"[^\d+\-{decimal}]", "", plain).replace(decimal, "."))
    return number(plain, decimal) if plain != cell and len(cell) < 64 else None


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return cell.casefold() not in MISSING and (number(cell, ".") is not None or number(cell, ",") is not None)


def has_two_readings(cell: str) -> bool:
    """Whether a cell is like '1,234' or '1.234', whose mark may be decimal or may separate thousands."""
    return bool(_TWO_READINGS.fullmatch(cell))


def two_readings(cell: str) -> str:
    return f"holds {cell!r}, which could be {number(cell, '.'):g} or {number(cell, ','):g}"


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.search(cell))


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")
