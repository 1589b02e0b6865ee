"""The second paper's features beside the packages a user could pick instead: python -m benchmarks.second_paper

All data are simulated. The exit status is 1 if a target is missed.
"""

import sys
from collections.abc import Callable

import numpy as np
from MFDFA import MFDFA
from scipy.stats import levy_stable

from bearing_core.arrays import Floats
from bearing_core.features.multifractal import default_scales, mfdfa
from bearing_core.features.stable import STABLE_NAMES, fit_stable, stable_density
from benchmarks.timing import best_seconds

Q = np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])  # the MFDFA package cannot take q = 0
LAWS = [(0.8, 0.5), (1.0, -0.3), (1.2, 0.0), (1.4, 0.7), (1.6, -0.7), (1.8, 0.3), (2.0, 0.0)]


def race(title: str, ours: Callable[[], object], theirs: Callable[[], object], target: float | None = None) -> bool:
    our_seconds, their_seconds = best_seconds(ours), best_seconds(theirs, repeats=3)
    ratio = their_seconds / our_seconds
    verdict = f"target {target}×: {'met' if ratio >= target else 'MISSED'}" if target else ""
    print(f"{title:<56}{our_seconds * 1e3:8.1f} ms {their_seconds * 1e3:8.1f} ms {ratio:6.1f}×  {verdict}")
    return target is None or ratio >= target


def quantile_estimates(windows: Floats) -> Floats:
    """McCulloch's estimate, which SciPy offers only as the start of its likelihood fit."""
    return np.array([levy_stable._fitstart(window) for window in windows])[:, [0, 1, 3, 2]]


def race_windows(length: int, each: int, *, targets: tuple[float, float]) -> bool:
    rng = np.random.default_rng(0)
    windows = np.vstack([levy_stable.rvs(*law, size=(each, length), random_state=rng) for law in LAWS])
    size, scales = f"{len(windows):,} × {length:,}", default_scales(length)
    met = race(
        f"MFDFA, {size}, against the MFDFA package",
        lambda: mfdfa(windows, q=Q),
        lambda: [MFDFA(window, scales, q=Q) for window in windows],
        targets[0],
    )
    met &= race(
        f"Stable fit, {size}, against SciPy's quantiles",
        lambda: fit_stable(windows),
        lambda: quantile_estimates(windows),
        targets[1],
    )
    truth = np.repeat([(*law, 1, 0) for law in LAWS], each, axis=0)
    ours, theirs = (np.abs(fit(windows) - truth).mean(axis=0) for fit in (fit_stable, quantile_estimates))
    for name, our_error, their_error in zip(STABLE_NAMES, ours, theirs, strict=False):
        print(f"{f'    mean error in {name}':<56}{our_error:8.3f}    {their_error:8.3f}")
    return met and bool(ours[0] < theirs[0] and ours.sum() < theirs.sum())


def main() -> int:
    levy_stable.parameterization = "S0"
    print(f"{'Simulated data':<56}{'ours':>8}    {'theirs':>8}")
    met = race_windows(6000, 20, targets=(15, 2))
    met &= race_windows(256, 50, targets=(2, 2))
    met &= race_windows(16_384, 4, targets=(2, 1))
    x = np.linspace(-20, 20, 200)
    met &= race(
        "Stable density, 200 points, against SciPy",
        lambda: stable_density(x, 1.5, 0.3),
        lambda: levy_stable.pdf(x, 1.5, 0.3),
        10,
    )
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
