"""Feature families: plain batch functions, and a thin transformer over each."""

from bearing_core.features.baselines import LogSpectrum, Statistics, WaveletPackets
from bearing_core.features.box import BoxCounting
from bearing_core.features.multifractal import Multifractal
from bearing_core.features.rms import RMS
from bearing_core.features.stable import AlphaStable

__all__ = ["RMS", "AlphaStable", "BoxCounting", "LogSpectrum", "Multifractal", "Statistics", "WaveletPackets"]
