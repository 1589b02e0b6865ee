"""Figures of a multifractal analysis.

With `labels` (each window's class) and `colours`, a figure shows one average per class. Without them it shows the
average of all the windows, which for a single window is that window.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.colors import sample_colorscale

from bearing_core.arrays import Floats
from bearing_core.features.multifractal import MultifractalSpectra, spectrum_features
from bearing_core.plots.style import ACCENT, CONTRAST, NEUTRAL, Colours, class_rows, figure, line

MAX_CURVES = 6


def fluctuation_figure(spectra: MultifractalSpectra, rows: ArrayLike | None = None) -> go.Figure:
    """F_q(s) and its fitted line for a spread of q: the geometric mean over the windows `rows`, or over all."""
    chosen = slice(None) if rows is None else np.atleast_1d(rows)
    fluctuations = np.exp(np.log(spectra.fluctuations[chosen]).mean(axis=0))
    h, intercepts = spectra.h[chosen].mean(axis=0), spectra.intercepts[chosen].mean(axis=0)
    shown = np.linspace(0, len(h) - 1, min(len(h), MAX_CURVES)).round().astype(int)
    colours = sample_colorscale([[0, ACCENT], [0.5, NEUTRAL], [1, CONTRAST]], len(shown))
    ends = spectra.scales[[0, -1]]
    traces: list[dict[str, Any]] = []
    for index, colour in zip(shown, colours, strict=True):
        name = f"q = {round(spectra.q[index], 2) + 0:g}"
        shared = {"type": "scatter", "name": name, "legendgroup": name}
        hover = f"s = %{{x}}<br>F = %{{y:.3g}}<br>h = {h[index]:.3f}"
        points = {"x": spectra.scales, "y": fluctuations[index], "marker": {"color": colour}, "hovertemplate": hover}
        fit = {"x": ends, "y": np.exp(intercepts[index]) * ends ** h[index], "line": {"color": colour, "width": 1.5}}
        traces += [
            shared | points | {"mode": "markers"},
            shared | fit | {"mode": "lines", "showlegend": False, "hoverinfo": "skip"},
        ]
    return figure(
        traces,
        x="Scale s (samples)",
        y="F<sub>q</sub>(s) (signal unit × samples)",
        xaxis={"type": "log", "tickvals": 2 ** np.arange(1, 25)},
        yaxis={"type": "log", "dtick": "D2", "tickformat": ".3~g"},
    )


def hurst_figure(
    spectra: MultifractalSpectra, labels: ArrayLike | None = None, colours: Colours | None = None
) -> go.Figure:
    """h(q), beside the level line of white noise."""
    traces = _curves(np.broadcast_to(spectra.q, spectra.h.shape), spectra.h, labels, colours)
    return figure(
        [*traces, _white_noise(spectra.q, np.full(len(spectra.q), 0.5))], x="Moment q", y="Hurst exponent h(q)"
    )


def tau_figure(
    spectra: MultifractalSpectra, labels: ArrayLike | None = None, colours: Colours | None = None
) -> go.Figure:
    """τ(q), beside the straight line of white noise."""
    traces = _curves(np.broadcast_to(spectra.q, spectra.tau.shape), spectra.tau, labels, colours)
    return figure([*traces, _white_noise(spectra.q, spectra.q / 2 - 1)], x="Moment q", y="Scaling exponent τ(q)")


def singularity_figure(
    spectra: MultifractalSpectra, labels: ArrayLike | None = None, colours: Colours | None = None
) -> go.Figure:
    """The spectrum f(α). Without classes, its five features are marked."""
    traces = _curves(spectra.alpha, spectra.f, labels, colours)
    if labels is None:
        traces += _feature_marks(traces[0]["x"], traces[0]["y"], spectra.alpha_0.mean(keepdims=True))
    return figure(traces, x="Singularity exponent α", y="Dimension f(α)")


def _curves(x: Floats, y: Floats, labels: ArrayLike | None, colours: Colours | None) -> list[dict[str, Any]]:
    groups = [("", ACCENT, np.ones(len(x), dtype=bool))] if labels is None else class_rows(labels, colours or {})
    dots: dict[str, Any] = {"mode": "lines+markers", "marker": {"size": 5}, "hovertemplate": "%{x:.3g}, %{y:.3f}"}
    return [line(x[rows].mean(axis=0), y[rows].mean(axis=0), name, colour, **dots) for name, colour, rows in groups]


def _white_noise(q: Floats, y: Floats) -> dict[str, Any]:
    return line(q, y, "White noise", NEUTRAL, width=1, dash="dash")


def _feature_marks(alpha: Floats, f: Floats, alpha_0: Floats) -> list[dict[str, Any]]:
    width, top, rise, left, right = spectrum_features(alpha[None], f[None], alpha_0)[0]
    f_left, f_right = f[alpha.argmin()], f[alpha.argmax()]
    low, high = sorted((f_left, f_right))
    upright = right if rise > 0 else left
    shared = {"type": "scatter", "hoverinfo": "skip", "cliponaxis": False}
    points = {
        "mode": "markers+text",
        "showlegend": False,
        "x": [left, top, right],
        "y": [f_left, 1.0, f_right],
        "text": [f"α<sub>min</sub> = {left:.3f}", f"α₀ = {top:.3f}", f"α<sub>max</sub> = {right:.3f}"],
        "textposition": ["bottom right", "top center", "bottom left"],
        "marker": {"color": CONTRAST, "size": 10},
    }
    spans = [
        {"name": f"Δα = {width:.3f}", "x": [left, right], "y": [low, low], "line": {"color": CONTRAST, "dash": "dash"}},
        {"name": f"Δf = {rise:.3f}", "x": [upright] * 2, "y": [low, high], "line": {"color": NEUTRAL, "dash": "dot"}},
    ]
    return [shared | points, *(shared | span | {"mode": "lines"} for span in spans)]
