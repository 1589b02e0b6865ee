"""Start: see and hear a fault, teach a classifier, and find out what its score is worth."""

import streamlit as st

from pages.common.frame import open_lab, open_page
from pages.views.few_shot.lessons import lesson_link
from pages.views.start.bearing import turning_bearing
from pages.views.start.playground import teach
from pages.views.start.scores import easy_and_hard

open_page("Bearing Lab", "Can a computer name a bearing's fault from just a few examples?")

st.subheader("1\\. See it and hear it", anchor=False)
turning_bearing()

second, third_heading = st.container(), st.container()
lab = open_lab()
with second:
    st.subheader("2\\. Teach it", anchor=False)
    st.markdown(
        "Each point is a **window**, a short piece of a recording, placed by how loud and how spiky it is. "
        "Click points to make them **shots**: the only examples that a classifier gets to learn from."
    )
    teach(lab)
with third_heading:
    st.subheader("3\\. Test it", anchor=False)
    st.markdown(
        "Those classes were picked to make a clear picture. Now take every class, draw the shots at random, "
        "and see how much the score depends on the test."
    )

scores = st.container()
with st.container(horizontal=True):
    lesson_link(lab, "Too good to be true? Take a lesson", ("bearing", "noise"))
    st.page_link("pages/compare.py", label="Compare the classifiers", icon=":material/leaderboard:")
    st.page_link("pages/diagnose.py", label="Diagnose your own recordings", icon=":material/upload_file:")
with scores:
    easy_and_hard(lab)
