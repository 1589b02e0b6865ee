"""Choosing one window to look at."""

from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from bearing_core.arrays import Floats
from bearing_core.models import Method
from pages.common.frame import Lab
from pages.common.text import as_typed


def kept(key: str, allowed: Any, default: Any) -> dict[str, Any]:
    """The arguments for a widget that keeps its value between pages, for as long as the value is allowed."""
    if key not in st.session_state or st.session_state[key] not in allowed:
        st.session_state[key] = default
    return {"key": key, "persist_state": "session"}


def runnable(lab: Lab, methods: list[Method]) -> list[Method]:
    """The methods that can run on this data set. The page says why any other cannot."""
    for reason in filter(None, map(lab.experiment.why_not, methods)):
        st.info(as_typed(reason))
    return [method for method in methods if not lab.experiment.why_not(method)]


def shown_features(lab: Lab, method: Method) -> Floats | None:
    """The stateless features of every window. If there are none to show, the page says why."""
    title = as_typed(method.feature_set.title)
    if not method.feature_set.stateless:
        st.info(f"{title} has no features to show here: all its steps are fitted to the shots of each draw.")
        return None
    with st.spinner("Measuring every window"):
        features = lab.experiment.features(method)
    if not np.isfinite(features).all():
        st.info(f"{title} gives missing or infinite values for some windows, so its features cannot be shown.")
        return None
    return features


class Window(NamedTuple):
    label: str
    samples: Floats
    rate: float
    number: int


def pick_window(lab: Lab) -> Window:
    classes, labels = lab.dataset.classes, lab.dataset.labels
    label = st.selectbox("Class", classes, width=170, **kept("window-class", classes, classes[1]))
    numbers = np.flatnonzero(labels == label)
    choices = kept("window-number", range(1, len(numbers) + 1), 1)
    number = numbers[st.number_input(f"Window (1 to {len(numbers)})", 1, len(numbers), width=150, **choices) - 1]
    return Window(label, lab.experiment.window(number), lab.experiment.rates[number], number)
