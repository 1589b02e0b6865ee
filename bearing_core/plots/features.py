"""Figures of features: boxes over a signal, curves by class, and maps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats, Ints
from bearing_core.features.box import box_counts, column_ranges
from bearing_core.features.signature import ORDERS
from bearing_core.plots.style import ACCENT, CONTRAST, NEUTRAL, band, class_rows, faded, figure, line, plain

MOST_COLUMNS = 40
MOST_NAMED = 32  # features along an axis
MOST_DOTS = 6000  # a browser draws more too slowly, so a larger map is thinned evenly


def loudness_figure(window: Floats, *, rate: float, colour: str, unit: str) -> go.Figure:
    """A window between two lines at its root mean square."""
    times, rms = 1000 * np.arange(len(window)) / rate, window.std()
    levels = line([0, times[-1], np.nan] * 2, [rms] * 3 + [-rms] * 3, "± loudness (RMS)", CONTRAST, dash="dash")
    signal = line(times, window.astype(np.float32), colour=colour, width=1, hoverinfo="skip")
    return figure([signal, levels], x="Time (ms)", y=f"Amplitude ({plain(unit)})", height=400, showlegend=True)


def loudness_map(points: Floats, labels: ArrayLike, colours: Mapping[str, str], *, unit: str) -> go.Figure:
    """Each window's root mean square and kurtosis, on logarithmic axes."""
    axis = {"type": "log", "dtick": "D2", "tickformat": "~g", "minorloglabels": "complete"}
    return class_map(
        points, labels, colours, x=f"Loudness: RMS ({plain(unit)})", y="Spikiness: kurtosis", xaxis=axis, yaxis=axis
    )


def patterns_figure(patterns: Floats, labels: ArrayLike, colours: Mapping[str, str]) -> go.Figure:
    """Each class's mean envelope spectrum over shaft orders, as a row that is shaded by its strength."""
    classes = list(class_rows(labels, colours))
    image = {
        "type": "heatmap",
        "x": ORDERS,
        "y": [name for name, _, _ in classes],
        "z": np.array([patterns[rows].mean(axis=0) for _, _, rows in classes], dtype=np.float32),
        "colorscale": [[0, faded(ACCENT, 0.04)], [0.6, ACCENT], [1, ACCENT]],
        "showscale": False,
        "ygap": 3,
        "hovertemplate": "%{y}<br>%{x:.2f} per turn: %{z:.3f}<extra></extra>",
    }
    return figure(
        [image],
        x="Impacts per turn of the shaft",
        yaxis={"type": "category", "autorange": "reversed", "showgrid": False},
        height=380,
    )


def boxes_figure(window: Floats, k: int, *, rate: float, colour: str, unit: str) -> go.Figure:
    """The columns of boxes that cover a window, zoomed in far enough to tell them apart."""
    lows, highs = (edge[:MOST_COLUMNS] for edge in column_ranges(window, k))
    shown = window[: MOST_COLUMNS * k + 1]
    step = 1000 / rate
    columns = {
        "type": "bar",
        "x": (np.arange(len(lows)) + 0.5) * k * step,
        "y": highs - lows,
        "base": lows,
        "width": k * step,
        "marker": {"color": faded(NEUTRAL, 0.2), "line": {"color": NEUTRAL, "width": 1}},
        "hovertemplate": "from %{base:.3g} to %{y:.3g}<extra></extra>",
    }
    signal = line(np.arange(len(shown)) * step, shown, colour=colour, width=1.2, hoverinfo="skip")
    return figure([columns, signal], x="Time (ms)", y=f"Amplitude ({plain(unit)})", showlegend=False)


def counts_figure(window: Floats, k: int, *, colour: str) -> go.Figure:
    """Box count against box size on log axes, with the local slopes and the one straight line through them all."""
    sizes, (counts,) = box_counts(window[np.newaxis])
    slopes = -np.gradient(np.log(counts), np.log(sizes))
    fit = np.polyfit(np.log(sizes), np.log(counts), 1)
    texts = [f"{slope:.2f}" for slope in slopes]
    labels: dict[str, Any] = {"mode": "lines+markers+text", "text": texts, "textposition": "top right"}
    traces = [
        line(sizes, np.exp(np.polyval(fit, np.log(sizes))), f"One line: slope {-fit[0]:.2f}", NEUTRAL, dash="dot"),
        line(sizes, counts, "Counts, with local slopes", colour, cliponaxis=False, **labels),
        line([k], counts[sizes == k], colour=CONTRAST, mode="markers", marker={"size": 15, "symbol": "circle-open"}),
    ]
    return figure(
        traces,
        x="Box size k (samples)",
        y="Boxes needed, N",
        xaxis={"type": "log", "tickvals": sizes},
        yaxis={"type": "log", "dtick": 1},
    )


def class_curves(
    features: Floats, labels: ArrayLike, names: Sequence[str], colours: Mapping[str, str], *, y: str, each: bool = False
) -> go.Figure:
    """Each class's mean over the features, in a band of one standard deviation; or, with `each`, every row's curve."""
    traces: list[dict[str, Any]] = []
    positions, step = np.arange(len(names)), -(-len(names) // MOST_NAMED)
    mode = "lines+markers" if step == 1 else "lines"
    for name, colour, members in class_rows(labels, colours):
        rows = features[members]
        if each:
            across, values = np.tile([*positions, np.nan], len(rows)), np.column_stack([rows, rows[:, 0]]).ravel()
            traces.append(line(across, values, name, colour, width=1.3, mode=mode, marker={"size": 4}))
            continue
        mean, spread = rows.mean(axis=0), rows.std(axis=0)
        whiskers: dict[str, Any] = {"error_y": {"array": spread}} if len(names) == 1 else {}
        traces.append(band(positions, mean - spread, mean + spread, colour, legendgroup=name))
        traces.append(line(positions, mean, name, colour, mode=mode, legendgroup=name, **whiskers))
    ticks = {"tickvals": positions[::step], "ticktext": [plain(name) for name in names[::step]]}
    return figure(traces, x="Feature", y=y, xaxis=ticks, height=400)


def _dots(points: Floats, labels: ArrayLike, colours: Mapping[str, str], marker: dict, **trace: Any) -> list[dict]:
    step = 1 + len(points) // MOST_DOTS
    x, y = points[::step].T
    return [
        line(x[rows], y[rows], name, colour, mode="markers", marker=marker, **trace)
        for name, colour, rows in class_rows(np.asarray(labels)[::step], colours)
    ]


def class_map(
    points: Floats, labels: ArrayLike, colours: Mapping[str, str], *, x: str, y: str, height: int = 400, **layout: Any
) -> go.Figure:
    """One dot per window."""
    return figure(_dots(points, labels, colours, {"size": 6, "opacity": 0.8}), x=x, y=y, height=height, **layout)


def with_ring(class_dots: go.Figure, points: Floats, labels: ArrayLike, name: str) -> go.Figure:
    """A map of classes with a ring at the mean of each class's `points`."""
    names = np.asarray(labels)
    classes = list(dict.fromkeys(names.tolist()))
    x, y = np.transpose([points[names == label].mean(axis=0) for label in classes])
    ring = {"symbol": "circle-open", "size": 18, "color": NEUTRAL, "line": {"width": 3}}
    trace = line(x, y, name, mode="markers", marker=ring, hovertext=list(map(plain, classes)), hoverinfo="text")
    drawn = class_dots.to_dict()
    return figure([*drawn["data"], trace], **drawn["layout"])


def regions_figure(
    grid: tuple[Floats, Floats, Ints],
    points: Floats,
    labels: Ints,
    shots: Ints,
    classes: Sequence[str],
    colours: Mapping[str, str],
) -> go.Figure:
    """The map, shaded by the class named at each place, with the shots as large diamonds."""
    across, up, named = grid
    names = np.array(classes)[labels]
    shading = {
        "type": "heatmap",
        "x": across,
        "y": up,
        "z": named.astype(np.int16),
        "zmin": -0.5,
        "zmax": len(classes) - 0.5,
        "colorscale": [
            [(at + edge) / len(classes), colours[name]] for at, name in enumerate(classes) for edge in (0, 1)
        ],
        "opacity": 0.24,
        "showscale": False,
        "hoverinfo": "skip",
    }
    diamond = {"size": 11, "symbol": "diamond", "line": {"color": "white", "width": 1.2}}
    traces = [
        shading,
        *_dots(points, names, colours, {"size": 4, "opacity": 0.75}, showlegend=False),
        *_dots(points[shots], names[shots], colours, diamond),
    ]
    return figure(
        traces,
        x="First principal component",
        y="Second principal component",
        xaxis={"range": [across[0], across[-1]], "showgrid": False},
        yaxis={"range": [up[0], up[-1]], "showgrid": False},
        height=390,
    )


def separation_figure(shares: Floats, names: Sequence[str]) -> go.Figure:
    """Of many features, only those that separate best."""
    shown = np.sort(np.argsort(-shares, kind="stable")[:MOST_NAMED])
    bars = {
        "type": "bar",
        "x": [plain(names[at]) for at in shown],
        "y": 100 * shares[shown],
        "texttemplate": "%{y:.1f}",
    }
    return figure(
        [bars | {"marker": {"color": ACCENT}}],
        x="Feature" if len(shown) == len(names) else f"The best {len(shown)} of {len(names):,} features",
        y="Variance that lies between classes (%)",
        yaxis={"range": [0, 100]},
    )
