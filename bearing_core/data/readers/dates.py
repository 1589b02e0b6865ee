"""The moment that a text or a Unix time names."""

import re
from datetime import UTC, datetime, timedelta

from dateutil import parser

_EARLIEST_YEAR = 1990  # a clock that was never set starts in 1904, 1970 or 1980
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MOMENT = re.compile(
    rf"(?<![\d.])(?:(?P<iso>\d{{4}}[-/.]\d\d?[-/.]\d\d?)|(?P<dotted>\d\d?\.\d\d?\.(?:\d\d){{1,2}})"
    rf"|\d\d?[-/]\d\d?[-/](?:\d\d){{1,2}}|\d\d?[- ]{_MONTH}[- ](?:\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}})"
    r"(?P<between>\D{1,30})(?P<time>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?(?:z\b|[+-]\d\d:?\d\d\b)?)",
    re.IGNORECASE,
)


def find_moment(text: str) -> datetime | None:
    """The first date that is followed by a time of day. None where day and month could be swapped."""
    if not (found := _MOMENT.search(text)):
        return None
    spelt = f"{text[found.start() : found.start('between')]} {found['time'].replace(',', '.')}"
    orders = (False,) if found["iso"] else (True,) if found["dotted"] else (False, True)
    try:
        moments = {parser.parse(spelt, dayfirst=dayfirst) for dayfirst in orders}
        moment = moments.pop()
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    return moment if not moments and moment.year >= _EARLIEST_YEAR else None


def from_unix(seconds: float) -> datetime | None:
    """The moment in UTC, if the number is a Unix time from 2001 to 2096."""
    return datetime(1970, 1, 1) + timedelta(seconds=seconds) if 1e9 < seconds < 4e9 else None
