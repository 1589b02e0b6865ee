"""Healthy recordings as a baseline, and how far another recording lies from it. See docs/trend.md."""

from bearing_core.diagnosis.baseline.deviation import ALARM, CHANGED, NORMAL, OTHER_CONDITIONS, STATES, Deviation
from bearing_core.diagnosis.baseline.monitor import Baseline

__all__ = ["ALARM", "CHANGED", "NORMAL", "OTHER_CONDITIONS", "STATES", "Baseline", "Deviation"]
