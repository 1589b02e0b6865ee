"""Figures of the recommended method: what it stores, and why it chose a class."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint import Explanation, Fingerprint
from bearing_core.plots.style import NEUTRAL, PALETTE, figure, plain


def _curve(hertz: Floats, levels: Floats, name: str, **line: Any) -> dict[str, Any]:
    return {"type": "scatter", "mode": "lines", "x": hertz, "y": levels, "name": name, "line": line}


def _colours(classes: Sequence[Any], colours: Mapping[Any, str] | None) -> list[str]:
    return [(colours or {}).get(label, fallback) for label, fallback in zip(classes, cycle(PALETTE))]


def signatures_figure(model: Fingerprint, colours: Mapping[Any, str] | None = None) -> go.Figure:
    """Each class's stored spectrum. `colours` maps a class to its colour."""
    hertz, levels = model.signatures()
    curves = zip(levels, model.classes_, _colours(model.classes_, colours), strict=True)
    traces = [_curve(hertz, level, plain(label), color=colour) for level, label, colour in curves]
    return figure(traces, x="Frequency (Hz)", y="Level (dB)")


def why_figure(why: Explanation, colours: Mapping[Any, str] | None = None) -> go.Figure:
    """The query's spectrum over the closest signature as it was adapted. `colours` maps a class to its colour."""
    best = why.ranking[0]
    colour = _colours(list(why.classes), colours)[best]
    traces = [
        _curve(why.hertz, why.query, "This window", color=NEUTRAL),
        _curve(why.hertz, why.adapted[best], plain(why.label), color=colour),
    ]
    return figure(traces, x="Frequency (Hz)", y="Level (dB)")
