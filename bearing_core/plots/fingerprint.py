"""Figures of the recommended method: what it stores, and why it chose a class."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import plotly.graph_objects as go
from numpy.typing import NDArray

from bearing_core.classifiers.fingerprint.classifier import Explanation, Fingerprint
from bearing_core.features.signature import ORDERS
from bearing_core.plots.style import NEUTRAL, class_colours, faded, figure, line, plain

FREQUENCY, LEVEL = "Frequency (Hz)", "Level (dB)"
NOTABLE_MASKING = 0.05

_spectrum = partial(line, hovertemplate="%{x:,.0f} Hz: %{y:.1f} dB")
_pattern = partial(line, xaxis="x2", yaxis="y2", hovertemplate="%{x:.3g}: %{y:.3f}<extra></extra>")


def signatures_figure(model: Fingerprint, colours: Mapping[Any, str] | None = None) -> go.Figure:
    """Each class's stored spectrum. `colours` maps a class to its colour."""
    hertz, levels = model.signatures()
    curves = zip(levels, model.classes_, _colours(model.classes_, colours), strict=True)
    traces = [_spectrum(hertz, level, plain(label), colour, width=1.5) for level, label, colour in curves]
    return figure(traces, x=FREQUENCY, y=LEVEL, height=420)


def why_figure(why: Explanation, colours: Mapping[Any, str] | None = None) -> go.Figure:
    """The query over the two closest classes as they were fitted to it: above the spectrum, below the envelope."""
    colour_of, own = _colours(why.classes, colours), faded(NEUTRAL, 0.75)
    across = ORDERS if why.has_speed else ORDERS * why.rpm / 60
    traces = [
        _spectrum(why.hertz, why.query, "This signal", own, width=3.5),
        _pattern(across, why.pattern, colour=own, width=3.5),
    ]
    for place, (role, width, dash) in zip(why.ranking, (("", 1.8, "solid"), (" (runner-up)", 1, "dot")), strict=False):
        look: dict[str, Any] = {"colour": colour_of[place], "width": width, "dash": dash}
        traces.append(_spectrum(why.hertz, why.adapted[place], plain(why.classes[place]) + role, **look))
        traces.append(_pattern(across, why.patterns[place], **look))
    rate = "Impacts per turn of the shaft" if why.has_speed else "Impacts per second (Hz)"
    return figure(
        traces,
        x=FREQUENCY,
        y=LEVEL,
        height=440,
        yaxis={"domain": [0.58, 1], "range": [why.query.min() - 6, why.query.max() + 6]},
        xaxis2={"anchor": "y2", "title": {"text": rate}, "automargin": True, "range": [0, across[-1]]},
        yaxis2={"anchor": "x2", "domain": [0, 0.38], "title": {"text": "Envelope depth"}, "automargin": True},
    )


def why_caption(why: Explanation) -> str:
    """How to read `why_figure`. It holds no text of the user's."""
    best = why.ranking[0]
    sentences = [
        f"Above, the spectrum: the closest class lies {why.misfit[best] ** 0.5:.1f} dB away, once gain and tilt are "
        f"set aside. Below, how often impacts repeat: the patterns have a similarity of {why.similarity[best]:.2f}."
    ]
    if why.masked[best] > NOTABLE_MASKING:
        noisier, other = ("The shots are", "the signal") if why.cleaner[best] else ("The signal is", "the shots")
        sentences.append(f"{noisier} noisier, so that noise was added to {other} for the comparison.")
    if not why.has_speed:
        sentences.append("Without the shaft speed, each stored pattern is stretched to wherever it fits best.")
    return " ".join([*sentences, why.reason or ""]).strip()


def _colours(classes: NDArray[Any], colours: Mapping[Any, str] | None) -> list[str]:
    usual = class_colours([str(label) for label in classes])
    return [(colours or {}).get(label, usual[str(label)]) for label in classes]
