"""Measuring one stretch of a recording: its envelope spectrum in every candidate band, and its shaft speed."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, special

from bearing_core.arrays import Bools, Floats
from bearing_core.features.envelope import Band, envelope_depth, halving_bands, normalised, spectra_of, whitened

SEGMENT_TURNS = 64  # resolves 0.4 % at a typical fault order, which is about how steady a bearing's rhythm is
BAND_LEVELS = 5
REPEAT_TURNS = 3  # every fault strikes within this many turns, even the cage's
KNOCK_LIMIT = 2.0  # times the peak that a quarter of such spans reach, since a damaged ball strikes only now and then
DITHER = 1e-3  # 60 dB below the signal
SPEED_TOLERANCE = 0.025  # a stated speed may be 2 % off a nominal one that is itself rounded
SPEED_SEARCH = 0.035  # a clear shaft line is believed a little further off
MAINS_HZ = np.outer((50, 60), (1, 2, 3, 6)).ravel()  # hum, magnetic forces and rectifiers
MAINS_TOLERANCE = 0.0025
PEAK_PRECISION = 0.15  # bins
LINE_CHANCE = 3e-4  # how often noise alone may pass for one line
SHAFT_CHANCE = 1e-6  # stricter: one line, looked for in every band, settles the speed
LEAST_SHAFT_DEPTH = 0.05
LEAST_PROMINENCE = 3.0  # the floor is itself an estimate, however many segments are averaged


@dataclass(frozen=True, eq=False)
class Survey:
    """Envelope spectra, one row per band, first whitened and then as recorded. Frequencies are in bins."""

    bands: list[Band]
    whitened: Bools
    power: Floats  # squared modulation depth
    floor: Floats  # what `power` would be without lines
    prominence: Floats  # per row: how many times the floor a line must be
    bin_hz: float
    shaft: float
    shaft_measured: bool


def survey(samples: NDArray[np.floating], *, rate: float, rpm: float, top_order: float) -> Survey:
    """Envelope spectra up to `top_order` times the shaft speed, averaged over half-overlapping segments."""
    per_turn = rate * 60 / rpm
    length = fft.prev_fast_len(min(len(samples), int(SEGMENT_TURNS * per_turn)), real=True)
    hops = 2 * (len(samples) - length) / length
    starts = np.linspace(0, len(samples) - length, round(hops) + 1).astype(int)
    segments = sliding_window_view(_conditioned(samples, per_turn), length)[starts]
    turns = length / per_turn
    bins = min(math.ceil(top_order * turns), length // 2)

    # A band shows no beat faster than it is wide, and the lower two thirds of the orders hold enough harmonics.
    bands = halving_bands(2 / 3 * top_order / (per_turn / 2), levels=BAND_LEVELS)
    spectra = spectra_of(segments)
    views = (whitened(spectra), spectra)
    each = np.array([envelope_depth(view, band, bins=bins) for view in views for band in bands]) ** 2
    power = each.mean(axis=1)
    averages = _independent_averages(each)
    floor = _floor(power, turns, averages)

    # Unbalance shows the shaft speed in the signal itself, looseness and a turning defect in its envelope.
    # The whitened envelopes are left out: what whitening leaves of a strictly periodic signal beats at random places.
    direct = _low_spectrum(segments, bins=min(math.ceil(3 * turns), bins))[None]
    count = np.array([len(segments)])
    direct_noise = _floor(direct, turns, count) * _prominence(count, SHAFT_CHANCE)[:, None]
    envelope_noise = np.maximum(floor * _prominence(averages, SHAFT_CHANCE)[:, None], LEAST_SHAFT_DEPTH**2)
    lines = np.vstack([direct / direct_noise, (power / envelope_noise)[len(bands) :, : direct.shape[1]]])
    shaft = _shaft_line(lines, turns, bin_hz=rate / length)
    return Survey(
        bands=bands * 2,
        whitened=np.arange(len(power)) < len(bands),
        power=power,
        floor=floor,
        prominence=_prominence(averages, LINE_CHANCE),
        bin_hz=rate / length,
        shaft=shaft or turns,
        shaft_measured=shaft is not None,
    )


def at_mains(bins: Floats, bin_hz: float) -> Bools:
    """Whether frequencies, in bins, cannot be told from those of the electricity supply."""
    mains = MAINS_HZ / bin_hz
    gaps = np.abs(np.asarray(bins)[..., None] - mains)
    return np.asarray((gaps <= np.maximum(MAINS_TOLERANCE * mains, PEAK_PRECISION)).any(axis=-1))


def _conditioned(samples: NDArray[np.floating], per_turn: float) -> NDArray[np.float32]:
    """The signal with its rare knocks clipped, which would drown any rhythm, and with a trace of noise added.

    Whitening would otherwise blow up the rounding errors of a noise-free tone, which beat in time with it.
    """
    signal = normalised(samples)
    block = int(REPEAT_TURNS * per_turn)
    blocks = signal[: len(signal) // block * block].reshape(-1, block)
    low, high = np.quantile(blocks.min(axis=1), 0.25), np.quantile(blocks.max(axis=1), 0.75)
    if high > low:
        margin = (KNOCK_LIMIT - 1) * (high - low) / 2
        signal = signal.clip(low - margin, high + margin)
    return signal + DITHER * signal.std() * np.random.default_rng(0).standard_normal(len(signal), dtype=np.float32)


def _independent_averages(each: Floats) -> Floats:
    """How many segments a row's average is worth: one that holds a knock outweighs all the others."""
    weights = each.mean(axis=2) + 1e-30
    return weights.sum(axis=1) ** 2 / (weights**2).sum(axis=1)


def _prominence(averages: NDArray[np.number], chance: float) -> Floats:
    """The multiple of its mean that averaged noise, which is gamma-distributed, exceeds with this chance."""
    return np.maximum(special.gammainccinv(averages, chance) / averages, LEAST_PROMINENCE)


def _floor(power: Floats, turns: float, averages: NDArray[np.number]) -> Floats:
    """The mean level of noise under each row's lines, from a running median about two orders wide."""
    width = min(max(round(2 * turns), 64), power.shape[1])
    step = width // 4
    medians = np.median(sliding_window_view(power, width, axis=1)[:, ::step], axis=2)
    centres = width / 2 + step * np.arange(medians.shape[1])
    means = medians * (averages / special.gammaincinv(averages, 0.5))[:, None]
    return np.array([np.interp(np.arange(power.shape[1]), centres, row) for row in means]) + 1e-30


def _low_spectrum(segments: NDArray[np.float32], *, bins: int) -> Floats:
    spectra = spectra_of(segments, tapered=0.5)
    return (np.abs(spectra[:, :bins]).astype(np.float64) ** 2).mean(axis=0)


def _shaft_line(lines: Floats, turns: float, *, bin_hz: float) -> float | None:
    """The clearest peak near the stated speed, if any row of `lines` exceeds 1 there.

    Only the first harmonic counts: near the higher ones lie mains hum and the fault frequencies of some bearings.
    """
    near = np.arange(math.floor(turns * (1 - SPEED_SEARCH)), math.ceil(turns * (1 + SPEED_SEARCH)) + 1)
    before, at, after = (np.log(lines[:, near + shift] + 1e-30) for shift in (-1, 0, 1))
    # The top of a Hann line is close to a parabola in log power.
    places = near + (after - before) / np.maximum(2 * (2 * at - before - after), 1e-12)
    valid = (at > 0) & (at > before) & (at >= after) & (np.abs(places / turns - 1) <= SPEED_SEARCH)
    valid[0] &= ~at_mains(places[0], bin_hz)  # a two-pole motor turns just below the frequency of its hum
    return float(places.flat[np.where(valid, at, -np.inf).argmax()]) if valid.any() else None
