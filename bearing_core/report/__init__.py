"""Results as files to keep."""
