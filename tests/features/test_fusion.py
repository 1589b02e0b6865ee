import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.io import loadmat
from sklearn.decomposition import KernelPCA
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bearing_core.classifiers.lssvm.machines import PSOLSSVM
from bearing_core.errors import InputError
from bearing_core.features.fusion import JointFeatures, KernelFusion
from bearing_core.features.multifractal import Multifractal
from bearing_core.features.stable import AlphaStable

FEATURES = np.random.default_rng(0).standard_normal((400, 10)) * np.geomspace(2, 0.2, 10)


def test_joint_features_are_the_two_families_side_by_side():
    windows = np.random.default_rng(0).standard_t(4, (3, 1024))
    joint, parts = JointFeatures(order=2), (Multifractal(order=2), AlphaStable())
    assert_allclose(joint.fit_transform(windows), np.hstack([part.fit_transform(windows) for part in parts]))
    assert " ".join(joint.get_feature_names_out()) == "Δα α₀ Δf α_min α_max α β γ δ peak"


@pytest.mark.parametrize(("count", "gamma"), [(70, 0.01), (390, 0.01), (390, 0.3)])
def test_components_match_scikit_learn(count, gamma):
    fusion = KernelFusion(gamma).fit(FEATURES[:count])
    oracle = KernelPCA(kernel="rbf", gamma=gamma).fit(FEATURES[:count])
    shares = oracle.eigenvalues_ / oracle.eigenvalues_.sum()
    kept = 1 + np.argmax(shares.cumsum() >= 0.95)
    assert fusion.n_components_ == kept
    assert_allclose(fusion.contributions_[:kept], shares[:kept])
    assert_allclose(abs(fusion.transform(FEATURES)), abs(oracle.transform(FEATURES)[:, :kept]), atol=1e-7)


@given(count=st.integers(2, 40), contribution=st.floats(0.01, 1), exponent=st.floats(-12, 3))
def test_fitting_and_transforming_agree(count, contribution, exponent):
    fusion = KernelFusion(10**exponent, contribution)
    assert_allclose(fusion.fit_transform(FEATURES[:count]), fusion.transform(FEATURES[:count]), atol=1e-9)
    assert fusion.contributions_[: fusion.n_components_].sum() >= contribution - 1e-9


def test_two_windows_give_one_component_that_parts_them():
    half_distance = np.sqrt((1 - np.exp(-0.01 * 25)) / 2)
    assert_allclose(
        np.sort(KernelFusion().fit_transform([[0, 0], [3, 4]]), axis=0), [[-half_distance], [half_distance]]
    )


@pytest.mark.parametrize("count", [1, 2, 300])
def test_windows_all_alike_give_one_zero_component(count):
    assert KernelFusion().fit(np.ones((count, 10))).transform(FEATURES[:2]).tolist() == [[0], [0]]


@pytest.mark.parametrize(
    ("options", "features", "message"),
    [
        ({"gamma": 0}, FEATURES, "gamma .* not 0"),
        ({"contribution": 95}, FEATURES, "not 95"),
        ({}, [[1, np.nan], [2, 3]], "NaN"),
        ({}, np.zeros((10_001, 1)), "not 10,001"),
    ],
)
def test_bad_input_is_named(options, features, message):
    with pytest.raises(InputError, match=message):
        KernelFusion(**options).fit(features)


def test_fusion_reaches_98_percent_on_the_seven_states(real_data):
    records = [97, 105, 209, 130, 234, 118, 222]
    signals = [loadmat(real_data / "cwru" / f"{record}.mat")[f"X{record:03}_DE_time"][:120_000] for record in records]
    features = JointFeatures().fit_transform(np.reshape(signals, (140, 6000)))
    model = make_pipeline(StandardScaler(), KernelFusion(), PSOLSSVM())
    draws = StratifiedShuffleSplit(100, train_size=70, test_size=70, random_state=0)
    assert cross_val_score(model, features, np.repeat(records, 20), cv=draws).mean() >= 0.98
