import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import median_filter
from scipy.signal import get_window, hilbert

from bearing_core.features.envelope import envelope_spectra, noise_floor, segments, whiten

LENGTH = 4096
PHASE = 2 * np.pi * np.arange(LENGTH) / LENGTH
NOISE = np.random.default_rng(0).normal(size=LENGTH)
IMPACTS = 1.0 * (np.arange(LENGTH) % 256 == 9)


def unwhitened(signal, band, **options):
    return envelope_spectra(np.fft.rfft([signal]).astype(np.complex64), bands=[band], tapered=0.5, **options)[0, 0]


@given(depth=st.floats(0.05, 0.9), cycles=st.integers(5, 60), squared=st.booleans())
def test_a_modulation_reads_as_its_depth_at_its_frequency(depth, cycles, squared):
    signal = (1 + depth * np.cos(cycles * PHASE)) ** (0.5 if squared else 1) * np.cos(1500 * PHASE)
    found = unwhitened(signal, (0.5, 1), bins=100, squared=squared)
    assert (found.argmax(), found.max()) == (cycles, pytest.approx(depth, rel=0.02))


def test_sharp_impacts_read_as_two_at_every_harmonic():
    np.testing.assert_allclose(unwhitened(IMPACTS, (0, 1), bins=70)[16::16], 2, rtol=0.05)


def test_a_band_shows_nothing_of_a_modulation_outside_it():
    signal = (1 + 0.9 * np.cos(20 * PHASE)) * np.cos(400 * PHASE) + np.cos(1500 * PHASE)
    assert unwhitened(signal, (0.5, 1), bins=100).max() < 0.01


def test_the_spectrum_matches_scipys_hilbert_transform_at_full_rate():
    in_band = np.zeros(LENGTH // 2 + 1, dtype=complex)
    in_band[512:1024] = np.fft.rfft(NOISE)[512:1024]
    power, taper = np.abs(hilbert(np.fft.irfft(in_band))) ** 2, get_window("hann", LENGTH)
    level = np.average(power, weights=taper)
    expected = 2 * np.abs(np.fft.rfft((power / level - 1) * taper))[:200] / taper.sum()
    np.testing.assert_allclose(unwhitened(NOISE, (0.25, 0.5), bins=200), expected, atol=2e-3)


def test_finer_points_find_a_modulation_between_two_bins():
    signal = np.sqrt(1 + 0.5 * np.cos(20.25 * PHASE)) * np.cos(1500 * PHASE)
    assert unwhitened(signal, (0, 1), bins=50, finer=4).argmax() == 81


def test_clipping_uncovers_regular_impacts_beside_one_loud_one():
    signal = IMPACTS + 100 * (np.arange(LENGTH) == 2000)
    plain, clipped = (unwhitened(signal, (0, 1), bins=70, spans=spans) for spans in (0, 8))
    assert plain[16] < 1.1 * plain[24] and clipped[16] > 1.5 * clipped[24]


@pytest.mark.parametrize("tone_limit", [0, 5])
def test_whitening_uncovers_an_impact_under_a_loud_tone(tone_limit):
    signal = 100 * np.cos(300.3 * PHASE) + 10 * (np.arange(LENGTH) == 1234)
    assert np.abs(np.fft.irfft(whiten(signal[None], tone_limit=tone_limit)[0])).argmax() == 1234


def test_gain_offset_and_the_other_rows_change_nothing():
    signal = 10 * IMPACTS + NOISE
    together = envelope_spectra(whiten(np.array([1e-20 * (signal + 500), NOISE, 0 * NOISE])), bins=70)
    assert together.shape == (3, 4, 70) and not together[2].any()
    np.testing.assert_allclose(together[0], envelope_spectra(whiten(signal[None]), bins=70)[0], atol=1e-4)


def test_the_floor_follows_a_running_median_and_ignores_lines():
    spectrum = np.linspace(2, 1, 400) + 50 * (np.arange(400) % 20 == 0)
    np.testing.assert_allclose(noise_floor(spectrum, 41)[20:-30], median_filter(spectrum, 41)[20:-30], rtol=0.01)


def test_segments_cover_a_recording_from_end_to_end():
    rows = segments(np.arange(10_000.0), 4096)
    assert rows.shape == (3, 4096) and (rows[0, 0], rows[-1, -1]) == (0, 9999)
