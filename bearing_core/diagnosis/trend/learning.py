"""From a trend to a knowledge base, which then grows as the machine's history does."""

from dataclasses import replace
from itertools import count

from bearing_core.data.bearings import PART_TITLES
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.folders import own_dataset
from bearing_core.data.user.table import Details
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.trend.result import Trend
from bearing_core.diagnosis.trend.snapshots import line_name


def baseline_of(trend: Trend, line: str) -> KnowledgeBase:
    """The first recordings of a line, which were its baseline."""
    files = (point.read() for point in trend.lines[line] if point.in_baseline)
    healthy = [replace(file, details=Details(HEALTHY).over(file.details)) for file in files]
    dataset = own_dataset(healthy, name="baseline", title="The baseline")
    return KnowledgeBase.from_dataset(replace(dataset, simulated=trend.simulated))


def is_baseline_of(base: KnowledgeBase, trend: Trend, line: str) -> bool:
    """Whether all its healthy shots come from the first recordings of that line."""
    members = {(point.file, line_name(point.channel or "")) for point in trend.lines[line] if point.in_baseline}
    shots = base.healthy_shots
    return bool(shots) and all((shot.origin, line_name(shot.channel)) in members for shot in shots)


def new_class_name(base: KnowledgeBase, part: str | None) -> str:
    """The part's name, or else "Fault", with a number if the knowledge base has that class already."""
    name, taken = PART_TITLES.get(str(part), "Fault"), {label.casefold() for label in base.classes}
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(each for each in names if each.casefold() not in taken)
