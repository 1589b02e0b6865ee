"""The benchmark as one picture: a row for each rig, a column for each test, and a bar for each method."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader

from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark import Benchmark
from bearing_core.evaluation.benchmark.cells import TESTS
from bearing_core.evaluation.benchmark.sheets import method_titles, window_protocol
from bearing_core.plots.scores import ACCURACY, method_colours
from bearing_core.plots.style import NEUTRAL, faded, figure, line, plain

COLUMN = 136  # in points of accuracy: a bar of up to 100, and room for its number
FILLED = 0.8  # of a row's height
TICKS = (0, 50, 100)
LEGIBLE_BAR_PIXELS = 9


@dataclass(frozen=True)
class _Grid:
    """Where everything lies: x is in points of accuracy, and row n reaches from y = n down to n + 1."""

    rigs: list[str]
    tests: list[str]
    colours: dict[str, str]  # by the methods' titles
    bars: pd.DataFrame  # the benchmark's table, with each bar's title, left, y and colour
    thickness: float

    @classmethod
    def of(cls, result: Benchmark) -> "_Grid":
        rigs = [entry.title for entry in result.entries if entry.dataset]
        tests = [
            name for name in result.tests if TESTS[name].of_windows and (len(rigs) > 1 or not TESTS[name].two_rigs)
        ]
        titles, names = method_titles(result), [method.name for method in result.methods]
        colours = {titles[method.name]: colour for method, colour in method_colours(result.methods).items()}
        table, thickness = result.table, FILLED / len(names)
        bars = table.assign(
            title=[titles[name] for name in table["method"]],
            left=[COLUMN * tests.index(test) for test in table["test"]],
            row=[rigs.index(rig) for rig in table["dataset"]],
            y=[
                rigs.index(rig) + (1 - FILLED) / 2 + (names.index(name) + 0.5) * thickness
                for rig, name in zip(table["dataset"], table["method"], strict=True)
            ],
        )
        return cls(rigs, [TESTS[name].title for name in tests], colours, bars, thickness)

    @property
    def panels(self) -> pd.DataFrame:
        return self.bars.drop_duplicates(["left", "row"])


def _strokes(ends: list[tuple[float, float, float, float]], name: str, dash: str) -> dict[str, Any]:
    """Separate lines, each given as x0, x1, y0, y1, in one trace."""
    x, y = (
        np.pad(each, [(0, 0), (0, 1)], constant_values=np.nan).ravel()
        for each in np.hsplit(np.reshape(np.array(ends, float), (-1, 4)), 2)
    )
    return line(x, y, name, "#596273", width=1.5, dash=dash, hoverinfo="skip")


def benchmark_figure(result: Benchmark, height: int = 400) -> go.Figure:
    """Each bar is a mean over draws, its thin line their 5–95 % range, and the dotted line is chance."""
    grid, margin = _Grid.of(result), (1 - FILLED) / 2
    numbered = grid.thickness * (height - 100) / len(grid.rigs) >= LEGIBLE_BAR_PIXELS
    traces: list[dict[str, Any]] = []
    for title, colour in grid.colours.items():
        bars = grid.bars[grid.bars["title"] == title]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": plain(title),
                "base": bars["left"].tolist(),
                "x": bars["accuracy"].tolist(),
                "y": bars["y"].tolist(),
                "width": 0.86 * grid.thickness,
                "marker": {"color": colour},
                "customdata": bars[["accuracy", "low", "high", "macro_f1", "chance"]].to_numpy().tolist(),
                "hovertemplate": f"{plain(title)}: %{{customdata[0]:.1f}} %<br>5–95 % range: %{{customdata[1]:.1f}} to "
                "%{customdata[2]:.1f}<br>Macro-F1: %{customdata[3]:.1f} %<br>"
                "Chance: %{customdata[4]:.1f} %<extra></extra>",
            }
        )
    bars, panels = list(grid.bars.itertuples()), list(grid.panels.itertuples())
    ranges = [(b.left + b.low, b.left + b.high, b.y, b.y) for b in bars]
    chance = [(p.left + p.chance, p.left + p.chance, p.row + margin / 2, p.row + 1 - margin / 2) for p in panels]
    traces += [_strokes(ranges, "5–95 % of draws", "solid"), _strokes(chance, "Chance", "dot")]
    if bars and numbered:
        places = [bar.left + 103 for bar in bars], [bar.y for bar in bars]
        text = [f"{bar.accuracy:.0f}" for bar in bars]
        traces.append(line(*places, mode="text", text=text, textposition="middle right", hoverinfo="skip"))
    lefts, fixed = [COLUMN * column for column in range(len(grid.tests))], {"showgrid": False, "fixedrange": True}
    return figure(
        traces,
        x=ACCURACY,
        height=height,
        barmode="overlay",
        hovermode="closest",
        margin={"l": 8, "r": 8, "t": 56, "b": 8},
        legend={"orientation": "h", "yref": "container", "yanchor": "top", "y": 1, "x": 0},
        xaxis={
            "range": [-2, COLUMN * len(lefts)],
            "tickvals": [left + tick for left in lefts for tick in TICKS],
            "ticktext": [str(tick) for _ in lefts for tick in TICKS],
            "tickangle": 0,
            "tickfont": {"size": 10},
            "title": {"text": ACCURACY, "standoff": 4},
            **fixed,
        },
        yaxis={
            "range": [len(grid.rigs), 0],
            "tickvals": [row + 0.5 for row in range(len(grid.rigs))],
            "ticktext": [
                "<br>".join(map(plain, textwrap.wrap(rig, 16, max_lines=3, placeholder="…"))) for rig in grid.rigs
            ],
            **fixed,
        },
        shapes=[
            {
                "type": "rect",
                **{"x0": p.left, "x1": p.left + 100, "y0": p.row + margin / 2, "y1": p.row + 1 - margin / 2},
                **{"fillcolor": faded(NEUTRAL, 0.13), "line": {"width": 0}, "layer": "below"},
            }
            for p in panels
        ],
        annotations=[
            {"text": title, "x": left + 50, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
            for left, title in zip(lefts, grid.tests, strict=True)
        ],
    )


def benchmark_svg(result: Benchmark) -> str:
    """The same picture as a file. Plotly itself could draw it only in a browser."""
    if result.table.empty:
        raise InputError("The chart shows the tests of windows, and none was scored.")
    templates = Environment(loader=PackageLoader("bearing_core.plots"), autoescape=True, trim_blocks=True)
    grid = _Grid.of(result)
    caption = (
        f"Each bar is the mean over draws, its line their 5–95 % range; dots mark chance. {window_protocol(result)}"
    )
    return templates.get_template("benchmark.svg").render(
        grid=grid,
        column=COLUMN,
        ticks=TICKS,
        caption=textwrap.wrap(caption, max(len(grid.tests), 4) * COLUMN // 6),
    )
