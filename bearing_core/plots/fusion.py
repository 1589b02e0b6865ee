"""The figure of a fitted kernel PCA."""

import numpy as np
import plotly.graph_objects as go

from bearing_core.features.fusion import KernelFusion
from bearing_core.plots.style import ACCENT, CONTRAST, NEUTRAL, figure


def contribution_figure(fusion: KernelFusion) -> go.Figure:
    """Each component's contribution and their running total, with the cut where that reaches its target."""
    kept, target = fusion.n_components_, 100 * fusion.contribution
    shares = 100 * fusion.contributions_[: max(12, kept + 4)]
    numbers = np.arange(1, len(shares) + 1)
    shared = {"hovertemplate": "Component %{x}: %{y:.1f} %"}
    dashed = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "line": {"color": NEUTRAL, "dash": "dash"}}
    traces = [
        shared | {"type": "bar", "name": name, "x": numbers[part], "y": shares[part], "marker": {"color": colour}}
        for name, part, colour in (("Kept", slice(kept), ACCENT), ("Left out", slice(kept, None), NEUTRAL))
        if len(shares[part])
    ]
    total = {"type": "scatter", "mode": "lines+markers", "name": "Running total", "line": {"color": CONTRAST}}
    cut = {"name": f"Cut: {kept} to reach {target:g} %", "x": [0.5, kept + 0.5, kept + 0.5], "y": [target, target, 0]}
    return figure(
        [*traces, shared | total | {"x": numbers, "y": shares.cumsum()}, dashed | cut],
        x="Kernel principal component",
        y="Contribution (%)",
        xaxis={"dtick": 1 + len(shares) // 20},
        yaxis={"range": [0, 105]},
        barmode="overlay",
    )
