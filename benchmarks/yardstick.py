"""A Streamlit page that does nothing: the least that any page of ours could cost."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

st.title("Yardstick")
shots = st.slider("Shots per class", 1, 20, 1)
st.subheader(f"With {shots} shots")
st.table(pd.DataFrame({"method": list("abcd"), "accuracy": [shots] * 4}))
for power in (1, 2):
    st.plotly_chart(go.Figure(go.Scatter(y=[(shots * step) ** power for step in range(20)])))
