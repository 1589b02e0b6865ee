"""Naming the damaged part from one recording, with no examples to learn from."""

from bearing_core.diagnosis.locate.evidence import FaultEvidence, Impacts, Line
from bearing_core.diagnosis.locate.recording import estimate_speed, locate_fault

__all__ = ["FaultEvidence", "Impacts", "Line", "estimate_speed", "locate_fault"]
