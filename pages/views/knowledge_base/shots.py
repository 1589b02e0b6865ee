"""Which windows are the shots, and changing that by hand."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st

from bearing_core.errors import InputError
from bearing_core.plots.knowledge import drawn_figure
from bearing_core.wording import counted
from pages.common import state
from pages.common.pickers import kept
from pages.common.settings import MAX_EDITS
from pages.common.text import as_typed
from pages.views.knowledge_base.drawn import Drawn


def shots_view(drawn: Drawn) -> None:
    lab, draw, truth = drawn.lab, drawn.draw, drawn.names[drawn.draw.queries]
    accuracy = 100 * np.mean([np.mean(drawn.predicted[truth == name] == name) for name in np.unique(truth)])
    edits = f" with {counted(len(drawn.edits), 'change')} by hand" if drawn.edits else ""
    st.markdown(
        f"In draw {lab.settings.draw}{edits}, {as_typed(drawn.method.title)} scores **{accuracy:.1f} %** and misses "
        f"{len(drawn.missed):,} of {len(draw.queries):,} test windows; click a window to add or remove a shot."
    )

    def clicked(selection: Any) -> None:
        _toggle(drawn, [point["customdata"] for point in selection["points"]])

    lab.show.chart(
        drawn_figure(lab.experiment, draw, drawn.missed, drawn.pickable, lab.show.colours), on_select=clicked
    )
    if lacking := [name for name in dict.fromkeys(truth.tolist()) if name not in drawn.names[draw.references]]:
        st.info(f"A class without a shot can never be named: {as_typed(', '.join(lacking))}.")
    _shot_list(drawn)
    st.button("Undo all changes", disabled=not drawn.edits, on_click=lambda: state.change(edits=()))


def _shot_list(drawn: Drawn) -> None:
    """The same as clicking, for the keyboard."""
    classes = list(dict.fromkeys(drawn.names[drawn.pickable].tolist()))
    left, right = st.columns([1, 3])
    label = left.selectbox("Class", classes, **kept("shots-class", classes, classes[0]))
    windows = drawn.pickable[drawn.names[drawn.pickable] == label]
    shots = np.intersect1d(windows, drawn.draw.references).tolist()
    right.multiselect(
        "Its shots",
        windows.tolist(),
        format_func=drawn.place_of,
        wrap=True,
        placeholder="Choose a window",
        **state.bound("picked", shots, apply=lambda chosen: _toggle(drawn, set(chosen) ^ set(shots))),
    )


def _toggle(drawn: Drawn, windows: Iterable[int]) -> None:
    edits = sorted(set(drawn.edits) ^ set(windows))
    try:
        if len(edits) > MAX_EDITS:
            raise InputError(f"A draw takes at most {MAX_EDITS} changes by hand.")
        drawn.lab.experiment.split.edited(drawn.as_drawn, drawn.fold, edits)
    except InputError as error:
        st.toast(as_typed(error), icon=":material/block:")
    else:
        state.change(edits=tuple(edits))
