"""A machine's recordings in time order, each against a healthy baseline. See docs/trend.md."""

from bearing_core.diagnosis.trend.follow import follow, trend
from bearing_core.diagnosis.trend.result import Point, Trend

__all__ = ["Point", "Trend", "follow", "trend"]
