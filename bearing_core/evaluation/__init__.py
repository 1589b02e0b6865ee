"""Draws, splits, disturbances, scores and the papers' experiments."""
