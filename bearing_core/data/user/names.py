"""What one folder or file name says: a speed, a load, the state of a bearing, or just the occasion of a recording."""

import re
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache

from dateutil import parser

from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.readers.dates import from_unix

_PART_WORDS = {
    HEALTHY: "healthy?|normal|baseline|good|undamaged|intact|ok|no ?faults?|fault ?free|正常|健康",
    "inner": "inner|innerrace|ir|irf|bpfi|内圈",
    "outer": "outer|outerrace|or(?! [a-z]{3})|orf|bpfo|外圈",
    "ball": "ball(?! ?bearing)|roller(?! ?bearing)|rolling element(?! ?bearing)|bsf|滚动体",
    "cage": "cage|ftf|保持架",
}
# From the vaguest way to speak of a bearing's state to the most exact.
_STATE_WORDS = (
    r"fault[sy]?|bad|broken|damaged?|defect(?:s|ive)?|abnormal|anomal[a-z]+|unhealthy|fail(?:ed|ures?)|worn|nok|故障",
    r"crack(?:s|ed)?|pitting|spall[a-z]*|wear|corro[a-z]+|misalign[a-z]*|[ui][nm]balanced?|loose(?:ness)?|combined",
    "|".join(_PART_WORDS.values()),
)
VAGUE = 1
_FILLERS = "race|ring|only|data|(?:bearing|recording|file|run|sample|signal|state|condition)s?"

_MONTH = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|[a-z]{1,3}ber)?"
_YEAR = r"(?:19|20)\d\d"
_DAY = (
    rf"{_YEAR}[01]\d[0-3]\d|{_YEAR}(?P<mark>[_./-])[01]?\d(?P=mark)[0-3]?\d|[0-3]?\d[.-][0-3]?\d[.-]{_YEAR}"
    rf"|{_YEAR}-[01]\d|(?:\d\d?[ _.-]?)?{_MONTH}(?:[ _.-]?\d\d?,?)?[ _.-]?{_YEAR}"
)
_DATE = rf"(?i)(?<!\d)(?P<day>{_DAY})(?:[T _.-]?(?P<time>\d\d(?:[_.:-]?\d\d){{1,2}})Z?)?(?!\d|[ _-]?rpm(?![ _-]?\d))"
_AMOUNT = r"(?<!\d)\d+(?:[.,]\d+)?"
# What tells apart the recordings of one class: when and how they were taken.
_OCCASION = re.compile(
    rf"(?i){_AMOUNT}[ _-]?(?:rpm|hp|k?hz)(?![a-z]|\d\d\d)"
    rf"|(?<![a-z])(?:(?:rpm|hp|load|speed)[ _=-]?{_AMOUNT}"
    r"|(?:run|take|trial|rep|part|test|day|week|session|batch|fold|sensor|ch|channel)[ _-]?\d+"
    r"|(?:no|low|high|half|full|normal)[ _-]?(?:load|speed)"
    r"|(?:train(?:ing)?|test(?:ing)?|val(?:id|idation)?)(?:[ _-]?(?:set|data))?"
    rf"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening|copy|{_MONTH}(?:[ _-]?\d\d?)?"
    r"|\d\d?(?:[:h]\d\d(?:[:m]\d\ds?)?|(?:[.-]\d\d)* ?[ap]m))(?![a-z\d])|\(\d+\)$"
)
_UP_TO = r"(?:-|~|[ _-]?to[ _-]?)"
_WRITTEN_NUMBER = r"\d+(?:[.,'’]\d+)*"


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_-]", " ", name).lower()


def _has(spellings: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{spellings})(?![a-z])", words))


@lru_cache(4096)
def part_named(label: str) -> str | None:
    """Healthy, inner, outer, ball or cage, if a class's name speaks of just one of them."""
    words = _words(label)
    if re.search(r"\b(not|no|non|un)\b(?! (fault|load))", words):
        return None
    named = [part for part, spellings in _PART_WORDS.items() if _has(spellings, words)]
    return named[0] if len(named) == 1 else None


def is_only_healthy(classes: Collection[str]) -> bool:
    """Whether these classes make a baseline."""
    return [*map(part_named, classes)] == [HEALTHY]


@lru_cache(4096)
def exactness(name: str) -> int:
    """How exactly a name tells a bearing's state: 0 for `pump`, 1 for `faulty`, 2 for `cracked`, 3 for `inner`."""
    words = _words(name)
    return max((rank for rank, spellings in enumerate(_STATE_WORDS, 1) if _has(spellings, words)), default=0)


def is_only_a_state(name: str) -> bool:
    """True of `healthy`, `Inner race` or `faulty_data`, but not of `ball_mill`."""
    words = re.findall(r"[^\W\d]+", _words(name))
    return bool(exactness(name)) and all(exactness(word) or re.fullmatch(_FILLERS, word) for word in words)


def names_only_its_part(label: str) -> bool:
    """True of `Inner race`, but not of `inner 7 mil` or `inner light`, which also say a size."""
    return bool(part_named(label)) and is_only_a_state(label) and not any(map(str.isdigit, label))


def tidy(name: str) -> str:
    """Without the separators that are left over when words are taken out."""
    return re.sub(r"([ _.-])[ _.-]+", r"\1", re.sub(r"\(\s*\)", "", name)).strip(" _-.,")


def without_occasion(path: str) -> list[str]:
    """Each level of a path less dates, runs, speeds and the like, which may leave nothing of it."""
    levels = (_OCCASION.sub("", level) for level in re.sub(_DATE, "", path).split("/"))
    return [level if level in path.split("/") else tidy(level) for level in levels]


def moment_in(path: str, *, day_first: bool = True) -> datetime | None:
    """The last date in a path, with its time of day if it has one; or else a Unix time, in seconds or thousandths."""
    if not (dates := list(re.finditer(_DATE, path))):
        number = re.search(r"(?<![\d.])(\d{10})\.?(\d{3})?(?!\d)", path)
        return from_unix(float(f"{number[1]}.{number[2] or 0}")) if number else None
    day, numbers = dates[-1]["day"], [*map(int, re.findall(r"\d\d", dates[-1]["time"] or ""))]
    try:
        if iso := re.fullmatch(r"(\d{4})\D?(\d\d?)(?:\D?(\d\d?))?", day):
            date = datetime(int(iso[1]), int(iso[2]), int(iso[3] or 1))
        else:
            date = parser.parse(day.replace("_", " "), dayfirst=day_first, default=datetime(2000, 1, 1))
        return date.replace(**dict(zip(("hour", "minute", "second"), numbers, strict=False)), tzinfo=None)
    except (ValueError, OverflowError):
        return None


def speed_in(path: str) -> float | None:
    """The 900 of `inner_900rpm.csv` or `rpm900/inner.csv`. None if the name can be read in two ways."""
    return _amount_in(path, "rpm", least=10, usual=100, most=500_000)


def load_in(path: str) -> float | None:
    return _amount_in(path, "hp", least=0, usual=0, most=1000)


def _amount_in(path: str, unit: str, *, least: float, usual: float, most: float) -> float | None:
    """From the last level that has the unit. Of numbers on both sides of it, the one that touches it counts."""
    if unit not in path.lower():
        return None
    beside = re.compile(
        rf"(?i)(?:(?P<before>{_WRITTEN_NUMBER})(?P<gap>[ _-]?)|(?<![a-z])){unit}(?![a-z])"
        rf"(?=(?P<space>[ _=-]?)(?P<after>{_WRITTEN_NUMBER})(?![.,]?\d|[a-z])|)"
    )
    for level in reversed(re.sub(_DATE, "#", path).split("/")):
        amounts: set[float] = set()
        for found in beside.finditer(level):
            before, after = _value(found["before"]), _value(found["after"])
            lead, rest = level[: found.start()], level[found.end() :]
            if re.search(rf"(?i)\d{{3}}{_UP_TO}$", lead) or re.match(rf"(?i).?\d{{3,}}{_UP_TO}\d{{3}}", rest):
                return None
            if re.search(r"(?i)(?:(?<!\d)\d |[a-z]\d+,)\d{3}$", lead + (found["before"] or "")):
                return None  # in `1 797` and `run1,797` the 1 may be a thousand or a count
            sides = [
                (len(gap), amount)
                for gap, amount, low in (
                    (found["gap"], before, least),
                    (found["space"], after, usual if found["space"] else least),
                )
                if amount is not None and low <= amount <= most
            ]
            amounts |= {amount for gap, amount in sides if gap == min(sides)[0]}
        if amounts:
            return amounts.pop() if len(amounts) == 1 else None
    return None


def _value(written: str | None) -> float | None:
    """A mark before three last digits sets off thousands, as in 1,797: no one names a file to a thousandth."""
    if written and re.fullmatch(r"[1-9]\d?[.,'’]\d{3}", written):
        return float(re.sub(r"\D", "", written))
    if written and re.fullmatch(r"[1-9]\d?,\d{3}\.\d+", written):
        return float(written.replace(",", ""))
    return float(written.replace(",", ".")) if written and re.fullmatch(r"\d+(?:[.,]\d\d?)?", written) else None
