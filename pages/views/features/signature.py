"""What the recommended method measures: a spectrum, and the envelope spectrum over shaft orders."""

import numpy as np
import streamlit as st

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.features.signature import ASSUMED_RPM, Signatures
from bearing_core.models import METHODS, RECOMMENDED
from bearing_core.plots.features import patterns_figure
from bearing_core.plots.fingerprint import signatures_figure
from pages.common.frame import Lab


def spectra(lab: Lab) -> None:
    st.markdown(
        "The recommended method measures each window's **spectrum**, its power at each frequency, and the spectrum of "
        "its **envelope**, the outline of its peaks, which shows how often impacts repeat."
    )
    with st.spinner("Measuring every window"):
        method, split = METHODS[RECOMMENDED], lab.experiment.split
        features = lab.experiment.features(method)
        model = lab.dataset.memo.get(("signatures", lab.dataset.key), lambda: method.fit(features, split.labels))
    show_signatures(lab, model.named(split.classes), features, split.names)


def show_signatures(lab: Lab, model: Fingerprint, features: Floats, labels: np.ndarray) -> None:
    """Of a `model` that was fitted to these windows, with its classes by name."""
    signatures, colours = Signatures.of(features), lab.show.colours
    left, right = st.columns(2)
    with left:
        lab.show.chart(signatures_figure(model, colours).update_layout(height=380))
        st.caption(
            "Each line is a class's mean spectrum, with loudness taken out. Its humps are the resonances that the "
            "impacts excite. The level is in decibels: 10 dB more is ten times the power."
            + (
                " The method takes the healthy recording to be at the faults' sampling rate, so its true frequencies "
                "are higher than drawn."
                if not lab.dataset.resampled
                else ""
            )
        )
    with right:
        lab.show.chart(patterns_figure(signatures.patterns, labels, colours))
        st.caption(
            "Each row is a class's mean envelope spectrum. A damaged part is struck a fixed number of times per turn, "
            "so it gives a stripe there and at whole multiples of that number, called harmonics."
            + (
                f" Where the shaft speed is unknown, {ASSUMED_RPM:,.0f} rpm is assumed."
                if not signatures.has_speed.all()
                else ""
            )
        )
