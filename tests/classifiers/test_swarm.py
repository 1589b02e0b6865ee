import numpy as np
import pytest

from bearing_core.classifiers.lssvm.swarm import PATIENCE, minimise

BOX = np.array([[-5.0, -5.0], [5.0, 5.0]])


def fly(fitness, *, snap=lambda positions, leader: positions, iterations=200, seed=0):
    return minimise(fitness, BOX, snap=snap, particles=40, iterations=iterations, rng=np.random.default_rng(seed))


def bowl(positions):
    return ((positions - [1.3, -2.2]) ** 2).sum(axis=1)


@pytest.mark.parametrize("seed", range(5))
def test_finds_the_bottom_of_a_bowl(seed):
    np.testing.assert_allclose(fly(bowl, seed=seed)[0], [1.3, -2.2], atol=0.1)


def test_finds_the_deepest_of_rastrigins_many_pits():
    best, _ = fly(lambda x: (x**2 - 10 * np.cos(2 * np.pi * x)).sum(axis=1))
    np.testing.assert_allclose(best, 0, atol=0.1)


def test_stays_in_the_box():
    assert fly(lambda positions: positions.sum(axis=1))[0].tolist() == [-5, -5]


def test_history_falls_to_the_fitness_of_the_result():
    best, history = fly(bowl)
    assert (np.diff(history) <= 0).all()
    assert history[0] > history[-1] == bowl(best[np.newaxis])[0]


def test_stops_when_it_stalls():
    assert len(fly(lambda positions: np.zeros(len(positions)))[1]) == PATIENCE + 1


def test_stops_at_the_last_iteration():
    assert len(fly(bowl, iterations=3)[1]) == 3


def test_the_result_is_a_position_that_was_scored():
    assert fly(bowl, snap=lambda positions, leader: positions.round())[0].tolist() == [1, -2]
