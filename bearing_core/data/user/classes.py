"""Classes proposed from the paths of files, and the other ways in which those could be read.

Dates, runs, speeds and the like are taken out of every path. The class is then the level that tells the bearing's
state most exactly; failing that the folder; failing that the file's name, less its numbering.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.archive import natural_order
from bearing_core.data.user.names import VAGUE, exactness, is_only_a_state, part_named, without_occasion
from bearing_core.data.user.numbering import without_numbering
from bearing_core.data.user.pattern import details_by_pattern
from bearing_core.errors import InputError
from bearing_core.wording import some

UNNAMED = "recordings"
_KNOWN = 4  # more exact than any word


@dataclass(frozen=True)
class Interpretation:
    """One way to read the names. `pattern` says it outright."""

    pattern: str
    classes: dict[str, str]

    def __str__(self) -> str:
        speeds = ", with speeds" if "{rpm}" in self.pattern else ""
        return some(sorted(set(self.classes.values()), key=natural_order), 6) + speeds


@dataclass(frozen=True)
class Proposal:
    """The likeliest class of each file. If it is `doubtful`, the user must choose before anything is learnt."""

    classes: dict[str, str]
    readings: tuple[Interpretation, ...] = ()
    doubtful: bool = False
    remark: str | None = None

    @property
    def question(self) -> str | None:
        if not self.doubtful:
            return None
        choices = "".join(f"\n  --pattern '{reading.pattern}' gives {reading}" for reading in self.readings)
        if all(reading.classes != self.classes for reading in self.readings) and len(set(self.classes.values())) > 1:
            choices += f"\n  --classes '{','.join(dict.fromkeys(self.classes.values()))}' confirms these"
        return (
            "These names can be read in more than one way. Say which are the classes with a pattern (pattern= in "
            f"Python), or in recordings.csv.{choices}"
        )


def spelled_alike(labels: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """Labels that differ only in letter case are one class, spelled as it is `known`, or else as it came first."""
    known = list(known)
    spellings = {label.casefold(): label for label in reversed(known)}
    return [label if label in known else spellings.setdefault(label.casefold(), label) for label in labels]


def propose_classes(names: Sequence[str], known: Collection[str] = ()) -> Proposal:
    """`known` classes, of earlier files or of a knowledge base, are recognised at any level of a path."""
    if not names:
        return Proposal({})
    cleaned = [without_occasion(name.removesuffix(PurePosixPath(name).suffix)) for name in names]
    folders = [[level for level in path[:-1] if level] for path in cleaned]
    shared = folders[0][: _shared_levels(folders)]
    folders, stems = [path[len(shared) :] for path in folders], [path[-1] for path in cleaned]
    familiar = {label.casefold() for label in known}
    chosen, doubtful = _chosen_folders(folders, stems, familiar)

    picked = [folder or stem for folder, stem in zip(chosen, stems, strict=True)]
    by_folder = without_numbering(set(filter(None, chosen)), of_files=False)
    by_file = without_numbering(
        {name for folder, name in zip(chosen, picked, strict=True) if not folder}, of_files=True
    )
    recognised = [_familiar(name, familiar) for name in picked]
    labels = [
        label or (by_folder if folder else by_file).now[name]
        for folder, name, label in zip(chosen, picked, recognised, strict=True)
    ]
    doubtful |= (by_folder.doubtful or by_file.doubtful) and not all(recognised)

    # A folder that holds everything and is called just `healthy` or `inner` is the class, if nothing inside says more.
    states = [name for name in shared if name.casefold() in familiar or is_only_a_state(name)]
    holder = [UNNAMED, *shared, *states][-1]
    lone = len({label.casefold() for label in labels}) == 1
    plain = not any(exactness(label) or label.casefold() in familiar for label in labels)
    if states and plain and (lone or part_named(holder) == HEALTHY or (part_named(holder) and not any(chosen))):
        labels, doubtful = [holder] * len(labels), False
    elif all(part_named(label) == HEALTHY for label in labels):
        labels, doubtful = [labels[0]] * len(labels), False
    classes = dict(zip(names, spelled_alike((label or holder for label in labels), known), strict=True))

    speeds = by_folder.speeds or by_file.speeds
    readings = _readings(classes, speeds) if doubtful or speeds else ()
    remark = None
    if with_speeds := next((reading for reading in readings if "{rpm}" in reading.pattern), None):
        remark = (
            f"The numbers {some([str(speed) for speed in sorted(speeds)])} in the names are not taken for classes. "
            f"If they are shaft speeds, say so with the pattern {with_speeds.pattern}."
        )
    return Proposal(classes, readings, doubtful, remark)


def _shared_levels(paths: Iterable[Sequence[str]]) -> int:
    alike = [len({name.casefold() for name in level}) == 1 for level in zip(*paths, strict=False)]
    return [*alike, False].index(False)


def _familiar(name: str, familiar: Collection[str]) -> str | None:
    """The known class that a name is, perhaps with a running number."""
    return next((each for each in (name, re.sub(r"[ _-]+\d+$", "", name)) if each.casefold() in familiar), None)


def _has_letters(name: str) -> bool:
    return any(map(str.isalpha, name))


def _letters(name: str) -> str:
    return re.sub(r"[\d\W_]", "", name.casefold())


def _chosen_folders(
    folders: list[list[str]], stems: list[str], familiar: Collection[str]
) -> tuple[list[str | None], bool]:
    """For each file the folder that is its class, or None where its own name is; and whether that is in doubt."""

    def rank(name: str) -> int:
        return _KNOWN if _familiar(name, familiar) else exactness(name)

    # What lies under `faulty` are kinds of fault, unless the healthy recordings are divided too.
    divided = any(part_named(level) == HEALTHY for path in folders for level in path[:-1])
    if not divided:
        folders = [
            [*path[:-2], "_".join(path[-2:])] if path[1:] and path[-1].isdigit() and rank(path[-2]) == VAGUE else path
            for path in folders
        ]
    if len({worded for path in folders if (worded := tuple(filter(_has_letters, path)))}) > 1:
        folders = [list(filter(_has_letters, path)) or path for path in folders]
    best = [max(reversed(path), key=rank, default="") for path in folders]
    # A name that healthy recordings bear too, such as `outer_sensor`, tells no fault.
    neutral = {
        _letters(stem)
        for folder, stem in zip(best, stems, strict=True)
        if part_named(folder) == HEALTHY and part_named(stem) != HEALTHY
    }
    telling = ["" if exactness(stem) and _letters(stem) in neutral else stem for stem in stems]
    states = defaultdict(set)  # that the names of files tell, by folder
    for path, stem in zip(folders, telling, strict=True):
        if rank(stem):
            states[tuple(path)].add(part_named(stem) or _letters(stem))
    everywhere = {*map(part_named, best), *(state for each in states.values() for state in each)} - {None}
    all_healthy = all(part_named(stem) == HEALTHY for stem in stems)
    by_name = [
        rank(folder) <= VAGUE
        and rank(stem) > rank(folder)
        and (all_healthy or len(states[tuple(path)]) > 1 or (rank(stem) > VAGUE and len(everywhere) > 1))
        for path, folder, stem in zip(folders, best, telling, strict=True)
    ]
    if not any(by_name) and not any(map(rank, best)):
        return _plain_folders(folders, stems)

    told = [(path, folder) for path, folder in zip(folders, best, strict=True) if rank(folder)]
    height = Counter(len(path) - path.index(folder) for path, folder in told).most_common(1)[0][0] if told else 1
    leaves = defaultdict(set)
    for path in folders:
        for level in filter(rank, path):
            leaves[level].add(path[-1])
    named = {tuple(path) for path, own in zip(folders, by_name, strict=True) if own}
    chosen: list[str | None] = []
    for path, folder, own in zip(folders, best, by_name, strict=True):
        if own or not path or (not rank(folder) and tuple(path) in named):
            chosen.append(None)
        elif not rank(folder):
            chosen.append(path[-min(height, len(path))])
        else:
            chosen.append(path[-1] if rank(folder) == VAGUE and len(leaves[folder]) > 1 and not divided else folder)
    return chosen, False


def _plain_folders(folders: list[list[str]], stems: list[str]) -> tuple[list[str | None], bool]:
    """Where no name tells a state, the folder that holds a file is its class, unless another level could be."""
    paths = {tuple(level.casefold() for level in path) for path in folders if path}
    first = _shared_levels(paths) if len(paths) > 1 else 0
    if len(paths) == len({path[: first + 1] for path in paths}):
        words = defaultdict(set)
        for path, stem in zip(folders, stems, strict=True):
            words[tuple(path)].add(" ".join(re.findall(r"[^\W\d_]{3,}", stem.casefold())))
        everywhere = set.intersection(*words.values()) - {""}  # as in left/{new,old}.csv and right/{new,old}.csv
        crossed = len(words) > 1 and len(everywhere) > 1
        return [path[: first + 1][-1] if path else None for path in folders], crossed
    is_hierarchy = len({path[-1] for path in paths}) == len(paths) and len(set(map(len, paths))) > 1
    return [path[-1] if path else None for path in folders], not is_hierarchy


def _readings(classes: Mapping[str, str], speeds: set[int]) -> tuple[Interpretation, ...]:
    """A pattern for each different way to group the files, those that agree with the proposal first."""
    names, proposed = list(classes), _grouping(classes.values())
    readings: dict[tuple[tuple[int, ...], bool], Interpretation] = {}
    for pattern in _patterns(names[0], speeds):
        try:
            said = details_by_pattern(pattern, names)
        except InputError:
            continue
        labels = spelled_alike(str(details.label) for details in said.values())
        key = _grouping(labels), "{rpm}" in pattern
        # One class per file is no rival to the proposal.
        rival = "/" in pattern or len(set(labels)) < len(names)
        if len(labels) == len(names) and (key[0] == proposed or (rival and len(set(labels)) > 1)):
            readings.setdefault(key, Interpretation(pattern, dict(zip(names, labels, strict=True))))
    return tuple(readings[key] for key in sorted(readings, key=lambda key: key[0] != proposed))


def _grouping(labels: Iterable[str]) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(label, len(numbers)) for label in labels)


def _patterns(name: str, speeds: set[int]) -> Iterator[str]:
    """Those worth trying, from the folders outwards and then in the file's own name."""
    levels = name.removesuffix(PurePosixPath(name).suffix).split("/")[::-1][:5]
    for height in (*range(1, len(levels)), 0):
        level, below = levels[height], "/*" * height
        if speeds and (speed := re.search(rf"([ _-]?)(?<!\d)(?:{'|'.join(map(str, speeds))})(?!\d)([ _-]?)", level)):
            after = level[speed.end() :]
            rest = speed[2] + ("{n}" if after.isdigit() else "*" if after else "")
            yield (f"{{class}}{speed[1]}{{rpm}}{rest}" if speed.start() else f"{{rpm}}{speed[2]}{{class}}{{n}}") + below
        if height:
            yield from (f"{{class}}{below}", f"{{class}}{{n}}{below}")
        elif len(level) > 1 or len(levels) < 3:  # a.csv or 1.csv deep in folders names nothing
            yield from ("{class}{n}", "{class}", "{class}_*", "{class}{n}_*")
    if len(levels) > 2:
        yield "{class}/{class}/*"
