"""Taking an experiment away: its table, and the Python and the command that repeat it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.export import as_command, as_python
from bearing_core.evaluation.scores import Comparison
from pages.common.frame import Lab


def take_away(lab: Lab, comparisons: Sequence[Comparison] | Comparison | None, name: str) -> None:
    if isinstance(comparisons, Comparison):
        comparisons = [comparisons]
    if not comparisons:
        return
    with st.expander("Take it away: CSV, Python and command", icon=":material/download:"):
        lab.show.csv(pd.concat([comparison.table for comparison in comparisons]), name)
        if lab.dataset.name not in BUILTIN:
            st.caption("Run these beside a folder of this name that holds the recordings and their table.")
        st.code(as_python(comparisons), language="python", wrap_lines=True)
        st.code(as_command(comparisons), language="bash", wrap_lines=True)
