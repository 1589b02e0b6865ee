"""The three steps of the Start page."""
