from itertools import permutations

import numpy as np
import pytest
import sklearn
from sklearn.utils.estimator_checks import parametrize_with_checks

from bearing_core import InputError, compare, load_dataset, make_model
from bearing_core.classifiers.location import NearestRhythm
from bearing_core.data.bearings import PARTS
from bearing_core.features.rhythm import Rhythm
from tests.support.impacts import Machine

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RHYTHM = Rhythm(12_000, "6205")


def windows(part, count=20, length=2048, **settings):
    machine = Machine(seconds=count * length / 12_000, **settings)
    return (machine.fault(part) + 0.7 * machine.white()).reshape(count, length)


def labelled(count, **settings):
    return np.vstack([windows(part, count, **settings) for part in PARTS[:3]]), np.repeat(PARTS[:3], count)


@pytest.mark.parametrize("part", PARTS)
def test_a_fault_is_deepest_in_its_own_column(part):
    features = RHYTHM.transform(windows(part, length=8192), 1770)
    assert set(RHYTHM.get_feature_names_out()[features.argmax(axis=1)]) == {part}


def test_noise_has_hardly_any_rhythm():
    assert np.abs(RHYTHM.transform(Machine().white()[:40_960].reshape(20, -1), 1770)).max() < 0.2


def test_a_flat_window_has_no_rhythm():
    assert not RHYTHM.transform(np.ones((1, 2048)), 1770).any()


def test_gain_and_offset_change_nothing():
    X = windows("inner")
    np.testing.assert_allclose(RHYTHM.transform(1e-9 * (X + 500), 1770), RHYTHM.transform(X, 1770), atol=1e-3)


def test_each_window_is_measured_alone_at_its_own_speed():
    X, speeds = windows("outer", 4), [1770, 900, 1770, 1200]
    alone = [RHYTHM.transform([window], speed)[0] for window, speed in zip(X, speeds, strict=True)]
    np.testing.assert_allclose(RHYTHM.fit_transform(X, rpm=speeds), alone, atol=1e-5)


def test_a_pipeline_carries_one_shot_to_another_speed_and_resonance():
    with sklearn.config_context(enable_metadata_routing=True):
        model = make_model("rhythm", rate=12_000, orders="6205").fit(*labelled(1), rpm=1770)
        assert model.score(*labelled(20, rpm=1300, resonance=0.12, seed=1), rpm=1300) >= 0.95


def test_labels_are_learnt_and_never_read():
    X, y = labelled(10)
    features, swapped = RHYTHM.transform(X, 1770), np.roll(y, 10)
    assert NearestRhythm().fit(features[::10], swapped[::10]).score(features, swapped) == 1


def test_shuffled_labels_score_chance():
    X, y = labelled(20)
    features = RHYTHM.transform(X, 1770)
    shots, shuffles = features[::10], sorted(set(permutations(y[::10])))
    scores = [NearestRhythm().fit(shots, labels).score(features, y) for labels in shuffles]
    assert np.mean(scores) == pytest.approx(1 / 3, abs=0.02)


def test_grades_fall_with_the_distance_from_each_class_mean():
    model = NearestRhythm().fit([[0.0], [0.5], [0.75]], ["a", "a", "b"])
    np.testing.assert_allclose(model.grades([[0.25], [0.5]]), [[1, 0.2], [0.5, 0.5]])


@parametrize_with_checks([NearestRhythm()])
def test_the_classifier_passes_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.mark.parametrize(
    ("step", "rpm", "message"),
    [
        (RHYTHM, None, "needs the shaft speed"),
        (RHYTHM, [1770, 1770], "one for each of the 3 windows"),
        (RHYTHM, "fast", "not 'fast'"),
        (RHYTHM, [1770, np.nan, 1770], "above zero, not nan"),
        (RHYTHM, 30, "at least 24,000 samples"),
        (RHYTHM, 50_000, "sampling rate of at least"),
        (Rhythm(12_000), 1770, "fault orders"),
        (Rhythm(orders="6205"), 1770, "sampling rate must be"),
    ],
)
def test_bad_input_is_explained(step, rpm, message):
    with pytest.raises(InputError, match=message):
        step.transform(windows("outer", 3), rpm)


def unseen_bearing(name, **options):
    comparison = compare(load_dataset(name, **options), methods="rhythm", test="unseen-bearing", draws=30, jobs=1)
    return comparison.table.accuracy.item()


def test_faults_are_located_on_unseen_simulated_bearings():
    assert unseen_bearing("simulated") >= 95


@pytest.mark.parametrize("load", [0, 2, 3])
def test_faults_are_located_on_unseen_cwru_bearings(real_data, load):
    classes = [f"{part} {size} mil" for part in PARTS[:3] for size in (7, 14, 21)]
    assert unseen_bearing("cwru", classes=classes, load=load) >= 75


def test_faults_are_located_on_unseen_hit_sm_bearings(real_data):
    assert unseen_bearing("hit-sm") >= 95


@pytest.mark.parametrize("speed", [0.94, 1.06])
@pytest.mark.parametrize("length", [2048, 16_384])
def test_the_stated_speed_may_be_six_percent_off(speed, length):
    rhythm = Rhythm(12_000, "6205")
    model = NearestRhythm().fit(rhythm.transform(labelled(1, length=length)[0], 1770), PARTS[:3])
    X, y = labelled(8, length=length, seed=1)
    assert model.score(rhythm.transform(X, 1770 * speed), y) >= 0.95
