"""The dashboard's page list and page set-up."""

import streamlit as st

from pages.common.frame import ICON, run_page
from pages.uploads.labelled import resume_work

st.set_page_config(page_title="Bearing Lab", page_icon=ICON, layout="wide")
st.logo(ICON, size="large")
resume_work()
run_page(
    st.navigation(
        [
            st.Page("pages/start.py", title="Start", default=True),
            st.Page("pages/datasets.py", title="Datasets"),
            st.Page("pages/features.py", title="Features"),
            st.Page("pages/knowledge-base.py", title="Knowledge base"),
            st.Page("pages/compare.py", title="Compare"),
            st.Page("pages/few-shot.py", title="Few-shot"),
            st.Page("pages/papers.py", title="Papers"),
            st.Page("pages/diagnose.py", title="Diagnose"),
        ],
        position="top",
    )
)
