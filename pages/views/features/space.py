"""The chosen features of every window: by class, as a map, and as a table."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Floats
from bearing_core.evaluation.feature_space import eta_squared, principal_components
from bearing_core.models import FEATURES, Method
from bearing_core.plots.features import class_curves, class_map, separation_figure
from pages.common.frame import Lab
from pages.common.pickers import shown_features
from pages.common.text import as_typed


def _of_chosen_features(view: Callable[[Lab, Floats, list[str]], None]) -> Callable[[Lab], None]:
    """Gives a view every window's features and their names, if there are any to show."""

    def show(lab: Lab) -> None:
        method = Method.of(lab.settings.features, "gra")
        if (features := shown_features(lab, method)) is None:
            return
        lab.show.facts["method"] = lab.settings.features
        view(lab, features, lab.experiment.feature_names(method))
        st.caption(
            f"These are the features “{as_typed(method.feature_set.title)}”"
            + (
                ", before the steps that are fitted to the shots, such as kernel PCA"
                if method.feature_set.fitted
                else ""
            )
            + ". Choose others in the sidebar."
        )

    return show


def _labels(lab: Lab) -> list[str]:
    return lab.dataset.labels.tolist()


@_of_chosen_features
def by_class(lab: Lab, features: Floats, names: list[str]) -> None:
    st.markdown(
        "Each line is a class's mean and each band its standard deviation: where bands overlap, a shot can mislead."
    )
    row, chart = FEATURES[lab.settings.features], st.container()
    relative = st.toggle("Measure each feature from its overall mean, in standard deviations", row.mixed_units)
    axis = "Standard deviations from the mean" if relative else f"{row.title}: feature value"
    shown = StandardScaler().fit_transform(features) if relative else features
    with chart:
        lab.show.chart(class_curves(shown, _labels(lab), names, lab.show.colours, y=axis))


@_of_chosen_features
def feature_map(lab: Lab, features: Floats, names: list[str]) -> None:
    points, shares = principal_components(features)
    st.markdown(
        "Each dot is a window, seen along the two directions in which its features vary most; classes that form "
        "tight, separate clouds need few shots."
    )
    x, y = (f"Principal component {number} ({100 * share:.0f} % of variance)" for number, share in enumerate(shares, 1))
    lab.show.chart(class_map(points, _labels(lab), lab.show.colours, x=x, y=y))


@_of_chosen_features
def separating(lab: Lab, features: Floats, names: list[str]) -> None:
    shares = eta_squared(features, lab.dataset.labels)
    best = names[shares.argmax()]
    box = re.fullmatch(r"D\(k=(\d+)\)", best)
    st.markdown(
        f"The **{f'box dimension at size {box[1]}' if box else f'feature {as_typed(best)}'}** "
        f"separates the classes best: {shares.max() * 100:.1f} % of its "
        "variance lies between them, and the rest is the scatter within each class."
    )
    lab.show.chart(separation_figure(shares, names))


@_of_chosen_features
def feature_table(lab: Lab, features: Floats, names: list[str]) -> None:
    split, sources = lab.experiment.split, lab.experiment.sources
    about = {
        "class": _labels(lab),
        "recording": [sources[at].name for at in split.source_of],
        "first sample": split.starts,
    }
    table = pd.DataFrame(about | dict(zip(names, features.T, strict=True)))
    st.markdown("Each row is a window, with its class and the numbers that a classifier gets.")
    st.dataframe(table, hide_index=True)
    lab.show.csv(table, f"features-{lab.settings.features}")
