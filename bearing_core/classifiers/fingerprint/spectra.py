"""The misfit of two spectra, allowing for gain, for tilt and for noise on either one."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import fft

from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.features.signature import Signatures
from bearing_core.features.spectrum import Singles

NOISE_SLOPES = (0, 1)  # white and pink: power falls as frequency to this exponent
NOISE_LEVELS_DB = np.arange(-24, 13, 3)  # against the signal's own power
LEAST_MISFIT = 0.05  # dB²: keeps the logarithm of a perfect fit finite
_DB = np.float32(10 / np.log(10))


@dataclass(frozen=True, eq=False)
class SpectralFit:
    """Arrays over (query, signature). Noise goes to the cleaner of the two, so one share is always 1."""

    misfit: Singles  # dB²
    query_share: Singles  # of the compared power that is the query's own, as a mean over the bands
    stored_share: Singles
    noise: np.ndarray  # which of `noise_floors` was added


@cache
def noise_floors(bands: int) -> Singles:
    """One row of power per floor that is tried. The first is no noise at all."""
    colours = np.arange(1.0, bands + 1) ** -np.array(NOISE_SLOPES)[:, None]
    floors = (colours / colours.mean(axis=1, keepdims=True))[:, None] * 10 ** (NOISE_LEVELS_DB[:, None] / 10)
    return np.vstack([np.zeros(bands), *floors]).astype(np.float32)


@cache
def _lifter(bands: int, broad_waves: float) -> Singles:
    """Removes gain and tilt, and damps broad humps: harder impacts lift whole regions, bearings differ in detail."""
    cosines, waves = fft.dct(np.eye(bands), norm="ortho"), np.arange(bands)
    lifter = (cosines * np.sqrt(waves / np.hypot(waves, broad_waves))) @ cosines.T
    tilt = np.linspace(-1, 1, bands) @ lifter
    return (lifter - np.outer(lifter @ tilt, tilt) / (tilt @ tilt)).astype(np.float32)


def with_noise(signatures: Signatures) -> tuple[Singles, Singles]:
    """Each spectrum with each floor in dB, and the share of that which is the spectrum's own.

    Noise fills the gaps between impacts, after which levelling does little. So the more of a spectrum it hides, the
    more the plain spectrum takes the place of the levelled one.
    """
    levelled, plain = (np.exp(each.astype(np.float32) / _DB)[:, None] for each in (signatures.levels, signatures.plain))
    bands = plain.shape[2]
    power = levelled + noise_floors(bands)
    shares = (levelled / power) @ np.full(bands, 1 / bands, dtype=np.float32)
    power += (1 - shares)[..., None] * (plain - levelled)
    return np.multiply(np.log(power, out=power), _DB, out=power), shares


class NoisyVersions:
    """Spectra with each of the noise floors added, liftered once so that any comparison is one matrix product."""

    def __init__(self, signatures: Signatures, constants: Constants) -> None:
        self.constants = constants
        bands = signatures.levels.shape[1]
        levels, self.shares = with_noise(signatures)
        self.curves = (levels.reshape(-1, bands) @ _lifter(bands, constants.broad_waves)).reshape(levels.shape)
        self._squares = np.vecdot(self.curves, self.curves)
        self._penalties = np.exp(np.float32(constants.masking_penalty) * (1 - self.shares))

    def best_for(self, clean: Singles) -> tuple[Singles, np.ndarray]:
        """For each (row of `clean`, spectrum): the least penalised squared distance, and the floor that gives it."""
        products = (clean @ self.curves.reshape(-1, clean.shape[1]).T).reshape(len(clean), *self.shares.shape)
        squares = np.vecdot(clean, clean)[:, None, None] + np.float32(LEAST_MISFIT * clean.shape[1])
        penalised = (squares + self._squares - 2 * products) * self._penalties
        best = penalised.argmin(axis=2)
        return np.take_along_axis(penalised, best[..., None], axis=2)[..., 0], best


def fit_spectra(queries: NoisyVersions, stored: NoisyVersions) -> SpectralFit:
    """Noise cannot be taken out of a spectrum, so it is added to whichever of each pair that helps more."""
    forward, onto_stored = stored.best_for(queries.curves[:, 0])
    backward, onto_query = queries.best_for(stored.curves[:, 0])
    cleaner = forward > backward.T
    query = np.arange(len(forward))[:, None], onto_query.T * cleaner
    signature = np.arange(forward.shape[1]), onto_stored * ~cleaner
    # Cauchy's loss, so that one stray line cannot decide.
    scale = np.float32(queries.constants.outlier_db**2)
    by_band = scale * np.log(1 + np.square(queries.curves[query] - stored.curves[signature]) / scale)
    misfit = by_band.mean(axis=2) + np.float32(LEAST_MISFIT)
    return SpectralFit(misfit, queries.shares[query], stored.shares[signature], query[1] + signature[1])
