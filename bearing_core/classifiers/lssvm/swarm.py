"""Particle swarm optimisation with a falling inertia, over a box."""

from collections.abc import Callable

import numpy as np

from bearing_core.arrays import Floats

ACCELERATION = 2.0  # c₁ and c₂
FIRST_INERTIA, LAST_INERTIA = 0.9, 0.4
MAX_VELOCITY = 0.2  # of the box's side, per iteration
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

    `fitness` scores all particles at once. Particles fly freely, but each is scored at `snap(positions, global_best)`,
    which lets close ones share an expensive evaluation. The global best is None until the first scores are in.
    """
    low, high = bounds
    max_velocity = MAX_VELOCITY * (high - low)
    positions = rng.uniform(low, high, (particles, len(low)))
    velocities = rng.uniform(-max_velocity, max_velocity, positions.shape)
    personal_best, personal_fitness = positions.copy(), np.full(particles, np.inf)
    global_best = None
    history: list[float] = []
    for inertia in np.linspace(FIRST_INERTIA, LAST_INERTIA, iterations):
        visited = snap(positions, global_best)
        scores = fitness(visited)
        better = scores < personal_fitness
        np.copyto(personal_best, visited, where=better[:, np.newaxis])
        np.copyto(personal_fitness, scores, where=better)
        global_best = personal_best[leader := personal_fitness.argmin()]
        history.append(personal_fitness[leader])
        if len(history) > PATIENCE and history[-1] == history[-1 - PATIENCE]:
            break
        cognitive, social = ACCELERATION * rng.random((2, *positions.shape))
        velocities = inertia * velocities + cognitive * (personal_best - positions) + social * (global_best - positions)
        velocities = np.minimum(np.maximum(velocities, -max_velocity), max_velocity)
        positions = np.minimum(np.maximum(positions + velocities, low), high)
    return personal_best[personal_fitness.argmin()], np.array(history)
