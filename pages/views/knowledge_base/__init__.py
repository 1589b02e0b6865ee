"""The tabs of the Knowledge base page."""
