"""The alpha-stable law: its fit to a window, and its density."""

from bearing_core.features.stable.density import stable_density
from bearing_core.features.stable.fit import STABLE_NAMES, AlphaStable, fit_stable

__all__ = ["STABLE_NAMES", "AlphaStable", "fit_stable", "stable_density"]
