"""Step 2: choose the shots by hand, and see what four classifiers make of them."""

from typing import Any

import numpy as np
import streamlit as st

from bearing_core.data.dataset import Dataset
from bearing_core.errors import InputError
from bearing_core.evaluation.comparison import FOUR_CLASSIFIERS
from bearing_core.evaluation.playground import COLUMNS, ROWS, Playground, PlottedWindows, playground
from bearing_core.memo import digest
from bearing_core.models import CLASSIFIERS
from pages.common.frame import Lab
from pages.common.text import as_typed
from pages.views.start.component import mount


@st.fragment
def teach(lab: Lab) -> None:
    dataset = lab.dataset
    try:
        field = playground(dataset)
    except InputError as reason:
        st.info(f"These recordings cannot be shown here. {as_typed(reason)}")
        return
    key = f"playground-{digest(dataset.key)}"
    shots, position = _checked(st.session_state.get(key, {}).get("choice"), field)
    test = field.tests[position]
    data = {
        "origin": "Simulated data" if dataset.simulated else dataset.title,
        "simulated": dataset.simulated,
        "unit": dataset.unit,
        "classes": [{"name": name, "colour": lab.show.colours[name]} for name in field.classes],
        "bounds": field.bounds(test).tolist(),
        "grid": [COLUMNS, ROWS],
        "tests": [each.title for each in field.tests],
        "home": _points(field.tests[0]),
        "tested": _points(test),
        "about": _about(test, field, dataset),
        "typical": field.typical,
        "odd": field.odd,
        "choice": {"shots": shots, "test": position},
        "classifiers": [_classifier(name, field, shots, test) for name in FOUR_CLASSIFIERS],
    }
    mount("playground", data, key=key, on_choice_change=lambda: None)


def _checked(sent: Any, field: Playground) -> tuple[list[int], int]:
    """The shots and the test. What a browser sends need not be what our script would send."""
    match sent:
        case {"shots": list(shots), "test": int(test)} if 0 <= test < len(field.tests):
            return [window for window in range(len(field.tests[0].labels)) if window in shots], test
    return field.typical, 0


def _points(windows: PlottedWindows) -> dict[str, Any]:
    return {"points": windows.points.round(4).tolist(), "labels": windows.labels.tolist()}


def _about(test: PlottedWindows, field: Playground, dataset: Dataset) -> str:
    about = [f"Test windows: {' · '.join(facts)}."] if (facts := dataset.conditions(test.sources)) else []
    if others := [source.label for source in test.sources if source.label not in field.classes]:
        about.append(f"They are of {', '.join(dict.fromkeys(others))}, so only the damaged part has to be right.")
    if untested := [name for label, name in enumerate(field.classes) if label not in test.labels]:
        about.append(f"{untested[0]} has no such recording, so it is not tested.")
    if test is field.tests[0] and any(name.endswith(" mil") for name in field.classes):
        about.append("A class is named for its pit, whose width is in mil: thousandths of an inch.")
    return " ".join(about)


def _classifier(name: str, field: Playground, shots: list[int], test: PlottedWindows) -> dict[str, Any]:
    row = CLASSIFIERS[name]
    described: dict[str, Any] = {"title": row.title, "about": row.about}
    if shots:
        answers = field.answers(name, shots, test)
        described |= {
            "regions": (answers.regions + ord("0")).astype(np.uint8).tobytes().decode(),
            "named": answers.named.tolist(),
            "scores": [None if np.isnan(score) else score for score in answers.class_accuracy.tolist()],
        }
    return described
