"""The recommended method's features, against SciPy and against signals whose spectrum is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import welch

from bearing_core.errors import InputError
from bearing_core.features.spectrum import BandSpectrum, Spectra, band_centres, beat_centres
from tests.support.impacts import Machine

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def spectra(windows, rate=12_000):
    return Spectra.of(BandSpectrum(rate).transform(np.atleast_2d(windows)))


def noise(*shape):
    return np.random.default_rng(0).standard_normal(shape)


def test_the_plain_spectrum_is_welchs():
    signal = Machine(seconds=20).swell(1)
    _, power = welch(signal, window="cosine", nperseg=256, noverlap=171, return_onesided=False)
    expected = 10 * np.log10(power[1:129] / power[1:129].mean())
    # SciPy takes out each segment's plain mean and we its tapered mean, which shows in the lowest bands.
    assert spectra(signal).plain[0, 3:] == pytest.approx(expected[3:], abs=0.05)


@pytest.mark.parametrize(("rate", "length"), [(1000, 256), (12_000, 2048), (25_600, 3001), (100_000, 16_384)])
def test_a_tone_peaks_at_its_frequency(rate, length):
    hertz = 0.25 * rate
    levels = spectra(np.sin(2 * np.pi * hertz * np.arange(length) / rate) + 0.1 * noise(length), rate).levelled[0]
    assert band_centres(len(levels), rate)[levels.argmax()] == hertz


@pytest.mark.parametrize("length", [256, 700, 2048, 8192])
def test_the_stated_scatter_is_that_of_white_noise(length):
    found = spectra(noise(400, length))
    assert found.plain[:, 1:-1].var() == pytest.approx(found.scatter[0], rel=0.12)


def test_one_hard_knock_rules_the_plain_spectrum_but_not_the_levelled_one():
    window = noise(8192)
    window[4000:4200] += 30 * Machine().ring(noise(200))
    found = spectra(window)
    assert np.ptp(found.levelled) < np.ptp(found.plain) - 8


def test_a_drop_out_is_not_levelled_up():
    window = Machine().swell(1)[:8192] + 0.1 * noise(8192)
    broken = np.where(np.arange(8192) < 2000, 0.3, window)
    assert np.median(np.abs(spectra(broken).levelled - spectra(window).levelled)) < 1


@pytest.mark.parametrize(("length", "swells"), [(256, 9), (2048, 9), (2048, 150), (65_536, 150), (65_536, 1500)])
def test_the_beat_peaks_at_the_number_of_swells_in_the_window(length, swells):
    beat = spectra(noise(length) * (1 + np.cos(2 * np.pi * swells * np.arange(length) / length))).beat[0]
    assert beat_centres(len(beat))[beat.argmax()] == pytest.approx(swells, rel=0.04, abs=0.6)


@given(st.integers(128, 5000), st.floats(-100, 100), st.floats(-1e5, 1e5))
def test_gain_and_offset_do_not_enter(length, exponent, offset):
    windows, step = noise(2, length), BandSpectrum(1000)
    assert step.transform((windows + offset) * 10**exponent) == pytest.approx(step.transform(windows), abs=1e-3)


def test_a_batch_equals_its_rows():
    windows, step = noise(70, 2048), BandSpectrum(1000)
    assert step.transform(windows) == pytest.approx(np.vstack([step.transform(row[None]) for row in windows]), abs=1e-4)


def test_a_constant_window_is_finite_and_marked():
    found = spectra([np.full(512, 0.1), noise(512)])
    assert np.isfinite([found.levelled, found.plain, found.beat]).all()
    assert (found.scatter > 0).tolist() == [False, True]


@pytest.mark.parametrize("length", [128, 700, 4096])
def test_every_column_has_a_name(length):
    step = BandSpectrum(1000)
    assert step.fit_transform(noise(1, length)).shape[1] == len(set(step.get_feature_names_out()))


@pytest.mark.parametrize(("rate", "length", "message"), [(None, 512, "rate.*None"), (1000, 100, "100 samples")])
def test_bad_input_is_named(rate, length, message):
    with pytest.raises(InputError, match=message):
        BandSpectrum(rate).transform(noise(1, length))
