"""Diagnoses as one HTML file."""
