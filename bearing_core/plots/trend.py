"""A machine's history: its distance from the baseline, its levels, its spectrum and its envelope over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from bearing_core.arrays import Floats
from bearing_core.data.bearings import PART_TITLES
from bearing_core.diagnosis.baseline import ALARM, CHANGED, NORMAL, OTHER_CONDITIONS, Deviation
from bearing_core.diagnosis.baseline.limits import ALARM_DISTANCE
from bearing_core.diagnosis.trend import Point, Trend
from bearing_core.features.indicators import TITLES
from bearing_core.features.spectrum import USUAL_BANDS
from bearing_core.plots.signals import HEIGHT
from bearing_core.plots.style import ACCENT, BAD, CONTRAST, NEUTRAL, PART_COLOURS, faded, figure, line, plain

# None is red or orange, which mark the limits.
LINE_COLOURS = (ACCENT, "#2e9e6b", "#8a63e0", "#a9703f", "#1fb5c4", "#b03a9e", "#8fb339", NEUTRAL)
SYMBOLS = {NORMAL: "circle-open", CHANGED: "circle", ALARM: "diamond", OTHER_CONDITIONS: "x"}
MOST_COLUMNS = 600  # of a waterfall
ABOUT_DISTANCE = (
    "Each point is a recording: ○ normal, ● changed, ◆ alarm, ✕ other conditions. At distance 1 some frequency band "
    "leaves the baseline's limits. An alarm needs distance 2, or 1 together with new impacts."
)
ABOUT_WATERFALL = (
    "Each column is one recording's spectrum, its strength at each frequency. 6 dB is twice the amplitude."
)
ABOUT_DEPTHS = "How strongly the vibration pulses at the rate of each part's impacts. Up to about 0.2 is usual."


NO_DEPTHS = "This needs the bearing, the shaft speed, and recordings of ten turns of the shaft or more."


def line_colours(trend: Trend) -> dict[str, str]:
    return {name: LINE_COLOURS[place % len(LINE_COLOURS)] for place, name in enumerate(trend.lines)}


class _Axis:
    """Time where the files have one, and otherwise their place in the order."""

    def __init__(self, trend: Trend) -> None:
        self.timed = all(point.time for points in trend.lines.values() for point in points)
        self.timed &= all(len({point.time for point in points}) == len(points) for points in trend.lines.values())
        self.title = "Time" if self.timed else "Recording, in order"

    def at(self, point: Point) -> Any:
        return point.time.isoformat() if self.timed and point.time else point.number

    def of(self, points: Sequence[Point]) -> list[Any]:
        return [self.at(point) for point in points]

    def marks(self, point: Point | None, colour: str = NEUTRAL, dash: str = "dot") -> list[dict[str, Any]]:
        if not point:
            return []
        place = {"x0": self.at(point), "x1": self.at(point), "y0": 0, "y1": 1, "yref": "paper"}
        return [{"type": "line", **place, "line": {"color": colour, "width": 1.5, "dash": dash}}]


def _height(point: Point) -> float:
    """A recording that has only grown quieter lies below zero, and one under other conditions has no distance."""
    band = point.deviation.band if point.deviation and point.state != OTHER_CONDITIONS else None
    return 0 if not band else band.distance if band.distance < -1 else abs(band.distance)


def distance_figure(trend: Trend, picked: Point | None = None, *, height: int = 360) -> go.Figure:
    """Each trace's points are those of one of the trend's lines, in order."""
    axis, traces = _Axis(trend), []
    for (name, points), colour in zip(trend.lines.items(), line_colours(trend).values(), strict=True):
        size = 7 if len(points) <= 200 else 4
        marker = {"symbol": [SYMBOLS[str(point.state)] for point in points], "size": size, "color": colour}
        said = [f"{plain(point.file)}<br>{point.headline}" for point in points]
        hover: dict[str, Any] = {"text": said, "hovertemplate": "%{text}<br>Distance %{y:.2f}<extra></extra>"}
        style: dict[str, Any] = {"width": 1.2, "mode": "lines+markers", "marker": marker}
        traces.append(line(axis.of(points), [*map(_height, points)], plain(name), colour, **style, **hover))
    limits = [(1.0, "Changed", CONTRAST), (ALARM_DISTANCE, "Alarm", BAD)]
    limits += [(-1.0, "Quieter", CONTRAST)] * any(trace["y"].min() < 0 for trace in traces)
    shapes, notes = axis.marks(picked), []
    for level, title, colour in limits:
        across = {"xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
        shapes.append({"type": "line", **across, "line": {"color": colour, "width": 1.2, "dash": "dash"}})
        notes.append(_note(title, colour, xref="paper", x=0, y=level, xanchor="left", yanchor="bottom"))
    if members := [point for point in trend if point.in_baseline]:
        span = {"x0": axis.at(members[0]), "x1": axis.at(members[-1]), "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append({"type": "rect", **span, "fillcolor": faded(NEUTRAL), "line": {"width": 0}, "layer": "below"})
        notes.append(_note("Baseline", NEUTRAL, x=span["x0"], yref="paper", y=1, xanchor="left", yanchor="top"))
    if first := trend.first_alarm():
        shapes += axis.marks(first, BAD, "solid")
        title = "First alarm" + (f": {plain(first.line)}" if len(trend.lines) > 1 else "")
        notes.append(_note(title, BAD, x=axis.at(first), yref="paper", y=1, xanchor="right", yanchor="top"))
    layout = {"shapes": shapes, "annotations": notes, "hovermode": "closest"}
    return figure(traces, x=axis.title, y="Distance from the baseline", height=height, **layout)


def _note(text: str, colour: str, **place: Any) -> dict[str, Any]:
    return {"text": text, "showarrow": False, "font": {"color": colour, "size": 12}, **place}


def deviation_figure(deviation: Deviation) -> go.Figure | None:
    """One recording's spectrum over the baseline's. None if they were not compared."""
    if deviation.spectrum is None or deviation.usual is None or not (band := deviation.band):
        return None
    hertz = _centres(deviation.highest)
    traces = [
        line(hertz, deviation.usual, "Baseline", NEUTRAL),
        line(hertz, deviation.spectrum, "This recording", ACCENT, width=1.5),
    ]
    span = {"type": "rect", "x0": band.low, "x1": band.high, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    shapes = [span | {"fillcolor": faded(CONTRAST, 0.25), "line": {"width": 0}}] * (abs(band.distance) > 1)
    return figure(traces, x="Frequency (Hz)", y="Level (dB)", height=HEIGHT, shapes=shapes)


def _centres(highest: float) -> Floats:
    return (np.arange(USUAL_BANDS) + 0.5) * highest / USUAL_BANDS


def warning_figure(trend: Trend, alarm: Point, doubled: Point) -> go.Figure:
    """The loudness of the line that gave the `alarm`, beside the band that changed most, both as multiples."""
    points = [point for point in trend.lines[alarm.line] if point.deviation and point.deviation.band and point.time]
    start = points[0].time

    def hours(point: Point) -> float:
        return (point.time - start).total_seconds() / 3600 if point.time and start else 0

    found = [point.deviation for point in points if point.deviation]
    rises = [10 ** (max(each.band.decibels, 0) / 20) for each in found if each.band]
    traces = [
        line([*map(hours, points)], rises, "The band that has risen most", ACCENT),
        line([*map(hours, points)], [each.loudness or 0 for each in found], "Loudness (RMS)", NEUTRAL),
    ]
    shapes, notes = [], []
    for point, title, colour, side in ((alarm, "First alarm", BAD, "right"), (doubled, "RMS doubles", NEUTRAL, "left")):
        place = {"x0": hours(point), "x1": hours(point), "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append({"type": "line", **place, "line": {"color": colour, "width": 1.5, "dash": "dot"}})
        notes.append(_note(title, colour, x=hours(point), yref="paper", y=1, xanchor=side, yanchor="top"))
    layout = {"shapes": shapes, "annotations": notes, "yaxis": {"type": "log", "tickvals": [1, 2, 4, 8, 16]}}
    return figure(traces, x="Hours of running", y="Times the baseline's amplitude", height=300, **layout)


def indicator_figures(trend: Trend, name: str, picked: Point | None = None) -> list[go.Figure]:
    """One for each indicator that the line has."""
    axis, points, colour, figures = _Axis(trend), trend.lines[name], line_colours(trend)[name], []
    found = [point.deviation.indicators for point in points if point.deviation]
    shapes = axis.marks(trend.first_alarm(name), BAD, "solid") + axis.marks(picked)
    for indicator, title in TITLES.items():
        values = np.array([getattr(each, indicator) for each in found], dtype=float)
        if np.isfinite(values).any():
            unit = found[0].unit_of(indicator)
            trace = line(
                axis.of(points), values, colour=colour, width=1.5, mode="lines" if len(points) > 1 else "markers"
            )
            layout = {"shapes": shapes, "yaxis": {"rangemode": "tozero"}, "margin": {"t": 8}}
            figures.append(
                figure([trace], x=axis.title, y=title + (f" ({plain(unit)})" if unit else ""), height=210, **layout)
            )
    return figures


def waterfall_figure(trend: Trend, name: str, picked: Point | None = None, *, relative: bool = True) -> go.Figure:
    axis, points = _Axis(trend), trend.lines[name]
    points = points[:: -(-len(points) // MOST_COLUMNS)]
    levels = np.full((len(points), USUAL_BANDS), np.nan, dtype=np.float32)
    for row, deviation in zip(levels, (point.deviation for point in points), strict=True):
        if deviation and deviation.spectrum is not None and deviation.usual is not None:
            row[:] = deviation.spectrum - deviation.usual * relative
    scale: dict[str, Any] = {"colorscale": "Viridis"}
    if relative:
        reach = max(6.0, float(np.quantile(np.abs(np.nan_to_num(levels)), 0.98)))
        colours = [[0, ACCENT], [0.5, faded(NEUTRAL, 0.05)], [0.75, CONTRAST], [1, "#b3121b"]]
        scale = {"colorscale": colours, "zmin": -reach, "zmax": reach}
    trace = {
        "type": "heatmap",
        "x": axis.of(points),
        "y": _centres(trend.rates[name] / 2),
        "z": levels.T,
        "colorbar": {"title": {"text": "Change (dB)" if relative else "Level (dB)", "side": "right"}, "thickness": 12},
        "hovertemplate": "%{y:,.0f} Hz: %{z:.1f} dB<extra></extra>",
        **scale,
    }
    shapes = axis.marks(trend.first_alarm(name), BAD, "solid") + axis.marks(picked)
    return figure([trace], x=axis.title, y="Frequency (Hz)", height=320, shapes=shapes, margin={"t": 12})


def depths_figure(trend: Trend, name: str, picked: Point | None = None) -> go.Figure | None:
    """None without a speed and a bearing, or if the recordings are too short for an envelope spectrum."""
    axis, points = _Axis(trend), [point for point in trend.lines[name] if point.depths]
    if not points:
        return None
    style: dict[str, Any] = {"width": 1.5, "mode": "lines" if len(points) > 1 else "markers"}
    traces = [
        line(axis.of(points), [point.depths[part] for point in points], title, PART_COLOURS[part], **style)
        for part, title in PART_TITLES.items()
    ]
    shapes = axis.marks(trend.first_alarm(name), BAD, "solid") + axis.marks(picked)
    return figure(traces, x=axis.title, y="Modulation depth", height=320, shapes=shapes, yaxis={"rangemode": "tozero"})
