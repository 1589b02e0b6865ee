"""Taking an experiment away: its table, the Python and the command that repeat it, and the start of a lesson."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.export import as_command, as_python
from bearing_core.evaluation.lessons.writing import as_lesson
from bearing_core.evaluation.scores import Comparison
from pages.common.frame import Lab


def take_away(lab: Lab, comparisons: Sequence[Comparison] | Comparison | None, name: str) -> None:
    if isinstance(comparisons, Comparison):
        comparisons = [comparisons]
    if not comparisons:
        return
    with st.expander("Take it away: CSV, lesson, Python and command", icon=":material/download:"):
        with st.container(horizontal=True):
            lab.show.csv(pd.concat([comparison.table for comparison in comparisons]), name)
            st.download_button(
                "Download as a lesson",
                partial(as_lesson, comparisons),
                f"my-{name}.txt",
                "text/plain",
                key=f"as-lesson-{name}",
                help="A text file that repeats this experiment as a question for a class. Change its words, put it "
                "in a folder, and run `bearing-lab --lessons FOLDER`.",
                on_click="ignore",
                icon=":material/school:",
            )
        if lab.dataset.name not in BUILTIN:
            st.caption("Run these beside a folder of this name that holds the recordings and their table.")
        st.code(as_python(comparisons), language="python", wrap_lines=True)
        st.code(as_command(comparisons), language="bash", wrap_lines=True)
