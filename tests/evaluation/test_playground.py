import numpy as np
import pytest
from scipy.stats import kurtosis

from bearing_core import Dataset, load_dataset
from bearing_core.evaluation.playground import COLUMNS, ROWS, playground


def test_a_point_is_a_windows_rms_and_kurtosis():
    dataset = load_dataset("simulated")
    home = playground(dataset).tests[0]
    for label, source in enumerate(home.sources):
        windows = dataset.windows_of(source)
        expected = np.column_stack([windows.std(axis=1), kurtosis(windows, axis=1, fisher=False)])
        assert 10 ** home.points[home.labels == label] == pytest.approx(expected[expected[:, 0].argsort()], rel=1e-4)


@pytest.mark.parametrize("name", ["simulated", "cwru"])
def test_one_odd_shot_ruins_a_class_and_another_bearing_is_harder(real_data, name):
    field = playground(load_dataset(name))
    home, load, bearing = field.tests
    typical, odd = (field.answers("gra", shots, home).class_accuracy for shots in (field.typical, field.odd))
    assert len(set(field.odd) - set(field.typical)) == 1 and typical.min() > 85 and odd.min() < 30
    assert np.nanmean(field.answers("gra", field.typical, bearing).class_accuracy) < 60
    assert not {source.load for source in load.sources} & {source.load for source in home.sources}
    assert not {source.specimen for source in bearing.sources} & {source.specimen for source in home.sources}


def test_a_shot_is_not_tested_and_a_class_without_one_is_never_named():
    field = playground(load_dataset("simulated"))
    home = field.tests[0]
    healthy = np.flatnonzero(home.labels == 0).tolist()
    assert field.answers("svm", healthy, home).class_accuracy == pytest.approx([np.nan, 0, 0], nan_ok=True)
    assert set(field.answers("svm", field.typical[1:], home).regions) == {1, 2}


@pytest.mark.parametrize("classifier", ["gra", "agra", "svm", "pso-lssvm"])
def test_a_point_lies_on_the_shade_of_the_class_it_is_named(classifier):
    field = playground(load_dataset("simulated"))
    for test in field.tests:
        answers, (low, high) = field.answers(classifier, field.odd, test), field.bounds(test)
        column, row = ((test.points - low) / (high - low) * (COLUMNS, ROWS)).astype(int).T
        assert np.mean(answers.regions.reshape(ROWS, COLUMNS)[row, column] == answers.named) > 0.9


def test_two_classes_of_unknown_origin_have_only_the_easy_test():
    windows = np.random.default_rng(0).standard_normal((8, 256)) * np.repeat([1, 5], 4)[:, None]
    field = playground(Dataset.from_arrays(windows, ["quiet"] * 4 + ["loud"] * 4, rate=1000))
    (home,) = field.tests
    assert list(field.answers("gra", field.typical, home).class_accuracy) == [100, 100]
