"""The tabs of the Few-shot page."""
