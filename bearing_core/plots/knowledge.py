"""Figures of one knowledge base: which windows are in it, and how a window is graded against it."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from bearing_core.arrays import Floats
from bearing_core.evaluation.draws import Draw
from bearing_core.evaluation.experiment import Experiment
from bearing_core.plots.style import BAD, NEUTRAL, faded, figure, line, plain


def drawn_figure(experiment: Experiment, draw: Draw, missed: np.ndarray, colours: Mapping[str, str]) -> go.Figure:
    """A row per recording with its windows along time: the shots, the test windows, and those that were missed."""
    split, sources = experiment.split, experiment.sources
    seconds = (split.starts + experiment.dataset.window / 2) / experiment.dataset.rate
    # Recordings of one class stand together, whatever their conditions.
    order = np.argsort([experiment.dataset.classes.index(source.label) for source in sources], kind="stable")
    rows = np.argsort(order)[split.source_of]
    shades = np.array([colours[name] for name in split.classes])[split.labels]
    several = len(sources) > len(experiment.dataset.classes)
    names = [plain(f"{source.label} · {source.name}" if several else source.label) for source in sources]

    def marks(windows: np.ndarray, name: str, **marker: object) -> dict:
        return line(seconds[windows], rows[windows], name, mode="markers", marker=marker, hoverinfo="x+name")

    traces = [
        marks(np.setdiff1d(draw.queries, missed), "Test window, named rightly", color=faded(NEUTRAL, 0.5), size=6),
        marks(missed, "Test window, missed", color=BAD, size=7, symbol="x"),
        marks(draw.references, "Shot", color=shades[draw.references].tolist(), size=13, symbol="square"),
    ]
    ticks = {"tickvals": np.arange(len(sources)), "ticktext": [names[at] for at in order]}
    return figure(
        traces,
        x="Time in the recording (s)",
        yaxis={**ticks, "range": [len(sources) - 0.5, -0.5]},
        height=120 + len(sources) * (20 if several else 28),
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
        height=90 + 24 * len(classes),
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
    )
