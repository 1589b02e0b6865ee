"""Lessons: text files that set up experiments, ask for a prediction and explain what was computed."""
