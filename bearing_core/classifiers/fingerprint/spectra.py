"""How two spectra compare in outline and in detail, allowing for gain, for tilt and for noise on either one."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import fft

from bearing_core.arrays import Rows
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.features.signature import Signatures
from bearing_core.features.spectrum import Singles

NOISE_SLOPES = (0, 1)  # white and pink: power falls as frequency to this exponent
NOISE_LEVELS_DB = np.arange(-24, 13, 3)  # against the signal's own power
LEAST_MISFIT = 0.05  # dB²: keeps the logarithm of a perfect fit finite
BANDS_PER_POINT, FEWEST_POINTS = 4, 32  # of an outline, which is coarse because a little more load moves every tone
FAINT_RIPPLE, FULL_RIPPLE = 0.35, 3.0  # dB: a smoother spectrum has no detail, and a higher peak counts for no more
_DB = np.float32(10 / np.log(10))


@dataclass(frozen=True, eq=False)
class SpectralFit:
    """Arrays over (query, signature). Noise goes to the cleaner of the two, so one share is always 1."""

    misfit: Singles  # of the outlines, in dB²
    detail: Singles  # the cosine between their small peaks and dips
    query_share: Singles  # of the compared power that is the query's own, as a mean over the bands
    stored_share: Singles
    noise: np.ndarray  # which of `noise_floors` was added


@cache
def noise_floors(bands: int) -> Singles:
    """One row in dB per floor that is tried. The first is no noise at all."""
    colours = np.arange(1.0, bands + 1) ** -np.array(NOISE_SLOPES)[:, None]
    floors = 10 * np.log10(colours / colours.mean(axis=1, keepdims=True))[:, None] + NOISE_LEVELS_DB[:, None]
    return np.vstack([np.full(bands, -np.inf), *floors]).astype(np.float32)


def with_noise(levelled: np.ndarray, plain: np.ndarray, floors: Singles) -> tuple[Singles, Singles]:
    """Spectra with floors added, all in dB, and the share of the sum that is the spectrum's own.

    Noise fills the gaps between impacts, after which levelling does little. So the more of a spectrum it hides, the
    more the plain spectrum takes the place of the levelled one.
    """
    levelled, plain, floors = (np.exp(each / _DB, dtype=np.float32) for each in (levelled, plain, floors))
    power = levelled + floors
    shares = (levelled / power) @ np.full(power.shape[-1], 1 / power.shape[-1], dtype=np.float32)
    power += (1 - shares)[..., None] * (plain - levelled)
    return np.multiply(np.log(power, out=power), _DB, out=power), shares


def _outline(levels: np.ndarray) -> np.ndarray:
    group = int(np.clip(levels.shape[1] // FEWEST_POINTS, 1, BANDS_PER_POINT))
    return np.mean([levels[:, start::group] for start in range(group)], axis=0)


@cache
def without_trend(points: int) -> Singles:
    """The matrix that removes gain and tilt."""
    trend = np.linalg.qr(np.vander(np.arange(points), 2))[0]
    return (np.eye(points) - trend @ trend.T).astype(np.float32)


@cache
def _sharpener(bands: int, knee: float) -> Singles:
    """A high-pass filter across the bands, which leaves the small peaks and dips where they are."""
    cosines, numbers = fft.dct(np.eye(bands), norm="ortho"), np.arange(bands) / bands
    return ((cosines * numbers / np.hypot(numbers, knee or 1e-9)) @ cosines.T).astype(np.float32)


def _details(levels: Singles, knee: float) -> Singles:
    """Unit vectors, in which no single peak or dip outweighs the rest."""
    bands = levels.shape[1]
    limited = np.float32(FULL_RIPPLE) * np.tanh(levels @ _sharpener(bands, knee) / np.float32(FULL_RIPPLE))
    return limited / np.sqrt(np.vecdot(limited, limited) + np.float32(FAINT_RIPPLE**2 * bands))[:, None]


@dataclass(frozen=True, eq=False)
class NoisyVersions(Rows):
    """The outlines of spectra with each of the noise floors added, so that any comparison is one matrix product."""

    levelled: Singles
    plain: Singles
    clean_details: Singles
    curves: Singles  # (spectrum, floor, point)
    squares: Singles
    shares: Singles
    penalties: Singles

    @classmethod
    def of(cls, signatures: Signatures, constants: Constants) -> "NoisyVersions":
        levelled, plain = signatures.levels.astype(np.float32), signatures.plain.astype(np.float32)
        floors = _outline(noise_floors(levelled.shape[1]))
        levels, shares = with_noise(_outline(levelled)[:, None], _outline(plain)[:, None], floors)
        points = levels.shape[2]
        curves = (levels.reshape(-1, points) @ without_trend(points)).reshape(levels.shape)
        penalties = np.exp(np.float32(constants.masking_penalty) * (1 - shares))
        details = _details(levelled, constants.detail_knee)
        return cls(levelled, plain, details, curves, np.vecdot(curves, curves), shares, penalties)

    def in_full(self, spectra: np.ndarray, floors: np.ndarray) -> Singles:
        """Every band in dB, of the spectra and floors at these positions."""
        return with_noise(self.levelled[spectra], self.plain[spectra], noise_floors(self.levelled.shape[1])[floors])[0]

    def details(self, spectra: np.ndarray, floors: np.ndarray, knee: float) -> tuple[Singles, np.ndarray]:
        """The details of every version that is needed, once each, and which of them belongs to each position."""
        needed = np.zeros(self.shares.shape[::-1], dtype=bool)
        needed[0] = needed[floors, spectra] = True
        added, noisy = needed[1:].nonzero()
        details = np.vstack([self.clean_details, _details(self.in_full(noisy, added + 1), knee)])
        return details, needed.cumsum().reshape(needed.shape)[floors, spectra] - 1

    def best_for(self, clean: Singles) -> tuple[Singles, np.ndarray]:
        """For each (row of `clean`, spectrum): the least penalised squared distance, and the floor that gives it."""
        products = (clean @ self.curves.reshape(-1, clean.shape[1]).T).reshape(len(clean), *self.shares.shape)
        squares = np.vecdot(clean, clean)[:, None, None] + np.float32(LEAST_MISFIT * clean.shape[1])
        penalised = self.squares - 2 * products
        penalised += squares
        penalised *= self.penalties
        best = penalised.argmin(axis=2)
        return np.take_along_axis(penalised, best[..., None], axis=2)[..., 0], best


def fit_spectra(queries: NoisyVersions, stored: NoisyVersions, constants: Constants) -> SpectralFit:
    """Noise cannot be taken out of a spectrum, so it is added to whichever of each pair that helps more."""
    forward, onto_stored = stored.best_for(queries.curves[:, 0])
    backward, onto_query = queries.best_for(stored.curves[:, 0])
    cleaner = forward > backward.T
    query = np.arange(len(forward))[:, None], onto_query.T * cleaner
    signature = np.arange(forward.shape[1]), onto_stored * ~cleaner
    # Cauchy's loss, so that one stray line cannot decide.
    scale = np.float32(constants.outlier_db**2)
    by_point = np.log(1 + np.square(queries.curves[query] - stored.curves[signature]) / scale)
    misfit = by_point @ np.full(by_point.shape[2], scale / by_point.shape[2]) + np.float32(LEAST_MISFIT)
    of_queries, rows = queries.details(*query, constants.detail_knee)
    of_stored, columns = stored.details(*signature, constants.detail_knee)
    detail = (of_queries @ of_stored.T)[rows, columns]
    return SpectralFit(misfit, detail, queries.shares[query], stored.shares[signature], query[1] + signature[1])
