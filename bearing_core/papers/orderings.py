"""What the second paper says about its features, checked on every window of each state.

Our copy has lost its symbols. Where a sentence no longer says which feature it means, any that fits will do.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.papers.checks import in_parts, lies_above, relation
from bearing_core.papers.study import ClaimResult

Feature = Mapping[str, Floats]  # one feature's values, by class
PARTS = ("Ball", "Inner", "Outer")
SLIGHT, SERIOUS = "7 mil", "21 mil"
GAUSSIAN = 1.98  # α cannot pass 2, so even the estimates for true Gaussians average a little under it
SYMMETRIC = 0.1


def _faults(feature: Feature) -> dict[str, Floats]:
    return {name: values for name, values in feature.items() if name != "Healthy"}


def _severities(feature: Feature) -> dict[str, tuple[Floats, Floats]]:
    return {part: (feature[f"{part} {SLIGHT}"], feature[f"{part} {SERIOUS}"]) for part in PARTS}


def healthy_is_gaussian(alpha: Feature) -> ClaimResult:
    mean = alpha["Healthy"].mean()
    return in_parts([mean >= GAUSSIAN], f"Mean α is {mean:.3f}; {GAUSSIAN} or more counts as Gaussian.")


def faults_are_not_gaussian(alpha: Feature) -> ClaimResult:
    means = {name: values.mean() for name, values in _faults(alpha).items()}
    below, highest = [mean < GAUSSIAN for mean in means.values()], max(means, key=means.__getitem__)
    return in_parts(
        below,
        f"Mean α is under {GAUSSIAN} for {sum(below)} of {len(below)}; the highest is {means[highest]:.3f}, "
        f"for {highest}.",
    )


def falls_by_part(alpha: Feature) -> ClaimResult:
    groups = {"Healthy": alpha["Healthy"]} | {part: np.concatenate(both) for part, both in _severities(alpha).items()}
    signs = [relation(*pair) for pair in pairwise(groups.values())]
    means = [f"{name} {values.mean():.2f}" for name, values in groups.items()]
    chain = "".join(f" {sign} {mean.lower()}" for sign, mean in zip(signs, means[1:], strict=True))
    return in_parts([sign == ">" for sign in signs], f"{means[0]}{chain}.")


def falls_with_severity(alpha: Feature) -> ClaimResult:
    pairs = _severities(alpha)
    steps = (f"{part.lower()} {a.mean():.2f} {relation(a, b)} {b.mean():.2f}" for part, (a, b) in pairs.items())
    return in_parts([lies_above(*pair) for pair in pairs.values()], f"Slight against serious: {'; '.join(steps)}.")


def faults_are_symmetric(beta: Feature) -> ClaimResult:
    sizes = [abs(values.mean()) for values in _faults(beta).values()]
    return in_parts(
        [size < SYMMETRIC for size in sizes],
        f"The mean β furthest from zero is {max(sizes):.3f} from it; under {SYMMETRIC} counts as close.",
    )


def track_severity(features: Mapping[str, Feature], sign: str, needed: int) -> ClaimResult:
    """Whether `needed` features have healthy to one side of every fault, and slight `sign` serious in every part."""
    fitting = [
        name
        for name, feature in features.items()
        if {relation(feature["Healthy"], values) for values in _faults(feature).values()} in ({">"}, {"<"})
        and all(relation(*pair) == sign for pair in _severities(feature).values())
    ]
    return in_parts(
        [len(fitting) > count for count in range(needed)],
        f"Of {', '.join(features)}, this is true of {', '.join(fitting) or 'none'}.",
    )
