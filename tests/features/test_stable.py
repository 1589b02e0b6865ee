from math import gamma as gamma_function

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from bearing_core.errors import InputError
from bearing_core.features.stable import AlphaStable, fit_stable, stable_density
from bearing_core.features.stable.density import standard_peaks

SKEWED = np.random.default_rng(0).standard_t(3, (30, 6000)) + np.random.default_rng(1).exponential(size=(30, 6000))


@pytest.fixture(autouse=True)
def s0_form(monkeypatch):
    monkeypatch.setattr(stats.levy_stable, "parameterization", "S0")


@pytest.mark.parametrize("alpha", [0.8, 1.0, 1.05, 1.3, 1.6, 1.8])
@pytest.mark.parametrize(("beta", "gamma"), [(-0.7, 1e-9), (0.0, 1.0), (0.7, 1e9)])
def test_the_fit_recovers_known_parameters(alpha, beta, gamma):
    samples = gamma * (3 + stats.levy_stable.rvs(alpha, beta, size=(12, 6000), random_state=2))
    errors = np.abs(fit_stable(samples) / [1, 1, gamma, gamma] - [alpha, beta, 1, 3]).mean(axis=0)
    assert (errors < [0.035, 0.12, 0.04, 0.05]).all(), errors


def test_gaussian_samples_have_alpha_two_and_no_skew():
    fits = fit_stable(np.random.default_rng(0).normal(5, np.sqrt(2), (30, 6000)))
    assert (np.abs(fits - [2, 0, 1, 5]).mean(axis=0) < [0.01, 0.05, 0.02, 0.03]).all()
    assert set(fits[fits[:, 0] == 2, 1]) == {0}


@given(exponent=st.floats(-30, 30), offset=st.floats(-100, 100))
def test_the_fit_follows_gain_and_offset(exponent, offset):
    gain = 10**exponent
    fits = fit_stable((SKEWED[:2] + offset) * gain) / [1, 1, gain, gain] - [0, 0, 0, offset]
    assert_allclose(fits, fit_stable(SKEWED[:2]), atol=1e-4)


def test_features_ignore_the_sensors_offset():
    assert_allclose(AlphaStable().fit_transform(SKEWED + 50), AlphaStable().fit_transform(SKEWED), atol=1e-4)


def test_a_batch_equals_its_rows():
    assert_allclose(fit_stable(SKEWED), [fit_stable(row[None])[0] for row in SKEWED], atol=1e-5)


def test_the_peak_feature_is_the_height_of_the_fitted_density():
    *law, peak = AlphaStable().fit_transform(SKEWED[:1])[0]
    assert peak == pytest.approx(
        stats.levy_stable.pdf(np.linspace(-0.6, 0.2, 41), *law[:2], law[3], law[2]).max(), 2e-4
    )


@pytest.mark.parametrize("alpha", [0.6, 0.8, 1.0, 1.1, 1.5, 1.95, 2.0])
@pytest.mark.parametrize("beta", [-0.6, 0.0, 0.9])
def test_the_density_matches_scipy(alpha, beta):
    x = np.array([-20, -6, -1, 0.6, 2.5, 8, 30])
    assert_allclose(stable_density(x, alpha, beta, 2, 1), stats.levy_stable.pdf(x, alpha, beta, 1, 2), rtol=1e-5)


def test_the_density_matches_the_laws_with_closed_forms():
    x = np.sinh(np.linspace(-9, 9, 61))
    assert_allclose(stable_density(x, 1, 0), stats.cauchy.pdf(x), rtol=1e-5)
    assert_allclose(stable_density(x, 0.5, 1), stats.levy.pdf(x + 1), rtol=1e-4)


@pytest.mark.parametrize("alpha", [0.8, 0.98, 1.0, 1.02, 1.5, 1.99])
def test_far_tails_follow_the_power_law(alpha):
    x = np.array([-1e7, 1e7])
    weight = alpha * gamma_function(alpha) * np.sin(np.pi * alpha / 2) / np.pi * (1 + 0.5 * np.sign(x))
    assert_allclose(stable_density(x, alpha, 0.5), weight * np.abs(x) ** (-1 - alpha), rtol=1e-3)


@given(alpha=st.floats(0.7, 2), beta=st.floats(-1, 1))
def test_every_density_has_unit_area(alpha, beta):
    stretch = np.linspace(-18, 18, 901)
    area = np.trapezoid(stable_density(np.sinh(stretch), alpha, beta) * np.cosh(stretch), stretch)
    assert area == pytest.approx(1, abs=1e-4)


@given(alpha=st.floats(0.4, 2), beta=st.floats(-1, 1))
def test_peaks_are_the_maximum_of_the_density(alpha, beta):
    highest = stable_density(np.linspace(-1, 1, 1001), alpha, beta).max()
    assert standard_peaks(np.array([alpha]), np.array([beta]))[0] == pytest.approx(highest, rel=1e-3)


@pytest.mark.parametrize(
    ("law", "message"),
    [((2.5, 0), "not 2.5"), ((1, -2), "and -2"), ((1, 0, 0), "scale"), ((1, 0, 1, np.nan), "finite")],
)
def test_an_impossible_law_is_refused(law, message):
    with pytest.raises(InputError, match=message):
        stable_density([0.0], *law)


def test_impacts_with_silence_between_them_are_refused():
    time = np.arange(6000)
    with pytest.raises(InputError, match="Window 2 is so nearly silent"):
        fit_stable([SKEWED[0], np.exp(-(time % 400) / 10) * np.sin(time)])
