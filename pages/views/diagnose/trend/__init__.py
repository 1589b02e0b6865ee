"""The Trend view of the Diagnose page."""
