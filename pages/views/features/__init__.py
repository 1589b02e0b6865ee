"""The tabs of the Features page."""
