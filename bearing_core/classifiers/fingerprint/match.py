"""The one scoring routine: adapt every signature to a query, and weigh what still differs.

    query ≈ gain × tilt × (signature, its lines moved) + amount × noise floor

Levels here are natural logarithms of power, in single precision. Arrays run over (signature, query, band).
"""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Bools, Floats
from bearing_core.classifiers.fingerprint.adapt import OUTLIER, TILT_FEE, Adapted, adapt, robust_square
from bearing_core.classifiers.fingerprint.bands import DB, SPEED_CHANGES, bands_of, log_levels
from bearing_core.classifiers.fingerprint.beat import beat_likeness
from bearing_core.classifiers.fingerprint.signatures import Signatures
from bearing_core.features.spectrum import Singles, Spectra

# What adapting costs, in the units of the misfit, so that a signature which fits as it is comes first.
SPEED_FEE = 0.01
RARITY_FEE = 0.02  # so that one odd shot does not catch the windows of other classes
CLEANER_FEE = 0.08  # for hiding all of a query under the noise of the shots
CLEARLY = 0.8  # which is done only if that leaves at most this share of the least strain without it
BEAT_FEE = 0.08  # for sharing nothing of a beat that another signature shares fully
BEAT_SHARE = 0.5  # but at most this share of the least strain: the beat must not overrule a spectrum that fits well
# These only settle what chance would otherwise decide, so they are shares of the query's scatter.
MASK_FEE = 0.6  # noise can hide any signature, so one that needs no hiding is the likelier
MOSTLY_HIDDEN = 0.8  # the most that a signature with no features is charged for
SAME_BEAT_FEE = 0.4  # two faults can share resonances and pattern, and differ only in how quickly they beat
LUCKY_MOVE = 0.2  # a move must also save this share of the scatter


@dataclass(frozen=True, eq=False)
class Match:
    query: Singles  # (query, band)
    noise: Singles  # (signature, query): power added, in multiples of `floor`
    floor: Singles  # (query, band): power
    tilt: Singles  # (signature, query): level added at the top band, and taken from the first
    visible: Singles  # the signature's share of the adapted power; the rest is noise
    cleaner: Bools  # (signature, query): noise was added to the query instead, and `visible` is the query's share
    unmoved: Singles  # query less adapted signature, with the lines where they were stored
    move: Singles  # what the speed change that fits best adds to the adapted signature
    speed_change: Floats  # (signature, query): 0 where that move is not worth its fee
    residual: Singles  # query less adapted signature
    misfit: Singles
    beat: Singles  # (signature, query): from 0 for no more alike than by chance, to 1, at the speed that suits best
    featureless: Bools  # (signature, query): a window like this query could not tell the signature from noise
    strain: Floats  # (signature, query): the mean misfit, plus the fees for tilt and speed
    sure_cost: Floats  # the cost with beats at the stored speed only: at another, a new fault may mimic a known one
    cost: Floats  # (signature, query): the strain plus every other fee; the lowest wins


def match(queries: Spectra, signatures: Signatures) -> Match:
    bands, stored = bands_of(queries.plain.shape[1]), log_levels(signatures.spectra.levelled)
    fit, cleaner = _adapt_either_way(queries, signatures)
    move, change, saving = _move_lines(fit.residual, fit.visible, signatures.line_moves)
    # Among twenty moves, one will line up some of the two spectra's chance ripples.
    luck = LUCKY_MOVE * np.sqrt(np.outer(signatures.spectra.scatter, queries.scatter)) / DB**2
    moves = saving > SPEED_FEE + luck
    residual = fit.residual - move * moves[..., None]
    misfit = robust_square(residual @ bands.favour_detail)

    same_beat, beat = beat_likeness(queries.beat, signatures.beats)
    strain = bands.mean(misfit) + TILT_FEE * fit.tilt**2 + SPEED_FEE / 2 * moves
    # A quiet healthy machine may give nothing but noise. Its signature has nothing to hide, whatever is added to it.
    features = DB**2 * bands.mean(robust_square(stored @ bands.without_trend)) - signatures.spectra.scatter
    featureless = features[:, None] < queries.scatter
    hidden = np.minimum(1 - bands.mean(fit.visible), np.where(featureless, MOSTLY_HIDDEN, 1))
    beat_fee = np.minimum(BEAT_FEE, BEAT_SHARE * strain.min(axis=0))
    ties = MASK_FEE * hidden + SAME_BEAT_FEE * (same_beat.max(axis=0) - same_beat)
    fees = CLEANER_FEE * cleaner * hidden + ties * queries.scatter / DB**2
    fees -= RARITY_FEE * np.log(signatures.shares)[:, None]
    return Match(
        fit.levels,
        fit.noise,
        fit.floor,
        fit.tilt,
        fit.visible,
        cleaner,
        fit.residual,
        move,
        change * moves,
        residual,
        misfit,
        beat,
        featureless,
        strain,
        strain + fees + beat_fee * (same_beat.max(axis=0) - same_beat),
        strain + fees + beat_fee * (beat.max(axis=0) - beat),
    )


def _adapt_either_way(queries: Spectra, signatures: Signatures) -> tuple[Adapted, Bools]:
    """Noise cannot be taken out of the shots, so a query that is cleaner than they are is given their noise instead."""
    fit = adapt(queries, signatures.spectra)
    first, cleaner = fit.strain(), np.zeros(fit.tilt.shape, dtype=bool)
    # Only the queries that nothing fits yet get this second try, which takes as long as the first.
    unfit = np.flatnonzero(first.min(axis=0) > CLEANER_FEE + queries.scatter / DB**2)
    if not len(unfit):
        return fit, cleaner
    back = adapt(signatures.spectra, queries[unfit])
    second, hidden = back.strain(), 1 - bands_of(queries.plain.shape[1]).mean(back.visible)
    # Shots of little but noise could hide any query, so the query must explain them better than noise does.
    better = (second < signatures.noise_strain) & (
        second + CLEANER_FEE * hidden < CLEARLY * first.min(axis=0)[unfit, None]
    )
    rows, stored = np.nonzero(better)
    pairs = stored, unfit[rows]
    cleaner[pairs], fit.noise[pairs], fit.tilt[pairs] = True, 0, -back.tilt[better]
    fit.visible[pairs], fit.residual[pairs] = back.visible[better], -back.residual[better]
    return fit, cleaner


def _move_lines(residual: Singles, visible: Singles, moves: Singles) -> tuple[Singles, Floats, Singles]:
    """The small change of speed that fits best: its effect on the levels, its size, and the misfit it saves."""
    weight = visible / (1 + np.square(residual) / (2 * OUTLIER) ** 2)
    savings = 2 * ((weight * residual) @ moves.mT) - (weight * visible) @ np.square(moves).mT
    best = savings.argmax(axis=2)
    saving = np.take_along_axis(savings, best[..., None], axis=2)[..., 0] / residual.shape[2]
    return moves[np.arange(len(moves))[:, None], best] * visible, SPEED_CHANGES[best], saving
