"""Taking the knowledge base on screen away: as a file, or to the Diagnose page."""

import streamlit as st

from bearing_core.errors import InputError
from bearing_core.evaluation.kept import as_knowledge_base
from pages.common.text import as_typed
from pages.uploads.draft import Draft
from pages.uploads.visitor import this_visitor
from pages.views.diagnose.build import DIAGNOSE_TAB, change, go_to, save_button
from pages.views.knowledge_base.drawn import Drawn


def keep_buttons(drawn: Drawn) -> None:
    experiment, references = drawn.lab.experiment, drawn.draw.references
    try:
        base = as_knowledge_base(experiment, references, drawn.method)
    except InputError as error:
        st.button("Save", disabled=True, help=as_typed(error), icon=":material/download:")
        return
    caveats = " Added noise and gain are left out." if experiment.disturbance else ""
    if not experiment.dataset.resampled:
        caveats += " The healthy shots are cut anew at the faults' sampling rate."
    save_button(base, help=f"Save these shots and this method as one file.{caveats}")
    about = f"Diagnose your own recordings with these shots and this method.{caveats}"
    if st.button("Diagnose", key="take-to-diagnose", help=about, icon=":material/arrow_forward:"):
        change(lambda _: Draft(base.fitted()))
        if refusals := this_visitor().base_refusals:
            raise InputError(" ".join(refusals.values()))
        go_to(DIAGNOSE_TAB)
        st.switch_page("pages/diagnose.py")
