"""Tables that set our results beside the published ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bearing_core.arrays import Floats
from bearing_core.evaluation.scores import RANGE, Cell
from bearing_core.papers.study import HOLDS, PARTLY, Exhibit, Rerun, Table
from bearing_core.wording import counted

LOW, HIGH = (f"{percent} %" for percent in RANGE)
SPREAD = f"{RANGE[0]}–{RANGE[1]} %"


def standing(published: float, ours: Floats) -> str | None:
    """Where one published value falls among ours. Ties count half."""
    if np.isnan(published):
        return None
    if not ours.min() <= published <= ours.max():
        return f"{'above' if published > ours.max() else 'below'} all {len(ours)}"
    return f"percentile {50 * (np.mean(ours < published) + np.mean(ours <= published)):.0f}"


def beside(published: float, ours: Floats) -> dict[str, object]:
    low, high = np.percentile(ours, RANGE)
    falls = standing(published, ours)
    return {"Published": published, "Here": ours.mean(), LOW: low, HIGH: high, "Published falls": falls}


def accuracy_table(run: Rerun, cells: Sequence[Cell]) -> Table:
    rows = [
        {"Method": cell[0].title, "Shots": cell[1], **beside(run.paper.published_accuracy(cell), run.accuracies(cell))}
        for cell in cells
    ]
    caption = f"Accuracy in %. Published: one draw. Here: the mean of {run.draws} draws, with their {SPREAD} range."
    if any(cell not in run.paper.published for cell in cells):
        caption += " A dash is a figure that our copy of the paper has lost."
    return Table(pd.DataFrame(rows), caption)


def short_titles(cells: Sequence[Cell]) -> list[str]:
    """Each cell's name, without the features, classifier or shots that they all share."""
    parts = [(*method.title.split(" + "), counted(shots, "shot")) for method, shots in cells]
    differing = [column for column in zip(*parts, strict=True) if len(set(column)) > 1]
    return [", ".join(row) for row in zip(*differing, strict=True)]


def class_table(run: Rerun, cells: Sequence[Cell]) -> Table:
    columns: dict[str, object] = {"Class": run.classes}
    for cell, title in zip(cells, short_titles(cells), strict=True):
        ours = run.class_accuracies(cell)
        if cell in run.paper.published:
            columns[f"{title}, published"] = np.array(run.paper.published[cell], dtype=float)
        columns[f"{title}, here"] = ours.mean(axis=0)
        if cell in run.paper.published:
            columns[f"{title}, range"] = [f"{low:.0f}–{high:.0f}" for low, high in np.percentile(ours, RANGE, 0).T]
    return Table(pd.DataFrame(columns), f"Accuracy in % for each class, with the {SPREAD} range of our draws.")


def scored(name: str, title: str, *cells: Cell) -> Exhibit:
    """A table of accuracies: in all, and class by class."""
    return Exhibit(name, title, lambda run: [accuracy_table(run, cells), class_table(run, cells)], cells)


def headline(run: Rerun) -> tuple[str, dict[str, str]]:
    """The paper's own method, and its accuracy as published and here."""
    method, shots = cell = run.paper.headline
    return f"{method.title} with {shots} shots", {
        "Published, one draw": f"{run.paper.published_accuracy(cell):.1f} %",
        f"Here, mean of {run.draws}": f"{run.accuracies(cell).mean():.1f} %",
    }


def tally(run: Rerun) -> dict[str, Counter[str]]:
    """How many claims of each topic got each verdict."""
    counts: dict[str, Counter[str]] = {}
    for claim, finding in run.claim_results:
        counts.setdefault(claim.topic, Counter())[finding.verdict] += 1
    return counts


def tally_in_words(verdicts: Counter[str]) -> str:
    held = f"{verdicts[HOLDS]} of {verdicts.total()} claims {'holds' if verdicts[HOLDS] == 1 else 'hold'}"
    return held + (f", {verdicts[PARTLY]} more partly" if verdicts[PARTLY] else "")


def rate_table(runs: Sequence[Rerun]) -> Table:
    """From one run per setup."""
    before, after = runs[-2:]
    healthy = after.classes.index("Healthy")
    rows = [
        {
            "Method": cell[0].title,
            "Paper's shots": cell[1],
            **{run.plan.setup.title: run.accuracies(cell).mean() for run in runs},
            "Change": after.accuracies(cell).mean() - before.accuracies(cell).mean(),
            "Healthy, before": before.class_accuracies(cell)[:, healthy].mean(),
            "Healthy, after": after.class_accuracies(cell)[:, healthy].mean(),
        }
        for cell in after.paper.cells
    ]
    caption = (
        f"Our mean accuracy in %, over all classes and for healthy windows alone. The change is from "
        f"“{before.plan.setup.title}” to “{after.plan.setup.title}”, which differ only in the healthy recording."
    )
    return Table(pd.DataFrame(rows), caption)


def rate_effect(runs: Sequence[Rerun]) -> str:
    frame = rate_table(runs).frame
    own, largest = frame.iloc[runs[0].paper.cells.index(runs[0].paper.headline)], frame.loc[frame.Change.abs().idxmax()]
    return (
        f"At one rate, {own.Method} moves by {own.Change:+z.1f} points and names {own['Healthy, after']:.1f} % of the "
        f"healthy windows ({own['Healthy, before']:.1f} % before). "
        f"The largest change is {largest.Change:+z.1f} points, for {largest.Method}."
    )


def changed_verdicts(runs: Sequence[Rerun]) -> list[str]:
    """The claims whose verdict the healthy recording's rate alone changes."""
    mixed, one = (run.plan.setup.title for run in runs[-2:])
    return [
        f"“{claim.text}” {mixed}: {before.verdict.lower()}. {one}: {after.verdict.lower()}. {after.evidence}"
        for (claim, before), (_, after) in zip(runs[-2].claim_results, runs[-1].claim_results, strict=True)
        if before.verdict != after.verdict
    ]
