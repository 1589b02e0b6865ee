"""Classifiers for a handful of examples, as scikit-learn estimators."""

from bearing_core.classifiers.grey import AGRA, GRA
from bearing_core.classifiers.lssvm.machines import LSSVM, PSOLSSVM

__all__ = ["AGRA", "GRA", "LSSVM", "PSOLSSVM"]
