"""Figures of one recording: waveform, spectrum and spectrogram."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import get_colorscale
from scipy import signal

from bearing_core.arrays import Floats
from bearing_core.data.recording import Recording
from bearing_core.plots.style import NEUTRAL, band, faded, figure, line, plain

COLUMNS = 900  # about a chart's width in pixels
MOST_SAMPLES = 20_000  # that a browser draws at once without a noticeable wait
SEGMENTS = 300
HEIGHT = 300
COLOURED_DB = 70


def unit_of(recording: Recording) -> str:
    return plain(recording.unit or "as recorded")


def waveform_figure(
    recording: Recording,
    colour: str,
    *,
    span: tuple[float, float] | None = None,
    windows: Sequence[tuple[float, float]] = (),
    selectable: bool = False,
) -> go.Figure:
    """The signal within `span`, and the `windows` as stripes; both in seconds.

    A long stretch is drawn as the area between each pixel's lowest and highest sample, so no impact is lost. That has
    no detail to zoom into, so its axes are fixed. With `selectable`, a drag marks a span for the caller to draw anew.
    """
    start, end = span or (0, recording.seconds)
    first = int(start * recording.rate)
    samples = recording.samples[first : int(end * recording.rate) + 2].astype(np.float32)
    outlined = len(samples) > MOST_SAMPLES
    if outlined:
        edges = np.arange(0, len(samples), len(samples) // COLUMNS)
        lows, highs = np.minimum.reduceat(samples, edges), np.maximum.reduceat(samples, edges)
        curve = band((first + edges) / recording.rate, lows, highs, colour)
        curve.update(fillcolor=colour, line={"color": colour, "width": 0.5})
    else:
        curve = line(
            (first + np.arange(len(samples))) / recording.rate, samples, colour=colour, width=1, hoverinfo="skip"
        )
    low, high = (float(samples.min()), float(samples.max())) if len(samples) else (0, 0)
    fixed = {"fixedrange": outlined or selectable}
    stripes = {
        "type": "bar",
        "x": [(begin + finish) / 2 for begin, finish in windows],
        "y": [1] * len(windows),
        "width": [finish - begin for begin, finish in windows],
        "marker": {"color": [faded(NEUTRAL, (0.22, 0.07)[number % 2]) for number in range(len(windows))]},
        "hovertext": [f"Window {number + 1}" for number in range(len(windows))],
        "hoverinfo": "text",
        "yaxis": "y2",
    }
    return figure(
        [stripes, curve],
        x="Time (s)",
        y=f"Amplitude ({unit_of(recording)})",
        xaxis=fixed | {"range": [start, end]},
        yaxis=fixed | {"range": _padded(low, high), "overlaying": "y2", "tickmode": "auto"},
        yaxis2={"visible": False, "range": [0, 1], "fixedrange": True},
        height=HEIGHT,
        margin={"t": 8},
        showlegend=False,
        dragmode="select" if selectable else "zoom",
        selectdirection="h",
    )


def _padded(low: float, high: float) -> list[float]:
    return [low - (high - low) / 20, high + (high - low) / 20]


def share_scale(figures: Sequence[go.Figure]) -> None:
    """Gives figures of one kind the same axes and colour scale, so that the louder looks louder."""
    layouts = [each.layout for each in figures]
    for axis in ("xaxis", "yaxis"):
        ends = [end for layout in layouts for end in layout[axis]["range"]]
        for layout in layouts:
            layout[axis]["range"] = [min(ends), max(ends)]
    coloured = [layout["coloraxis"] for layout in layouts if layout["coloraxis"]["cmax"] is not None]
    top = max((scale["cmax"] for scale in coloured), default=0)
    for scale in coloured:
        scale["cmin"], scale["cmax"] = top - COLOURED_DB, top


def _densities(recording: Recording, length: int, highest: float) -> tuple[Floats, Floats, Floats]:
    """Frequencies up to `highest`, times and power densities of segments spread over the recording.

    A segment lasts as long as `length` samples do at twice `highest`, so that two recordings are resolved alike.
    """
    length = min(round(length * recording.rate / 2 / highest), len(recording.samples))
    starts = np.unique(np.linspace(0, len(recording.samples) - length, SEGMENTS).astype(int))
    segments = np.lib.stride_tricks.sliding_window_view(recording.samples, length)[starts]
    hertz, power = signal.periodogram(segments, recording.rate, "hann")
    shown = slice(1, max(2, np.searchsorted(hertz, highest, "right")))
    return hertz[shown], (starts + length / 2) / recording.rate, power[:, shown]


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, np.finfo(float).tiny))


def spectrum_figure(recording: Recording, colour: str, highest: float) -> go.Figure:
    """Up to the frequency `highest`."""
    hertz, _, power = _densities(recording, 2048, highest)
    levels = _decibels(power.mean(axis=0))
    return figure(
        [line(hertz, levels, colour=colour, width=1.2)],
        x="Frequency (Hz)",
        y=f"Power (dB re 1 ({unit_of(recording)})²/Hz)",
        xaxis={"range": [0, highest]},
        yaxis={"range": _padded(levels.min(), levels.max())},
        height=HEIGHT,
        margin={"t": 8},
    )


def spectrogram_figure(recording: Recording, highest: float) -> go.Figure:
    hertz, times, power = _densities(recording, 256, highest)
    levels = _decibels(power)
    image = {
        "type": "heatmap",
        "x": times,
        "y": hertz,
        "z": levels.T.round().astype(np.int16),
        "coloraxis": "coloraxis",
    }
    bar = {"title": {"text": "dB"}, "thickness": 8, "len": 0.5, "y": 0, "yanchor": "bottom"}
    return figure(
        [image],
        x="Time (s)",
        y="Frequency (Hz)",
        xaxis={"range": [0, recording.seconds]},
        yaxis={"range": [0, highest]},
        coloraxis={
            "cmin": levels.max() - COLOURED_DB,
            "cmax": levels.max(),
            "colorscale": get_colorscale("Viridis"),
            "colorbar": bar,
        },
        height=HEIGHT,
        margin={"t": 8},
    )
