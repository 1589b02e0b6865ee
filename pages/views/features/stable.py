"""The Features page's tab for the alpha-stable fit."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from bearing_core.arrays import Floats
from bearing_core.features.stable import STABLE_NAMES, AlphaStable
from bearing_core.models import Method
from bearing_core.plots.stable import class_densities_figure, density_figure
from bearing_core.plots.style import figure
from pages.common.frame import Lab
from pages.views.features.scope import means_table, window_or_classes

CAPTIONS = {
    False: "The scale γ sets the width of the centre, and a wider centre has a lower peak.",
    True: "On a logarithmic axis, the tails of a Gaussian fall as a parabola. With a smaller α they fall more slowly.",
}
FORMULAS = r"""
Few stable distributions have a formula for their density, so the fit uses the characteristic function. For $t > 0$:

$$
\ln|\varphi(t)| = -(\gamma t)^\alpha
$$

$$
\arg\varphi(t) = \delta t + \beta\tan\frac{\pi\alpha}{2}\,\big((\gamma t)^\alpha - \gamma t\big)
$$

The window's own $\varphi(t)$ is the mean of $e^{itx}$ over its samples. One regression then gives the tail exponent
$\alpha$ and the scale $\gamma$, and a second the skew $\beta$ and the location $\delta$. The fifth feature is the
height of the density's peak.
"""


def stable(lab: Lab) -> None:
    dataset, window = lab.dataset, window_or_classes(lab)
    st.markdown(
        "An alpha-stable distribution describes how often each amplitude occurs: steady vibration is Gaussian (α = 2), "
        "and impacts make large amplitudes more common, which lowers α."
    )
    if window:
        labels, samples = np.array([window.label]), window.samples[np.newaxis]
        fits = AlphaStable().transform(samples)
        figures = {log: density_figure(samples, fits, log=log, unit=dataset.unit) for log in CAPTIONS}
    else:
        with st.spinner("Fitting every window"):
            labels, fits = dataset.labels, lab.experiment.features(Method.of("stable", "gra"))
            figures = {log: _class_densities(lab, fits, log) for log in CAPTIONS}
    for column, (log, caption) in zip(st.columns(2), CAPTIONS.items(), strict=True):
        with column:
            lab.show.chart(figures[log])
            st.caption(caption)
    with st.expander("The formulas"):
        st.markdown(FORMULAS)
    means_table(lab, fits, labels, STABLE_NAMES)


def _class_densities(lab: Lab, fits: Floats, log: bool) -> go.Figure:
    """Hundreds of densities take too long to work out on every visit, so the drawing is remembered."""
    dataset = lab.dataset
    drawn = dataset.memo.get(
        ("densities", dataset.key, dataset.unit, log),
        lambda: class_densities_figure(fits, dataset.labels, lab.show.colours, log=log, unit=dataset.unit).to_dict(),
    )
    return figure(drawn["data"], **drawn["layout"])
