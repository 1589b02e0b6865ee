"""The constants of `locate_fault` that were chosen on recordings. `python -m benchmarks.locate.tuning` repeats that."""

from dataclasses import dataclass

from bearing_core.features.envelope import TONE_LIMIT


@dataclass(frozen=True)
class Tuning:
    """The letters are those of the equations in docs/methods/envelope.md."""

    tone_limit: float = TONE_LIMIT
    segment_turns: float = 64
    line_tolerance: float = 0.13  # σ, as a share of a peak's width at half its power
    harmonic_decay: float = 0.25  # β
    unexpected: float = 0.72  # u: the credit for an unknown rate, or for sidebands that a part does not cause
    modulated: float = 0.94  # the credit of a part that should have sidebands, so that it loses a tie without them
    signal_weight: float = 0.45  # κ
    speed_penalty: float = 0.07  # λ
    least_lead: float = 0.05
    least_depth: float = 0.2  # sound bearings modulate the envelope at their fault frequencies too, but faintly
    strong_depth: float = 0.35  # for impacts that no fault frequency vouches for


TUNING = Tuning()
