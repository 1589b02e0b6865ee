"""What a paper is made of, and one run of its experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats, Ints
from bearing_core.data.loading import load_dataset
from bearing_core.evaluation.experiment import Experiment, Outcome
from bearing_core.evaluation.scores import Cell, Comparison
from bearing_core.memo import cached_property
from bearing_core.models import Method

HOLDS, PARTLY, FAILS = ("Holds", "Partly", "Does not hold")


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    caption: str
    digits: int | Mapping[str, int] = 1


@dataclass(frozen=True)
class ClaimResult:
    verdict: str
    evidence: str


@dataclass(frozen=True)
class Claim:
    topic: str
    text: str
    check: Callable[["Rerun"], ClaimResult]


@dataclass(frozen=True)
class Exhibit:
    """One of a paper's tables or figures. `cells` are the methods whose draws it needs."""

    name: str
    title: str
    tables: Callable[["Rerun"], list[Table]]
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Setup:
    """A departure from the published data. With fewer `windows` per class, half of them are the shots."""

    title: str
    one_rate: bool = False
    windows: int | None = None


AS_PUBLISHED = Setup("Mixed rates")


@dataclass(frozen=True, eq=False)
class Paper:
    """`setups` start with the published one, and the last two differ only in the healthy recording's rate."""

    name: str
    title: str
    citation: str
    about: str
    dataset: str
    setups: tuple[Setup, ...]
    published: Mapping[Cell, tuple[float, ...]]
    headline: Cell
    exhibits: tuple[Exhibit, ...]
    claims: tuple[Claim, ...]

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(dict.fromkeys(cell for exhibit in self.exhibits for cell in exhibit.cells))

    def published_accuracy(self, cell: Cell) -> float:
        return round(float(np.mean(self.published.get(cell, np.nan))), 9)


@dataclass(frozen=True, eq=False)
class Plan:
    """A paper's experiment under one setup, before any draw."""

    paper: Paper
    setup: Setup = AS_PUBLISHED
    seed: int = 0

    @cached_property
    def experiment(self) -> Experiment:
        published = load_dataset(self.paper.dataset)
        dataset = replace(
            published, resampled=self.setup.one_rate, max_windows=self.setup.windows or published.max_windows
        )
        return Experiment(dataset, seed=self.seed)

    def here(self, cell: Cell) -> Cell:
        """The paper's method with as many of its shots as this setup allows."""
        method, shots = cell
        return method, min(shots, self.experiment.dataset.max_windows // 2)

    def job(self, cells: Sequence[Cell]) -> tuple[Experiment, list[Cell]]:
        return self.experiment, [self.here(cell) for cell in cells]

    def run(self, cells: Sequence[Cell], comparison: Comparison) -> "Rerun":
        """The draws that every cell has reached so far, so that unfinished results still pair up."""
        outcomes = {cell: comparison.outcomes.get(self.here(cell), []) for cell in cells}
        draws = min(map(len, outcomes.values()))
        return Rerun(self, draws, {cell: done[:draws] for cell, done in outcomes.items()})


@dataclass(frozen=True, eq=False)
class Rerun:
    """The results of a plan, under the paper's own cells."""

    plan: Plan
    draws: int
    outcomes: dict[Cell, list[Outcome]] = field(default_factory=dict)

    @property
    def paper(self) -> Paper:
        return self.plan.paper

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiment

    @property
    def classes(self) -> tuple[str, ...]:
        return self.experiment.dataset.classes

    def accuracies(self, cell: Cell) -> Floats:
        """Rounded, so that two draws with as many mistakes tie."""
        return np.round([outcome.accuracy for outcome in self.outcomes[cell]], 9)

    def class_accuracies(self, cell: Cell) -> Floats:
        return np.array([outcome.class_accuracy for outcome in self.outcomes[cell]])

    def features(self, method: Method) -> dict[str, Floats]:
        """The stateless features of each class's windows."""
        features, labels = self.experiment.features(method), self.experiment.dataset.labels
        return {name: features[labels == name] for name in self.classes}

    def shots(self, count: int, number: int = 0) -> Ints:
        """The windows that one draw learns from, class by class."""
        (draw,) = self.experiment.split.draw(count, seed=self.plan.seed, number=number)
        return draw.references

    @cached_property
    def claim_results(self) -> list[tuple[Claim, ClaimResult]]:
        return [(claim, claim.check(self)) for claim in self.paper.claims]
