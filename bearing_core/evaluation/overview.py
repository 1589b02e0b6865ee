"""Every way to test a method on one data set, side by side."""

from bearing_core.data.dataset import Dataset
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import TESTS, Unavailable, why_unavailable

DISTURBANCES = {
    "White noise, 0 dB": Disturbance("white", 0),
    "Pink noise, 0 dB": Disturbance("pink", 0),
    "Gain × 0.5 to 2": Disturbance(gain=(0.5, 2.0)),
}


def overview(dataset: Dataset, *, shots: int, seed: int) -> tuple[dict[str, Experiment], dict[str, str]]:
    """By title: the experiments that the data set supports, and for the others the reason why not."""
    experiments, unavailable = {}, {}
    candidates = {row.title: Experiment(dataset, test, seed=seed) for test, row in TESTS.items()}
    candidates |= {title: Experiment(dataset, disturbance=each, seed=seed) for title, each in DISTURBANCES.items()}
    for title, experiment in candidates.items():
        try:
            if reason := why_unavailable(dataset, experiment.test):
                raise Unavailable(reason)
            if experiment.split.max_shots < shots:
                raise Unavailable(f"It allows at most {experiment.split.max_shots} shots.")
        except Unavailable as error:
            unavailable[title] = str(error)
        else:
            experiments[title] = experiment
    return experiments, unavailable
