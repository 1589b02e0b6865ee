"""Which words and numbers of the proposed classes tell states apart, and which only tell recordings apart.

The healthy recordings settle most of it: what their names carry cannot be the kind or the size of a fault.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.names import exactness, part_named, tidy

MOST_NUMBERED_CLASSES = 12  # fault_1 to fault_50 are recordings
_LAST_NUMBER = re.compile(r"(?P<head>.*?)(?P<gap>[ _#-]*)(?P<number>\d+(?:[.,]\d+)?)")
_FIRST_NUMBER = re.compile(r"(?i)^\d+[ _.-]+(?=[^\W\d_])(?!(?:mils?|mm|[uµ]m|in|inch)(?![a-z]))")
_SPEED = re.compile(r"(?<![\d.,])[1-9]\d{2,4}(?![^ _-])")
_CLASS_WORD = re.compile(r"(?i)(?:fault|defect|class|label|type|state|condition|case|level|severity|stage|故障)$")


@dataclass
class Labels:
    """Names on their way to being classes."""

    now: dict[str, str]  # by the name as it was
    counted: bool  # something that is gone tells the recordings of a class apart, so no running number is left
    doubtful: bool = False  # a number may count recordings or name a class
    speeds: set[int] = field(default_factory=set)  # numbers that were taken out, and look like shaft speeds

    @property
    def distinct(self) -> set[str]:
        return set(self.now.values())

    def change(self, changes: dict[str, str]) -> None:
        self.now = {name: changes.get(label, label) for name, label in self.now.items()}


def without_numbering(names: set[str], *, of_files: bool) -> Labels:
    """Files are expected to be numbered. A folder gathers files already, so its number needs a reason to go."""
    labels = Labels({name: name for name in names}, counted=not of_files)
    if not names or (of_files and _one_series(labels)):
        return labels
    if of_files:
        labels.change({label: _FIRST_NUMBER.sub("", label) for label in names})
        labels.counted = labels.distinct != names and not all(map(_LAST_NUMBER.fullmatch, labels.distinct))
    while _drop_speeds(labels) or _drop_last_number(labels) or _drop_shared_word(labels):
        pass
    return labels


def _is_healthy(label: str) -> bool:
    return part_named(label) == HEALTHY


def _counts(numbers: set[float]) -> bool:
    return max(numbers) - min(numbers) == len(numbers) - 1


def _one_series(labels: Labels) -> bool:
    """Names that differ only in their numbers are one class, unless their word says that it numbers classes."""
    words = {tidy(re.sub(r"\d+", "", label)) for label in sorted(labels.distinct)}
    word = min(words)
    if len({each.casefold() for each in words}) > 1 or _CLASS_WORD.search(word) or exactness(word):
        return False
    series = defaultdict(set)
    for found in filter(None, map(_LAST_NUMBER.fullmatch, labels.distinct)):
        series[found["head"]].add(found["number"].lstrip("0"))
    restarts = all(numbers & {"", "1"} for numbers in series.values())  # 0_1, 0_2, 1_1
    labels.doubtful = 1 < len(series) <= MOST_NUMBERED_CLASSES and len(series) < len(labels.now) and restarts
    labels.change(dict.fromkeys(labels.distinct, word))
    return True


def _drop_speeds(labels: Labels) -> bool:
    """A large number that every name has, and that several classes share, as in B_800, B_1000 and N_800."""
    found = {label: _SPEED.findall(label) for label in labels.distinct}
    if any(len(numbers) != 1 for numbers in found.values()):
        return False
    rests = {label: tidy(_SPEED.sub("", label)) for label in found}
    classes = defaultdict(set)
    for label, (number,) in found.items():
        classes[int(number)].add(re.sub(r"[\d\W_]", "", rests[label]))
    if len(classes) < 2 or _counts(set(classes)) or all(len(each) < 2 for each in classes.values()):
        return False
    labels.speeds = set(classes)
    labels.doubtful |= any(map(exactness, found)) and not any(map(_is_healthy, found))  # they may be sizes
    labels.counted |= all(label.endswith(number) for label, (number,) in found.items())
    labels.change(rests)
    return True


def _drop_last_number(labels: Labels) -> bool:
    kinds = defaultdict(list)  # healthy_1 says nothing of fault1 or of inner_1.5
    for found in filter(None, map(_LAST_NUMBER.fullmatch, sorted(labels.distinct))):
        if found["head"]:
            kinds[bool(found["gap"]), found["number"].isdigit()].append(found)
    for (apart, whole), numbered in sorted(kinds.items(), reverse=True):
        series = defaultdict(set)
        for found in numbered:
            series[found["head"].casefold()].add(float(found["number"].replace(",", ".")))
        healthy = {number for head in filter(_is_healthy, series) for number in series[head]}
        others = [numbers for head, numbers in series.items() if not _is_healthy(head)]
        longest = max(series.values(), key=len)
        if healthy - {0} or (healthy and all(0 in numbers for numbers in others)):
            drop = True
        elif not whole or any(found["head"].casefold() in series for found in kinds.get((apart, False), ())):
            drop = False  # a size, as in inner_1 and inner_1.5
        elif labels.counted:
            drop = False
            every = apart and len(numbered) == len(labels.distinct) > len(series) > 1  # B_20, B_30 and N_20
            labels.doubtful |= every and not any(map(exactness, series))
        elif len(longest) > MOST_NUMBERED_CLASSES or series.keys() & {each.casefold() for each in labels.distinct}:
            drop = True
        elif any(_CLASS_WORD.search(head) for head in series):
            drop = False
        elif len(longest) == 1:
            drop = apart or max(map(max, series.values())) < 3
        else:
            counting = all(map(_counts, series.values())) and not healthy
            all_numbered = all(label[-1:].isdigit() for label in labels.distinct)
            sizes = not counting and any(map(exactness, series)) and min(longest) > 1
            drop = not sizes and (apart or all_numbered)
            labels.doubtful |= (sizes and apart and not healthy) or (not sizes and not drop)
        if drop:
            labels.change({found.string: found["head"] for found in numbered})
            labels.counted = True
            return True
    return False


def _drop_shared_word(labels: Labels) -> bool:
    """A first or last word in which healthy names differ, or which they share with some faults: `pumpA_healthy`."""
    for ends in (r"(?P<word>[^ _-]+)[ _-]+(?P<rest>.+)", r"(?P<rest>.+?)[ _-]+(?P<word>[^ _-]+)"):
        split = [re.fullmatch(ends, label) for label in labels.distinct]
        loose = [found for found in split if found and exactness(found["rest"]) and not exactness(found["word"])]
        healthy = {found["word"] for found in loose if _is_healthy(found.string) and _is_healthy(found["rest"])}
        faulty = {found["word"] for found in loose if not _is_healthy(found.string)}
        if len(healthy) > 1 or (healthy & faulty and len(faulty) > 1):
            labels.change({found.string: found["rest"] for found in loose})
            return True
    return False
