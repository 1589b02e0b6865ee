"""The benchmark's tests, and its unit of work: one method on one data set under one test."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark import recordings
from bearing_core.evaluation.benchmark.setting import ALL, Entry, Rules
from bearing_core.evaluation.benchmark.windows import Scores, Steps, window_scores
from bearing_core.evaluation.splits import TESTS as WINDOW_TESTS
from bearing_core.evaluation.splits import Unavailable
from bearing_core.memo import SHARED, Memo, cached_property, digest
from bearing_core.models import Method

LOCATE = "locate_fault"  # stands for the method where there is none


@dataclass(frozen=True)
class Test:
    title: str
    about: str
    of_windows: bool = False
    two_rigs: bool = False
    rounds: Callable[[Entry, Entry | None, Rules], list[recordings.Round]] | None = None  # for a knowledge base
    by_default: bool = True

    @property
    def takes_methods(self) -> bool:
        return self.of_windows or bool(self.rounds)


TESTS = {
    **{name: Test(test.title, test.about, of_windows=True) for name, test in WINDOW_TESTS.items()},
    "other-rig": Test(
        "Another rig",
        "Shots come from each other rig in turn, and the classes are the parts that both rigs have.",
        of_windows=True,
        two_rigs=True,
    ),
    "whole-recordings": Test(
        "Whole recordings",
        "A knowledge base learns from one recording per class at one speed and load, for each in turn, and diagnoses "
        "the recordings of the others.",
        rounds=recordings.other_conditions,
    ),
    "whole-unseen-bearing": Test(
        "Whole recordings of an unseen bearing",
        "A knowledge base learns at one speed and load with one fault size left out, for each in turn, and diagnoses "
        "the bearings of that size at the others.",
        rounds=recordings.unseen_bearings,
        by_default=False,
    ),
    "whole-other-rig": Test(
        "Whole recordings of another rig",
        "The knowledge base of each other rig diagnoses this rig's recordings. Any class that it names is wrong.",
        two_rigs=True,
        rounds=recordings.other_rig,
        by_default=False,
    ),
    "no-machine": Test(
        "Simulated noise and standstill",
        "The rig's knowledge base diagnoses simulated noise and a simulated stopped machine. Any answer is wrong.",
        rounds=recordings.no_machine,
        by_default=False,
    ),
    "no-examples": Test(
        "No examples",
        "Envelope analysis names the part from the shaft speed and the bearing's geometry alone. It never says "
        "“healthy”, so silence is its best answer on a sound bearing. Rotor faults count as sound bearings.",
    ),
}
DEFAULT_TESTS = tuple(name for name, test in TESTS.items() if test.by_default)


def chosen_tests(tests: str | Iterable[str] | None) -> list[str]:
    given = DEFAULT_TESTS if tests is None else tests.split(",") if isinstance(tests, str) else tests
    names = [str(name).strip().lower() for name in given]
    if not names or (unknown := [name for name in names if name not in (*TESTS, ALL)]):
        problem = f"There is no test {unknown[0]!r}" if names else "No test is given"
        raise InputError(f"{problem}; choose from {ALL}, {', '.join(TESTS)}.")
    return [name for name in TESTS if name in names or ALL in names]


@dataclass(frozen=True, eq=False)
class Cell:
    entry: Entry
    test: str
    method: Method | None
    rules: Rules
    teacher: Entry | None = None  # the rig that gives the shots, if that is another

    @property
    def entries(self) -> list[Entry]:
        return [self.entry, *filter(None, [self.teacher])]

    @cached_property
    def key(self) -> str:
        """All that its scores depend on, and no rule that its test does not heed."""
        if TESTS[self.test].of_windows:
            rules = replace(self.rules, geometry=False, speed_error=0)
        else:
            rules = replace(self.rules, shots=1, ways=None, draws=1)
        return digest(([entry.key for entry in self.entries], self.test, self.method and self.method.key, rules))

    @property
    def memo(self) -> Memo:
        """A user's own, if any of their data takes part."""
        return next((e.dataset.memo for e in self.entries if e.dataset and e.dataset.memo is not SHARED), SHARED)

    def steps(self) -> Steps:
        """Ends with the scores, or with why the test is "unavailable", or with how it "failed"."""
        test = TESTS[self.test]
        try:
            if not self.method:
                return (yield from recordings.location_counts(self.entry, self.rules))
            if test.rounds:
                rounds = test.rounds(self.entry, self.teacher, self.rules)
                return (yield from recordings.diagnosis_counts(rounds, self.method, self.rules))
            return (yield from window_scores(self.entry, self.teacher, self.test, self.method, self.rules))
        except Unavailable as reason:
            return {"unavailable": str(reason).removeprefix(f"The test “{test.title}” is unavailable. ")}
        except InputError as error:
            return {"failed": str(error)}

    def scores(self) -> Scores:
        steps = self.steps()
        while True:
            try:
                next(steps)
            except StopIteration as end:
                return end.value


def plan(entries: Sequence[Entry], tests: Sequence[str], methods: Sequence[Method], rules: Rules) -> list[Cell]:
    with_classes = [entry for entry in entries if entry.dataset]
    cells = []
    for entry in entries:
        for name in tests:
            if not TESTS[name].takes_methods:
                cells.append(Cell(entry, name, None, rules))
            elif entry.dataset:
                others = [other for other in with_classes if other is not entry]
                teachers: Sequence[Entry | None] = others if TESTS[name].two_rigs else [None]
                cells += [Cell(entry, name, method, rules, teacher) for teacher in teachers for method in methods]
    return cells
