"""One knowledge base: which windows were drawn, and what is stored of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import streamlit as st
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Floats, Ints
from bearing_core.evaluation.draws import Draw
from bearing_core.models import RECOMMENDED, Method
from bearing_core.plots.features import class_curves
from bearing_core.plots.fingerprint import signatures_figure
from bearing_core.plots.knowledge import drawn_figure
from pages.common.frame import Lab
from pages.common.text import counted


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

    def fitted(self, method: Method) -> tuple[Any, Floats]:
        """A classifier that speaks in class names, and the draw's queries as they reach it."""
        return self.lab.experiment.trial(method).opened(self.draw)

    @cached_property
    def missed(self) -> Ints:
        experiment, queries = self.lab.experiment, self.draw.queries

        def find() -> Ints:
            trial = experiment.trial(self.method)
            return queries[trial.fit(self.draw).predict(trial.queries[queries]) != experiment.split.labels[queries]]

        key = ("missed", self.fold, experiment.outcome_key(self.method, self.shots, self.lab.settings.draw - 1))
        return self.lab.dataset.memo.get(key, find)


def drawn_windows(drawn: Drawn) -> None:
    lab, draw = drawn.lab, drawn.draw
    accuracy = lab.experiment.outcome(drawn.method, drawn.shots, lab.settings.draw - 1).accuracy
    folds = len(lab.experiment.split.folds)
    st.markdown(
        f"In draw {lab.settings.draw}, {drawn.method.title} scores **{accuracy:.1f} %**"
        + f" over all {folds} knowledge bases" * (folds > 1)
        + f". From this one's {counted(len(draw.references), 'shot')} it misses {len(drawn.missed):,} "
        f"of {len(draw.queries):,} test windows."
    )
    lab.show.chart(drawn_figure(lab.experiment, draw, drawn.missed, lab.show.colours))


def signatures(drawn: Drawn) -> None:
    lab, method = drawn.lab, drawn.method
    if method.name == RECOMMENDED:
        st.markdown("The recommended method stores the shape of each class's spectrum, without its loudness.")
        lab.show.chart(signatures_figure(drawn.fitted(method)[0], lab.show.colours))
        return
    st.markdown("One line per shot. These numbers are all that the classifier knows about each class.")
    references = drawn.draw.references
    features, axis = lab.experiment.features(method)[references], f"{method.feature_set.title}: feature value"
    if method.feature_set.mixed_units:
        features, axis = StandardScaler().fit_transform(features), "Standard deviations from the shots' mean"
    names = lab.experiment.feature_names(method)
    lab.show.chart(class_curves(features, drawn.names[references], names, lab.show.colours, y=axis, each=True))
