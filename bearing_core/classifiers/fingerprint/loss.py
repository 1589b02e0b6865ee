"""The recommended method's one loss, and the probabilities that follow from it.

distance = ln misfit − detail_weight · detail + impacts · unmasked share · (1 − resolved)
impacts = impulse_weight · impulse gap − ringing_weight · ringing
loss = distance + masking_penalty · masked share − pattern_weight · resolved · evidence

The more turns a pattern is `resolved` from, the more it takes over from the `impacts`, which need no rate.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.classifiers.fingerprint.patterns import PatternFit
from bearing_core.classifiers.fingerprint.spectra import SpectralFit


@dataclass(frozen=True, eq=False)
class Weighing:
    """Arrays over (query, class). A class is as close as its closest signature."""

    signature: Ints
    misfit: Floats
    similarity: Floats
    loss: Floats
    same_fault: Floats  # the probability of this class's fault, on whichever bearing; the rest is "none of these"
    same_bearing: Floats  # given that, the probability that it is the very bearing that gave the shots


def pattern_evidence(spectra: SpectralFit, patterns: PatternFit, constants: Constants) -> tuple[Floats, Floats]:
    """The similarity of two patterns, and how much it speaks for one fault or against it.

    Noise keeps faint patterns from being very alike, so less is asked of them, and two empty ones say nothing.
    """
    faint = constants.faint_pattern**2
    query, stored = patterns.query_square * spectra.query_share**2, patterns.stored_square * spectra.stored_share**2
    product = patterns.product * spectra.query_share * spectra.stored_share  # added noise makes a pattern shallower
    similarity = product / np.sqrt((query + faint) * (stored + faint), dtype=np.float64)
    query, stored = np.sqrt(query / (query + faint)), np.sqrt(stored / (stored + faint))
    asked = query * stored * (constants.chance_cosine + constants.strong_cosine * query * stored)
    return similarity, similarity - asked - constants.strength_penalty * (query - stored) ** 2


def weigh(
    spectra: SpectralFit, patterns: PatternFit, owned: Ints, constants: Constants, priors: ArrayLike = 1
) -> Weighing:
    """`owned` has a row per class, which lists its signatures. The classes' `priors` are 1 on average."""
    similarity, evidence = pattern_evidence(spectra, patterns, constants)
    unmasked = spectra.query_share * spectra.stored_share
    resolved = patterns.turns / (patterns.turns + constants.few_turns)
    distance = np.log(spectra.misfit, dtype=np.float64) - constants.detail_weight * spectra.detail
    impacts = constants.impulse_weight * patterns.impulse_gap - constants.ringing_weight * patterns.ringing
    distance += impacts * unmasked * (1 - resolved)
    masking = constants.masking_penalty * (1 - unmasked)
    evidence *= constants.pattern_weight * resolved
    loss = distance + masking - evidence

    signature = owned[np.arange(len(owned)), loss[:, owned].argmin(axis=2)]
    pair = np.arange(len(loss))[:, None], signature
    loss, similarity, distance = loss[pair] - np.log(priors) / constants.sharpness, similarity[pair], distance[pair]

    # A bearing that gave no shot lies about as far off as the classes do on average, with one unrelated among them.
    unrelated = constants.unrelated_distance
    usual = (np.minimum(distance, unrelated).sum(axis=1, keepdims=True) + unrelated) / (len(owned) + 1)
    # Without the speed, an unknown fault's impacts could be stretched to fit as well as any class's are.
    stretched = evidence.max(axis=1, keepdims=True, initial=0, where=~patterns.has_speed)
    unknown = usual - constants.least_lead - stretched
    same_fault = softmax(-constants.sharpness * np.hstack([loss, unknown]), axis=1)[:, :-1]
    same_bearing = expit(usual - distance - masking[pair] - constants.same_bearing_lead)
    # Without the speed one part's impacts can be stretched onto another's, so only a known bearing can be named.
    has_speed = patterns.has_speed[pair]
    same_fault, same_bearing = same_fault * np.where(has_speed, 1, same_bearing), np.where(has_speed, same_bearing, 1)
    return Weighing(signature, spectra.misfit[pair].astype(float), similarity, loss, same_fault, same_bearing)
