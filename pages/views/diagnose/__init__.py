"""The tabs of the Diagnose page."""
