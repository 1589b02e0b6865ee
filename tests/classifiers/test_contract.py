"""What every classifier over features promises."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from bearing_core.classifiers import AGRA, GRA, LSSVM, PSOLSSVM
from bearing_core.classifiers.baselines import NearestNeighbour, bp_network, fair_svm, forest
from bearing_core.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

OURS = [GRA, AGRA, LSSVM, PSOLSSVM]
ours = pytest.mark.parametrize("make", OURS)
with_baselines = pytest.mark.parametrize("make", [*OURS, fair_svm, bp_network, forest, NearestNeighbour])


def blobs(shots, n_classes=7, spread=4.0):
    X, y = make_blobs([shots + 60] * n_classes, 5, cluster_std=spread, shuffle=False, random_state=0)
    X, stored = scale(X), np.arange(len(y)) % (shots + 60) < shots
    return X[stored], y[stored], X[~stored], y[~stored]


@parametrize_with_checks([*(make() for make in OURS), NearestNeighbour(), NearestNeighbour("mean")])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # the array API check skips itself without it
    check(estimator)


@with_baselines
@pytest.mark.filterwarnings("error")
def test_one_shot_is_enough_for_clear_classes(make):
    X, y, queries, truth = blobs(1, spread=0.5)
    assert make().fit(X, y).score(queries, truth) >= 0.99


@pytest.mark.filterwarnings("error")
def test_the_network_is_quiet_when_its_budget_runs_out():
    model = bp_network().fit(*blobs(30, spread=50)[:2])
    assert model.n_iter_ == model.max_iter


@pytest.mark.parametrize(("references", "oracle"), [("all", KNeighborsClassifier(1)), ("mean", NearestCentroid())])
def test_the_nearest_reference_is_scikit_learns(references, oracle):
    X, y, queries, _ = blobs(5)
    model = NearestNeighbour(references).fit(X, y)
    assert (model.predict(queries) == oracle.fit(X, y).predict(queries)).all()
    assert (model.grades(queries).argmax(axis=1) == model.predict(queries)).all()


def test_the_nearest_neighbours_grades_by_hand():
    grades = NearestNeighbour().fit([[0], [3], [9]], ["a", "b", "b"]).grades([[1], [3]])
    np.testing.assert_allclose(grades, [[0.8, 0.2], [0, 1]])


def test_the_svm_does_not_favour_a_large_class():
    X = np.r_[np.linspace(-2, 0, 40), 0.3, 4][:, np.newaxis]
    assert fair_svm().fit(X, ["many"] * 40 + ["near", "far"]).predict([[0.35]]).tolist() == ["near"]


@ours
@pytest.mark.filterwarnings("error")
def test_one_shot_of_many_classes_is_not_taken_for_regression(make):
    X, y, _, _ = blobs(1, n_classes=30)
    assert len(make().fit(X, y.astype(str).astype(object)).classes_) == 30


@pytest.mark.parametrize(("make", "shots"), [*product(OURS, [1, 3]), (fair_svm, 1)])
@given(names=st.permutations("abcdefg"))
def test_class_names_change_no_prediction(make, shots, names):
    X, y, queries, _ = blobs(shots)
    names = np.array(names)
    assert (make().fit(X, names[y]).predict(queries) == names[make().fit(X, y).predict(queries)]).all()


@ours
def test_class_names_do_not_settle_ties(make):
    X, queries = [[-1.0], [1.0]], [[0.0], [1e6]]
    forwards, backwards = (make().fit(X, y).predict(queries) for y in ([0, 1], [1, 0]))
    assert (forwards == 1 - backwards).all()


@pytest.mark.parametrize(("make", "method"), list(zip(OURS, ["grades", "grades", "outputs", "outputs"], strict=True)))
def test_a_query_never_depends_on_other_queries(make, method):
    X, y, queries, _ = blobs(20)
    queries[0] *= 1000
    scores = getattr(make().fit(X, y), method)
    np.testing.assert_array_equal(scores(queries), [scores([query])[0] for query in queries])


@ours
def test_a_single_window_is_a_knowledge_base(make):
    assert make().fit([[1.0, 2.0]], ["healthy"]).predict([[5.0, 0.0]]).tolist() == ["healthy"]


@ours
def test_two_classes_that_are_copies_leave_a_third_recognised(make):
    X = [[-1.0], [-1.0], [-1.0], [-1.0], [1.0], [1.0]]
    assert make().fit(X, ["a", "a", "b", "b", "c", "c"]).predict([[0.9]]).tolist() == ["c"]


@ours
def test_changing_the_input_afterwards_leaves_the_model_alone(make):
    X, y, queries, _ = blobs(2)
    model = make().fit(X, y)
    before = model.predict(queries)
    X[:] = 0
    assert (model.predict(queries) == before).all()


@ours
@pytest.mark.parametrize(
    ("query", "message"),
    [([0, np.nan], "Feature 2 of window 1 is nan"), ([1e200, 0], r"is 1e\+200"), ([0, 1, 2], "3 features")],
)
def test_a_bad_query_is_named(make, query, message):
    with pytest.raises(InputError, match=message):
        make().fit([[0, 0], [1, 1]], ["a", "b"]).predict([query])
