"""The recommended method's one loss, and the probabilities that follow from it.

distance = ln misfit + impulse_weight · impulse gap · unmasked share
loss = distance + masking_penalty · masked share − pattern_weight · similarity
"""

from dataclasses import dataclass

import numpy as np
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


def similarities(spectra: SpectralFit, patterns: PatternFit, constants: Constants) -> Floats:
    """A cosine under which empty patterns are somewhat alike. Added noise makes a pattern shallower."""
    faint, query, stored = constants.faint_pattern**2, spectra.query_share, spectra.stored_share
    sizes = (patterns.query_square * query**2 + faint) * (patterns.stored_square * stored**2 + faint)
    cosine = (patterns.product * query * stored + constants.empty_similarity * faint) / np.sqrt(sizes, dtype=float)
    return np.where(patterns.has_speed, cosine, np.minimum(cosine, constants.similarity_without_speed))


def weigh(spectra: SpectralFit, patterns: PatternFit, owned: Ints, constants: Constants) -> Weighing:
    """`owned` has a row per class, which lists its signatures."""
    similarity = similarities(spectra, patterns, constants)
    unmasked = spectra.query_share * spectra.stored_share
    distance = np.log(spectra.misfit, dtype=np.float64) + constants.impulse_weight * patterns.impulse_gap * unmasked
    masking = constants.masking_penalty * (1 - unmasked)
    loss = distance + masking - constants.pattern_weight * similarity

    signature = owned[np.arange(len(owned)), loss[:, owned].argmin(axis=2)]
    pair = np.arange(len(loss))[:, None], signature
    loss, similarity, distance = loss[pair], similarity[pair], distance[pair]

    # A bearing that gave no shot lies about as far off as the classes do on average, with one unrelated among them.
    unrelated = np.log(constants.unrelated_misfit)
    usual = (np.minimum(distance, unrelated).sum(axis=1, keepdims=True) + unrelated) / (len(owned) + 1)
    unknown = usual - constants.pattern_weight * constants.unknown_similarity
    same_fault = softmax(-constants.sharpness * np.hstack([loss, unknown]), axis=1)[:, :-1]
    same_bearing = expit(constants.sharpness * (usual - distance - masking[pair] - constants.same_bearing_lead))
    # Without the speed one part's impacts can be stretched onto another's, so only a known bearing can be named.
    has_speed = patterns.has_speed[pair]
    same_fault, same_bearing = same_fault * np.where(has_speed, 1, same_bearing), np.where(has_speed, same_bearing, 1)
    return Weighing(signature, spectra.misfit[pair].astype(float), similarity, loss, same_fault, same_bearing)
