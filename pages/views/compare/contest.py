"""The tabs of the Compare page."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from bearing_core.errors import InputError
from bearing_core.evaluation.batches import draw_seconds
from bearing_core.evaluation.experiment import Outcome
from bearing_core.evaluation.scores import Comparison, per_class
from bearing_core.models import BASELINE, Method
from bearing_core.plots.scores import confusion_figure, convergence_figure, method_colours, wins_figure
from bearing_core.wording import counted
from pages.common.frame import Lab
from pages.common.output import Span
from pages.common.pickers import kept, runnable
from pages.common.takeaway import take_away
from pages.common.text import as_typed
from pages.common.work import fill_in_one, is_busy

PATIENCE_SECONDS = 0.08


@dataclass(frozen=True)
class Contest:
    lab: Lab
    methods: list[Method]
    shots: int

    @classmethod
    def of(cls, lab: Lab, shots: int) -> "Contest":
        chosen = runnable(lab, [Method.of(lab.settings.features, name) for name in lab.settings.classifiers])
        if not chosen:
            raise InputError("Choose at least one classifier in the sidebar.")
        methods = list(dict.fromkeys([*chosen, BASELINE]))
        lab.show.note(methods, [shots])
        return cls(lab, methods, shots)

    def fill_in(
        self, show: Callable[[Comparison], None], methods: list[Method] | None = None, *, answered: bool = False
    ) -> Comparison | None:
        lab = self.lab
        return fill_in_one(
            lab.experiment, methods or self.methods, [self.shots], lab.settings.draws, show, answered=answered
        )


def _short(method: Method) -> str:
    return "Baseline" if method == BASELINE else method.classifier.title


def accuracy(contest: Contest) -> None:
    lab, number = contest.lab, contest.lab.settings.draw
    summary = st.container()
    st.subheader(f"Draw {number}, class by class, with {counted(contest.shots, 'shot')}", anchor=False)
    place = st.empty()
    this_draw: dict[Method, Outcome] = {}
    quickest_first = sorted(contest.methods, key=lambda method: draw_seconds(lab.experiment, method, contest.shots))
    shown, drawn_at = 0, time.monotonic()

    def by_class() -> pd.DataFrame:
        outcomes = {_short(method): this_draw[method] for method in contest.methods if method in this_draw}
        return per_class(lab.experiment.split.classes, outcomes)

    def score_this_draw(*, all_methods: bool) -> None:
        """On a busy server, one method answers at once and the others as their draws come in."""
        nonlocal shown, drawn_at
        for method in quickest_first:
            if all_methods or not this_draw or lab.experiment.knows(method, contest.shots, number - 1):
                with suppress(InputError):  # the summary gives its message
                    this_draw[method] = lab.experiment.outcome(method, contest.shots, number - 1)
            overdue = all_methods and time.monotonic() - drawn_at > PATIENCE_SECONDS
            if len(this_draw) > shown and (overdue or method == quickest_first[-1]):
                with place:
                    lab.show.table(by_class(), caption="The last row's accuracy is the mean over classes.")
                shown, drawn_at = len(this_draw), time.monotonic()

    def show(so_far: Comparison) -> None:
        score_this_draw(all_methods=_is_whole(contest, so_far))
        _summary(contest, so_far, this_draw)

    score_this_draw(all_methods=not is_busy())
    with summary:
        whole = contest.fill_in(show, answered=bool(this_draw))
    if this_draw:
        lab.show.csv(by_class().assign(draw=number), "per-class")
    take_away(lab, whole, "comparison")


def _is_whole(contest: Contest, comparison: Comparison) -> bool:
    wanted = contest.lab.settings.draws * (len(contest.methods) - len(comparison.failures))
    return sum(map(len, comparison.outcomes.values())) == wanted


def _summary(contest: Contest, comparison: Comparison, this_draw: dict[Method, Outcome]) -> None:
    settings, whole = contest.lab.settings, _is_whole(contest, comparison)
    st.markdown("Each row is a method's accuracy: the share of test windows that it names rightly, over many draws.")
    rows = []
    for method, colour in method_colours(contest.methods).items():
        row = {
            "Method": method.title + (" (baseline to beat)" if method == BASELINE else ""),
            f"Draw {settings.draw} (%)": this_draw[method].accuracy if method in this_draw else np.nan,
        }
        if method in comparison.methods:
            score = comparison.row(method, contest.shots)
            row |= {
                "Mean (%)": score["accuracy"],
                "5–95 % range": f"{score['low']:.1f}\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}{score['high']:.1f}",
                "From 0 to 100 %": Span(score["low"], score["accuracy"], score["high"], colour),
                "Macro-F1 (%)": score["macro_f1"],
                "Draws": str(score["draws"]),
                "Fit (ms)": score["fit_ms"],
                "Predict (ms)": score["predict_ms"],
            }
        rows.append(row)
    contest.lab.show.table(pd.DataFrame(rows), caption=f"Chance is {contest.lab.experiment.chance:.1f} %.")
    st.markdown(as_typed(comparison.winner(contest.shots)) if whole else "The draws are filling in.")


def head_to_head(contest: Contest) -> None:
    if len(contest.methods) < 2:
        st.info("Choose a second classifier in the sidebar.")
        return
    st.markdown("Each cell is the share of draws, in per cent, in which the row's method beats the column's.")
    titles = ["First", "Second", "Draws won (%)", "Tied (%)", "Lost (%)", "Mean lead (points)", "5 %", "95 %"]

    def show(so_far: Comparison) -> None:
        pairs = so_far.pairs(contest.shots).set_axis(titles, axis=1)
        contest.lab.show.chart(
            wins_figure(pairs.itertuples(index=False), {m.title: _short(m) for m in contest.methods})
        )
        contest.lab.show.table(
            pairs,
            caption="Neither method is reliably better if the 5–95 % range of the lead includes zero. "
            "There is no p-value, because the draws reuse the same windows.",
        )

    whole = contest.fill_in(show)
    if whole:
        contest.lab.show.csv(whole.pairs(contest.shots), "head-to-head")


def confusion(contest: Contest) -> None:
    lab, methods = contest.lab, {_short(method): method for method in contest.methods}
    title = st.segmented_control(
        "Classifier",
        methods,
        required=True,
        label_visibility="collapsed",
        **kept("confused", methods, next(iter(methods))),
    )
    method, classes = methods[title], lab.experiment.split.classes
    lab.show.note([method], [contest.shots])
    st.markdown("Each row shows what a class's test windows were named, in per cent; those on the diagonal are right.")
    whole = contest.fill_in(
        lambda so_far: lab.show.chart(confusion_figure(so_far.confusion(method, contest.shots), classes)), [method]
    )
    if whole:
        counts = pd.DataFrame(whole.confusion(method, contest.shots), columns=classes)
        counts.insert(0, "true class", classes, allow_duplicates=True)
        lab.show.csv(counts, "confusion")


def swarm(contest: Contest) -> None:
    lab = contest.lab
    draw = lab.experiment.split.draw(contest.shots, seed=lab.settings.seed, number=lab.settings.draw - 1)[0]
    method = Method.of(lab.settings.features, "pso-lssvm")
    lab.show.note([method], [contest.shots])
    model = lab.experiment.trial(method).fit(draw).classifier
    found = f"γ = {model.gamma_:.3g} and σ² = {model.sigma2_:.3g}"
    if not model.tuned_:
        st.info(
            "The swarm had nothing to tune on: with one window per class, none can be left out to check a setting. "
            f"PSO-LSSVM nearly interpolates instead, with {found}. Add a shot to see the swarm at work."
        )
        return
    st.markdown(
        f"In draw {lab.settings.draw}, {model.particles} particles tuned PSO-LSSVM to **{found}** after "
        f"{counted(np.size(model.history_), 'iteration')}."
    )
    lab.show.chart(convergence_figure(model.history_))
    st.caption(
        "Each particle is one trial setting of the classifier. Its fitness is the share of shots named wrongly when "
        "each is left out in turn, plus a small margin term that breaks ties. No test window is used."
    )
