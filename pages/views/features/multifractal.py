"""The Features page's tab for multifractal detrended fluctuation analysis."""

from dataclasses import fields, replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import streamlit as st

from bearing_core.data.dataset import Dataset
from bearing_core.errors import InputError
from bearing_core.features.multifractal import MAX_ORDER, MULTIFRACTAL_NAMES, MultifractalSpectra, default_scales, mfdfa
from bearing_core.plots.multifractal import fluctuation_figure, hurst_figure, singularity_figure, tau_figure
from pages.common.frame import Lab
from pages.common.pickers import kept
from pages.views.features.scope import means_table, window_or_classes

MOMENTS = range(-10, 11)
ORDERS = range(1, MAX_ORDER + 1)
FLUCTUATIONS = "Fluctuations"
STEPS = {
    FLUCTUATIONS: "Negative q weighs the quiet stretches and positive q the impacts. Lines that fan out mean that the "
    "two grow differently with scale; points that bend away from a line mean that no one exponent fits these scales.",
    "h(q)": "h(q) is the slope of each fluctuation line. It is level for a signal that is alike throughout, "
    "and falls with q when there are impacts.",
    "τ(q)": "τ(q) is a straight line for a signal with one exponent. The more it bends, the wider the spectrum.",
}
FORMULAS = r"""
The profile is the running sum of the window less its mean. It is cut from both ends into $2N_s$ segments of $s$
samples, and $F^2(\nu, s)$ is the variance of segment $\nu$ about its polynomial trend.

$$
F_q(s) = \Big(\frac{1}{2N_s}\sum_\nu F^2(\nu, s)^{q/2}\Big)^{1/q} \sim s^{h(q)}
$$

$$
\tau = q\,h - 1 \qquad \alpha = \frac{d\tau}{dq} \qquad f = q\,\alpha - \tau
$$

At $q = 0$ the mean is logarithmic. The features are the ends $\alpha_{min}$ and $\alpha_{max}$, the width
$\Delta\alpha$ between them, the top $\alpha_0$, and $\Delta f = f(\alpha_{max}) - f(\alpha_{min})$.
"""


def multifractal(lab: Lab) -> None:
    window = window_or_classes(lab)
    st.markdown(
        "Multifractal analysis (MFDFA) compares a signal's quiet and loud stretches: steady noise gives "
        "a narrow arch f(α), and impacts widen it."
    )
    charts = st.container()
    parameters = _parameters(lab.dataset.window)
    if parameters is None:
        st.info("A slope needs a range: move the two ends of q, and of the scales, apart.")
        return

    if window:
        spectra, labels = mfdfa(window.samples[np.newaxis], **parameters), np.array([window.label])
    else:
        with st.spinner("Analysing every window"):
            spectra, labels = _all_spectra(lab.dataset, parameters), lab.dataset.labels
    by_class = () if window else (labels, lab.show.colours)
    left, right = charts.columns(2)
    with left:
        lab.show.chart(singularity_figure(spectra, *by_class))
        st.caption(
            "The left end of the arch belongs to the largest fluctuations, and the right end to the smallest. "
            "The other chart shows the steps that lead there. The sliders below change this view only."
        )
    with right:
        chart = st.container()
        step = st.segmented_control(
            "Step", list(STEPS), required=True, label_visibility="collapsed", **kept("mfdfa-step", STEPS, FLUCTUATIONS)
        )
        if step == FLUCTUATIONS:
            classes = lab.dataset.classes
            label = (
                window.label if window else st.selectbox("Class", classes, **kept("window-class", classes, classes[1]))
            )
            figure = fluctuation_figure(spectra, labels == label)
        else:
            figure = (hurst_figure if step == "h(q)" else tau_figure)(spectra, *by_class)
        with chart:
            lab.show.chart(figure)
        st.caption(STEPS[step])
    with st.expander("The formulas"):
        st.markdown(FORMULAS)
    means_table(lab, spectra.features, labels, MULTIFRACTAL_NAMES)


def _parameters(length: int) -> dict[str, Any] | None:
    """The arguments of `mfdfa`, unless a range has closed to a point."""
    usual = default_scales(length).tolist()
    sizes = sorted({usual[-1], *(2**power for power in range(3, (length // 4).bit_length()))})
    first, second, third = st.columns(3, gap="medium")
    q = first.slider(
        "Range of q",
        MOMENTS[0],
        MOMENTS[-1],
        **kept("mfdfa-q", set(combinations_with_replacement(MOMENTS, 2)), (-5, 5)),
    )
    scales = second.select_slider(
        "Scales (samples)",
        sizes,
        value=(usual[0], usual[-1]),
        key=f"mfdfa-scales-{sizes[-1]}",  # another window length has other choices
        persist_state="session",
    )
    order = third.select_slider(
        "Detrending order",
        ORDERS,
        help="The degree of the polynomial taken out of each segment.",
        **kept("mfdfa-order", ORDERS, 1),
    )
    if q[0] == q[1] or scales[0] == scales[1]:
        return None
    return {
        "q": tuple(np.linspace(q[0], q[1], 11)),
        "scales": tuple(np.geomspace(scales[0], scales[1], len(usual)).round()),
        "order": order,
    }


def _all_spectra(dataset: Dataset, parameters: dict[str, Any]) -> MultifractalSpectra:
    def compute() -> MultifractalSpectra:
        parts = []
        for source in dataset.sources:
            try:
                parts.append(mfdfa(dataset.windows_of(source), **parameters))
            except InputError as error:
                raise InputError(f"{source.name}: {error}") from None
        per_window = (field.name for field in fields(MultifractalSpectra) if field.name not in parameters)
        return replace(parts[0], **{name: np.concatenate([getattr(p, name) for p in parts]) for name in per_window})

    return dataset.memo.get(("spectra", dataset.key, *parameters.values()), compute)
