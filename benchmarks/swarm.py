"""The PSO-LSSVM fit beside a plain loop over 8,000 closed-form evaluations: `python -m benchmarks.swarm`."""

from functools import partial
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.preprocessing import scale

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers import PSOLSSVM
from benchmarks.timing import best_seconds

# As many points as 40 particles visit in 200 iterations.
GRID = list(product(np.logspace(-1, 2, 80), np.logspace(-2, 3, 100)))


def fewest_errors(features: Floats, ranks: Ints, codes: Floats, points: list[tuple[float, float]]) -> int:
    """The least leave-one-out error count over (γ, σ²) points, at one matrix inverse each."""
    squared, targets, identity = cdist(features, features, "sqeuclidean"), codes[ranks], np.eye(len(ranks))
    system = np.pad(identity, (1, 0), constant_values=1)
    system[0, 0] = 0
    errors = []
    for gamma, sigma2 in points:
        # The floor spares the loop slow subnormal numbers, as it does the product.
        system[1:, 1:] = np.exp(np.maximum(-squared / sigma2, -50)) + identity / gamma
        inverse = np.linalg.inv(system)[1:, 1:]
        outputs = targets - inverse @ targets / inverse.diagonal()[:, np.newaxis]
        errors.append(int(((outputs @ codes.T).argmax(axis=1) != ranks).sum()))
    return min(errors)


def knowledge_base(n_classes: int, shots: int, n_features: int) -> tuple[Floats, Ints]:
    features, classes = make_blobs([shots] * n_classes, n_features, cluster_std=3, random_state=0)
    return scale(features), classes


def main() -> None:
    print("Simulated data: overlapping Gaussian clusters")
    features, classes = knowledge_base(7, 10, 5)
    model = PSOLSSVM().fit(features, classes)
    search = partial(fewest_errors, features, np.argsort(model.code_classes_)[classes], model.codes_)
    ours, plain = best_seconds(partial(model.fit, features, classes)), best_seconds(partial(search, GRID), 2)
    print(f"70 windows, 5 features, 7 classes: {ours * 1e3:.0f} ms, {plain / ours:.0f}× the plain loop")
    print(f"Leave-one-out errors: swarm {search([(model.gamma_, model.sigma2_)])}, 80 × 100 grid {search(GRID)}")
    for shape in ((11, 10, 11), (11, 20, 11), (11, 20, 128), (11, 200, 11)):
        seconds = best_seconds(partial(model.fit, *knowledge_base(*shape)), 3)
        print(f"{shape[0] * shape[1]:,} windows, {shape[2]} features: {seconds / ours:.1f}× the time of that fit")


if __name__ == "__main__":
    main()
