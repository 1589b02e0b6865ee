import numpy as np
import pytest
from scipy.optimize import approx_fprime, rosen, rosen_der
from sklearn.datasets import make_classification
from sklearn.neural_network import MLPClassifier

from bearing_core.classifiers import lbfgs
from bearing_core.classifiers.network import BPNetwork, _Loss


def test_lbfgs_finds_the_bottom_of_rosenbrocks_valley():
    point, value, taken = lbfgs.minimise(
        lambda x: (rosen(x), rosen_der(x)), np.array([-1.2, 1, 0.5]), iterations=200, tolerance=1e-8
    )
    assert point == pytest.approx(np.ones(3), abs=1e-6) and value < 1e-12 and taken < 200


def test_the_gradient_is_that_of_the_loss():
    chance = np.random.default_rng(0)
    loss = _Loss(chance.normal(size=(9, 4)), np.eye(3)[np.arange(9) % 3], hidden=5, alpha=0.3)
    weights = chance.normal(size=5 * 5 + 6 * 3)
    np.testing.assert_allclose(loss(weights)[1], approx_fprime(weights, lambda w: loss(w)[0], 1e-3), atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(4))
def test_the_network_learns_as_well_as_scikit_learns(seed):
    X, y = make_classification(400, 8, n_informative=6, n_classes=5, class_sep=2, flip_y=0, random_state=seed)
    ours = BPNetwork().fit(X[:100], y[:100])
    theirs = MLPClassifier((20,), activation="tanh", solver="lbfgs", alpha=0.01, random_state=0).fit(X[:100], y[:100])
    assert ours.loss_ == pytest.approx(theirs.loss_, rel=0.1)
    assert ours.score(X[100:], y[100:]) >= theirs.score(X[100:], y[100:]) - 0.03
