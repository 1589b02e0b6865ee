"""Charts and tables on a page. Whatever comes from the simulated rig says so on its face."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from itertools import count
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from bearing_core.evaluation.experiment import Experiment
from bearing_core.models import Method
from bearing_core.plots.style import CONTRAST
from bearing_core.tables import to_csv
from pages.common.state import SELECTION_HANDLERS

SIMULATED = "Simulated data"
CHART_NAME = {
    "dataset": "{:.40}",
    "sensor": "sensor {:.20}",
    "method": "{:.90}",
    "test": "{}",
    "disturbance": "{:.40}",
    "ways": "{}-way",
    "shots": "{}-shot",
    "seed": "seed {}",
}
CHART_CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "zoomIn2d", "zoomOut2d", "autoScale2d"],
}


@dataclass(frozen=True)
class Span:
    """A table cell that draws a mean within its range, on a scale from 0 to 100."""

    low: float
    mean: float
    high: float
    colour: str

    def html(self) -> str:
        low, mean, high = self.low, self.mean, self.high
        return (
            f'<div class="span" style="color:{self.colour}"><i style="left:{low:.1f}%;width:{high - low:.1f}%"></i>'
            f'<b style="left:{mean:.1f}%"></b></div>'
        )


@dataclass
class Output:
    simulated: bool = False
    colours: Mapping[str, str] = field(default_factory=dict)
    experiment: Experiment | None = None
    facts: dict[str, object] = field(default_factory=dict)  # for saved files, beyond what the experiment says
    _charts: count = field(default_factory=count, repr=False)

    def note(self, methods: Sequence[Method], shots: Sequence[int], **facts: object) -> None:
        """What the charts and tables that follow are of."""
        counts = shots[0] if len(shots) == 1 else f"{shots[0]}-{shots[-1]}"
        self.facts |= {"method": ",".join(method.name for method in methods), "shots": counts, **facts}

    def _origin(self) -> dict[str, object]:
        return (self.experiment.protocol if self.experiment else {}) | self.facts

    def _chart_name(self) -> str:
        origin = self._origin()
        name = "_".join(form.format(origin[key]) for key, form in CHART_NAME.items() if origin.get(key, "") != "")
        return re.sub(r"[^\w.]+", "-", name) or "chart"

    def chart(self, figure: go.Figure, *, on_select: Callable[[Any], None] | None = None) -> None:
        """`on_select` is called with what the visitor marks: its `points` and, after a drag, its `box`."""
        if self.simulated:
            # A title keeps clear of the data, and stays with a picture that is saved or shown full screen.
            corner = {"x": 0, "xanchor": "left", "y": 0, "yanchor": "bottom", "pad": {"b": 4}}
            figure.layout["title"] = {"text": SIMULATED, "font": {"color": CONTRAST, "size": 11}, **corner}
        saving = {"toImageButtonOptions": {"format": "svg", "filename": self._chart_name()}}
        # A chart that is redrawn while results fill in needs a new key each time.
        key = f"chart-{next(self._charts)}"
        if not on_select:
            st.plotly_chart(figure, config=CHART_CONFIG | saving, key=key)
            return
        # After each selection the chart starts afresh, or marking the same thing again would go unreported.
        key += f"-{st.session_state.get('selections', 0)}"
        # Streamlit keeps the callback of every figure that a session has shown, so that must refer to no data itself.
        st.session_state.setdefault(SELECTION_HANDLERS, {})[key] = on_select
        mode: Literal["box", "points"] = "box" if figure.layout["dragmode"] == "select" else "points"
        st.plotly_chart(
            figure, config=CHART_CONFIG | saving, key=key, on_select=partial(_selected, key), selection_mode=mode
        )

    def table(self, table: pd.DataFrame, *, caption: str = "", digits: int | Mapping[str, int] = 1) -> None:
        """A short table as plain HTML, which draws faster than Streamlit's and reads no cell as Markdown."""
        kinds = ["number" if pd.api.types.is_numeric_dtype(dtype) else "text" for dtype in table.dtypes]
        places = [digits.get(name, 1) if isinstance(digits, Mapping) else digits for name in table]
        head = "".join(f'<th class="{kind}">{escape(str(name))}</th>' for name, kind in zip(table, kinds, strict=True))
        rows = "".join(f"<tr>{''.join(map(self._cell, row, kinds, places))}</tr>" for row in table.to_numpy(object))
        caption = escape(f"{SIMULATED}. {caption}" if self.simulated else caption)
        st.html(
            f'<div class="table"><table>{caption and f"<caption>{caption}</caption>"}'
            f"<thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
        )

    def csv(self, table: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
        """The file is made when the button is pressed. Its byte-order mark tells Excel that it is UTF-8."""
        simulated = self.simulated
        origin = self._origin() | ({"data": "simulated"} if simulated else {})
        missing = {name: value for name, value in origin.items() if name not in table}
        st.download_button(
            label,
            lambda: to_csv(table.assign(**missing)).encode("utf-8-sig"),
            f"{name}{'-simulated' if simulated else ''}.csv",
            "text/csv",
            key=f"csv-{name}",
            on_click="ignore",
            icon=":material/download:",
        )

    def _cell(self, value: Any, kind: str, places: int) -> str:
        if isinstance(value, Span):
            return f"<td>{value.html()}</td>"
        text = "–" if pd.isna(value) else f"{value:z,.{places}f}" if isinstance(value, float) else str(value)
        dot = f'<span class="dot" style="background:{self.colours[text]}"></span>' if text in self.colours else ""
        return f'<td class="{kind}">{dot * (kind == "text")}{escape(text)}</td>'


def _selected(key: str) -> None:
    st.session_state["selections"] = st.session_state.get("selections", 0) + 1
    if on_select := st.session_state.get(SELECTION_HANDLERS, {}).get(key):
        on_select(st.session_state[key]["selection"])
