"""What the second paper's tabs share: one window or every class, and the features of either as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from bearing_core.arrays import Floats
from pages.common.frame import Lab
from pages.common.pickers import Window, kept, pick_window

SCOPES = ("One window", "Average by class")


def window_or_classes(lab: Lab) -> Window | None:
    """The chosen window, or None for the average of each class."""
    with st.container(horizontal=True, gap="medium"):
        scope = st.segmented_control("Show", SCOPES, required=True, **kept("scope", SCOPES, SCOPES[0]))
        return pick_window(lab) if scope == SCOPES[0] else None


def means_table(lab: Lab, features: Floats, labels: ArrayLike, names: Sequence[str]) -> None:
    means = pd.DataFrame(features, columns=list(names)).groupby(np.asarray(labels), sort=False).mean()
    # Some features are in the signal's unit, which can be of any size.
    digits = {name: int(np.clip(2 - np.floor(np.log10(means[name].abs().max() or 1)), 3, 15)) for name in means}
    caption = "The mean over each class's windows." if len(features) > 1 else "This window's features."
    lab.show.table(means.reset_index(names="Class"), caption=caption, digits=digits)
