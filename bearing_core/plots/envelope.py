"""The envelope spectrum behind a located fault."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from bearing_core.data.bearings import PART_TITLES
from bearing_core.diagnosis.combs import HARMONICS, Line
from bearing_core.diagnosis.locate import FaultEvidence
from bearing_core.plots.style import NEUTRAL, PART_COLOURS, faded, figure


def envelope_figure(evidence: FaultEvidence) -> go.Figure:
    """The envelope spectrum that decided, with every part's fault frequencies and the lines that were found."""
    top = 1.12 * float(evidence.spectrum.max())
    traces = [_fault_frequencies(evidence, part, top) for part in PART_COLOURS]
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
    if evidence.location:
        colour = PART_COLOURS[evidence.location]
        traces.append(_found(evidence.harmonics, "Harmonics found", {"color": colour, "size": 10}))
        if evidence.sidebands:
            marker = {"color": colour, "size": 7, "symbol": "diamond-open"}
            traces.append(_found(evidence.sidebands, "Sidebands found", marker))
    low, high = evidence.band
    band = f"{low:,.0f}–{high:,.0f} Hz band{', whitened' * evidence.whitened}"
    return figure(
        traces,
        x=f"Frequency in the envelope of the {band} (Hz)",
        y="Modulation depth",
        xaxis={"range": [0, float(evidence.frequencies[-1])], "showgrid": False},
        yaxis={"range": [0, top]},
    )


def _fault_frequencies(evidence: FaultEvidence, part: str, top: float) -> dict[str, Any]:
    hertz = evidence.orders.hertz(evidence.rpm)[part]
    named = part == evidence.location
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
        "text": [f"Harmonic {line.harmonic}" + f", sideband {line.sideband:+}" * bool(line.sideband) for line in lines],
        "marker": marker,
        "hovertemplate": "%{text}<br>%{x:.1f} Hz<extra></extra>",
    }
