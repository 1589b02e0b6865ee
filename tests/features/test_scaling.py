import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from bearing_core.features.scaling import Standardiser


@given(st.integers(0, 99), st.integers(1, 30), st.integers(-20, 20))
def test_it_gives_what_scikit_learns_scaler_gives_for_constant_features_too(seed, shots, exponent):
    rows = np.random.default_rng(seed).normal(3, 1, (shots + 5, 4)) * 10.0**exponent
    rows[:shots, 0] = 0.1
    ours, theirs = (scaler.fit(rows[:shots]).transform(rows) for scaler in (Standardiser(), StandardScaler()))
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-9)
