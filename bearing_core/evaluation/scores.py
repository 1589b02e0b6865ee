"""What many draws say: tables of accuracy, per class, pair by pair, and against shots."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats, Ints
from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment, Outcome
from bearing_core.memo import cached_property
from bearing_core.models import BASELINE, Method

RANGE = (5, 95)
FEWEST_DRAWS = 10  # for a range from the 5th percentile to mean anything
SCORES = ("accuracy", "low", "high", "draws", "fit_ms", "predict_ms")

Cell = tuple[Method, int]  # with a number of shots


@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcomes of draws 0, 1, 2 … for each method and number of shots. A method is asked for by its name."""

    experiment: Experiment
    outcomes: dict[Cell, list[Outcome]]
    failures: dict[Cell, InputError] = field(default_factory=dict)

    def __repr__(self) -> str:
        shown = self.table[["method", "shots", *SCORES[:3], "macro_f1", *SCORES[3:]]]
        errors = dict.fromkeys(map(str, self.failures.values()))
        return "\n".join([shown.round(1).to_string(index=False, na_rep="–"), *errors])

    @property
    def methods(self) -> list[Method]:
        """Those that have a score."""
        return list(dict.fromkeys(method for method, _ in self.outcomes))

    def _method(self, method: Method | str) -> Method:
        if isinstance(method, Method):
            return method
        known = {each.name: each for each, _ in [*self.outcomes, *self.failures]}
        if found := known.get(method) or known.get(str(method).strip().lower()):
            return found
        raise InputError(f"The comparison has no method {method!r}; it has {', '.join(known)}.")

    def outcomes_of(self, method: Method | str, shots: int) -> list[Outcome]:
        cell = self._method(method), shots
        if cell not in self.outcomes:
            raise self.failures.get(cell) or InputError(f"{cell[0].name} was not scored with {shots!r} shots.")
        return self.outcomes[cell]

    def accuracies(self, method: Method | str, shots: int) -> Floats:
        return np.array([outcome.accuracy for outcome in self.outcomes_of(method, shots)])

    def accuracy(self, method: Method | str, shots: int) -> float:
        return float(self.accuracies(method, shots).mean())

    def macro_f1(self, method: Method | str, shots: int) -> float:
        return float(np.mean([outcome.macro_f1 for outcome in self.outcomes_of(method, shots)]))

    def confusion(self, method: Method | str, shots: int) -> Ints:
        return np.sum([outcome.confusion for outcome in self.outcomes_of(method, shots)], axis=0)

    def class_accuracy(self, method: Method | str, shots: int) -> Floats:
        return Outcome(self.confusion(method, shots), 0, 0).class_accuracy

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per method and number of shots: accuracy in per cent with its 5–95 % range, times in milliseconds."""
        return pd.DataFrame([self.row(*cell) for cell in [*self.outcomes, *self.failures]])

    def row(self, method: Method, shots: int) -> dict[str, Any]:
        scores, macro_f1 = [np.nan, np.nan, np.nan, 0, np.nan, np.nan], np.nan
        if outcomes := self.outcomes.get((method, shots)):
            accuracies, macro_f1 = self.accuracies(method, shots), self.macro_f1(method, shots)
            seconds = np.mean([(outcome.fit_seconds, outcome.predict_seconds) for outcome in outcomes], axis=0)
            scores = [accuracies.mean(), *np.percentile(accuracies, RANGE), len(outcomes), *1000 * seconds]
        return {
            "features": method.feature_set.name,
            "classifier": method.classifier.name,
            "shots": shots,
            **dict(zip(SCORES, scores, strict=True)),
            **self.experiment.protocol,
            "method": method.name,
            "macro_f1": macro_f1,
            "error": str(self.failures.get((method, shots), "")),
        }

    def pairs(self, shots: int) -> pd.DataFrame:
        """Each pair on the same draws. Draws reuse the same windows, so a p-value would mean nothing."""
        rows, methods = [], [method for method, count in self.outcomes if count == shots]
        for first, second in combinations(methods, 2):
            lead = self._lead(first, second, shots)
            shares = (100 * np.mean(result) for result in (lead > 0, lead == 0, lead < 0))
            rows.append((first.title, second.title, *shares, lead.mean(), *np.percentile(lead, RANGE)))
        return pd.DataFrame(rows, columns=["first", "second", "won", "tied", "lost", "lead", "low", "high"])

    def _lead(self, first: Method, second: Method, shots: int) -> Floats:
        """In points, for each draw that both have reached. Rounded, so that as many mistakes are a tie."""
        paired = zip(self.accuracies(first, shots), self.accuracies(second, shots), strict=False)
        return np.round([ours - theirs for ours, theirs in paired], 9)

    def winner(self, shots: int) -> str:
        """In words: whether the best mean reliably beats every other method, and how it stands to the baseline."""
        methods = [method for method, count in self.outcomes if count == shots]
        if len(methods) < 2:
            return ""
        best, *rest = sorted(methods, key=lambda method: -self.accuracy(method, shots))
        leads = {rival: self._lead(best, rival, shots) for rival in rest}
        if min(map(len, leads.values())) < FEWEST_DRAWS:
            return f"Fewer than {FEWEST_DRAWS} draws cannot tell who won."
        close = [rival for rival, lead in leads.items() if np.percentile(lead, RANGE[0]) <= 0]
        rival = (close or rest)[0]
        lead = leads[rival]
        margin = f"{lead.mean():.1f} points on average, and is ahead in {np.sum(lead > 0)} of {len(lead)} draws"
        sentence = (
            f"The draws cannot tell {best.title} from {rival.title}: the first leads by {margin}."
            if close
            else f"{best.title} wins: it leads the next best, {rival.title}, by {margin}."
        )
        if BASELINE in leads and rival != BASELINE:
            beats = "does not reliably beat" if BASELINE in close else "beats"
            sentence += f" It {beats} the baseline, which it leads by {leads[BASELINE].mean():.1f} points."
        return sentence

    def shots_needed(self, method: Method | str, target: float) -> int | None:
        """The fewest shots, of those tried, whose mean accuracy reaches `target`."""
        tried = sorted(shots for other, shots in self.outcomes if other == self._method(method))
        return next((shots for shots in tried if self.accuracy(method, shots) >= target), None)


def per_class(classes: tuple[str, ...], outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """One draw as the papers print it: each tested class's windows, each method's misses and accuracy, the total."""
    tested = next(iter(outcomes.values())).confusion.sum(axis=1)
    table: dict[str, list] = {"Class": [*classes, "All classes"], "Tested": [*tested, tested.sum()]}
    for title, outcome in outcomes.items():
        missed = tested - np.diag(outcome.confusion)
        table[f"{title} missed"] = [*missed, missed.sum()]
        table[f"{title} %"] = [*outcome.class_accuracy, outcome.accuracy]
    return pd.DataFrame(table)[np.append(tested > 0, True)]
