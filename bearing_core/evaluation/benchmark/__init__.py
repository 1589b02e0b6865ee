"""Methods scored on every rig that is present, under every test that it supports."""

from bearing_core.evaluation.benchmark.results import Benchmark
from bearing_core.evaluation.benchmark.run import benchmark

__all__ = ["Benchmark", "benchmark"]
