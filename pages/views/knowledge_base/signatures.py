"""What a knowledge base stores of its shots."""

from functools import singledispatch
from typing import Any

import streamlit as st
from sklearn.preprocessing import StandardScaler

from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.plots.features import class_curves
from bearing_core.plots.style import plain
from pages.common.pickers import shown_features
from pages.views.features.signature import show_signatures
from pages.views.knowledge_base.drawn import Drawn


def signatures(drawn: Drawn) -> None:
    _stored(drawn.method.classifier.estimator, drawn)


@singledispatch
def _stored(classifier: Any, drawn: Drawn) -> None:
    lab, method, references = drawn.lab, drawn.method, drawn.draw.references
    if (every_window := shown_features(lab, method)) is None:
        return
    st.markdown("Each line is the features of one shot, and these numbers are all that the classifier knows.")
    features, axis = every_window[references], f"{plain(method.feature_set.title)}: feature value"
    if method.feature_set.mixed_units:
        features, axis = StandardScaler().fit_transform(features), "Standard deviations from the shots' mean"
    names = lab.experiment.feature_names(method)
    lab.show.chart(class_curves(features, drawn.names[references], names, lab.show.colours, y=axis, each=True))


@_stored.register
def _spectra(classifier: Fingerprint, drawn: Drawn) -> None:
    lab, references = drawn.lab, drawn.draw.references
    st.markdown("The recommended method stores each class's spectrum and envelope spectrum, averaged over its shots.")
    show_signatures(lab, drawn.opened()[0], lab.experiment.features(drawn.method)[references], drawn.names[references])
