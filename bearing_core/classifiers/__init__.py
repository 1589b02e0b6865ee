"""Classifiers for a handful of examples, as scikit-learn estimators."""
