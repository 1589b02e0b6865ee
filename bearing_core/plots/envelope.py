"""The envelope spectrum behind a located fault, and the `rhythm` features behind a class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from bearing_core.classifiers.location import NearestRhythm
from bearing_core.data.bearings import PART_TITLES, PARTS
from bearing_core.diagnosis.locate import FaultEvidence, Line
from bearing_core.diagnosis.locate.spectra import HARMONICS
from bearing_core.plots.style import NEUTRAL, PALETTE, PART_COLOURS, faded, figure, plain

CLOSEST_CLASSES = 4
LEAST_TOP = 0.35


def envelope_figure(evidence: FaultEvidence) -> go.Figure:
    """The envelope spectrum that decided, with every part's fault frequencies and the lines that were found."""
    # A quiet spectrum stays low on the page instead of being stretched to fill it.
    top = 1.12 * max(float(evidence.spectrum.max()), LEAST_TOP)
    hertz = evidence.orders.hertz(evidence.rpm) if evidence.orders and evidence.rpm else {}
    traces = [_fault_frequencies(part, hertz[part], top, named=part == evidence.location) for part in hertz]
    traces.append(
        {
            "type": "scatter",
            "mode": "lines",
            "x": evidence.frequencies.astype(np.float32),
            "y": evidence.spectrum.astype(np.float32),
            "line": {"color": NEUTRAL, "width": 1.3},
            "showlegend": False,
            "hovertemplate": "%{x:.1f} Hz<br>depth %{y:.3f}<extra></extra>",
        }
    )
    if evidence.harmonics:
        colour = PART_COLOURS.get(evidence.location or "", NEUTRAL)
        traces.append(_found(evidence.harmonics, "Harmonics found", {"color": colour, "size": 10}))
        if evidence.sidebands:
            marker = {"color": colour, "size": 7, "symbol": "diamond-open"}
            traces.append(_found(evidence.sidebands, "Sidebands found", marker))
    low, high = evidence.band
    band = f"{low:,.0f}–{high:,.0f} Hz band, whitened"
    return figure(
        traces,
        x=f"Frequency in the envelope (Hz)<br><sub>{band}</sub>",
        y="Modulation depth",
        xaxis={"range": [0, float(evidence.frequencies[-1])], "showgrid": False},
        yaxis={"range": [0, top]},
    )


def rhythm_figure(
    classifier: NearestRhythm, query: ArrayLike, *, colours: Mapping[str, str] | None = None
) -> go.Figure:
    """Why a window got its class: its row of `Rhythm` features beside the closest classes and their grades."""
    row = np.reshape(query, (1, -1))
    grades = classifier.grades(row)[0]
    bars = [("This window", row[0], NEUTRAL)]
    for position in np.argsort(-grades, kind="stable")[:CLOSEST_CLASSES]:
        label = classifier.classes_[position]
        colour = (colours or {}).get(label, PALETTE[position % len(PALETTE)])
        bars.append((f"{plain(label)}: grade {grades[position]:.2f}", classifier.means_[position], colour))
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": [PART_TITLES[part] for part in PARTS],
            "y": depths,
            "marker": {"color": colour},
            "hovertemplate": "%{y:.2f}",
        }
        for name, depths, colour in bars
    ]
    return figure(traces, x="Fault frequency", y="Excess modulation depth", barmode="group")


def _fault_frequencies(part: str, hertz: float, top: float, *, named: bool) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": f"{PART_TITLES[part]}, {hertz:.1f} Hz",
        "x": [x for harmonic in range(1, HARMONICS + 1) for x in (harmonic * hertz, harmonic * hertz, None)],
        "y": [0, top, None] * HARMONICS,
        "line": {
            "color": faded(PART_COLOURS[part], 0.3 if named else 0.7),
            "width": 6 if named else 1,
            "dash": "solid" if named else "dot",
        },
        "hoverinfo": "skip",
    }


def _found(lines: tuple[Line, ...], name: str, marker: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [line.hertz for line in lines],
        "y": [line.depth for line in lines],
        "text": [
            f"Harmonic {line.harmonic}" + (f", sideband {line.sideband:+}" if line.sideband else "") for line in lines
        ],
        "marker": marker,
        "hovertemplate": "%{text}<br>%{x:.1f} Hz<extra></extra>",
    }
