import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale

from bearing_core.classifiers import LSSVM, PSOLSSVM
from bearing_core.classifiers.lssvm.coding import order_classes, output_codes
from bearing_core.classifiers.lssvm.machines import MAX_TUNING_WINDOWS, MAX_WINDOWS
from bearing_core.classifiers.lssvm.tuning import Fitness
from bearing_core.errors import InputError


def clusters(counts, n_features=5, spread=0.3, seed=0):
    """A standardised knowledge base with `counts` windows per class, and 20 queries per class."""
    rng = np.random.default_rng(seed)
    y = np.concatenate([np.repeat(range(len(counts)), counts), np.repeat(range(len(counts)), 20)])
    centres = rng.normal(size=(len(counts), n_features)) if n_features > 1 else 3.0 * np.c_[: len(counts)]
    X = scale(centres[y] + spread * rng.normal(size=(len(y), n_features)))
    n = sum(counts)
    return X[:n], y[:n], X[n:], y[n:]


def bordered_outputs(X, targets, queries, gamma, sigma2):
    """The LS-SVM's linear system as textbooks write it."""
    system = np.ones((len(X) + 1, len(X) + 1))
    system[0, 0] = 0
    system[1:, 1:] = rbf_kernel(X, gamma=1 / sigma2) + np.eye(len(X)) / gamma
    solution = np.linalg.solve(system, np.vstack([np.zeros(targets.shape[1]), targets]))
    return rbf_kernel(queries, X, gamma=1 / sigma2) @ solution[1:] + solution[0]


def ranks_of(model, y):
    return np.argsort(model.code_classes_)[y]


@pytest.mark.parametrize("coding", ["moc", "ovr"])
def test_outputs_solve_the_textbook_system(coding):
    X, y, queries, _ = clusters([4, 5, 6])
    model = LSSVM(7, 3, coding).fit(X, y)
    expected = bordered_outputs(X, model.codes_[ranks_of(model, y)], queries, 7, 3)
    np.testing.assert_allclose(model.outputs(queries), expected, atol=1e-10)


@pytest.mark.parametrize(("n_classes", "machines"), [(2, 1), (3, 2), (7, 3), (8, 3), (11, 4)])
def test_minimum_codes_are_short_and_distinct(n_classes, machines):
    codes = output_codes(n_classes, "moc")
    assert codes.shape == (n_classes, machines)
    assert pdist(codes).min() > 0


def test_neighbouring_codes_differ_by_one_sign():
    assert (np.count_nonzero(np.diff(output_codes(11, "moc"), axis=0), axis=1) == 1).all()


def test_classes_on_a_line_are_chained_along_it():
    order = order_classes(np.array([[5.0], [0], [9], [1], [3]]), np.arange(5)).tolist()
    assert order in ([1, 3, 4, 0, 2], [2, 0, 4, 3, 1])


@pytest.mark.parametrize("leave_one_out", [True, False])
@pytest.mark.parametrize(("gamma", "sigma2"), [(0.1, 1000), (100, 0.01), (3, 4), (100, 300)])
def test_closed_form_fitness_is_the_error_of_real_refits(leave_one_out, gamma, sigma2):
    X, y, _, _ = clusters([5, 9, 4, 7, 6], spread=1)
    codes = output_codes(5, "moc")
    predicted = []
    for i in range(len(X)):
        kept = (np.arange(len(X)) != i) | (not leave_one_out)
        outputs = bordered_outputs(X[kept], codes[y[kept]], X[[i]], gamma, sigma2)
        predicted.append(((codes - outputs) ** 2).sum(axis=1).argmin())
    fitness = Fitness(X, y, codes, leave_one_out=leave_one_out).over_grid(np.array([gamma]), np.array([sigma2])).item()
    one_error = 1 / (9 * 5)
    assert 0 < fitness - (1 - balanced_accuracy_score(y, predicted)) < one_error


def test_the_swarm_is_as_good_as_a_dense_grid():
    extra_errors = []
    for seed in range(32):
        X, y, _, _ = clusters([10] * 7, spread=0.5, seed=seed)
        model = PSOLSSVM().fit(X, y)
        fitness = Fitness(X, ranks_of(model, y), model.codes_, leave_one_out=True)
        grid = fitness.over_grid(np.logspace(-1, 2, 50), np.logspace(-2, 3, 50)).min()
        found = fitness.over_grid(np.array([model.gamma_]), np.array([model.sigma2_])).item()
        extra_errors.append((found - grid) * len(X))
    # Either search can step over a sliver in which another window or two are right.
    assert max(extra_errors) < 2.1
    assert np.median(extra_errors) < 0.01


def test_history_ends_at_the_fitness_of_the_chosen_parameters():
    X, y, _, _ = clusters([6] * 4, spread=1)
    model = PSOLSSVM().fit(X, y)
    fitness = Fitness(X, ranks_of(model, y), model.codes_, leave_one_out=True)
    assert model.tuned_
    found = fitness.over_grid(np.array([model.gamma_]), np.array([model.sigma2_])).item()
    assert model.history_[-1] == pytest.approx(found, rel=1e-4)


def test_the_papers_fitness_memorises_even_random_classes():
    X, y, _, _ = clusters([10] * 3, spread=100)
    assert PSOLSSVM(fitness="training").fit(X, y).score(X, y) == 1
    assert PSOLSSVM().fit(X, y).history_[-1] > 0.3


@pytest.mark.parametrize("counts", [[1, 1, 1, 1], [20, 1, 1, 1], [5]])
def test_too_little_to_tune_on_is_reported(counts):
    model = PSOLSSVM().fit(*clusters(counts)[:2])
    assert model.tuned_ is False
    assert model.history_.size == 0


@pytest.mark.parametrize("shots", [1, 5])
def test_copies_of_windows_do_not_sway_the_tuning(shots):
    X, y, _, _ = clusters([shots] * 4, spread=1)
    once, twice = PSOLSSVM().fit(X, y), PSOLSSVM().fit(np.vstack([X, X]), np.tile(y, 2))
    assert (twice.tuned_, twice.gamma_, twice.sigma2_) == (once.tuned_, once.gamma_, once.sigma2_)


@pytest.mark.parametrize("n_features", [1, 5, 150, 1000])
@pytest.mark.parametrize("counts", [[1] * 5, [2] * 5, [30, 3, 3, 8, 2], [10, 10, 1, 10, 10], [20, 1, 1, 1, 1]], ids=str)
def test_clear_classes_are_learnt_whatever_the_shape(counts, n_features):
    X, y, queries, truth = clusters(counts, n_features, spread=0.2)
    assert PSOLSSVM().fit(X, y).score(queries, truth) >= 0.95


def test_a_large_knowledge_base_keeps_its_small_class():
    X, y, queries, truth = clusters([MAX_TUNING_WINDOWS, 3, 40])
    assert PSOLSSVM().fit(X, y).score(queries, truth) >= 0.95


def test_too_many_windows_are_refused():
    with pytest.raises(InputError, match="not 5,001"):
        LSSVM().fit(np.zeros((MAX_WINDOWS + 1, 1)), np.arange(MAX_WINDOWS + 1) % 2)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LSSVM(gamma=0), "not 0"),
        (LSSVM(gamma=1e20), r"not 1e\+20"),
        (LSSVM(sigma2=-1), "not -1"),
        (LSSVM(coding="ovo"), "'ovo'"),
        (PSOLSSVM(fitness="test"), "'test'"),
        (PSOLSSVM(particles=0), "particles .* not 0"),
        (PSOLSSVM(iterations=10**9), "iterations .* not 1000000000"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit([[0], [1]], ["a", "b"])
