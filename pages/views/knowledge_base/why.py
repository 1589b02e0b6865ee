"""Why one test window got its class."""

from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bearing_core.classifiers import AGRA, GRA
from bearing_core.classifiers.fingerprint.classifier import Fingerprint
from bearing_core.classifiers.location import NearestRhythm
from bearing_core.plots.envelope import rhythm_figure
from bearing_core.plots.fingerprint import why_caption, why_figure
from bearing_core.plots.knowledge import grades_figure
from pages.common.pickers import kept
from pages.common.text import as_typed
from pages.views.knowledge_base.drawn import Drawn

MOST_COLUMNS = 16


def pick_query(drawn: Drawn) -> int:
    """A position among the draw's queries. Missed windows come first, since they teach the most."""
    queries, names, missed = drawn.draw.queries, drawn.names, set(drawn.missed.tolist())
    classes = list(dict.fromkeys(names[queries].tolist()))
    left, right = st.columns(2)
    label = left.selectbox(
        "True class",
        classes,
        format_func="True class: {}".format,
        label_visibility="collapsed",
        **kept("query-class", classes, names[drawn.missed[0]] if missed else classes[0]),
    )
    windows = sorted(queries[names[queries] == label].tolist(), key=lambda number: number not in missed)
    window = right.selectbox(
        "Test window",
        windows,
        format_func=lambda number: f"Test window: {drawn.place_of(number)}" + (" (missed)" if number in missed else ""),
        label_visibility="collapsed",
        **kept("query-window", windows, windows[0]),
    )
    return int(np.searchsorted(queries, window))


def _verdict(drawn: Drawn, position: int, detail: str = "") -> None:
    named, truth = drawn.predicted[position], drawn.names[drawn.draw.queries[position]]
    judged = ":green[right]" if named == truth else ":red[wrong]"
    grades = " grades how well each class matches this window and" * drawn.model.has_grades
    st.markdown(
        f"**{as_typed(drawn.method.classifier.title)}{detail}**{grades} names {as_typed(named)}, which is {judged}."
    )


def _grades(drawn: Drawn, position: int) -> None:
    model, show = drawn.model, drawn.lab.show
    classes = [drawn.lab.experiment.split.classes[at] for at in model.classes]
    show.chart(grades_figure(model.grades(drawn.queries[[position]])[0], classes, show.colours))


def weightiest(drawn: Drawn, weights: np.ndarray, most: int) -> tuple[np.ndarray, list[str]]:
    """The positions and names of the features that weigh most, among those that reach the classifier."""
    columns = np.sort(np.argsort(-weights, kind="stable")[:most])
    if drawn.method.feature_set.fitted:
        return columns, [f"component {number + 1}" for number in columns]
    return columns, np.array(drawn.lab.experiment.feature_names(drawn.method))[columns].tolist()


def closest_of_each_class(grades: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The position of each class's best reference, best class first."""
    best_first = np.argsort(-grades, kind="stable")
    return best_first[np.sort(np.unique(classes[best_first], return_index=True)[1])]


def why(drawn: Drawn) -> None:
    _account(drawn.model.classifier, drawn, pick_query(drawn))


@singledispatch
def _account(classifier: Any, drawn: Drawn, position: int) -> None:
    """A kind of classifier that can show its steps has a view of its own below. Any other shows its grades."""
    _verdict(drawn, position)
    if drawn.model.has_grades:
        _grades(drawn, position)
    lacks = "no steps behind its grades" if drawn.model.has_grades else "neither grades nor the steps to its answer"
    st.info(f"{as_typed(drawn.method.title)} gives {lacks}. GRA, AGRA and the recommended method show every step.")


@_account.register
def _spectra(classifier: Fingerprint, drawn: Drawn, position: int) -> None:
    model, queries = drawn.opened()
    explanation = model.explain(queries[position])
    with _beside_grades(drawn, position):
        drawn.lab.show.chart(why_figure(explanation, drawn.lab.show.colours).update_layout(height=360))
        st.caption(why_caption(explanation))


@_account.register
def _fault_frequencies(classifier: NearestRhythm, drawn: Drawn, position: int) -> None:
    model, queries = drawn.opened()
    with _beside_grades(drawn, position):
        drawn.lab.show.chart(rhythm_figure(model, queries[position], colours=drawn.lab.show.colours))


def _beside_grades(drawn: Drawn, position: int) -> DeltaGenerator:
    _verdict(drawn, position)
    left, right = st.columns([3, 2])
    with right:
        _grades(drawn, position)
    return left


@_account.register
def _grey(classifier: GRA | AGRA, drawn: Drawn, position: int) -> None:
    show, steps = drawn.lab.show, {}
    both = [drawn] if drawn.method.own else [drawn.by("gra"), drawn.by("agra")]
    for column, each in zip(st.columns(len(both)), both, strict=True):
        model, queries = each.opened()
        steps[each.method.classifier.title] = explanation = model.explain(queries[position])
        with column:
            _verdict(each, position, f", with ρ = {explanation.rho:.3f},")
            _grades(each, position)

    closest = closest_of_each_class(explanation.grades, model.reference_classes_)
    columns, names = weightiest(drawn, explanation.weights, MOST_COLUMNS)
    rows = [[model.reference_classes_[at], *explanation.distances[at, columns]] for at in closest]
    rows += [[f"{name} weight", *step.weights[columns]] for name, step in steps.items()]
    show.table(
        pd.DataFrame(rows, columns=["Distance to", *names]),
        digits=3,
        caption="How far the window is from each class's closest shot, feature by feature. GRA weighs the features "
        "alike; AGRA gives more weight to those whose distances differ most between the shots."
        + (f" These are the {len(columns)} features with the most weight." if len(columns) < queries.shape[1] else ""),
    )
