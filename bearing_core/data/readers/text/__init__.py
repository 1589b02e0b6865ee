"""Text tables: their layout, header and rows."""
