"""Figures of one knowledge base: which windows are in it, and how a window is graded against it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bearing_core.arrays import Floats, Ints
from bearing_core.evaluation.draws import Draw
from bearing_core.evaluation.experiment import Experiment
from bearing_core.plots.style import BAD, NEUTRAL, faded, figure, line, plain

ROWS_HEIGHT = 300  # shared among the recordings, as far as they stay legible


def drawn_figure(
    experiment: Experiment, draw: Draw, missed: Ints, pickable: Ints, colours: Mapping[str, str]
) -> go.Figure:
    """A row per recording with its windows along time. Each mark carries its window's number as `customdata`."""
    split, sources, classes = experiment.split, experiment.sources, experiment.dataset.classes
    # Recordings of one class stand together, whatever their conditions.
    used = np.unique(split.source_of[np.union1d(draw.queries, pickable)]).tolist()
    used.sort(key=lambda at: classes.index(sources[at].label))
    rows, labels = np.zeros(len(sources)), np.array([sources[at].label for at in used])
    rows[used] = np.arange(len(used))
    pitch = np.clip(ROWS_HEIGHT / len(used), 6, 28)
    dot, names = min(7, pitch - 2), np.array([plain(source.name) for source in sources])

    def marks(windows: Ints, name: str, **marker: object) -> dict:
        at = split.source_of[windows]
        hover: dict[str, Any] = {
            "text": names[at],
            "hovertemplate": "%{text} at %{x:.2f} s<extra></extra>",
            "customdata": windows.tolist(),
        }
        return line(experiment.seconds[windows], rows[at], name, mode="markers", marker=marker, **hover)

    shades = [colours[name] for name in split.names[draw.references]]
    unused = np.setdiff1d(pickable, np.union1d(draw.queries, draw.references))
    traces = [
        marks(unused, "Unused window", color=NEUTRAL, size=dot - 1, symbol="circle-open"),
        marks(np.setdiff1d(draw.queries, missed), "Test window, named rightly", color=faded(NEUTRAL, 0.55), size=dot),
        marks(missed, "Test window, missed", color=BAD, size=dot + 1, symbol="x"),
        marks(draw.references, "Shot", color=shades, size=2 * dot - 1, symbol="square"),
    ]
    shown = list(dict.fromkeys(labels.tolist()))
    middles = [np.flatnonzero(labels == label).mean() for label in shown]
    return figure(
        traces,
        x="Time in the recording (s)",
        yaxis={
            "tickvals": middles,
            "ticktext": list(map(plain, shown)),
            "range": [len(used) - 0.3, -0.7],
            "showgrid": False,
        },
        height=int(100 + max(len(used) * pitch, 18 * len(shown))),
        dragmode="zoom",
    )


def grades_figure(grades: Floats, classes: Sequence[str], colours: Mapping[str, str]) -> go.Figure:
    """Each class's grade for one window, best first."""
    order = np.argsort(-grades, kind="stable")
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": grades[order],
        "y": [plain(classes[at]) for at in order],
        "marker": {"color": [colours[classes[at]] for at in order]},
        "texttemplate": "%{x:.3f}",
        "textposition": "outside",
        "hoverinfo": "skip",
    }
    return figure(
        [bars],
        x="Grade (0 to 1)",
        xaxis={"range": [0, 1.16], "tickvals": [0, 0.25, 0.5, 0.75, 1]},
        yaxis={"type": "category", "autorange": "reversed"},
        height=90 + 22 * len(classes),
        margin={"t": 8},
    )
