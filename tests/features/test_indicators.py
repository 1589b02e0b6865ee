import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bearing_core import Recording, indicators

RATE = 12_000


def sine(hertz, seconds=1.0):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


@pytest.mark.parametrize("seconds", [0.2, 1, 5.3])
def test_a_sine_gives_the_textbook_values_whatever_the_offset(seconds):
    found = indicators(Recording(2 * sine(100, seconds) + 500, RATE, unit="g"))
    assert (found.rms, found.peak, found.crest_factor, found.kurtosis) == pytest.approx((2**0.5, 2, 2**0.5, 1.5), 1e-3)
    assert found.velocity_rms == pytest.approx(2**0.5 * 9806.65 / (2 * np.pi * 100), rel=0.01)


def test_velocity_counts_only_10_to_1000_hz_and_needs_a_unit():
    samples = sine(50) + 3 * sine(2) + 30 * sine(1500)
    assert indicators(Recording(samples, RATE, unit="m/s^2")).velocity_rms == pytest.approx(2.251, rel=0.03)
    assert indicators(Recording(samples, RATE, unit="ips")).velocity_rms == pytest.approx(25.4 / 2**0.5, rel=0.01)
    for lacking in (Recording(samples, RATE), Recording(samples, RATE, unit="V"), Recording(samples, 1000, unit="g")):
        assert indicators(lacking).velocity_rms is None


@given(st.integers(0, 1000), st.integers(-20, 20), st.integers(300, 30_000))
def test_they_agree_with_scipy_at_any_gain(seed, power, length):
    samples = np.random.default_rng(seed).standard_t(5, length) * 10.0**power
    found = indicators(Recording(samples, RATE))
    assert found.rms / samples.std() == pytest.approx(1, 1e-4)
    assert found.kurtosis == pytest.approx(stats.kurtosis(samples, fisher=False), 1e-4)
