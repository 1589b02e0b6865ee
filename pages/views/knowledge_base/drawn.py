"""One knowledge base: its shots, the method fitted to them, and what it names."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.evaluation.draws import Draw
from bearing_core.memo import cached_property
from bearing_core.models import Method, Model
from pages.common.frame import Lab


@dataclass(frozen=True)
class Drawn:
    lab: Lab
    classifier: str
    shots: int
    fold: int

    @property
    def method(self) -> Method:
        return Method.of(self.lab.settings.features, self.classifier)

    @cached_property
    def as_drawn(self) -> Draw:
        settings = self.lab.settings
        return self.lab.experiment.split.draw(self.shots, seed=settings.seed, number=settings.draw - 1)[self.fold]

    @cached_property
    def pickable(self) -> Ints:
        return self.lab.experiment.split.pickable(self.as_drawn, self.fold)

    @cached_property
    def edits(self) -> tuple[int, ...]:
        """The windows that were added or removed by hand."""
        return tuple(np.intersect1d(self.pickable, np.array(self.lab.settings.edits, dtype=int)).tolist())

    @cached_property
    def draw(self) -> Draw:
        return self.lab.experiment.split.edited(self.as_drawn, self.fold, self.edits)

    def place_of(self, window: int) -> str:
        experiment = self.lab.experiment
        return f"{experiment.sources[experiment.split.source_of[window]].name} at {experiment.seconds[window]:.2f} s"

    @property
    def names(self) -> np.ndarray:
        """The class of every window."""
        return self.lab.experiment.split.names

    @cached_property
    def model(self) -> Model:
        return self.lab.experiment.trial(self.method).fit(self.draw)

    @cached_property
    def queries(self) -> Floats:
        return self.lab.experiment.features(self.method, as_query=True)[self.draw.queries]

    @cached_property
    def predicted(self) -> np.ndarray:
        """The class that each query is given."""
        experiment = self.lab.experiment
        drawn = experiment.outcome_key(self.method, self.shots, self.lab.settings.draw - 1)
        key = ("predicted", drawn, self.fold, self.edits)
        return np.array(experiment.split.classes)[
            self.lab.dataset.memo.get(key, lambda: self.model.predict(self.queries))
        ]

    @property
    def missed(self) -> Ints:
        return self.draw.queries[self.predicted != self.names[self.draw.queries]]

    def opened(self) -> tuple[Any, Floats]:
        """The classifier with its classes by name, and the queries as they reach it."""
        return self.model.named(self.lab.experiment.split.classes), self.model.prepared(self.queries)

    def by(self, classifier: str) -> "Drawn":
        """The same draw for another classifier."""
        return self if classifier == self.classifier else replace(self, classifier=classifier)
