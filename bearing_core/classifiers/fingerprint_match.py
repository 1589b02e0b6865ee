"""The one scoring routine: adapt every signature to a query, and measure what still differs.

    query ≈ gain × tilt × (signature, its lines moved) + amount × noise floor

Levels here are natural logarithms of power, in single precision. Arrays run over (signature, query, band).
"""

from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Bools, Floats
from bearing_core.classifiers.fingerprint_bands import DB, SPEED_CHANGES, Bands, bands_of, log_levels
from bearing_core.classifiers.fingerprint_signatures import Signatures
from bearing_core.features.spectrum import Singles, Spectra

OUTLIER = 3 / DB  # a band that is farther off counts less and less: one stray line must not decide
NOISE_HEADROOM = 2.0  # how far a floor may rise above the query's lowest stretch, which chance has lowered
NOISY = 0.2  # a query with this share of its power in a white floor is compared by its plain spectrum alone
FLOOR_STEPS, FIT_STEPS = 4, 2

# What adapting costs, in the units of the misfit, so that a signature which fits as it is comes first.
TILT_FEE = 0.02
SPEED_FEE = 0.01
RARITY_FEE = 0.02  # so that one odd shot does not catch the windows of other classes
# These only settle what chance would otherwise decide, so they are shares of the query's scatter.
MASK_FEE = 0.6  # noise can hide any signature, so one that needs no hiding is the likelier
MOSTLY_HIDDEN = 0.8  # the most that a signature with no features is charged for
BEAT_FEE = 0.4  # faults that ring the same resonances differ in their beat; but so does one fault at two speeds
LUCKY_MOVE = 0.2  # a move must also save this share of the scatter
CHANCE_LIKENESS = 0.4  # unrelated beats seldom correlate better


@dataclass(frozen=True, eq=False)
class Match:
    query: Singles  # (query, band)
    noise: Singles  # (signature, query): power added, in multiples of `floor`
    floor: Singles  # (query, band): power
    tilt: Singles  # (signature, query): level added at the top band, and taken from the first
    visible: Singles  # the signature's share of the adapted power; the rest is noise
    unmoved: Singles  # query less adapted signature, with the lines where they were stored
    move: Singles  # what the speed change that fits best adds to the adapted signature
    speed_change: Floats  # (signature, query): 0 where that move is not worth its fee
    residual: Singles  # query less adapted signature
    misfit: Singles
    beat: Floats  # (signature, query): from 0 for no more alike than by chance, to 1
    featureless: Bools  # (signature, query): a window like this query could not tell the signature from noise
    strain: Floats  # (signature, query): the mean misfit, plus the fees for tilt and speed
    cost: Floats  # (signature, query): the strain plus every other fee; the lowest wins


def robust_square(residual: Singles) -> Singles:
    """Cauchy's loss: the square of a small residual, the logarithm of a large one."""
    return np.log(1 + np.square(residual) / OUTLIER**2, dtype=np.float32) * np.float32(OUTLIER**2)


def match(queries: Spectra, signatures: Signatures) -> Match:
    bands = bands_of(queries.plain.shape[1])
    plain, levelled = log_levels(queries.plain), log_levels(queries.levelled)
    stored = log_levels(signatures.spectra.levelled)

    # Noise fills the gaps between impacts, and levelling then no longer does to the query what it did to the shots.
    power = np.exp(plain)
    noisy = np.minimum(1, (power @ bands.power_blur).min(axis=1) / (NOISY * power.mean(axis=1)))[:, None]
    query = levelled + noisy * (plain - levelled)
    shape = stored[:, None] + noisy * (log_levels(signatures.spectra.plain) - stored)[:, None]

    floor, most = _noise_floor(query, bands)
    noise, tilt, visible, unmoved = _adapt(query, shape, floor, most, bands)
    move, change, saving = _move_lines(unmoved, visible, signatures.line_moves)
    # Among twenty moves, one will line up some of the two spectra's chance ripples.
    luck = LUCKY_MOVE * np.sqrt(np.outer(signatures.spectra.scatter, queries.scatter)) / DB**2
    moves = saving > SPEED_FEE + luck
    residual = unmoved - move * moves[..., None]
    misfit = robust_square(residual @ bands.favour_detail)

    beat = _beat_likeness(queries.beat, signatures.spectra.beat)
    strain = bands.mean(misfit) + TILT_FEE * tilt**2 + SPEED_FEE / 2 * moves
    # A quiet healthy machine may give nothing but noise. Its signature has nothing to hide, whatever is added to it.
    features = DB**2 * bands.mean(robust_square(stored @ bands.without_trend)) - signatures.spectra.scatter
    featureless = features[:, None] < queries.scatter
    hidden = np.minimum(1 - bands.mean(visible), np.where(featureless, MOSTLY_HIDDEN, 1))
    ties = MASK_FEE * hidden + BEAT_FEE * (beat.max(axis=0) - beat)
    cost = strain - RARITY_FEE * np.log(signatures.shares)[:, None] + ties * queries.scatter / DB**2
    return Match(
        query,
        noise,
        floor,
        tilt,
        visible,
        unmoved,
        move,
        change * moves,
        residual,
        misfit,
        beat,
        featureless,
        strain,
        cost,
    )


def _beat_likeness(queries: Floats, signatures: Floats) -> Floats:
    sizes = np.outer(np.linalg.norm(signatures, axis=1), np.linalg.norm(queries, axis=1))
    return np.maximum(signatures @ queries.T / (sizes + 1e-12) - CHANCE_LIKENESS, 0) / (1 - CHANCE_LIKENESS)


def _noise_floor(query: Singles, bands: Bands) -> tuple[Singles, Singles]:
    """The mix of noise colours that runs along the query's valleys, and the largest multiple of it that fits."""
    ceiling = NOISE_HEADROOM * np.exp(query) @ bands.power_blur
    most = (ceiling[:, None] / bands.noises).min(axis=2)
    amounts = most / 2
    for _ in range(FLOOR_STEPS):
        inverse = 1 / (amounts @ bands.noises)
        above = np.minimum(query + np.log(inverse), OUTLIER / 2)  # peaks are signal, so they pull only a little
        amounts = np.minimum(most, amounts * np.exp((above * inverse) @ bands.noises.T / (inverse @ bands.noises.T)))
    floor = amounts @ bands.noises
    return floor, (ceiling / floor).min(axis=1)


def _adapt(
    query: Singles, shape: Singles, floor: Singles, most: Singles, bands: Bands
) -> tuple[Singles, Singles, Singles, Singles]:
    """Gauss–Newton steps on gain, tilt and amount of noise, for all pairs at once."""
    power = np.exp(query)
    noise = most / NOISE_HEADROOM
    above_floor = np.maximum(power - noise[:, None] * floor, power / 10)
    gain = np.log(bands.mean(above_floor) / bands.mean(np.exp(shape)))
    tilt, noise = np.zeros_like(gain), np.broadcast_to(noise, gain.shape)
    line = np.stack([np.ones_like(bands.ramp), bands.ramp])

    for step in range(FIT_STEPS + 1):
        signal = np.exp(shape + np.stack([gain, tilt], axis=-1) @ line)
        model = signal + noise[..., None] * floor
        residual, visible = query - np.log(model), signal / model
        if step == FIT_STEPS:
            break
        # The first guess is too rough to tell outliers by.
        weight = 1 / (1 + np.square(residual) / OUTLIER**2) if step else np.float32(1)
        by_noise = floor / model
        on_signal, on_noise = weight * visible, weight * by_noise
        curvature, pull, coupling = (
            (bands.moments @ (on_signal * other).mT).swapaxes(0, 1) for other in (visible, residual, by_noise)
        )
        pull[1] -= TILT_FEE * tilt
        free, per_noise = _solve_line(curvature, pull), _solve_line(curvature, coupling)
        # Solve for the noise first: it has bounds, and gain and tilt must answer to the step that it really takes.
        noise_pull = bands.mean(on_noise, residual) - (coupling[:2] * free).sum(axis=0)
        noise_curvature = 1.01 * bands.mean(on_noise, by_noise) - (coupling[:2] * per_noise).sum(axis=0)
        more_noise = np.clip(noise + noise_pull / noise_curvature, 0, most) - noise
        more_gain, more_tilt = np.clip(free - per_noise * more_noise, -4, 4)
        gain, tilt, noise = gain + more_gain, tilt + more_tilt, noise + more_noise
    return noise, tilt, visible, residual


def _solve_line(curvature: Singles, pull: Singles) -> Singles:
    """The 2 × 2 normal equations of gain and tilt. The gain is held a little, for a signature lost in the noise."""
    of_gain, shared, of_tilt = curvature[0] + 1e-4, curvature[1], curvature[2] + TILT_FEE
    steps = np.stack([of_tilt * pull[0] - shared * pull[1], of_gain * pull[1] - shared * pull[0]])
    return steps / (of_gain * of_tilt - shared**2)


def _move_lines(residual: Singles, visible: Singles, moves: Singles) -> tuple[Singles, Floats, Singles]:
    """The small change of speed that fits best: its effect on the levels, its size, and the misfit it saves."""
    weight = visible / (1 + np.square(residual) / (2 * OUTLIER) ** 2)
    savings = 2 * ((weight * residual) @ moves.mT) - (weight * visible) @ np.square(moves).mT
    best = savings.argmax(axis=2)
    saving = np.take_along_axis(savings, best[..., None], axis=2)[..., 0] / residual.shape[2]
    return moves[np.arange(len(moves))[:, None], best] * visible, SPEED_CHANGES[best], saving
