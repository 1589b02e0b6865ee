"""Box counting on one window."""

import numpy as np
import streamlit as st

from bearing_core.features.box import box_counts, upsample
from bearing_core.plots.features import boxes_figure, counts_figure
from pages.common.frame import Lab
from pages.common.pickers import kept, pick_window


def boxes(lab: Lab) -> None:
    with (row := st.container(horizontal=True, gap="medium")):
        label, window, rate, _ = pick_window(lab)
    (upsampled,) = upsample(window[np.newaxis])
    sizes, (counts,) = box_counts(upsampled[np.newaxis])
    choices = sizes.tolist()
    k = row.select_slider("Box size k (samples)", choices, **kept("box-size", choices, 8))
    st.markdown(
        f"It takes **{counts[choices.index(k)]:,.0f} boxes** of this size to cover the window's graph, and the first "
        "paper turns the count at each size into one feature."
    )
    colour, rate = lab.show.colours[label], rate * len(upsampled) / len(window)
    left, right = st.columns(2)
    with left:
        lab.show.chart(boxes_figure(upsampled, k, rate=rate, colour=colour, unit=lab.dataset.unit or "as recorded"))
    with right:
        lab.show.chart(counts_figure(upsampled, k, colour=colour))
    st.caption(
        "For a fractal, a shape that looks alike at every scale, the counts would lie on a straight line whose slope "
        "is its dimension. These counts bend, so one dimension is not enough."
    )
    with st.expander("The formula"):
        st.latex(
            r"N(k) = \frac{\sum_{\text{columns}} (\max - \min)}{k\varepsilon} + 1 \qquad"
            r" D(k) = \frac{\log N(k)}{\log(1/k\varepsilon)}"
        )
        st.markdown(
            f"Each grey column is a stack of boxes, and ε = 1/{len(upsampled):,}. *Box* is D at every size, "
            "*Box slopes* the local slopes, and *Traditional box* the slope of the dotted line."
            + (f" This window was first upsampled from {len(window):,} points." if len(upsampled) > len(window) else "")
        )
