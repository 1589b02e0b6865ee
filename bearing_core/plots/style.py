"""One look for every figure. Colours are chosen to read on light and on dark backgrounds."""

import html
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from bearing_core.arrays import Bools
from bearing_core.data.public.rigs import ADI_CLASSES, ELEVEN_CLASSES, HIT_SM_CLASSES

Colours = Mapping[Any, str]

PALETTE = (
    "#2e9e6b", "#5aa9f0", "#2f6fdb", "#8a63e0", "#1fb5c4", "#e6b422", "#f0862c", "#a9703f",
    "#f07fb0", "#e0464e", "#b03a9e", "#8fb339", "#c2185b", "#c9a0dc", "#00897b", "#d98c6a",
)  # fmt: skip
ACCENT = "#2f7de1"
CONTRAST = "#f0862c"
NEUTRAL = "#8a94a3"
GOOD = "#2e9e6b"
BAD = "#e0464e"
TOOLBAR_WIDTH = 36
PART_COLOURS = {"inner": "#2f6fdb", "outer": "#e0464e", "ball": "#f0862c", "cage": "#8a63e0"}

# Inner-race faults are blues, ball faults ochres and outer-race faults reds, in every built-in data set.
_BUILTIN_COLOURS = {
    **dict(zip(ELEVEN_CLASSES, PALETTE, strict=False)),
    **dict(zip(HIT_SM_CLASSES, PALETTE[:4] + PALETTE[8:11], strict=True)),
    **dict(zip(ADI_CLASSES, PALETTE[:3] + PALETTE[5:7] + PALETTE[8:10], strict=True)),
    **{part.capitalize(): colour for part, colour in PART_COLOURS.items()},
    "Ball 21 mil": PALETTE[11],
}
# Other classes get the most distinct hues first.
_UNLIKE_FIRST = (2, 9, 6, 3, 0, 4, 5, 8, 7, 10, 11, 1, 12, 13, 14, 15)


def class_colours(classes: Sequence[str]) -> dict[str, str]:
    """One colour per class. The usual classes keep theirs whichever others are chosen."""
    taken = {_BUILTIN_COLOURS[name] for name in classes if name in _BUILTIN_COLOURS}
    unlike = [PALETTE[position] for position in _UNLIKE_FIRST]
    free = cycle([colour for colour in unlike if colour not in taken] or unlike)
    return {name: _BUILTIN_COLOURS.get(name) or next(free) for name in classes}


def plain(text: object) -> str:
    """Text that Plotly shows as typed: it would read tags as HTML, %{…} as a template and $…$ as TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def class_rows(labels: ArrayLike, colours: Colours) -> Iterator[tuple[str, str, Bools]]:
    """The name as Plotly text, the colour and the rows of each class that has windows, in the order of `colours`."""
    for name, colour in colours.items():
        if (rows := np.asarray(labels) == name).any():
            yield plain(name), colour, rows


def faded(colour: str, opacity: float = 0.16) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str = "",
    colour: str = ACCENT,
    *,
    width: float = 2,
    dash: str = "solid",
    **trace: Any,
) -> dict[str, Any]:
    """A curve, or dots with mode="markers". It is in the legend if it has a name."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": name,
        "showlegend": bool(name),
        "line": {"color": colour, "width": width, "dash": dash},
        **trace,
    }


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, **trace: Any) -> dict[str, Any]:
    """The shaded area between two curves."""
    outline = np.concatenate([x, np.flip(x)]), np.concatenate([low, np.flip(high)])
    return line(*outline, colour=colour, width=0, fill="toself", fillcolor=faded(colour), hoverinfo="skip", **trace)


def figure(
    traces: Sequence[dict[str, Any]], *, x: str = "", y: str = "", height: int = 340, **layout: Any
) -> go.Figure:
    """A figure from plain trace dicts, with the axis titles `x` and `y`.

    Plotly's validation takes far longer than most of our computations, so it is left to the tests. Without it there
    are no magic underscores: write line={"color": …}, and titles as {"text": …}.
    """
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": title}, "automargin": True, "zeroline": False, **layout.get(axis, {})}
    # The toolbar stands upright in the right margin, where it covers nothing.
    layout["margin"] = {"l": 8, "t": 36, "b": 8, **layout.get("margin", {}), "r": TOOLBAR_WIDTH}
    defaults = {
        "height": height,
        "modebar": {"orientation": "v"},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0, "tracegroupgap": 0},
    }
    return go.Figure({"data": list(traces), "layout": defaults | layout}, _validate=False)
