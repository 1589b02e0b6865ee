"""The chosen features of every window: by class, as a map, and as a table."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.evaluation.feature_space import eta_squared, principal_components
from bearing_core.models import FEATURES, METHODS, RECOMMENDED, Method
from bearing_core.plots.features import class_curves, class_map, separation_figure
from bearing_core.plots.fingerprint import signatures_figure
from pages.common.frame import Lab
from pages.common.pickers import shown_features
from pages.common.text import as_typed


def _of_chosen_features(view: Callable[[Lab, Floats, list[str]], None]) -> Callable[[Lab], None]:
    """Gives a view every window's features and their names, if there are any to show."""

    def show(lab: Lab) -> None:
        method = Method.of(lab.settings.features, "gra")
        if (features := shown_features(lab, method)) is None:
            return
        if method.feature_set.fitted:
            st.caption("These are the features before the steps that are fitted to the shots, such as kernel PCA.")
        lab.show.facts["method"] = lab.settings.features
        view(lab, features, lab.experiment.feature_names(method))

    return show


def _labels(lab: Lab) -> list[str]:
    return lab.dataset.labels.tolist()


@_of_chosen_features
def by_class(lab: Lab, features: Floats, names: list[str]) -> None:
    st.markdown("Each class's mean, with one standard deviation around it. Where bands overlap, one shot can mislead.")
    row = FEATURES[lab.settings.features]
    relative = st.toggle("Measure each feature from its overall mean, in standard deviations", row.mixed_units)
    axis = "Standard deviations from the mean" if relative else f"{row.title}: feature value"
    lab.show.chart(
        class_curves(
            StandardScaler().fit_transform(features) if relative else features,
            _labels(lab),
            names,
            lab.show.colours,
            y=axis,
        )
    )


@_of_chosen_features
def feature_map(lab: Lab, features: Floats, names: list[str]) -> None:
    points, shares = principal_components(features)
    st.markdown(
        "One dot per window, flattened to the two directions that vary most. Tight, separate clouds need few shots."
    )
    x, y = (f"Principal component {number} ({share:.0%} of variance)" for number, share in enumerate(shares, 1))
    lab.show.chart(class_map(points, _labels(lab), lab.show.colours, x=x, y=y))


@_of_chosen_features
def separating(lab: Lab, features: Floats, names: list[str]) -> None:
    shares = eta_squared(features, lab.dataset.labels)
    st.markdown(
        f"**{as_typed(names[shares.argmax()])}** separates the classes best: {shares.max():.1%} of its variance lies "
        "between them, and the rest is the scatter within each class."
    )
    lab.show.chart(separation_figure(shares, names))


def spectra(lab: Lab) -> None:
    st.markdown(
        "What the recommended method measures: the shape of the spectrum, with loudness taken out. "
        "Each line is a class, and its humps are the resonances that its fault rings."
    )
    with st.spinner("Measuring every window"):
        model = Fingerprint().fit(lab.experiment.features(METHODS[RECOMMENDED]), lab.dataset.labels)
    lab.show.chart(signatures_figure(model, lab.show.colours))


@_of_chosen_features
def feature_table(lab: Lab, features: Floats, names: list[str]) -> None:
    split, sources = lab.experiment.split, lab.experiment.sources
    about = {
        "class": _labels(lab),
        "recording": [sources[at].name for at in split.source_of],
        "first sample": split.starts,
    }
    table = pd.DataFrame(about | dict(zip(names, features.T, strict=True)))
    lab.show.csv(table, f"features-{lab.settings.features}")
    st.dataframe(table, hide_index=True)
