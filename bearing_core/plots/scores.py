"""Figures of results over many draws."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats
from bearing_core.evaluation.scores import RANGE, Comparison
from bearing_core.models import LOUDNESS, Method
from bearing_core.plots.style import ACCENT, BAD, CONTRAST, GOOD, NEUTRAL, PALETTE, band, faded, figure, line, plain

CLASSIFIER_COLOURS = {
    "gra": "#5aa9f0",
    "agra": "#2f6fdb",
    "svm": CONTRAST,
    "pso-lssvm": "#b03a9e",
    "bp": "#a9703f",
    "knn": "#12a5b0",
    "prototype": "#7d62d9",
    "forest": "#7d9a2b",
    "recommended": GOOD,
    "rhythm": "#e6b422",
}
ACCURACY = "Accuracy (%)"
# Translucent, so that in either theme the plainest cells are the least striking and the numbers read on all.
WRONG_TO_RIGHT = [
    [0, faded(BAD, 0.65)],
    [0.55, faded(CONTRAST, 0.4)],
    [0.85, faded(NEUTRAL, 0.15)],
    [1, faded(GOOD, 0.55)],
]
NONE_TO_ALL = [[0, faded(ACCENT, 0.08)], [0.15, faded(ACCENT, 0.25)], [1, faded(ACCENT, 0.65)]]


def method_colours(methods: Sequence[Method]) -> dict[Method, str]:
    """A classifier keeps its colour, unless it appears twice."""
    colours: dict[Method, str] = {}
    spare = cycle(colour for colour in PALETTE if colour not in CLASSIFIER_COLOURS.values())
    for method in dict.fromkeys(methods):
        colour = NEUTRAL if method == LOUDNESS else CLASSIFIER_COLOURS.get(method.classifier.name)
        colours[method] = colour if colour and colour not in colours.values() else next(spare)
    return colours


def _root_scale(accuracy: ArrayLike) -> Floats:
    """The root of the error, upside down: the axis then has room for chance, and for 97 against 99 %."""
    return -np.sqrt(np.maximum(100 - np.asarray(accuracy, dtype=float), 0))


def _curve(shots: ArrayLike, accuracy: ArrayLike, name: str, colour: str, **trace: Any) -> dict[str, Any]:
    hover: dict[str, Any] = {"customdata": np.asarray(accuracy), "hovertemplate": "%{customdata:.1f} %"}
    return line(shots, _root_scale(accuracy), name, colour, **hover, **trace)


def curves_figure(comparison: Comparison, most_shots: int, *, zero_shots: float | None = None) -> go.Figure:
    """Accuracy against shots, each method in the band that holds nine draws in ten."""
    bands, curves = [], []
    for method, colour in method_colours(comparison.methods).items():
        shots, title = [count for other, count in comparison.outcomes if other == method], plain(method.title)
        draws = [comparison.accuracies(method, count) for count in shots]
        low, high = _root_scale([np.percentile(each, RANGE) for each in draws]).T
        bands.append(band(shots, low, high, colour, legendgroup=title))
        dots = {"mode": "lines+markers", "marker": {"size": 5}}
        curves.append(_curve(shots, [each.mean() for each in draws], title, colour, legendgroup=title, **dots))
    first = 1 if zero_shots is None else 0
    chance = [comparison.experiment.chance] * 2
    curves.append(_curve([first, most_shots], chance, "Chance", NEUTRAL, width=1.2, dash="dot"))
    if zero_shots is not None:
        star = {"mode": "markers", "marker": {"size": 14, "symbol": "star"}}
        curves.append(_curve([0], [zero_shots], "No shots: envelope analysis", BAD, **star))
    ticks = [0, 25, 50, 70, 80, 90, 95, 98, 99, 100]
    return figure(
        bands + curves,
        x="Shots per class",
        y=ACCURACY,
        xaxis={"range": [first - 0.4, most_shots + 0.4], "tickvals": [first, *range(2, most_shots + 1, 2)]},
        yaxis={"range": [-10, 0.2], "tickvals": _root_scale(ticks), "ticktext": list(map(str, ticks))},
        hovermode="x unified",
        height=420,
    )


def luck_figure(accuracies: Floats, colour: str = ACCENT) -> go.Figure:
    bars = {"type": "histogram", "x": accuracies, "nbinsx": 24, "marker": {"color": colour}}
    return figure(
        [bars],
        x="Accuracy of one knowledge base (%)",
        y="Draws",
        yaxis={"dtick": 1 + len(accuracies) // 25},
        bargap=0.06,
        height=300,
    )


def bars_figure(values: Mapping[str, float], colours: Sequence[str], chance: Sequence[float]) -> go.Figure:
    """A few accuracies by name, each with its own level of chance."""
    names = list(values)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(values.values()),
        "y": names,
        "marker": {"color": list(colours)},
        "texttemplate": "%{x:.1f} %",
        "textposition": "outside",
        "cliponaxis": False,
        "showlegend": False,
    }
    tick = {"symbol": "line-ns-open", "size": 26, "line": {"width": 2}}
    return figure(
        [bars, line(chance, names, "Chance", NEUTRAL, mode="markers", marker=tick)],
        x=ACCURACY,
        xaxis={"range": [0, 112], "tickvals": [0, 25, 50, 75, 100]},
        yaxis={"autorange": "reversed"},
        height=110 + 38 * len(names),
    )


def _cell_text(percent: float) -> str:
    return "" if np.isnan(percent) else "&lt;1" if 0 < percent < 1 else f"{percent:.0f}"


def percent_grid(
    values: Floats,
    columns: Sequence[object],
    rows: Sequence[str],
    *,
    x: str = "",
    y: str = "",
    scale: list = WRONG_TO_RIGHT,
) -> go.Figure:
    """Percentages as a shaded table. A NaN leaves its cell empty."""
    cells = {
        "type": "heatmap",
        "z": values,
        "x": [plain(name) for name in columns],
        "y": [plain(name) for name in rows],
        "text": [[_cell_text(value) for value in row] for row in values],
        "texttemplate": "%{text}",
        "textfont": {"color": "#1c2430", "size": 11},
        "hovertemplate": "%{y}<br>%{x}<br>%{z:.1f} %<extra></extra>",
        "hoverongaps": False,
        "zmin": 0,
        "zmax": 100,
        "xgap": 2,
        "ygap": 2,
        "colorscale": scale,
        "showscale": False,
    }
    axis = {"type": "category", "showgrid": False, "dtick": 1}
    return figure(
        [cells],
        x=x,
        y=y,
        xaxis=axis | {"side": "top"},
        yaxis=axis | {"autorange": "reversed"},
        height=max(320, 90 + 24 * len(rows)),
    )


def confusion_figure(confusion: np.ndarray, classes: Sequence[str]) -> go.Figure:
    """Of each true class's test windows, the per cent that got each name."""
    shares = 100 * confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    return percent_grid(
        np.where(confusion, shares, np.nan), classes, classes, x="Named as", y="True class", scale=NONE_TO_ALL
    )


def wins_figure(pairs: Iterable[tuple], names: Mapping[str, str]) -> go.Figure:
    """From rows that start with two methods' titles and the per cent of draws won, tied and lost."""
    order, wins = list(names), np.full((len(names),) * 2, np.nan)
    for first, second, won, _, lost, *_ in pairs:
        row, column = order.index(first), order.index(second)
        wins[row, column], wins[column, row] = won, lost
    shown = list(names.values())
    return percent_grid(wins, shown, shown, x="Against", y="Draws won by", scale=NONE_TO_ALL)


def convergence_figure(history: Floats) -> go.Figure:
    curve = line(np.arange(1, len(history) + 1), history, colour=CLASSIFIER_COLOURS["pso-lssvm"], mode="lines+markers")
    return figure([curve], x="Iteration", y="Best fitness so far (lower is better)")
