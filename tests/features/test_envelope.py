import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import get_window, hilbert

from bearing_core.features.envelope import envelope_depth, halving_bands, normalised, spectra_of, whitened

LENGTH = 4096
PHASE = 2 * np.pi * np.arange(LENGTH) / LENGTH


def spectra(signal):
    return spectra_of(normalised(np.atleast_2d(signal)))


@given(depth=st.floats(0.05, 0.9), cycles=st.integers(5, 60))
def test_a_swell_in_power_reads_as_its_depth_at_its_frequency(depth, cycles):
    signal = np.sqrt(1 + depth * np.cos(cycles * PHASE)) * np.cos(1500 * PHASE)
    found = envelope_depth(spectra(signal), (0.5, 1), bins=100)[0]
    assert (found.argmax(), found.max()) == (cycles, pytest.approx(depth, rel=0.02))


def test_sharp_impacts_read_as_two_at_every_harmonic():
    found = envelope_depth(spectra(1.0 * (np.arange(LENGTH) % 256 == 9)), (0, 1), bins=70)[0]
    np.testing.assert_allclose(found[16::16], 2, rtol=0.05)


def test_a_band_hears_nothing_of_a_swell_outside_it():
    signal = (1 + 0.9 * np.cos(20 * PHASE)) * np.cos(400 * PHASE) + np.cos(1500 * PHASE)
    assert envelope_depth(spectra(signal), (0.5, 1), bins=100).max() < 0.01


def test_the_spectrum_matches_scipys_hilbert_transform_at_full_rate():
    transformed = spectra(np.random.default_rng(0).normal(size=LENGTH))
    in_band = np.zeros_like(transformed[0])
    in_band[512:1024] = transformed[0, 512:1024]
    power, taper = np.abs(hilbert(np.fft.irfft(in_band))) ** 2, get_window("hann", LENGTH)
    level = np.average(power, weights=taper)
    expected = 2 * np.abs(np.fft.rfft((power / level - 1) * taper))[:200] / taper.sum()
    np.testing.assert_allclose(envelope_depth(transformed, (0.25, 0.5), bins=200)[0], expected, atol=2e-3)


def test_finer_points_find_a_swell_between_two_bins():
    signal = np.sqrt(1 + 0.5 * np.cos(20.25 * PHASE)) * np.cos(1500 * PHASE)
    assert envelope_depth(spectra(signal), (0, 1), bins=50, finer=4).argmax() == 81


def test_whitening_uncovers_an_impact_under_a_loud_tone():
    signal = 100 * np.cos(300.3 * PHASE)
    signal[1234] += 1
    assert np.abs(np.fft.irfft(whitened(spectra(signal))[0])).argmax() == 1234


def test_bands_halve_and_overlap_down_to_the_narrowest_allowed():
    assert halving_bands(0.3, levels=5) == [(0, 1), (0, 0.5), (0.25, 0.75), (0.5, 1)]
