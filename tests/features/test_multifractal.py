import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from MFDFA import MFDFA
from numpy.testing import assert_allclose

from bearing_core.errors import InputError
from bearing_core.features.multifractal import Multifractal, default_scales, mfdfa, spectrum_features

NOISE = np.random.default_rng(0).standard_normal((30, 6000))
BURSTS = np.random.default_rng(1).standard_t(3, (2, 3001))
Q = np.array([-5, -3, -0.5, 0.5, 2, 5])


def cascade(weight, levels):
    ones = np.bitwise_count(np.arange(2**levels)).astype(float)
    return (weight**ones * (1 - weight) ** (levels - ones))[None]


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("signal", [NOISE[0], BURSTS[0], NOISE[1].cumsum(), np.sin(np.arange(4096) / 90)])
def test_fluctuations_agree_with_the_mfdfa_package(signal, order):
    spectra = mfdfa(signal[None], q=Q, order=order)
    assert_allclose(spectra.fluctuations[0].T, MFDFA(signal, spectra.scales, order=order, q=Q)[1], rtol=1e-6)


def test_white_noise_has_a_hurst_exponent_of_one_half():
    assert_allclose(mfdfa(NOISE).h.mean(axis=0), 0.5, atol=0.05)


@pytest.mark.parametrize("weight", [0.6, 0.75])
def test_a_binomial_cascade_has_its_analytic_exponents(weight):
    spectra = mfdfa(cascade(weight, 16), scales=2 ** np.arange(8, 14), q=Q)
    left, right = weight**Q, (1 - weight) ** Q
    alpha = -(left * np.log2(weight) + right * np.log2(1 - weight)) / (left + right)
    assert_allclose(spectra.h[0], (1 - np.log2(left + right)) / Q, atol=0.02)
    assert_allclose(spectra.alpha[0], alpha, atol=0.02)
    assert_allclose(spectra.f[0], Q * alpha + np.log2(left + right), atol=1e-6)


@pytest.mark.parametrize("step", [1e-15, 1e-9, 2e-8, 1e-6, 1e-4])
def test_results_are_continuous_through_q_zero(step):
    spectra = mfdfa(BURSTS, q=[-step, 0, step])
    for values in (np.log(spectra.fluctuations), spectra.h, spectra.alpha):
        assert np.ptp(values, axis=1).max() < 1e-6 + step


@given(exponent=st.floats(-9, 9), offset=st.floats(-100, 100))
def test_features_ignore_gain_and_offset(exponent, offset):
    changed = (BURSTS + offset) * 10**exponent
    assert_allclose(Multifractal().fit_transform(changed), Multifractal().fit_transform(BURSTS), atol=1e-8)


def test_alpha_is_the_derivative_of_tau():
    spectra = mfdfa(BURSTS, q=[1.999, 2, 2.001])
    assert_allclose(spectra.alpha[:, 1], (spectra.tau[:, 2] - spectra.tau[:, 0]) / 0.002, atol=1e-6)


def test_alpha_0_does_not_need_zero_among_the_q():
    assert_allclose(mfdfa(BURSTS, q=[-3, 2]).alpha_0, mfdfa(BURSTS, q=[0, 1]).h[:, 0])


def test_the_fits_are_least_squares_lines():
    spectra = mfdfa(BURSTS[:1])
    lines = np.polyfit(np.log(spectra.scales), np.log(spectra.fluctuations[0].T), 1)
    assert_allclose([spectra.h[0], spectra.intercepts[0]], lines)


def test_features_of_a_hand_made_spectrum():
    features = spectrum_features(np.array([[0.9, 0.5, 0.3]]), np.array([[0.2, 1, 0.6]]), np.array([0.5]))
    assert_allclose(features, [[0.6, 0.5, -0.4, 0.3, 0.9]])


def test_a_batch_equals_its_rows():
    assert_allclose(mfdfa(NOISE).features, [mfdfa(row[None]).features[0] for row in NOISE], atol=1e-10)


@pytest.mark.parametrize(("length", "largest"), [(128, 32), (256, 64), (2048, 512), (16_384, 512)])
def test_default_scales_fit_the_window(length, largest):
    scales = default_scales(length)
    assert (scales[0], scales[-1], len(scales)) == (16, largest, 12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 0}, "order .* not 0"),
        ({"order": 1.5}, "order .* not 1.5"),
        ({"scales": [16]}, "different values, not 1"),
        ({"scales": [2, 16]}, "at least 3 samples .* not 2"),
        ({"scales": [16, 20.5]}, "not 20.5"),
        ({"scales": [16, np.nan]}, "not nan"),
        ({"scales": [16, 2000]}, "too short for the scale 2,000"),
        ({"q": [1, 99]}, "not 99"),
        ({"q": [1, np.nan]}, "not nan"),
        ({"q": "wide"}, "not 'wide'"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        mfdfa(BURSTS, **options)


def test_a_window_that_is_all_trend_is_refused():
    with pytest.raises(InputError, match="Window 2 is so smooth"):
        mfdfa([NOISE[0], np.arange(6000)], order=2)


def test_segments_without_fluctuation_do_not_swamp_negative_q():
    assert mfdfa(np.round(NOISE[:3] * 2), scales=[4, 8, 16, 32, 64]).alpha.max() < 1.5
