"""What folder and file names suggest: a class, a speed, a load, and the part of the bearing that a class is about."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from bearing_core.data.public.catalogue import HEALTHY

_PART_WORDS = {
    HEALTHY: "healthy|normal|baseline|good|undamaged|正常|健康",
    "inner": "inner|innerrace|ir|irf|bpfi|内圈",
    "outer": "outer|outerrace|or(?! [a-z]{3})|orf|bpfo|外圈",
    "ball": "ball(?! bearing)|roller(?! bearing)|bsf|滚动体",
    "cage": "cage|ftf|保持架",
}
_CONDITION = r"(?i)(?<![\d.])(\d+(?:\.\d+)?)[ _-]?{}(?![a-z])"
_ANY_CONDITION = _CONDITION.format("(?:rpm|hp|k?hz)")
_DAY = r"(?:19|20)\d\d[_.-]?[01]\d[_.-]?[0-3]\d|[0-3]\d[.-][0-3]\d[.-](?:19|20)\d\d"
# What tells apart the files of one class: a date and time, a numbered run, or a leading number.
_OCCASION = (
    rf"(?i)(?<!\d)(?:{_DAY})(?:[T _-]?\d\d(?:[_.:-]?\d\d){{1,2}})?(?!\d)"
    r"|(?<![a-z])(?:run|take|trial|rep|part|test|day)[ _-]?\d+|[ _-]+copy\b"
    r"|^\d+[ _-]+(?!(?:mils?|mm|[uµ]m|in|inch)(?![a-z]))"
)
_COUNTER = r"(?:\(\d+\)|\d+)$"


def part_named(label: str) -> str | None:
    """Healthy, inner, outer, ball or cage, if a class's name speaks of just one of them."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label).lower()
    if re.search(r"\b(not|no|non|un)\b", words):
        return None
    named = [part for part, spelled in _PART_WORDS.items() if re.search(rf"(?<![a-z])({spelled})(?![a-z])", words)]
    return named[0] if len(named) == 1 else None


def number_before(unit: str, name: str) -> float | None:
    """The 900 in `inner_900rpm.csv`, for the unit rpm."""
    found = re.findall(_CONDITION.format(unit), name)
    return float(found[-1]) if found else None


def propose_classes(names: Sequence[str]) -> dict[str, str]:
    """A class per file: from the level of its path that speaks of bearing parts, or else the first that differs."""
    paths = [PurePosixPath(name) for name in names]
    bare = [_less(_ANY_CONDITION, path.stem) for path in paths]
    stems = [_less(_COUNTER, _less_occasion(stem)) for stem in bare]
    levels = [
        [path.parts[depth] if depth < len(path.parts) - 1 else stem for path, stem in zip(paths, stems, strict=True)]
        for depth in range(max((len(path.parts) for path in paths), default=1))
    ]
    differing = [level for level in levels if len(set(level)) > 1]
    telling = [level for level in differing if len(set(map(part_named, set(level))) - {None}) > 1]
    unconditioned = [level for level in differing if not all(re.fullmatch(_ANY_CONDITION, name) for name in level)]
    spellings: dict[str, str] = {}
    classes = [spellings.setdefault(name.casefold(), name) for name in [*telling, *unconditioned, bare][0]]
    return dict(zip(names, classes, strict=True))


def _less_occasion(stem: str) -> str:
    """With no other word, as in `test1_02`, the occasion is all that can name the class."""
    rest = _less(_OCCASION, stem)
    return rest if any(map(str.isalpha, rest)) else stem


def _less(pattern: str, stem: str) -> str:
    """A name without what the pattern matches, unless that is all of it."""
    return re.sub(r"([ _-])[ _-]+", r"\1", re.sub(pattern, "", stem)).strip(" _-.") or stem
