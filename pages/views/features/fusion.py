"""The Features page's tab for the fusion of multifractal and alpha-stable features."""

import numpy as np
import streamlit as st
from sklearn.pipeline import Pipeline

from bearing_core.arrays import Ints
from bearing_core.features.fusion import JointFeatures
from bearing_core.models import Method
from bearing_core.plots.features import class_map, with_ring
from bearing_core.plots.fusion import contribution_figure
from bearing_core.wording import counted
from pages.common.frame import Lab
from pages.common.pickers import kept
from pages.views.features.scope import means_table, window_or_classes

FUSION = Method.of("fusion", "gra")
FITTED_PER_CLASS = 10
MOST_COMPONENTS = 10
GAMMAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
CONTRIBUTIONS = range(50, 100)
FORMULAS = r"""
The ten features are standardised, and each pair of windows is compared through the kernel

$$
k(x, y) = e^{-\gamma\,\lVert x - y\rVert^2}
$$

The components are the eigenvectors of the centred kernel matrix, and $\lambda_1 \ge \lambda_2 \ge \dots$ are its
eigenvalues. The fewest $m$ are kept for which

$$
\frac{\lambda_1 + \dots + \lambda_m}{\sum_i \lambda_i} \ge \text{contribution}
$$
"""


def fusion(lab: Lab) -> None:
    window = window_or_classes(lab)
    st.markdown(
        "Kernel principal component analysis (PCA) condenses the ten multifractal and stable features into a few "
        "components, two of which make the map."
    )
    left, right = st.columns([2, 3])
    with st.spinner("Measuring every window"):
        features, labels = lab.experiment.features(FUSION), lab.dataset.labels
    learnt = features[_spread_windows(lab)]
    with left:
        chart = st.container()
        model = _chosen_model().fit(learnt)
        with chart:
            lab.show.chart(contribution_figure(model["fuse"]))
        count = model["fuse"].n_components_
        st.caption(
            f"{counted(count, 'component')} kept, fitted on up to {FITTED_PER_CLASS} windows of each class. "
            "The sliders change this view only."
        )
    model.set_params(fuse__contribution=1.0).fit(learnt)  # so that the map can also show components left out
    points, names = model.transform(features), model["fuse"].get_feature_names_out()[:MOST_COMPONENTS].tolist()
    if window:
        shown, shown_labels = (
            model.transform(JointFeatures().transform(window.samples[np.newaxis])),
            np.array([window.label]),
        )
    else:
        shown, shown_labels = points, labels
    with right:
        if len(names) < 2:
            st.info("These windows have only one component, and a map needs two.")
        else:
            chart = st.container()
            across, up = (
                column.selectbox(axis, names, **kept(f"fusion-{axis.lower()}", names, default))
                for column, axis, default in zip(st.columns(2), ("Across", "Up"), names, strict=False)
            )
            pair = [names.index(across), names.index(up)]
            figure = class_map(points[:, pair], labels, lab.show.colours, x=across, y=up, height=340)
            with chart:
                lab.show.chart(
                    with_ring(figure, shown[:, pair], shown_labels, "This window" if window else "Class mean")
                )
    with st.expander("The formulas"):
        st.markdown(FORMULAS)
    means_table(lab, shown[:, : len(names[:count])], shown_labels, names[:count])


def _chosen_model() -> Pipeline:
    model = Pipeline(FUSION.fitted_steps()[:-1])
    first, second = st.columns(2)
    gamma = first.select_slider(
        "Kernel width: γ",
        GAMMAS,
        help="A larger γ is a narrower kernel, which needs more components. The smallest is nearly plain PCA.",
        **kept("fusion-gamma", GAMMAS, model["fuse"].gamma),
    )
    contribution = second.slider(
        "Contribution",
        CONTRIBUTIONS[0],
        CONTRIBUTIONS[-1],
        format="%d %%",
        help="The share of the variance that the kept components must reach.",
        **kept("fusion-contribution", CONTRIBUTIONS, round(100 * model["fuse"].contribution)),
    )
    return model.set_params(fuse__gamma=gamma, fuse__contribution=contribution / 100)


def _spread_windows(lab: Lab) -> Ints:
    members = (np.flatnonzero(lab.dataset.labels == name) for name in lab.dataset.classes)
    return np.concatenate([rows[:: -(-len(rows) // FITTED_PER_CLASS)] for rows in members])
