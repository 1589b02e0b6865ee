"""The commands and the Python API, by the wall clock: `python -m benchmarks.commands`."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedShuffleSplit

from bearing_core import compare, load_dataset, make_model
from bearing_core.memo import SHARED
from tests.support.browser import BEARING_LAB

SWEEP = "compare --dataset cwru --shots 1-20 --draws 30"
COMMANDS = ("--help", "compare --dataset cwru --shots 1 --draws 100", f"{SWEEP} --jobs 1", SWEEP, "reproduce")
DRAWS, SHOTS = 30, 5


def seconds(work: Callable[[], object]) -> float:
    SHARED.clear()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run(*words: str) -> float:
    return seconds(lambda: subprocess.run(words, capture_output=True, check=True))


def through_compare(name: str, method: str) -> None:
    compare(load_dataset(name), methods=method, shots=SHOTS, draws=DRAWS)


def plain_loop(name: str, method: str) -> None:
    """What a scikit-learn user would write with our pipeline."""
    dataset = load_dataset(name)
    windows, labels = dataset.windows, dataset.labels
    draws = StratifiedShuffleSplit(DRAWS, train_size=SHOTS * len(dataset.classes), random_state=0)
    for train, test in draws.split(windows, labels):
        model = make_model(method, rate=dataset.rate).fit(windows[train], labels[train])
        balanced_accuracy_score(labels[test], model.predict(windows[test]))


def main() -> None:
    imports = min(run(sys.executable, "-c", "import sklearn.svm") for _ in range(3))
    print(f"Importing scikit-learn alone: {imports:.2f} s")
    for command in COMMANDS:
        print(f"bearing-lab {command:<60}{run(*BEARING_LAB, *command.split()):6.2f} s")
    print(f"compare(), {DRAWS} draws at {SHOTS} shots from a cold memo, against a plain loop over the same pipeline:")
    for name, method in (("cwru", "box:agra"), ("cwru", "recommended"), ("hit-sm", "fusion:pso-lssvm")):
        ours, plain = (seconds(partial(way, name, method)) for way in (through_compare, plain_loop))
        print(f"  {name}, {method}: {ours:.2f} s, {plain / ours:.1f}× as fast")


if __name__ == "__main__":
    main()
