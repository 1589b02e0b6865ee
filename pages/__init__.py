"""The dashboard: one short script per page."""
