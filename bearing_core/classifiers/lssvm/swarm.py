"""Particle swarm optimisation with a falling inertia, over a box."""

from collections.abc import Callable

import numpy as np

from bearing_core.arrays import Floats

ACCELERATION = 2.0  # c₁ and c₂
FIRST_INERTIA, LAST_INERTIA = 0.9, 0.4
TOP_SPEED = 0.2  # of the box's side, per iteration
PATIENCE = 15  # iterations without a better position, after which the swarm has stalled


def minimise(
    fitness: Callable[[Floats], Floats],
    bounds: Floats,
    *,
    snap: Callable[[Floats, Floats | None], Floats],
    particles: int,
    iterations: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The best position found within `bounds` (a row of lows, a row of highs), and the best fitness per iteration.

    `fitness` scores all particles at once. Particles fly freely, but each is scored at `snap(positions, leader)`,
    which lets close ones share an expensive evaluation. The leader is None until the first scores are in.
    """
    low, high = bounds
    top_speed = TOP_SPEED * (high - low)
    positions = rng.uniform(low, high, (particles, len(low)))
    velocities = rng.uniform(-top_speed, top_speed, positions.shape)
    own_best, own_fitness = positions.copy(), np.full(particles, np.inf)
    leader = None
    history: list[float] = []
    for inertia in np.linspace(FIRST_INERTIA, LAST_INERTIA, iterations):
        visited = snap(positions, leader)
        scores = fitness(visited)
        better = scores < own_fitness
        own_best[better], own_fitness[better] = visited[better], scores[better]
        leader = own_best[own_fitness.argmin()]
        history.append(own_fitness.min())
        if len(history) > PATIENCE and history[-1] == history[-1 - PATIENCE]:
            break
        own_pull, leader_pull = ACCELERATION * rng.random((2, *positions.shape))
        velocities = inertia * velocities + own_pull * (own_best - positions) + leader_pull * (leader - positions)
        velocities = velocities.clip(-top_speed, top_speed)
        positions = (positions + velocities).clip(low, high)
    return own_best[own_fitness.argmin()], np.array(history)
