"""`compare` beside a plain scikit-learn loop over the same draws: python -m benchmarks.compare [METHOD ...]

The loop fits and scores `make_model`'s pipeline on raw windows. Both run in one process, from a cold start, on CWRU
at one shot. The exit status is 1 if a method misses the target.
"""

import sys
from dataclasses import replace

import numpy as np
from sklearn import config_context
from sklearn.metrics import balanced_accuracy_score

from bearing_core import compare, load_dataset, make_model
from bearing_core.data.dataset import Dataset
from bearing_core.evaluation.experiment import Experiment
from bearing_core.memo import Memo
from bearing_core.models import METHODS
from benchmarks.timing import best_seconds

DRAWS, TARGET = 100, 3
LOOP_DRAWS = 4  # the loop costs the same in every draw, so it is timed on a few and scaled up


def ratio(dataset: Dataset, name: str) -> float:
    windows, split, source = dataset.windows, Experiment(dataset).split, dataset.sources[0]
    speed = {"rpm": source.rpm} if METHODS[name].feature_set.needs_speed else {}

    def loop() -> None:
        for number in range(LOOP_DRAWS):
            (draw,) = split.draw(1, seed=0, number=number)
            model = make_model(name, rate=dataset.rate, orders=source.orders)
            with config_context(enable_metadata_routing=bool(speed)):
                model.fit(windows[draw.references], split.labels[draw.references], **speed)
                balanced_accuracy_score(split.labels[draw.queries], model.predict(windows[draw.queries], **speed))

    cold = replace(dataset, memo=Memo(250))
    assert len(cold.labels)  # reading the files is no part of either time
    theirs = best_seconds(loop, repeats=2) * DRAWS / LOOP_DRAWS
    ours = best_seconds(lambda: compare(cold, methods=name, draws=DRAWS, jobs=1), repeats=1)
    print(f"{name:<32}{ours:8.2f} s{theirs:8.2f} s{theirs / ours:7.1f}×  {'MISSED' if theirs < TARGET * ours else ''}")
    return theirs / ours


def main() -> int:
    dataset = load_dataset("cwru")
    print(f"{f'{DRAWS} draws':<32}{'compare':>10}{'loop':>10}")
    ratios = np.array([ratio(dataset, name) for name in sys.argv[1:] or METHODS])
    print(f"{np.sum(ratios >= TARGET)} of {len(ratios)} reach {TARGET}×; the median is {np.median(ratios):.1f}×.")
    return int(ratios.min() < TARGET)


if __name__ == "__main__":
    sys.exit(main())
