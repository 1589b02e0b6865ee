"""One knowledge base: which windows were drawn, and what is stored of them."""

from dataclasses import dataclass, replace
from functools import cached_property, singledispatch
from typing import Any

import numpy as np
import streamlit as st
from sklearn.metrics import recall_score
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.evaluation.draws import Draw
from bearing_core.models import Method, Model
from bearing_core.plots.features import class_curves
from bearing_core.plots.fingerprint import signatures_figure
from bearing_core.plots.knowledge import drawn_figure
from bearing_core.plots.style import plain
from pages.common.frame import Lab
from pages.common.pickers import shown_features
from pages.common.text import as_typed, counted


@dataclass(frozen=True)
class Drawn:
    lab: Lab
    classifier: str
    shots: int
    fold: int

    @property
    def method(self) -> Method:
        return Method.of(self.lab.settings.features, self.classifier)

    @cached_property
    def draw(self) -> Draw:
        settings = self.lab.settings
        return self.lab.experiment.split.draw(self.shots, seed=settings.seed, number=settings.draw - 1)[self.fold]

    @property
    def names(self) -> np.ndarray:
        """The class of every window."""
        return self.lab.experiment.split.names

    @cached_property
    def model(self) -> Model:
        return self.lab.experiment.trial(self.method).fit(self.draw)

    @cached_property
    def queries(self) -> Floats:
        return self.lab.experiment.features(self.method, as_query=True)[self.draw.queries]

    @cached_property
    def predicted(self) -> np.ndarray:
        """The class that each query is given."""
        experiment = self.lab.experiment
        key = ("predicted", self.fold, experiment.outcome_key(self.method, self.shots, self.lab.settings.draw - 1))
        return np.array(experiment.split.classes)[
            self.lab.dataset.memo.get(key, lambda: self.model.predict(self.queries))
        ]

    @property
    def missed(self) -> Ints:
        return self.draw.queries[self.predicted != self.names[self.draw.queries]]

    def opened(self) -> tuple[Any, Floats]:
        """The classifier with its classes by name, and the queries as they reach it."""
        return self.model.named(self.lab.experiment.split.classes), self.model.prepared(self.queries)

    def by(self, classifier: str) -> "Drawn":
        """The same draw for another classifier."""
        return self if classifier == self.classifier else replace(self, classifier=classifier)


def drawn_windows(drawn: Drawn) -> None:
    lab, draw, truth = drawn.lab, drawn.draw, drawn.names[drawn.draw.queries]
    accuracy = 100 * recall_score(truth, drawn.predicted, labels=np.unique(truth), average="macro")
    st.markdown(
        f"From these {counted(len(draw.references), 'shot')} of draw {lab.settings.draw}, "
        f"{as_typed(drawn.method.title)} scores **{accuracy:.1f} %**. "
        f"It misses {len(drawn.missed):,} of {len(draw.queries):,} test windows."
    )
    lab.show.chart(drawn_figure(lab.experiment, draw, drawn.missed, lab.show.colours))


def signatures(drawn: Drawn) -> None:
    _stored(drawn.method.classifier.estimator, drawn)


@singledispatch
def _stored(classifier: Any, drawn: Drawn) -> None:
    lab, method, references = drawn.lab, drawn.method, drawn.draw.references
    if (every_window := shown_features(lab, method)) is None:
        return
    st.markdown("One line per shot. These numbers are all that the classifier knows about each class.")
    features, axis = every_window[references], f"{plain(method.feature_set.title)}: feature value"
    if method.feature_set.mixed_units:
        features, axis = StandardScaler().fit_transform(features), "Standard deviations from the shots' mean"
    names = lab.experiment.feature_names(method)
    lab.show.chart(class_curves(features, drawn.names[references], names, lab.show.colours, y=axis, each=True))


@_stored.register
def _spectra(classifier: Fingerprint, drawn: Drawn) -> None:
    st.markdown("The recommended method stores the shape of each class's spectrum, without its loudness.")
    drawn.lab.show.chart(signatures_figure(drawn.opened()[0], drawn.lab.show.colours))
