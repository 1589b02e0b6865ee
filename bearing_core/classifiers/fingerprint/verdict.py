"""When the closest class is still no answer: "unlike anything in the knowledge base"."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.fingerprint.adapt import TILT_FEE, noise_strain, robust_square
from bearing_core.classifiers.fingerprint.bands import DB, bands_of, log_levels
from bearing_core.classifiers.fingerprint.beat import is_new_beat
from bearing_core.classifiers.fingerprint.match import Match
from bearing_core.classifiers.fingerprint.signatures import Signatures
from bearing_core.features.spectrum import Singles, Spectra

FAR_DB = 1.65  # the limit on the distance, while the machine runs as it did for the shots
DOUBTFUL_DB = 0.5  # the limit when no class stands out
LEEWAY = 0.35  # the first limit widens by up to this share when the machine's own lines are out of place
OUT_OF_PLACE = 0.3  # by this loss of likeness, they fully are
STANDS_OUT = 0.8  # the closest class costs at most this share of the next
FELT_SCATTER = 0.55  # the share of a band's scatter that is left after the blur


class Doubt(StrEnum):
    """Why a window is declined, in words that a page can show."""

    CONSTANT = "The window is constant, so it has no spectrum."
    NOISE = "No stored spectrum explains the window clearly better than plain noise does."
    FAR = "Even the closest stored spectrum differs by more than a change of load or noise would explain."
    BEAT = "The window has a strong beat that the closest class lacks."
    UNCLEAR = "No stored spectrum fits well, and none stands out from the rest."


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each query: its distance from the closest signature and the limit on it, in dB, and a doubt or None."""

    distance: Floats
    limit: Floats
    doubt: NDArray[np.object_]


def judge(queries: Spectra, signatures: Signatures, found: Match) -> Verdicts:
    """`found` is the match of `queries` with `signatures`."""
    closest, each = found.cost.argmin(axis=0), np.arange(found.cost.shape[1])
    cost = found.sure_cost[closest, each]
    distance = _distance(found, closest, queries.scatter, signatures.spectra.scatter)

    rivals = np.where(signatures.owners[:, None] == signatures.owners[closest], np.inf, found.sure_cost).min(axis=0)
    leeway = 1 + LEEWAY * _conditions_moved(found.query, signatures)
    limit = np.where(cost <= STANDS_OUT * rivals, leeway * FAR_DB, DOUBTFUL_DB)
    limit = np.maximum(limit, np.sqrt(queries.scatter) / 2)  # what chance alone now and then reaches

    noise = (found.strain[closest, each] > noise_strain(queries)) & ~found.featureless[closest, each]
    new_beat = is_new_beat(queries.beat, signatures.spectra.beat[closest], found.beat[closest, each])

    doubt = np.full(len(each), None)
    doubt[distance > limit] = Doubt.UNCLEAR
    doubt[noise] = Doubt.NOISE
    doubt[new_beat] = Doubt.BEAT
    doubt[distance > leeway * FAR_DB] = Doubt.FAR
    doubt[queries.scatter == 0] = Doubt.CONSTANT
    return Verdicts(distance, limit, doubt)


def _distance(found: Match, closest: Ints, query_scatter: Floats, stored_scatter: Floats) -> Floats:
    """The part of the residual that neither chance nor a slightly different speed explains, in dB.

    The grades weigh fine detail, which tells classes apart. A load upsets just that detail, so here it is blurred,
    and a band may lie anywhere between the signature with its lines moved and the signature as stored.
    """
    pair = closest, np.arange(len(closest))
    residual, move = found.unmoved[pair], found.move[pair]
    residual = residual - np.clip(residual, np.minimum(move, 0), np.maximum(move, 0))
    misfit = robust_square(residual @ bands_of(residual.shape[1]).without_lines).mean(axis=1)
    # The added noise is smooth, so it covers some of the ripples of whichever side it was added to.
    shown, stored = np.square(found.visible[pair]).mean(axis=1), stored_scatter[closest]
    chance = FELT_SCATTER * np.where(
        found.cleaner[pair], query_scatter * shown + stored, query_scatter + stored * shown
    )
    return np.sqrt(np.maximum(DB**2 * (misfit + TILT_FEE * found.tilt[pair] ** 2) - chance, 0))


def _conditions_moved(query: Singles, signatures: Signatures) -> Floats:
    """From 0 to 1. Lines that all classes share are the machine's: a new fault leaves them, a new load does not."""
    lines = bands_of(query.shape[1]).lines
    stored = log_levels(signatures.spectra.levelled) @ lines
    shared = stored.mean(axis=0, dtype=float)

    def likeness(detail: Singles) -> Floats:
        return detail @ shared / (np.linalg.norm(detail, axis=1) + 1e-9)

    kept = likeness(query @ lines) / max(np.median(likeness(stored)), 1e-9)
    return np.clip((1 - kept) / OUT_OF_PLACE, 0, 1)
