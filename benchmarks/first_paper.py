"""Box counting and grey relation beside plain loops, and at scale: `python -m benchmarks.first_paper`."""

import tracemalloc
from functools import partial

import numpy as np
from sklearn.pipeline import make_pipeline

from bearing_core.arrays import Floats
from bearing_core.classifiers import AGRA, GRA
from bearing_core.features.box import BoxCounting, box_counts, box_sizes
from benchmarks.timing import best_seconds

LENGTH, CLASSES = 2048, 11


def counts_size_by_size(windows: Floats) -> Floats:
    """The whole batch in NumPy, but with every size read from the samples."""
    padded = np.pad(windows, ((0, 0), (0, 1)), mode="edge")
    counts = []
    for k in box_sizes(LENGTH).tolist():
        columns = np.lib.stride_tricks.sliding_window_view(padded, k + 1, axis=1)[:, ::k]
        counts.append(np.ptp(columns, axis=2).sum(axis=1) * LENGTH / k + 1)
    return np.column_stack(counts)


def best_query_by_query(references: Floats, queries: Floats, *, adaptive: bool) -> list[int]:
    best = []
    for query in queries:
        distances = np.abs(references - query)
        largest, weights, rho = distances.max(), np.ones(len(query)), 0.5
        if adaptive:
            shares = distances / distances.sum(axis=0)
            weights = 1 + (shares * np.log(shares)).sum(axis=0) / np.log(len(references))
            ratio = distances.mean() / largest
            rho = ratio * (1.25 if ratio < 1 / 3 else 1.75)
        best.append(int(((distances.min() + rho * largest) / (distances + rho * largest) @ weights).argmax()))
    return best


def against_plain_numpy(rng: np.random.Generator) -> None:
    windows = rng.normal(size=(550, LENGTH))
    np.testing.assert_allclose(box_counts(windows)[1], counts_size_by_size(windows))
    ours, plain = best_seconds(partial(box_counts, windows)), best_seconds(partial(counts_size_by_size, windows))
    print(f"Box counts of 550 windows: {ours * 1e3:.1f} ms, {plain / ours:.1f}× NumPy size by size")

    references, queries = rng.normal(size=(220, 11)), rng.normal(size=(440, 11))
    for classifier in (GRA, AGRA):
        model = classifier().fit(references, np.arange(len(references)))
        loop = partial(best_query_by_query, references, queries, adaptive=classifier is AGRA)
        np.testing.assert_array_equal(model.predict(queries), loop())
        ours, plain = best_seconds(partial(model.predict, queries), 20), best_seconds(loop, 20)
        print(
            f"{classifier.__name__}, 440 queries × 220 references: {ours * 1e3:.1f} ms, "
            f"{plain / ours:.1f}× NumPy query by query"
        )


def at_scale(rng: np.random.Generator) -> None:
    model = make_pipeline(BoxCounting(), AGRA()).fit(rng.normal(size=(110, LENGTH)), np.arange(110) % CLASSES)
    windows = rng.standard_normal((100_000, LENGTH), dtype=np.float32)
    tenth, whole = (best_seconds(partial(model.predict, part), 2) for part in (windows[:10_000], windows))
    tracemalloc.start()
    model.predict(windows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"100,000 windows through box + AGRA: {whole:.2f} s, {whole / tenth:.1f}× the time of 10,000, "
        f"{peak / 1e6:.0f} MB beyond the input"
    )


if __name__ == "__main__":
    print("Simulated data: white noise")
    against_plain_numpy(np.random.default_rng(0))
    at_scale(np.random.default_rng(1))
