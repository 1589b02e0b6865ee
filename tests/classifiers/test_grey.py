from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bearing_core.classifiers import AGRA, GRA
from bearing_core.errors import InputError

both = pytest.mark.parametrize("classifier", [GRA, AGRA])


def transcribed_grades(query, references, *, adaptive):
    """Equations 10–21 in plain loops, without equation 18's extra 1/K."""
    m, features = len(references), range(len(query))
    d = [[abs(query[k] - reference[k]) for k in features] for reference in references]
    low, high = min(map(min, d)), max(map(max, d))
    weights, rho = [1 / len(query)] * len(query), 0.5
    if adaptive:
        shares = [[row[k] / sum(other[k] for other in d) for row in d] for k in features]
        surplus = [1 + sum(share * log(share) for share in shares[k] if share) / log(m) for k in features]
        weights = [h / sum(surplus) for h in surplus]
        mean = sum(map(sum, d)) / (m * len(query))
        rho = (1.25 if high > 3 * mean else 1.75) * mean / high
    return [sum(weights[k] * (low + rho * high) / (row[k] + rho * high) for k in features) for row in d]


def problem(seed=0, n=12):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 4)), rng.permutation(np.arange(n) % 3), rng.normal(size=(6, 4))


def test_gra_worked_on_paper():
    # Distances are (1, 2) and (3, 4), so each coefficient is (1 + 2) / (d + 2).
    grades = GRA().fit([[1, 2], [3, 4]], ["a", "b"]).grades([[0, 0]])
    np.testing.assert_allclose(grades, [[(3 / 3 + 3 / 4) / 2, (3 / 5 + 3 / 6) / 2]])


def test_agra_worked_on_paper():
    # The second feature is as far from both references, and the mean distance is 2 of at most 3.
    why = AGRA().fit([[1, 2], [3, 2]], ["a", "b"]).explain([0, 0])
    assert why.weights.tolist() == [1, 0]
    assert (why.smallest, why.largest, why.rho) == pytest.approx((1, 3, 1.75 * 2 / 3))
    np.testing.assert_allclose(why.grades, [1, 4.5 / 6.5])


def test_one_far_feature_takes_the_smaller_rho():
    assert AGRA().fit([[1, 1], [1, 13]], ["a", "b"]).explain([0, 0]).rho == pytest.approx(1.25 * 4 / 13)


@both
@given(seed=st.integers(0, 10_000))
def test_grades_match_the_equations(classifier, seed):
    X, y, queries = problem(seed)
    queries = np.vstack([queries, X[:1]])
    expected = np.array([transcribed_grades(query, X, adaptive=classifier is AGRA) for query in queries])
    best_per_class = np.column_stack([expected[:, y == name].max(axis=1) for name in range(3)])
    np.testing.assert_allclose(classifier().fit(X, y).grades(queries), best_per_class)


@both
def test_the_highest_grade_is_the_prediction(classifier):
    X, y, queries = problem()
    model = classifier().fit(X, np.array(["c", "a", "b"], dtype=object)[y])
    assert model.predict(queries).tolist() == model.classes_[model.grades(queries).argmax(axis=1)].tolist()


@both
def test_an_explanation_adds_up_to_the_grades(classifier):
    X, y, queries = problem()
    model = classifier().fit(X, y)
    why = model.explain(queries[0])
    offset = why.rho * why.largest
    np.testing.assert_allclose(why.distances, abs(model.references_ - queries[0]))
    np.testing.assert_allclose(why.coefficients, (why.smallest + offset) / (why.distances + offset))
    np.testing.assert_allclose(why.grades, why.coefficients @ why.weights)
    assert why.grades[model.reference_classes_ == 1].max() == model.grades(queries)[0, 1]


@both
def test_mean_references_are_one_per_class(classifier):
    model = classifier(references="mean").fit([[0, 0], [9, 9], [2, 4]], ["b", "a", "b"])
    assert model.references_.tolist() == [[9, 9], [1, 2]]
    assert model.reference_classes_.tolist() == ["a", "b"]


@both
@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_a_common_unit_changes_no_grade(classifier, unit):
    X, y, queries = problem()
    expected = classifier().fit(X, y).grades(queries)
    np.testing.assert_allclose(classifier().fit(X * unit, y).grades(queries * unit), expected)


@both
def test_all_distances_zero_is_a_perfect_match(classifier):
    assert classifier().fit([[1, 2], [1, 2]], ["a", "b"]).grades([[1, 2]]).tolist() == [[1, 1]]


@pytest.mark.parametrize("value", [7.0, 0.3])
def test_a_constant_feature_has_no_weight(value):
    model = AGRA().fit([[0, 7], [1, 7], [5, 7]], ["a", "b", "c"])
    assert model.explain([0.2, value]).weights.tolist() == [1, 0]


def test_a_single_reference_gives_equal_weights():
    assert AGRA().fit([[0.1, 7]], ["a"]).explain([3, 0.2]).weights.tolist() == [0.5, 0.5]


@both
@given(arrays(np.float64, st.tuples(st.integers(1, 5), st.integers(1, 3)), elements=st.floats(-1e9, 1e9)))
def test_grades_lie_between_zero_and_one(classifier, X):
    grades = classifier().fit(X, np.arange(len(X))).grades(np.vstack([X, -X]))
    assert ((grades > 0) & (grades <= 1 + 1e-12)).all()


@pytest.mark.parametrize(
    ("model", "message"), [(GRA(rho=0), "not 0"), (GRA(rho=1.5), "not 1.5"), (AGRA(references="some"), "'some'")]
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit([[0], [1]], ["a", "b"])


def test_only_one_window_is_explained():
    X, y, queries = problem()
    with pytest.raises(InputError, match="not 6"):
        GRA().fit(X, y).explain(queries)
