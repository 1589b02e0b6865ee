"""Every tuned constant of the recommended method, named for its term in docs/methods/recommended.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """Chosen on CWRU, HIT-SM and ADI. `python -m benchmarks.constants` chooses them again with each rig left out."""

    # The distance between two spectra
    outlier_db: float = 3.0  # a band that is farther off counts less and less
    detail_knee: float = 0.14  # the share of the cosine waves, from the longest, that count less than fully as detail
    detail_weight: float = 5.0  # of how alike their small peaks and dips are
    impulse_weight: float = 1.1  # of the difference in how impulsive each band is
    ringing_weight: float = 0.88  # of how alike the bands are that the impacts ring
    masking_penalty: float = 3.0  # for the share of a spectrum that added noise hides
    # The evidence of two envelope patterns
    order_emphasis: float = 0.5  # higher harmonics are fainter, and tell two rates apart better
    slow_weight: float = 0.25  # of modulation that is slower than the shaft
    faint_pattern: float = 0.081  # the size below which a pattern says little
    chance_cosine: float = 0.245  # that any two patterns reach
    strong_cosine: float = 0.5  # how much more is asked of two strong ones
    strength_penalty: float = 0.087  # for a strong pattern against a faint one
    few_turns: float = 4.6  # of the shaft, at which a pattern has half its weight
    pattern_weight: float = 12.3
    # From losses to probabilities
    unrelated_distance: float = 1.3  # usual between two rigs
    sharpness: float = 2.9
    least_lead: float = 0.58  # over the usual distance, at which a class is as likely as "none of these"
    same_bearing_lead: float = 1.05  # at which the same bearing is as likely as another with the same fault
