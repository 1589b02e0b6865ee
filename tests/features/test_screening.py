import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.io import loadmat

from bearing_core.data.recording import Recording
from bearing_core.errors import InputError
from bearing_core.features.fusion import JointFeatures
from bearing_core.features.multifractal import Multifractal
from bearing_core.features.stable import AlphaStable

WINDOWS = np.random.default_rng(0).standard_t(5, (30, 6000))
CLEAN = WINDOWS[0]
# About three times the spread of each feature between clean windows.
TOLERANCE = np.array([0.15, 0.06, 0.5, 0.15, 0.12, 0.06, 0.2, 0.04, 0.04, 0.02])


def features(window):
    return JointFeatures().fit_transform(window[None])[0]


def with_dropout(length, level=0.0, window=CLEAN, start=1000):
    damaged = window.copy()
    damaged[start : start + length] = level
    return damaged


def assert_sound(table):
    assert np.isfinite(table).all()
    assert np.abs(table[:, :5]).max() < 5
    assert (table[:, 5] > 0.2).all()
    assert (table[:, [7, 9]] > 0).all()


@pytest.mark.parametrize("level", [0.0, 1.5, 40.0])
@pytest.mark.parametrize("length", [12, 40, 600, 2400])
def test_a_dropout_leaves_the_features_as_they_were(length, level):
    assert (np.abs(features(with_dropout(length, level)) - features(CLEAN)) < TOLERANCE).all()


@pytest.mark.parametrize("level", [0.0, 1.5])
def test_a_dropout_is_still_found_after_a_change_of_rate(level):
    damaged, clean = (Recording(x, 12_800).at_rate(12_000).samples for x in (with_dropout(900, level), CLEAN))
    assert (np.abs(features(damaged) - features(clean)) < TOLERANCE).all()


@pytest.mark.parametrize("damaged", [np.clip(CLEAN, -4.5, 4.5), np.round(CLEAN * 2) / 2])
def test_light_clipping_or_quantisation_changes_little(damaged):
    assert (np.abs(features(damaged) - features(CLEAN)) < TOLERANCE).all()


def test_a_dropout_leaves_other_windows_alone():
    batch = JointFeatures().fit_transform([WINDOWS[1], with_dropout(500), WINDOWS[2]])
    assert_allclose(batch[[0, 2]], JointFeatures().fit_transform(WINDOWS[1:3]), atol=1e-5)


@pytest.mark.parametrize("family", [Multifractal, AlphaStable])
@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (np.full(6000, 0.1), "constant"),
        (with_dropout(4000), "flat for 4,000 of its 6,000"),
        (with_dropout(5999, start=1), "flat"),
        (np.clip(CLEAN, -1, 1), "clipped"),
        (np.minimum(CLEAN, 1), "clipped"),
        (np.clip(np.sin(np.arange(6000) / 20) + CLEAN / 1000, -0.9, 0.9), "clipped"),
        (np.round(CLEAN / 3), "coarsely quantised"),
        (np.sign(CLEAN), "coarsely quantised"),
    ],
)
def test_a_ruined_window_is_refused_by_number_and_cause(family, damaged, cause):
    with pytest.raises(InputError, match=f"Window 31 is .*{cause}"):
        family().fit_transform(np.vstack([WINDOWS, damaged]))


@pytest.mark.parametrize("family", [Multifractal, AlphaStable])
def test_a_short_window_is_refused(family):
    with pytest.raises(InputError, match="100 samples is too short"):
        family().fit_transform(WINDOWS[:, :100])


@settings(max_examples=200)
@given(
    length=st.integers(256, 3000),
    smoothing=st.integers(1, 30),
    step=st.floats(0.001, 3),
    limit=st.floats(0.5, 8),
    dropout=st.integers(0, 600),
)
def test_any_mix_of_damage_gives_sound_values_or_a_reason(length, smoothing, step, limit, dropout):
    signal = np.convolve(CLEAN, np.ones(smoothing) / np.sqrt(smoothing), "valid")[:length]
    damaged = with_dropout(dropout, window=np.round(np.clip(signal, -limit, limit) / step) * step, start=50)
    try:
        assert_sound(features(damaged)[None])
    except InputError as error:
        assert any(cause in str(error) for cause in ("constant", "flat", "clipped", "quantised"))


@pytest.mark.parametrize("rig", ["cwru", "hit-sm", "mfpt"])
def test_every_real_window_is_sound(real_data, rig):
    paths = sorted((real_data / rig).glob("*.mat"))
    assert paths
    for path in paths:
        content = loadmat(path, simplify_cells=True)
        name = next(name for name in content if name.endswith("DE_time") or (rig != "cwru" and name[0] != "_"))
        recording = Recording(content[name]["gs"] if rig == "mfpt" else content[name], rate=1)
        for length in (256, 1024, 8192):
            assert_sound(JointFeatures().fit_transform(recording.windows(length)))
