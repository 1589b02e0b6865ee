"""Naming the damaged part from one recording, with no examples to learn from."""

from bearing_core.diagnosis.locate.evidence import FaultEvidence, locate_fault

__all__ = ["FaultEvidence", "locate_fault"]
