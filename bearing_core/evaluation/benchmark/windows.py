"""The tests that ask about single windows: those of `compare`, and shots from another rig."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

from bearing_core.data.dataset import Dataset, Source
from bearing_core.data.public.catalogue import HEALTHY
from bearing_core.data.user.names import part_named
from bearing_core.data.user.overlap import overlapping
from bearing_core.evaluation.benchmark.setting import Entry, Rules
from bearing_core.evaluation.draws import Fold, Split
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import Unavailable, Windows, grouped
from bearing_core.memo import SHARED, cached_property
from bearing_core.models import Method

Scores = dict[str, Any]  # plain numbers, text and lists, as JSON holds them
Steps = Generator[None, None, Scores]  # work that pauses often, so that a page can take turns


def true_part(source: Source) -> str | None:
    return source.location or (HEALTHY if part_named(source.label) == HEALTHY else None)


def check_apart(asked: Entry, teacher: Entry) -> None:
    """Two data sets are two rigs unless they share files, as CWRU's two ends do, or samples."""
    if asked.rig and teacher.rig:
        shared = asked.rig.path == teacher.rig.path if asked.rig.table else asked.rig is teacher.rig
    else:
        ours, theirs = ([e.dataset.original(s).samples for s in e.sources if e.dataset] for e in (asked, teacher))
        shared = any(first < len(ours) <= second for first, second in overlapping([*ours, *theirs]))
    if shared:
        raise Unavailable(f"{teacher.title} is no other rig: the two share recordings.")


@dataclass(frozen=True, eq=False)
class OtherRig(Experiment):
    """The `sources` of its data set give the shots, and the `related` recordings are asked about."""

    def __post_init__(self) -> None:
        """Its test is none of those that one data set can be given."""

    @cached_property
    def sources(self) -> list[Source]:
        return [*self.dataset.sources, *self.dataset.related]

    @cached_property
    def split(self) -> Split:
        windows = Windows(self.dataset, self.sources, lambda source: source.label)
        pools = tuple((windows.of(members),) for members in grouped(self.dataset.sources, lambda s: s.label).values())
        return replace(windows.split([Fold("", pools, windows.of(self.dataset.related))]), ways=self.ways)


def joined(asked: Entry, teacher: Entry) -> Dataset:
    """Both rigs at the lower rate and in its windows, with the parts that both have as the classes."""
    assert asked.dataset and teacher.dataset
    both = teacher.dataset, asked.dataset
    check_apart(asked, teacher)
    shared = set.intersection(*({true_part(source) for source in each.sources} for each in both)) - {None}
    if len(shared) < 2:
        raise Unavailable(f"Its classes and those of {teacher.title} name fewer than two of the same parts.")
    coarser = min(both, key=lambda each: (each.rate, not each.precut, each.window))
    if any(each.precut and (each.rate, each.window) != (coarser.rate, coarser.window) for each in both):
        raise Unavailable(f"With {teacher.title}, windows that came cut would have to be cut anew.")
    shots, queries = (
        tuple(replace(s, label=str(true_part(s)).capitalize()) for s in each.sources if true_part(s) in shared)
        for each in both
    )
    # What is computed from a user's recordings stays in their own memo.
    memo = next((each.memo for each in both if each.memo is not SHARED), SHARED)
    return replace(coarser, sources=shots, related=queries, resampled=True, options={}, memo=memo)


def window_scores(asked: Entry, teacher: Entry | None, test: str, method: Method, rules: Rules) -> Steps:
    """The accuracy and macro-F1 of each draw, in per cent."""
    assert asked.dataset
    kind, dataset = (OtherRig, joined(asked, teacher)) if teacher else (Experiment, asked.dataset)
    experiment = kind(dataset, test, seed=rules.seed, use_speed=rules.use_speed)
    if (rules.ways or 0) > len(experiment.split.classes):
        raise Unavailable(f"It has {len(experiment.split.classes)} classes, too few for {rules.ways} ways.")
    if rules.shots > experiment.split.max_shots:
        raise Unavailable(f"Its shortest class has windows for no more than {experiment.split.max_shots} shots.")
    experiment = replace(experiment, ways=rules.ways)
    if reason := experiment.why_not(method):
        raise Unavailable(reason)
    accuracy, macro_f1 = [], []
    for number in range(rules.draws):
        yield
        outcome = experiment.outcome(method, rules.shots, number)
        accuracy.append(outcome.accuracy)
        macro_f1.append(outcome.macro_f1)
    return {"accuracy": accuracy, "macro_f1": macro_f1, "chance": experiment.chance}
