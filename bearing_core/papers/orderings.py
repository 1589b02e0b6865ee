"""What the second paper says about its features, checked on every window of each state.

Our copy has lost its symbols. Where a sentence no longer says which feature it means, any that fits will do.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.papers.checks import compared, in_parts, lies_above, relation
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
    steps = (f"{a.lower()} against {b.lower()} {compared(groups[a], groups[b])}" for a, b in pairwise(groups))
    return in_parts([lies_above(*pair) for pair in pairwise(groups.values())], f"Mean α: {'; '.join(steps)}.")


def _by_severity(feature: Feature) -> str:
    steps = (f"{part.lower()} {compared(*pair)}" for part, pair in _severities(feature).items())
    return f"slight against serious: {', '.join(steps)}"


def falls_with_severity(alpha: Feature) -> ClaimResult:
    return in_parts([lies_above(*pair) for pair in _severities(alpha).values()], f"Mean α, {_by_severity(alpha)}.")


def faults_are_symmetric(beta: Feature) -> ClaimResult:
    means = {name: values.mean() for name, values in _faults(beta).items()}
    close, furthest = [abs(mean) < SYMMETRIC for mean in means.values()], max(means, key=lambda name: abs(means[name]))
    return in_parts(
        close,
        f"Mean β is within ±{SYMMETRIC} for {sum(close)} of {len(close)}; the furthest is {means[furthest]:z.3f}, "
        f"for {furthest}.",
    )


def _obstacles(feature: Feature, sign: str) -> list[str]:
    """The comparisons that keep a feature from setting healthy apart and following severity, wrong ones first."""
    healthy, faults = feature["Healthy"], _faults(feature)
    side = ">" if healthy.mean() > np.median([values.mean() for values in faults.values()]) else "<"
    wanted = [(f"slight against serious {part.lower()}", pair, sign) for part, pair in _severities(feature).items()]
    wanted += [(f"healthy against {name}", (healthy, values), side) for name, values in faults.items()]
    failed = [(what, pair) for what, pair, needed in wanted if relation(*pair) != needed]
    return [f"{what}, {compared(*pair)}" for what, pair in sorted(failed, key=lambda each: relation(*each[1]) == "≈")]


def track_severity(features: Mapping[str, Feature], sign: str, needed: int) -> ClaimResult:
    """Whether `needed` features have healthy to one side of every fault, and slight `sign` serious in every part."""
    obstacles = {name: _obstacles(feature, sign) for name, feature in features.items()}
    fitting = sum(not found for found in obstacles.values())
    sentences = [f"This is clear for {fitting} of {len(features)} features, and the claim needs {needed}."]
    for name in sorted(features, key=lambda name: len(obstacles[name])):
        feature, found = features[name], obstacles[name]
        faults = [values.mean() for values in _faults(feature).values()]
        if found:
            sentences.append(f"{name} fails {'only ' if len(found) == 1 else ''}on {found[0]}.")
        else:
            sentences.append(
                f"{name} fits: healthy {feature['Healthy'].mean():z.3f}, faults {min(faults):z.3f} to "
                f"{max(faults):z.3f}; {_by_severity(feature)}."
            )
    return in_parts([fitting > count for count in range(needed)], " ".join(sentences))
