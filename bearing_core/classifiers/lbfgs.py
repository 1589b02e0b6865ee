"""L-BFGS for small problems, on which SciPy's bookkeeping costs twice as much as the loss itself.

Source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 3.1 and 7.4.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dtrsv, idamax

from bearing_core.arrays import Floats

MEMORY = 10
SUFFICIENT_DECREASE = 1e-4
SHORTEST_STEP = 1e-10


def minimise(
    loss: Callable[[Floats], tuple[float, Floats]], start: Floats, *, iterations: int, tolerance: float
) -> tuple[Floats, float, int]:
    """The point reached, its loss, and the iterations taken. `loss` gives its gradient too."""
    point, (value, gradient) = start, loss(start)
    moves, changes = np.empty((2, iterations, len(start)))  # of the point and of the gradient; the latest few are used
    kept = 0
    for iteration in range(iterations):
        if abs(gradient[idamax(gradient)]) <= tolerance:
            return point, value, iteration
        latest = slice(max(0, kept - MEMORY), kept)
        move = _scaled(-gradient, moves[latest], changes[latest]) if kept else -gradient / np.linalg.norm(gradient)
        slope, step = move.dot(gradient), 1.0
        while not (reached := loss(target := point + move))[0] <= value + SUFFICIENT_DECREASE * step * slope:
            move, step = move / 2, step / 2
            if step < SHORTEST_STEP:
                return point, value, iteration
        moves[kept], changes[kept] = move, reached[1] - gradient
        # Where the loss curves downwards, what was remembered of its curvature no longer holds.
        kept = kept + 1 if move.dot(changes[kept]) > 0 else 0
        point, (value, gradient) = target, reached
    return point, value, iterations


def _scaled(gradient: Floats, moves: Floats, changes: Floats) -> Floats:
    """The gradient times the estimated inverse Hessian. Each of the two loops is one triangular system."""
    products = changes.dot(moves.T).T
    first = dtrsv(products, moves.dot(gradient))
    scaled = (gradient - first.dot(changes)) * (products[-1, -1] / changes[-1].dot(changes[-1]))
    return scaled + dtrsv(products, products.diagonal() * first - changes.dot(scaled), trans=1).dot(moves)
