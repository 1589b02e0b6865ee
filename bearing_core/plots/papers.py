"""The papers' figures redrawn from our results, and published accuracies among our draws."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bearing_core.arrays import Floats
from bearing_core.evaluation.scores import Cell
from bearing_core.features.box import box_sizes
from bearing_core.features.multifractal import mfdfa
from bearing_core.papers.first import FAULT_SIZES, FAULT_TYPES, drawn_dimensions
from bearing_core.papers.second import SHOTS, STABLE, fused
from bearing_core.papers.study import Exhibit, Rerun
from bearing_core.papers.tables import short_titles
from bearing_core.plots.features import class_map
from bearing_core.plots.multifractal import singularity_figure
from bearing_core.plots.stable import class_densities_figure
from bearing_core.plots.style import ACCENT, CONTRAST, class_colours, faded, figure, line


def spread_figure(run: Rerun, cells: Sequence[Cell], height: int | None = None) -> go.Figure:
    """A row per method: each of our draws as a dot, their mean, and the published draw."""
    ours, rows = np.array([run.accuracies(cell) for cell in cells]), np.arange(len(cells))
    published = np.array([run.paper.published_accuracy(cell) for cell in cells])
    # Many draws tie, so they are fanned out within their row.
    heights = rows[:, np.newaxis] + np.linspace(-0.25, 0.25, run.draws + 2)[1:-1]
    tick = {"symbol": "line-ns", "size": 20, "line": {"color": ACCENT, "width": 3}}
    marks = {
        "Our draws": (ours.ravel(), heights.ravel(), {"size": 5, "color": faded(ACCENT, 0.45)}),
        "Our mean": (ours.mean(axis=1), rows, tick),
        "Published": (published, rows, {"symbol": "diamond", "size": 11, "color": CONTRAST}),
    }
    traces = [
        line(x, y, name, mode="markers", marker=marker, hovertemplate="%{x:.1f} %")
        for name, (x, y, marker) in marks.items()
    ]
    return figure(
        traces,
        x="Accuracy (%)",
        height=height or 120 + 34 * len(cells),
        yaxis={"tickvals": rows, "ticktext": short_titles(cells), "range": [len(cells) - 0.5, -0.5]},
        xaxis={"showgrid": True},
        legend={"orientation": "h", "xanchor": "right", "x": 1, "yanchor": "bottom", "y": 1.02},
    )


def _dimensions(classes: tuple[str, ...], run: Rerun) -> go.Figure:
    sizes, colours = box_sizes(run.experiment.dataset.window), class_colours(run.classes)
    traces = [
        line(sizes, dimensions, name, colours[name], mode="lines+markers")
        for name, dimensions in drawn_dimensions(classes, run).items()
    ]
    return figure(traces, x="Box size k (samples)", y="Dimension D", xaxis={"type": "log", "tickvals": sizes})


def _windows(run: Rerun, shots: int) -> Floats:
    return np.array([run.experiment.window(number) for number in run.shots(shots)])


def _waveforms(run: Rerun) -> go.Figure:
    colours, count = class_colours(run.classes), len(run.classes)
    traces, axes = [], dict[str, Any]()
    for row, (name, window) in enumerate(zip(run.classes, _windows(run, 1), strict=True)):
        suffix = str(row + 1) * bool(row)
        samples = np.arange(len(window), dtype=np.int16)
        traces.append(line(samples, window.astype(np.float32), name, colours[name], width=0.7, yaxis=f"y{suffix}"))
        domain = [(count - row - 0.92) / count, (count - row) / count]
        tick = float(f"{0.6 * min(window.max(), -window.min()):.1g}")
        axes[f"yaxis{suffix}"] = {"domain": domain, "tickvals": [-tick, tick], "ticksuffix": " g", "zeroline": False}
    # Against samples, not time: the healthy recording runs at another rate.
    return figure(traces, x="Sample", height=440, xaxis={"anchor": f"y{count}"}, **axes)


def _spectra(run: Rerun) -> go.Figure:
    labels = run.experiment.dataset.labels[run.shots(SHOTS)]
    return singularity_figure(mfdfa(_windows(run, SHOTS)), labels, class_colours(run.classes))


def _densities(run: Rerun) -> go.Figure:
    dataset, shots = run.experiment.dataset, run.shots(SHOTS)
    fits = run.experiment.features(STABLE[0])[shots]
    return class_densities_figure(fits, dataset.labels[shots], class_colours(run.classes), unit=dataset.unit)


def _components(run: Rerun) -> go.Figure:
    first = fused(run)
    labels = run.experiment.dataset.labels[first.windows]
    return class_map(first.components[:, :2], labels, class_colours(run.classes), x="Component 1", y="Component 2")


_REDRAWN: dict[tuple[str, str], Callable[[Rerun], go.Figure]] = {
    ("first", "Figure 2"): partial(_dimensions, FAULT_TYPES),
    ("first", "Figure 3"): partial(_dimensions, FAULT_SIZES),
    ("second", "Figure 5"): _waveforms,
    ("second", "Figure 6 and Table 2"): _spectra,
    ("second", "Figure 7 and Table 3"): _densities,
    ("second", "Figure 8 and Table 4"): _components,
}


def exhibit_figure(run: Rerun, exhibit: Exhibit) -> go.Figure | None:
    if exhibit.cells:
        return spread_figure(run, exhibit.cells)
    redraw = _REDRAWN.get((run.paper.name, exhibit.name))
    return redraw(run) if redraw else None
