"""What a lesson computes and draws, for each kind of lesson."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Protocol

import streamlit as st

from bearing_core.evaluation.lessons.lesson import ACCURACY, TREND, Lesson, accuracy_in_words, bars_quoted
from bearing_core.evaluation.scores import Comparison
from bearing_core.plots.scores import bars_figure, luck_figure, method_colours
from bearing_core.plots.style import plain
from pages.common.frame import Lab, open_lab
from pages.common.takeaway import take_away
from pages.common.work import fill_in
from pages.views.few_shot.warning import EarlyWarning


class Study(Protocol):
    """Making one says which data it uses, and raises an `InputError` if the lesson cannot run on them."""

    @property
    def key(self) -> Hashable:
        """Its data. With others, the question is asked afresh."""

    @property
    def scale(self) -> tuple[int, str]:
        """The largest prediction, and its unit."""

    @property
    def simulated(self) -> bool: ...

    def numbers(self, names: Collection[str], *, whole: bool) -> Mapping[str, str] | None:
        """Those numbers in words, or None if they are not ready. With `whole`, the chart will be asked for next."""

    def chart(self) -> None: ...

    def follow_up(self, address: Mapping[str, str]) -> None:
        """Where to go on from the answer. `address` holds the lesson's settings."""


class Accuracies:
    scale = 100, "%"

    def __init__(self, lesson: Lesson, lab: Lab) -> None:
        self.lesson, self.lab, self.key, self.simulated = lesson, lab, lab.dataset.key, lab.dataset.simulated
        self.experiments = {name: bar.experiment(lab.dataset, lab.settings.seed) for name, bar in lesson.bars.items()}
        self.results: dict[str, Comparison] = {}

    def numbers(self, names: Collection[str], *, whole: bool) -> Mapping[str, str] | None:
        bars, draws = self.lesson.bars, self.lab.settings.draws
        quoted = {bar for name in names for bar in bars_quoted(name, bars) or ()}
        needed = [name for name in bars if whole or name in quoted]
        jobs = [(self.experiments[name], [(bars[name].method, bars[name].shots)]) for name in needed]
        comparisons = fill_in(jobs, draws, lambda *_: None)
        if comparisons is None or any(comparison.failures for comparison in comparisons):
            return None
        self.results = dict(zip(needed, comparisons, strict=True))
        return {name: accuracy_in_words(name, bars, self.results, draws) for name in names}

    def chart(self) -> None:
        bars, asked = self.lesson.bars, self.lesson.answer.split()[0]
        draws = {name: bar.accuracies(self.results[name]) for name, bar in bars.items()}
        colours = method_colours([bar.method for bar in bars.values()])
        if self.lesson.answer != asked:  # the question is about a single draw
            self.lab.show.chart(luck_figure(draws[asked], colours[bars[asked].method]))
            return
        means = {plain(bar.label): float(draws[name].mean()) for name, bar in bars.items()}
        chance = [experiment.chance for experiment in self.experiments.values()]
        self.lab.show.chart(bars_figure(means, [colours[bar.method] for bar in bars.values()], chance))

    def follow_up(self, address: Mapping[str, str]) -> None:
        st.page_link(
            "pages/compare.py",
            label="Explore this question on Compare",
            icon=":material/leaderboard:",
            query_params=dict(address),
        )
        take_away(self.lab, list(self.results.values()), "lesson")


STUDIES: dict[str, Callable[[Lesson], Study]] = {
    ACCURACY: lambda lesson: Accuracies(lesson, open_lab("draws")),
    TREND: lambda _: EarlyWarning(),
}
