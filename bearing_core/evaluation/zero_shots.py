"""The point before the first shot: naming the faulty part by envelope analysis alone."""

from dataclasses import dataclass

import numpy as np

from bearing_core.data.bearings import PARTS
from bearing_core.data.dataset import Source
from bearing_core.diagnosis.locate import locate_fault
from bearing_core.errors import InputError
from bearing_core.evaluation.experiment import Experiment


@dataclass(frozen=True)
class ZeroShots:
    """Counts of whole recordings. `accuracy` is the mean over parts in per cent, and counts silence as a miss."""

    accuracy: float
    right: int
    silent: int
    wrong: int


def zero_shots(experiment: Experiment) -> ZeroShots | None:
    """For the `unseen-bearing` test, where every recording's speed, bearing and faulty part are known."""
    sources = experiment.sources
    if experiment.test != "unseen-bearing" or not all(s.rpm and s.orders and s.location in PARTS for s in sources):
        return None

    def locate(source: Source) -> str | None:
        recording = experiment.dataset.recording(source)
        (samples,) = experiment.disturbed(recording.samples[np.newaxis], source)
        try:
            return locate_fault(samples, rate=recording.rate, rpm=source.rpm, orders=source.orders).location
        except InputError:
            return None

    def score() -> ZeroShots:
        named = [locate(source) for source in sources]
        truth = np.array([source.location for source in sources])
        right = truth == np.array([name or "" for name in named])
        accuracy = 100 * float(np.mean([right[truth == part].mean() for part in np.unique(truth)]))
        return ZeroShots(accuracy, int(right.sum()), named.count(None), int((~right).sum()) - named.count(None))

    key = ("zero shots", experiment.dataset.key, experiment.noise_key())
    return experiment.dataset.memo.get(key, score)
