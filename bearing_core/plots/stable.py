"""Figures of fitted alpha-stable laws. A fit is a row that starts α, β, γ, δ, as `AlphaStable` gives it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats
from bearing_core.features.stable.density import stable_density
from bearing_core.plots.style import CONTRAST, NEUTRAL, Colours, class_rows, faded, figure, line, plain

MAX_AVERAGED = 20


def density_figure(windows: ArrayLike, fits: ArrayLike, *, log: bool = False, unit: str | None = None) -> go.Figure:
    """The histogram of one window, or of several together, under their fitted density and a Gaussian of equal variance.

    Each window's mean is removed. With `log`, the density axis is logarithmic and the whole of the tails is shown.
    """
    rows, laws = np.atleast_2d(np.asarray(windows, dtype=np.float64)), np.atleast_2d(fits)
    samples = (rows - rows.mean(axis=1, keepdims=True)).ravel()
    scale = np.median(laws[:, 2])
    reach = np.abs(samples).max() if log else min(np.abs(samples).max(), 10 * scale)
    counts, edges = np.histogram(samples, int(np.clip(np.sqrt(len(samples)), 20, 100)), range=(-reach, reach))
    one_sample = 1 / (len(samples) * (edges[1] - edges[0]))
    histogram = {
        "type": "bar",
        "name": "Samples",
        "x": (edges[1:] + edges[:-1]) / 2,
        "y": counts * one_sample,
        "marker": {"color": faded(NEUTRAL, 0.5), "line": {"width": 0}},
    }
    x = _points(scale, reach)
    stable, gaussian = _mean_density(x, laws), stable_density(x, 2, 0, samples.std() / np.sqrt(2))
    traces = [histogram, line(x, stable, "Stable fit"), line(x, gaussian, "Gaussian", CONTRAST, dash="dash")]
    return _density_axes(traces, (one_sample / 5, stable.max()) if log else None, unit)


def class_densities_figure(
    fits: ArrayLike, labels: ArrayLike, colours: Colours, *, log: bool = False, unit: str | None = None
) -> go.Figure:
    """The mean of the fitted densities of each class, over at most `MAX_AVERAGED` evenly spread windows of it."""
    laws = np.asarray(fits)
    classes = [(name, colour, laws[rows]) for name, colour, rows in class_rows(labels, colours)]
    scales = [np.median(own[:, 2]) for _, _, own in classes]
    x = _points(min(scales), (12 if log else 4) * max(scales))
    traces = [line(x, _mean_density(x, own), name, colour) for name, colour, own in classes]
    peaks = [trace["y"].max() for trace in traces]
    return _density_axes(traces, (1e-4 * min(peaks), max(peaks)) if log else None, unit)


def _points(scale: float, reach: float) -> Floats:
    """From −reach to reach, closest together across the peak."""
    return scale * np.sinh(np.linspace(-1, 1, 121) * np.arcsinh(reach / scale))


def _mean_density(x: Floats, laws: Floats) -> Floats:
    spread = np.linspace(0, len(laws) - 1, min(len(laws), MAX_AVERAGED)).round().astype(int)
    return np.mean([stable_density(x, *law) for law in laws[spread, :4]], axis=0)


def _density_axes(traces: list[dict[str, Any]], log_span: tuple[float, float] | None, unit: str | None) -> go.Figure:
    yaxis: dict[str, Any] = {"hoverformat": ".3g"}
    if log_span:
        low, high = np.log10(log_span)
        yaxis |= {"type": "log", "range": [low, high + 0.3], "dtick": 1, "exponentformat": "power"}
    name = plain(unit or "signal unit")
    return figure(traces, x=f"Amplitude about the mean ({name})", y=f"Density (per {name})", yaxis=yaxis, bargap=0)
