"""What the cells add up to. The unit of evidence is the rig or the recording, and never the draw."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from bearing_core.evaluation.benchmark import export
from bearing_core.evaluation.benchmark.cells import LOCATE, TESTS, Cell
from bearing_core.evaluation.benchmark.recordings import COUNTS
from bearing_core.evaluation.benchmark.setting import Entry, LeftOut, Rules
from bearing_core.evaluation.benchmark.sheets import TIE_POINTS
from bearing_core.evaluation.benchmark.windows import Scores
from bearing_core.evaluation.scores import RANGE
from bearing_core.evaluation.splits import grouped
from bearing_core.memo import cached_property
from bearing_core.models import Method

ORIGIN = ("dataset", "sensor", "test", "method", "shots", "seed", "use_speed", "shots_from")
WINDOW_COLUMNS = (*ORIGIN, "ways", "draws", "accuracy", "sd", "low", "high", "macro_f1", "chance")
RECORDING_COLUMNS = (*ORIGIN, "geometry", "speed_error", "counted", "recordings", *COUNTS)


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Printing it shows every table. Accuracies are in per cent."""

    entries: Sequence[Entry]
    tests: Sequence[str]
    methods: Sequence[Method]
    rules: Rules
    cells: Mapping[Cell, Scores]
    absent: Sequence[LeftOut] = ()

    def __repr__(self) -> str:
        return export.as_text(self)

    def _scored(self, score: str) -> Iterator[tuple[tuple[object, ...], list[Scores]]]:
        """The origin of each row, and its scores: one set, or one for each other rig that gave the shots."""
        rows = grouped(self.cells, lambda cell: (cell.entry, cell.test, cell.method))
        for (entry, test, method), cells in rows.items():
            taught = [cell for cell in cells if score in self.cells[cell]]
            # A mean over fewer rigs than its rivals' would be the score of another test.
            rivals = (c for c in self.cells if (c.entry, c.test) == (entry, test) and score in self.cells[c])
            if taught and {cell.teacher for cell in taught} == {cell.teacher for cell in rivals}:
                shots = self.rules.shots if TESTS[test].of_windows else "recordings" if method else 0
                teachers = ", ".join(cell.teacher.title for cell in taught if cell.teacher)
                name, rules = method.name if method else LOCATE, self.rules
                origin = (entry.title, entry.sensor, test, name, shots, rules.seed, rules.use_speed, teachers)
                yield origin, [self.cells[cell] for cell in taught]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per data set, test of windows and method: the mean over draws, its spread, and macro-F1."""
        rows = []
        for origin, scores in self._scored("accuracy"):
            reached = min(len(each["accuracy"]) for each in scores)  # they differ while a page fills in
            draws, macro_f1 = (
                np.mean([s[name][:reached] for s in scores], axis=0) for name in ("accuracy", "macro_f1")
            )
            chance = np.mean([each["chance"] for each in scores])
            figures = (draws.mean(), draws.std(), *np.percentile(draws, RANGE), macro_f1.mean(), chance)
            rows.append((*origin, self.rules.ways or "all", len(draws), *figures))
        return pd.DataFrame(rows, columns=WINDOW_COLUMNS)

    @cached_property
    def recordings(self) -> pd.DataFrame:
        """A row per data set, test of whole recordings, method and what is `counted`. The figures are diagnoses."""
        rows = []
        for origin, scores in self._scored("counts"):
            geometry = self.rules.geometry or LOCATE in origin[3:4]
            for counted in scores[0]["counts"]:
                counts = np.sum([each["counts"][counted] for each in scores], axis=0)
                rows.append((*origin, geometry, self.rules.speed_error, counted, counts[:3].sum(), *counts))
        return pd.DataFrame(rows, columns=RECORDING_COLUMNS)

    @cached_property
    def _accuracies(self) -> pd.DataFrame:
        """By data set and test, with a column for each method that has any score."""
        wide = self.table.pivot(index=["dataset", "test"], columns="method", values="accuracy")
        return wide[[method.name for method in self.methods if method.name in wide]]

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Best first. Ranks and accuracies are averaged over a rig's tests, and then over the rigs.

        Only the tests that every method finished count. Means that agree to a tenth of a point share a rank.
        """
        common = self._accuracies.dropna()
        ranks, means = (
            each.groupby("dataset").mean() for each in (common.round(1).rank(axis=1, ascending=False), common)
        )
        table = pd.DataFrame({"mean_rank": ranks.mean(), "accuracy": means.mean(), "rigs": len(ranks)})
        return table.dropna().sort_values("mean_rank", kind="stable").rename_axis("method").reset_index()

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """On how many rigs the first of each pair won, tied and lost, by its mean over the tests that both finished."""
        rows = []
        for first, second in combinations(self._accuracies, 2):
            lead = (self._accuracies[first] - self._accuracies[second]).dropna().groupby("dataset").mean()
            if lead.mean() < 0:
                first, second, lead = second, first, -lead
            won, lost = lead.index[lead >= TIE_POINTS], lead.index[lead <= -TIE_POINTS]
            counts = len(won), len(lead) - len(won) - len(lost), len(lost)
            rows.append((first, second, *counts, lead.mean(), ", ".join(won), ", ".join(lost)))
        return pd.DataFrame(rows, columns=["first", "second", "won", "tied", "lost", "lead", "won_on", "lost_on"])

    @cached_property
    def left_out(self) -> pd.DataFrame:
        """What has no score, and why. An empty test or method stands for all of them."""
        rows = list(self.absent)
        for entry in self.entries:
            unplanned = [t for t in self.tests if not any((c.entry, c.test) == (entry, t) for c in self.cells)]
            if entry.dataset:
                rows += [
                    LeftOut(entry.title, t, "", "It needs a second data set.") for t in unplanned if self._alone(t)
                ]
            elif any(TESTS[test].takes_methods for test in self.tests):
                rows.append(LeftOut(entry.title, "", "", "It has no classes, so it serves only “No examples”."))
        reasons = {c: reason for c, s in self.cells.items() if (reason := s.get("unavailable") or s.get("failed"))}
        for (entry, test, reason), cells in grouped(reasons, lambda c: (c.entry, c.test, reasons[c])).items():
            names = list(dict.fromkeys(cell.method.name for cell in cells if cell.method))
            rows += [
                LeftOut(entry.title, test, n, reason) for n in (names if 0 < len(names) < len(self.methods) else [""])
            ]
        return pd.DataFrame(rows, columns=LeftOut._fields)

    def _alone(self, test: str) -> bool:
        return TESTS[test].two_rigs and sum(bool(entry.dataset) for entry in self.entries) < 2

    @property
    def failures(self) -> list[str]:
        """The errors of methods and files, as opposed to tests that a data set cannot support."""
        return list(dict.fromkeys(scores["failed"] for scores in self.cells.values() if "failed" in scores))

    def to_csv(self) -> str:
        """One table with a row for each score, and for each thing that was left out."""
        return export.as_csv(self)

    def to_json(self) -> str:
        return export.as_json(self)

    def to_markdown(self) -> str:
        return export.as_markdown(self)

    def to_latex(self) -> str:
        """Tables for a paper, which need the package booktabs."""
        return export.as_latex(self)
