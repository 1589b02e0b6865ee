"""Figures of the recommended method: what it stores, and why it chose a class."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint.classifier import Explanation, Fingerprint
from bearing_core.plots.style import NEUTRAL, class_colours, faded, figure, line, plain

FREQUENCY, LEVEL = "Frequency (Hz)", "Level (dB above the mean band)"
HOVER = "%{x:,.0f} Hz: %{y:.1f} dB"
HIDDEN_NOISE_DB = 10  # a floor this far below the window in every band changes nothing that can be seen

_line = partial(line, hovertemplate=HOVER)


def signatures_figure(model: Fingerprint, colours: Mapping[Any, str] | None = None) -> go.Figure:
    """Each class's stored spectrum. `colours` maps a class to its colour."""
    hertz, levels = model.signatures()
    curves = zip(levels, model.classes_, _colours(model.classes_, colours), strict=True)
    traces = [_line(hertz, level, plain(label), colour, width=1.5) for level, label, colour in curves]
    return figure(traces, x=FREQUENCY, y=LEVEL, height=420)


def why_figure(why: Explanation, colours: Mapping[Any, str] | None = None) -> go.Figure:
    """The window over the closest signature as it was adapted, and below, which bands set it above the runner-up."""
    colour_of, names = _colours(why.classes, colours), [plain(label) for label in why.classes]
    best, *rivals = why.ranking[:2]
    traces = [
        _line(why.hertz, why.query, "This window", faded(NEUTRAL, 0.75), width=3.5),
        _line(why.hertz, why.adapted[best], f"{names[best]}, adapted", colour_of[best], width=2),
    ]
    if _shows_noise(why):
        traces.append(_line(why.hertz, why.noise[best], "Noise added", colour_of[best], width=1, dash="dash"))
    layout: dict[str, Any] = {"yaxis": {}}
    for rival in rivals:
        name = f"{names[rival]} (runner-up)"
        traces.append(_line(why.hertz, why.adapted[rival], name, colour_of[rival], width=1, dash="dot"))
        lead = why.misfit[rival] - why.misfit[best]
        for number, side in ((best, lead > 0), (rival, lead < 0)):
            traces.append(_bars(why.hertz, np.where(side, lead, 0), f"For {names[number]}", colour_of[number]))
        layout = {
            "xaxis": {"anchor": "y2"},
            "yaxis": {"domain": [0.33, 1]},
            "yaxis2": {"domain": [0, 0.26], "title": {"text": "Lead (dB²)"}, "automargin": True},
            "barmode": "overlay",
        }
    shown = np.concatenate([why.query, why.adapted[best]])
    layout["yaxis"]["range"] = [shown.min() - 4, shown.max() + 4]
    return figure(traces, x=FREQUENCY, y=LEVEL, height=460, **layout)


def why_caption(why: Explanation) -> str:
    """How to read `why_figure`, and what was done to the signature. It holds no text of the user's."""
    best = why.ranking[0]
    changes = ["scaled to the window", f"tilted by {round(why.tilt[best], 1) + 0:+.1f} dB across the spectrum"]
    if change := why.speed_change[best]:
        changes.append(f"moved to a speed {100 * abs(change):.1f} % {'higher' if change > 0 else 'lower'}")
    if _shows_noise(why):
        changes.append("given a noise floor")
    sentences = [
        f"The stored spectrum was {', '.join(changes[:-1])} and {changes[-1]}.",
        f"It lies {why.distance:.1f} dB from the window beyond chance, and the limit is {why.limit:.1f} dB.",
    ]
    if why.cleaner[best]:
        sentences.insert(1, "The shots are noisier than the window, so their noise was added to it for the comparison.")
    if why.reason:
        sentences.append(why.reason)
    for rival in why.ranking[1:2]:
        sentences.append("Bars above zero are bands that favour the closest class; bars below favour the runner-up.")
        if why.misfit[rival].mean() < why.misfit[best].mean():
            beat = " or beats less like the window" * bool(why.beat[best] > why.beat[rival])
            sentences.append(f"The runner-up fits the bands better, but it needed more adapting{beat}.")
    return " ".join(sentences)


def _shows_noise(why: Explanation) -> bool:
    return bool((why.noise[why.ranking[0]] > why.query - HIDDEN_NOISE_DB).any())


def _bars(hertz: Floats, lead: Floats, name: str, colour: str) -> dict[str, Any]:
    bars = {"type": "bar", "x": hertz, "y": lead, "yaxis": "y2", "showlegend": False}
    return bars | {"name": name, "marker": {"color": colour, "line": {"width": 0}}, "hovertemplate": HOVER + "²"}


def _colours(classes: NDArray[Any], colours: Mapping[Any, str] | None) -> list[str]:
    usual = class_colours([str(label) for label in classes])
    return [(colours or {}).get(label, usual[str(label)]) for label in classes]
