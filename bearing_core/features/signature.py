"""What the recommended method measures: a spectrum, and the pattern of the envelope spectrum over shaft orders.

The spectrum belongs to one bearing under one condition. The pattern belongs to the damaged part, whatever the bearing.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearing_core.arrays import Bools, Floats, Rows, as_speeds, as_windows, positive
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures, in_blocks
from bearing_core.features.envelope import (
    QUARTERS,
    dithered,
    envelope_spectra,
    flattened,
    normalised,
    segments,
    transformed,
)
from bearing_core.features.impacts import FRAME_BANDS, IMPULSE_BANDS, Frames
from bearing_core.features.spectrum import SAMPLES_PER_BAND, USUAL_BANDS, Singles, band_count, band_spectra

# Up to the third harmonic of a common inner race, in steps finer than a fault's order lies from a whole number.
ORDER_STEP = 0.0075
ORDERS = np.exp(np.arange(math.log(0.6), math.log(17), ORDER_STEP))
SLOW_ORDERS = (0.1, 0.9)  # slower than the shaft: a damaged ball strikes in bursts, as the cage carries it round
ASSUMED_RPM = 1500.0  # only lays out the axis where the speed is unknown
FEWEST_SAMPLES = 128
FEWEST_BINS = 32  # of the envelope spectrum, for a steady median
FAINT_IMPULSES = 0.05  # about what chance gives a band of one window
FINER = 2  # points per bin
NOISE_MARGIN = 1.1  # the mean of the noise lies a little above its median
SEGMENT_TURNS = 48.0  # resolves a fault order about as finely as it is steady
MOST_SEGMENTS = 16  # of a longer recording, so many are spread over it
BESIDE_SPECTRA = len(ORDERS) + IMPULSE_BANDS + FRAME_BANDS + 4  # numbers in a row


@dataclass(frozen=True, eq=False)
class Signatures(Rows):
    """Rows of `SignatureFeatures`, taken apart. None of it has a unit of gain."""

    levels: Floats  # (n, bands): the levelled spectrum, in dB above the mean band
    plain: Floats
    patterns: Floats  # (n, len(ORDERS)): modulation depth above the noise floor
    impulsiveness: Floats  # (n, IMPULSE_BANDS), as a logarithm
    ringing: Floats  # (n, FRAME_BANDS)
    slow: Floats  # the depth of all modulation within SLOW_ORDERS, regular or not
    turns: Floats  # of the shaft in a window or segment, which set how finely its pattern is resolved
    rpm: Floats  # 0 where it is unknown
    rate: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Signatures":
        bands, odd = divmod(rows.shape[1] - BESIDE_SPECTRA, 2)
        if odd or bands < band_count(FEWEST_SAMPLES) or (rows[:, -1] <= 0).any():
            raise InputError(f"These rows of {rows.shape[1]} features were not made by SignatureFeatures.")
        ends = np.cumsum([bands, bands, len(ORDERS), IMPULSE_BANDS])
        return cls(*np.split(rows[:, :-4], ends, axis=1), *rows[:, -4:].T)

    @property
    def has_speed(self) -> Bools:
        """Whether the pattern's orders are true ones."""
        return self.rpm > 0

    @property
    def varies(self) -> Bools:
        """False for a constant window. Any other has a band at or above the mean."""
        return self.levels.max(axis=1) > -1


def signature_rows(rows: NDArray[np.floating], *, rate: float, rpm: float | None, bands: int, pooled: bool) -> Floats:
    """The signature of each row or, if they are `pooled` as segments of one recording, the one of them all."""
    turns = rows.shape[1] / rate * (rpm or ASSUMED_RPM) / 60
    band_bins = rows.shape[1] / 2 / len(QUARTERS)  # an envelope varies no faster than its band is wide
    bins = min(max(math.ceil(ORDERS[-1] * turns) + 2, FEWEST_BINS), int(0.8 * band_bins))

    def powers(block: Floats) -> Singles:
        signal = normalised(block)
        plain, frames = transformed(signal), Frames.of(signal)
        whitened = flattened(dithered(plain), tone_limit=0)
        envelopes = envelope_spectra(whitened, bins=bins, squared=False, finer=FINER)
        # The plain spectrum is ruled by the few hardest impacts, and how hard they are changes with speed.
        spectra = (band_spectra(each, bands) for each in (transformed(frames.levelled(bands)), plain))
        return np.hstack([*spectra, frames.impulsiveness(), frames.ringing(), np.square(envelopes).mean(axis=1)])

    power = in_blocks(powers, rows)
    if pooled:
        power = power.mean(axis=0, keepdims=True) * (len(power) / max(1, int(np.count_nonzero(np.ptp(rows, axis=1)))))
    spectra, impulses, ringing, envelopes = np.split(power, np.cumsum([2 * bands, IMPULSE_BANDS, FRAME_BANDS]), axis=1)
    patterns, slow = _patterns(envelopes, turns=turns, band_bins=band_bins)
    impulses = np.log(np.maximum(impulses, 0) + FAINT_IMPULSES)
    facts = np.broadcast_to([turns, rpm or 0, rate], (len(power), 3))
    return np.hstack([10 * np.log10(spectra), patterns, impulses, ringing, slow, facts], dtype=np.float64)


def recording_signature(
    samples: NDArray[np.floating],
    *,
    rate: float,
    rpm: float | None,
    bands: int = USUAL_BANDS,
    turns: float = SEGMENT_TURNS,
) -> Floats:
    """One row for a whole recording, from its segments of so many `turns`."""
    length = max(round(turns * rate * 60 / (rpm or ASSUMED_RPM)), SAMPLES_PER_BAND * bands)
    pieces = np.array_split(samples, MOST_SEGMENTS) if len(samples) > MOST_SEGMENTS * length else None
    rows = np.vstack([segments(piece[:length], length) for piece in pieces]) if pieces else segments(samples, length)
    return signature_rows(rows, rate=rate, rpm=rpm, bands=bands, pooled=True)[0]


def _patterns(power: Singles, *, turns: float, band_bins: float) -> list[Floats]:
    """The envelope spectrum's rise above noise at each of `ORDERS`, and over `SLOW_ORDERS`. Length does not matter."""
    points = np.arange(power.shape[1])
    centres = np.r_[ORDERS, np.mean(SLOW_ORDERS)] * turns * FINER
    reach = np.maximum(np.r_[ORDER_STEP * ORDERS, np.ptp(SLOW_ORDERS) / 2] * turns * FINER, 0.5)
    summed = np.cumsum(power, axis=1, dtype=np.float64)

    def summed_up_to(edges: Floats) -> Floats:
        places = np.clip(edges - 0.5, 0, points[-1])
        below = np.minimum(places.astype(np.intp), points[-1] - 1)
        return summed[:, below] * (below + 1 - places) + summed[:, below + 1] * (places - below)

    lines = np.maximum(summed_up_to(centres + reach) - summed_up_to(centres - reach), 0) / (2 * reach)
    # The envelope of white noise has a spectrum that falls in a straight line to the width of its band.
    slope = 1 - points / (FINER * band_bins)
    floor = np.median((power / slope)[:, FINER:], axis=1, keepdims=True) * np.interp(centres, points, slope)
    depths = np.maximum(np.sqrt(lines) - NOISE_MARGIN * np.sqrt(floor), 0) * math.sqrt(turns)
    return [depths[:, :-1] * math.sqrt(ORDER_STEP), depths[:, -1:]]


class SignatureFeatures(WindowFeatures):
    """One row per window, which `Signatures.of` takes apart.

    The shaft speed is optional. It belongs to the windows, so `rpm` comes with them: one number, or one per window.
    A pipeline passes it on once scikit-learn's metadata routing is enabled.
    """

    __metadata_request__transform: ClassVar = {"rpm": True}

    def __init__(self, rate: float | None = None) -> None:
        self.rate = rate

    def transform(self, X: ArrayLike, rpm: ArrayLike | None = None) -> Floats:
        windows, rate = self._checked(X), positive(self.rate, "The sampling rate")
        bands = band_count(as_windows(windows[:1], min_length=FEWEST_SAMPLES).shape[1])
        speeds = np.zeros(len(windows)) if rpm is None else as_speeds(rpm, len(windows))
        features = np.empty((len(windows), 2 * bands + BESIDE_SPECTRA))
        for speed in np.unique(speeds).tolist():
            alike = speeds == speed
            rows = windows if alike.all() else windows[alike]
            features[alike] = signature_rows(rows, rate=rate, rpm=speed, bands=bands, pooled=False)
        return features

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, rpm: ArrayLike | None = None) -> Floats:
        return self.fit(X, y).transform(X, rpm)

    def _names(self) -> list[str]:
        bands = range(1, band_count(getattr(self, "n_features_in_", USUAL_BANDS * SAMPLES_PER_BAND)) + 1)
        orders = (f"order {order:.3f}" for order in ORDERS)
        impulses = (f"impulsiveness {band + 1}" for band in range(IMPULSE_BANDS))
        return [
            *(f"{kind} {band}" for kind in ("levelled", "plain") for band in bands),
            *orders,
            *impulses,
            *(f"ringing {band + 1}" for band in range(FRAME_BANDS)),
            "slow modulation",
            "turns",
            "rpm",
            "rate",
        ]
