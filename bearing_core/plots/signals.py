"""Figures of one recording: waveform, spectrum and spectrogram."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from scipy import signal

from bearing_core.arrays import Floats
from bearing_core.data.recording import Recording
from bearing_core.plots.style import NEUTRAL, faded, figure, line, plain

COLUMNS = 900  # about a chart's width in pixels
SEGMENTS = 300


def unit_of(recording: Recording) -> str:
    return plain(recording.unit or "as recorded")


def waveform_figure(
    recording: Recording,
    colour: str,
    *,
    span: tuple[float, float] | None = None,
    windows: Sequence[tuple[float, float]] = (),
) -> go.Figure:
    """The signal within `span`, and the `windows` as stripes; both in seconds.

    A long stretch is drawn as each pixel's lowest and highest sample, so no impact is lost and no WebGL is needed.
    """
    start, end = span or (0, recording.seconds)
    first = min(int(start * recording.rate), len(recording.samples) - 2)
    samples = recording.samples[first : max(first + 2, int(end * recording.rate))]
    edges = np.arange(0, len(samples), max(1, len(samples) // COLUMNS))
    times = (first + edges) / recording.rate
    if len(edges) < len(samples):
        extremes = np.minimum.reduceat(samples, edges), np.maximum.reduceat(samples, edges)
        times, samples = np.repeat(times, 2), np.column_stack(extremes).ravel()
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
        [stripes, line(times, samples.astype(np.float32), colour=colour, width=1, hoverinfo="skip")],
        x="Time (s)",
        y=f"Amplitude ({unit_of(recording)})",
        xaxis={"range": [times[0], times[-1]]},
        yaxis={"overlaying": "y2", "tickmode": "auto"},
        yaxis2={"visible": False, "range": [0, 1], "fixedrange": True},
        showlegend=False,
    )


def _densities(recording: Recording, length: int) -> tuple[Floats, Floats, Floats]:
    """Frequencies, times and power densities of segments spread over the recording, however long it is."""
    length = min(length, len(recording.samples))
    starts = np.unique(np.linspace(0, len(recording.samples) - length, SEGMENTS).astype(int))
    segments = np.lib.stride_tricks.sliding_window_view(recording.samples, length)[starts]
    hertz, power = signal.periodogram(segments, recording.rate, "hann")
    return hertz[1:], (starts + length / 2) / recording.rate, power[:, 1:]


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, np.finfo(float).tiny))


def spectrum_figure(recording: Recording, colour: str) -> go.Figure:
    hertz, _, power = _densities(recording, 2048)
    return figure(
        [line(hertz, _decibels(power.mean(axis=0)), colour=colour, width=1.2)],
        x="Frequency (Hz)",
        y=f"Power density (dB re 1 ({unit_of(recording)})²/Hz)",
    )


def spectrogram_figure(recording: Recording) -> go.Figure:
    hertz, times, power = _densities(recording, 256)
    levels = _decibels(power)
    image = {
        "type": "heatmap",
        "x": times,
        "y": hertz,
        "z": levels.T.round().astype(np.int16),
        "zmin": levels.max() - 70,
        "zmax": levels.max(),
        "colorscale": "Viridis",
        "colorbar": {"title": {"text": "dB"}, "thickness": 12},
    }
    return figure([image], x="Time (s)", y="Frequency (Hz)")
