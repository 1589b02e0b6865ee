"""Plotly figures from results, usable in a notebook."""
