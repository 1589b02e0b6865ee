"""Every tuned constant of the recommended method, named for its term in docs/methods/recommended.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """Chosen on CWRU, HIT-SM and ADI. `python -m benchmarks.constants` chooses them again with each rig left out."""

    # The distance between two spectra
    outlier_db: float = 3.0  # a band that is farther off counts less and less
    detail_weight: float = 4.9  # of how alike their small peaks and dips are
    impulse_weight: float = 1.2  # of the difference in how impulsive each band is
    masking_penalty: float = 3.0  # for the share of a spectrum that added noise hides
    # The evidence of two envelope patterns
    order_emphasis: float = 0.75  # higher harmonics are fainter, and tell two rates apart better
    slow_weight: float = 0.25  # of modulation that is slower than the shaft
    faint_pattern: float = 0.084  # the size below which a pattern says little
    chance_cosine: float = 0.21  # that any two patterns reach
    strong_cosine: float = 0.48  # how much more is asked of two strong ones
    strength_penalty: float = 0.09  # for a strong pattern against a faint one
    few_turns: float = 4.9  # of the shaft, at which a pattern has half its weight
    pattern_weight: float = 11.0
    # From losses to probabilities
    unrelated_distance: float = 1.6  # usual between two rigs
    sharpness: float = 2.9
    least_lead: float = 0.47  # over the usual distance, at which a class is as likely as "none of these"
    bearing_sharpness: float = 1.5
    same_bearing_lead: float = 0.9  # at which the same bearing is as likely as another with the same fault
