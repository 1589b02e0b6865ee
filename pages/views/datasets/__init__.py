"""The tabs of the Datasets page."""
