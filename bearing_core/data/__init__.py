"""Recordings, windows, catalogues, file readers and the simulated rig."""
