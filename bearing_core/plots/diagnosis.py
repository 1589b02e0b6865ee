"""How a recording's windows voted."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from bearing_core.diagnosis.votes import Votes
from bearing_core.plots.style import NEUTRAL, figure, plain

LONGEST_TICK = 24
UNKNOWN = "No class"


def votes_figure(windows: Votes, colours: Mapping[str, str]) -> go.Figure:
    """One row per class that got a vote, with a bar wherever windows in a row cast it."""
    votes = windows.names
    firsts = np.flatnonzero(np.diff(windows.ballots, prepend=windows.ballots[0] - 1))
    ends = np.append(windows.starts[firsts[1:]], windows.starts[-1] + windows.seconds)
    traces, ticks = [], []
    for row, (vote, count) in enumerate(windows.tally.items()):
        runs = [run for run, first in enumerate(firsts) if votes[first] == vote]
        starts, name = windows.starts[firsts[runs]], vote or UNKNOWN
        ticks.append(plain(name if len(name) <= LONGEST_TICK else name[: LONGEST_TICK - 1] + "…"))
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "base": starts.tolist(),
                "x": (ends[runs] - starts).tolist(),
                "y": [row] * len(runs),
                "width": 0.6,
                "marker": {"color": colours[vote] if vote else NEUTRAL, "line": {"width": 0}},
                "hovertemplate": f"{plain(name)}<br>{count:,} of {len(votes):,} windows<extra></extra>",
            }
        )
    return figure(
        traces,
        x="Time in the recording (s)",
        y="Vote",
        height=120 + 30 * len(ticks),
        barmode="overlay",
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 12, "b": 8},
        xaxis={"range": [0, float(ends[-1])]},
        yaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "range": [len(ticks) + 0.1, -0.5],
            "showgrid": False,
        },
    )
