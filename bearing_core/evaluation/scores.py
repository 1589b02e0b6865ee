"""What many draws say: tables of accuracy, per class, pair by pair, and against shots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats, Ints
from bearing_core.evaluation.experiment import Experiment, Outcome
from bearing_core.models import Method

RANGE = (5, 95)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcomes of draws 0, 1, 2 … for each method and number of shots."""

    experiment: Experiment
    outcomes: dict[tuple[Method, int], list[Outcome]]

    def __repr__(self) -> str:
        return self.table.drop(columns=["dataset", "seed", "test", "disturbance"]).round(1).to_string(index=False)

    @property
    def methods(self) -> list[Method]:
        return list(dict.fromkeys(method for method, _ in self.outcomes))

    def accuracies(self, method: Method, shots: int) -> Floats:
        return np.array([outcome.accuracy for outcome in self.outcomes[method, shots]])

    def accuracy(self, method: Method, shots: int) -> float:
        return float(self.accuracies(method, shots).mean())

    def confusion(self, method: Method, shots: int) -> Ints:
        return np.sum([outcome.confusion for outcome in self.outcomes[method, shots]], axis=0)

    def class_accuracy(self, method: Method, shots: int) -> Floats:
        return Outcome(self.confusion(method, shots), 0, 0).class_accuracy

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per method and number of shots: accuracy in per cent with its 5–95 % range, times in milliseconds."""
        rows = []
        for (method, shots), outcomes in self.outcomes.items():
            accuracies = self.accuracies(method, shots)
            low, high = np.percentile(accuracies, RANGE)
            rows.append(
                {
                    "features": method.features,
                    "classifier": method.classifier,
                    "shots": shots,
                    "accuracy": accuracies.mean(),
                    "low": low,
                    "high": high,
                    "draws": len(outcomes),
                    "fit_ms": 1000 * np.mean([outcome.fit_seconds for outcome in outcomes]),
                    "predict_ms": 1000 * np.mean([outcome.predict_seconds for outcome in outcomes]),
                }
            )
        return pd.DataFrame(rows).assign(
            dataset=self.experiment.dataset.title,
            seed=self.experiment.seed,
            test=self.experiment.test,
            disturbance=str(self.experiment.disturbance),
        )

    def pairs(self, shots: int) -> pd.DataFrame:
        """Each pair on the same draws. Draws reuse the same windows, so a p-value would mean nothing."""
        rows = []
        for position, first in enumerate(self.methods):
            for second in self.methods[position + 1 :]:
                paired = zip(self.accuracies(first, shots), self.accuracies(second, shots), strict=False)
                lead = np.round([ours - theirs for ours, theirs in paired], 9)
                shares = (100 * np.mean(result) for result in (lead > 0, lead == 0, lead < 0))
                rows.append((first.title, second.title, *shares, lead.mean(), *np.percentile(lead, RANGE)))
        return pd.DataFrame(rows, columns=["first", "second", "won", "tied", "lost", "lead", "low", "high"])

    def shots_needed(self, method: Method, target: float) -> int | None:
        """The fewest shots, of those tried, whose mean accuracy reaches `target`."""
        tried = sorted(shots for other, shots in self.outcomes if other == method)
        return next((shots for shots in tried if self.accuracy(method, shots) >= target), None)


def per_class(classes: tuple[str, ...], outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """One draw as the papers print it: windows tested, then each method's misses and accuracy, then the total."""
    tested = next(iter(outcomes.values())).confusion.sum(axis=1)
    table: dict[str, list] = {"Class": [*classes, "All classes"], "Tested": [*tested, tested.sum()]}
    for title, outcome in outcomes.items():
        missed = tested - np.diag(outcome.confusion)
        table[f"{title} missed"] = [*missed, missed.sum()]
        table[f"{title} %"] = [*outcome.class_accuracy, outcome.accuracy]
    return pd.DataFrame(table)
