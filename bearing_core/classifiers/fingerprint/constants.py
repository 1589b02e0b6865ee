"""Every tuned constant of the recommended method, named for its term in docs/methods/recommended.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """Chosen on CWRU, HIT-SM and ADI. `python -m benchmarks.constants` chooses them again with each rig left out."""

    # The misfit of two spectra
    broad_waves: float = 4.0  # differences with fewer half-waves across the spectrum count less
    outlier_db: float = 4.0  # a band that is farther off counts less and less
    masking_penalty: float = 2.0  # for the share of a spectrum that added noise hides
    impulse_weight: float = 0.2  # of the difference in how impulsive each band is
    # The similarity of two envelope patterns
    order_emphasis: float = 1.0  # low orders are mostly the shaft's own, so higher ones weigh more
    faint_pattern: float = 0.17  # the size below which a pattern counts as empty
    empty_similarity: float = 0.6  # of two empty patterns
    similarity_without_speed: float = 0.7  # the most that counts, since any impacts can then be stretched to fit
    pattern_weight: float = 3.0
    # From losses to probabilities
    sharpness: float = 5.0
    unknown_similarity: float = 0.54  # that is credited to "none of these classes"
    unrelated_misfit: float = 15.0  # dB², usual between two bearings on one rig
    same_bearing_lead: float = 0.45  # at which the same bearing is as likely as another with the same fault
