"""The tabs of the Papers page."""
