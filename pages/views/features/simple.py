"""Two features that can be seen in the waveform: loudness and spikiness."""

import numpy as np
import streamlit as st

from bearing_core.features.baselines import STATISTICS
from bearing_core.models import Method
from bearing_core.plots.features import loudness_figure, loudness_map, with_ring
from pages.common.frame import Lab
from pages.common.pickers import pick_window

COLUMNS = [STATISTICS.index("Log RMS"), STATISTICS.index("Log kurtosis")]
FORMULAS = r"""
For a window of $n$ samples $x_i$ whose mean has been removed, loudness is the root mean square (RMS), and spikiness is
the kurtosis:

$$
\text{RMS} = \sqrt{\frac{1}{n}\sum_i x_i^2} \qquad
\text{kurtosis} = \frac{1}{n}\sum_i \Big(\frac{x_i}{\text{RMS}}\Big)^4
$$

The fourth power makes a few tall peaks count for much. Gaussian noise has a kurtosis of 3, and a pure tone 1.5.
"""


def loudness_and_spikiness(lab: Lab) -> None:
    with st.container(horizontal=True):
        window = pick_window(lab)
    points = np.exp(lab.experiment.features(Method.of("statistics", "gra"))[:, COLUMNS])
    (rms, kurtosis), unit = points[window.number], lab.dataset.unit or "as recorded"
    st.markdown(
        f"This window has a **loudness** of {rms:.3g} and a **spikiness** of {kurtosis:.1f} (steady noise has 3), "
        "and those two numbers are its place on the map of all windows."
    )
    left, right = st.columns([2, 3])
    with left:
        lab.show.chart(
            loudness_figure(window.samples, rate=window.rate, colour=lab.show.colours[window.label], unit=unit)
        )
    with right:
        dots = loudness_map(points, lab.dataset.labels, lab.show.colours, unit=unit)
        lab.show.chart(with_ring(dots, points[[window.number]], [window.label], "This window"))
    st.caption(
        "Where the dots of two classes overlap, these features cannot tell them apart. The other tabs measure more."
    )
    with st.expander("The formulas"):
        st.markdown(FORMULAS)
