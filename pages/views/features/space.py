"""The chosen features of every window: by class, as a map, and as a table."""

import pandas as pd
import streamlit as st
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.evaluation.geometry import principal_components, separation
from bearing_core.models import FEATURES, METHODS, RECOMMENDED, Method
from bearing_core.plots.features import class_curves, class_map, separation_figure
from bearing_core.plots.fingerprint import signatures_figure
from pages.common.frame import Lab


def _measured(lab: Lab) -> tuple[Floats, list[str]]:
    method = Method.of(lab.settings.features, "gra")
    if method.feature_set.fitted:
        st.caption("These are the features before kernel PCA, which the Fusion tab shows.")
    with st.spinner("Measuring every window"):
        return lab.experiment.features(method), lab.experiment.feature_names(method)


def _labels(lab: Lab) -> list[str]:
    return lab.dataset.labels.tolist()


def by_class(lab: Lab) -> None:
    features, names = _measured(lab)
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


def feature_map(lab: Lab) -> None:
    points, shares = principal_components(_measured(lab)[0])
    st.markdown(
        "One dot per window, flattened to the two directions that vary most. Tight, separate clouds need few shots."
    )
    x, y = (f"Principal component {number} ({share:.0%} of variance)" for number, share in enumerate(shares, 1))
    lab.show.chart(class_map(points, _labels(lab), lab.show.colours, x=x, y=y))


def separating(lab: Lab) -> None:
    features, names = _measured(lab)
    shares = separation(features, lab.dataset.labels)
    st.markdown(
        f"**{names[shares.argmax()]}** parts the classes best: {shares.max():.1%} of its variance lies between them, "
        "and the rest is the scatter within each class."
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


def feature_table(lab: Lab) -> None:
    features, names = _measured(lab)
    split, sources = lab.experiment.split, lab.experiment.sources
    about = {
        "class": _labels(lab),
        "recording": [sources[at].name for at in split.source_of],
        "first sample": split.starts,
    }
    table = pd.DataFrame(about | dict(zip(names, features.T, strict=True)))
    lab.show.csv(table, f"features-{lab.settings.features}")
    st.dataframe(table, hide_index=True)
