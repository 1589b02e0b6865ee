"""The shape of a spectrum, in equal frequency bands and free of gain."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse

from bearing_core.arrays import Floats
from bearing_core.features.envelope import ComplexSpectra

Singles = NDArray[np.float32]

USUAL_BANDS, FINE_BANDS = 128, 256
FINE_WINDOW = 4096  # samples, from which a window has enough bins for more bands
SAMPLES_PER_BAND = 8  # at the least, so that a short window gets fewer bands instead of wilder ones
STEADY_BINS = 7  # are averaged before the logarithm, which would dwell on the chance dips of single ones
DEEPEST = 1e-12  # 120 dB below the mean band, where single precision ends


def band_count(length: int) -> int:
    """How many bands a window of `length` samples gets."""
    if length >= FINE_WINDOW:
        return FINE_BANDS
    return min(USUAL_BANDS, 1 << (length // SAMPLES_PER_BAND).bit_length() - 1)


def band_centres(bands: int, rate: float) -> Floats:
    """In Hz. The band at 0 Hz is left out, and the last lies at half the rate."""
    return np.arange(1, bands + 1) * rate / (2 * bands)


def band_spectra(transforms: ComplexSpectra, bands: int) -> Singles:
    """The spectrum of each transform, as power over the mean band. White noise gives about 1, and silence `DEEPEST`.

    A band's power is the geometric mean over its bins. That follows the resonances, and hardly notices the tones of
    the shaft and the drive, which come and go with speed and load.
    """
    power = np.square(np.abs(transforms))
    power = ndimage.uniform_filter1d(power, min(STEADY_BINS, power.shape[1] // bands) | 1, axis=1)
    spectra = np.exp(np.log(np.abs(power) + np.float32(1e-30)) @ _triangles(power.shape[1], bands))
    return spectra * (power.any(axis=1) / spectra.mean(axis=1))[:, None] + np.float32(DEEPEST)


@lru_cache(maxsize=4)
def _triangles(bins: int, bands: int) -> sparse.csr_array:
    """Weights that share each bin between the two nearest band centres, with a column per band that adds up to 1."""
    places = np.linspace(0, bands, bins)
    below = np.minimum(places.astype(np.intp), bands - 1)
    shares, columns = np.c_[below + 1 - places, places - below].ravel(), np.c_[below, below + 1].ravel()
    shares /= np.bincount(columns, shares)[columns]
    return sparse.csr_array((shares.astype(np.float32), columns, np.arange(0, 2 * bins + 1, 2)))[:, 1:]
