"""N-way episodes, macro-F1, and the sentence that says who won."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from bearing_core import InputError, compare, load_dataset
from bearing_core.evaluation.experiment import Experiment, Outcome
from bearing_core.evaluation.scores import Comparison
from bearing_core.evaluation.splits import TESTS, why_unavailable
from bearing_core.models import BASELINE, FIRST_PAPER, LOUDNESS

SIMULATED = load_dataset("simulated")


@pytest.mark.parametrize("test", [test for test in TESTS if not why_unavailable(SIMULATED, test)])
def test_an_episode_is_the_whole_draw_cut_down_to_some_classes(test):
    whole, split = (Experiment(SIMULATED, test, ways=ways).split for ways in (None, 2))
    chosen = set()
    for number in range(12):
        episodes, draws = (each.draw(2, seed=0, number=number) for each in (split, whole))
        chosen.add(classes := frozenset(split.labels[episodes[0].references]))
        assert len(classes) == 2
        for episode in episodes:
            assert set(split.labels[episode.queries]) <= classes
            assert any({*episode.references} < {*d.references} and {*episode.queries} <= {*d.queries} for d in draws)
    assert len(chosen) > 2


def test_features_that_say_nothing_score_one_in_as_many_as_the_ways():
    experiment = Experiment(SIMULATED, ways=4)
    trial = experiment.trial(BASELINE)
    noise = np.random.default_rng(0).standard_normal(trial.queries.shape)
    accuracies = [replace(trial, references=noise, queries=noise).run(1, number).accuracy for number in range(40)]
    assert experiment.chance == 25 and np.mean(accuracies) == pytest.approx(25, abs=2)


@pytest.mark.parametrize("ways", [0, 1, 99, 2.5])
def test_ways_beyond_the_classes_are_refused(ways):
    with pytest.raises(InputError, match=f"ways, not {ways}"):
        compare(SIMULATED, ways=ways)


def test_macro_f1_is_scikit_learns_over_the_tested_classes():
    truth, named = np.random.default_rng(0).integers(0, [3, 4], (200, 2)).T
    expected = 100 * f1_score(truth, named, labels=[0, 1, 2], average="macro")
    assert Outcome(confusion_matrix(truth, named), 0, 0).macro_f1 == pytest.approx(expected)


@pytest.mark.parametrize(
    ("paper", "baseline", "sentence"),
    [
        ([9] * 10, [5] * 10, "Box + AGRA wins: it leads the next best, Loudness (RMS) + GRA, by 30.0 points"),
        ([9] * 10, [5] * 10, "It beats the baseline, which it leads by 40.0 points."),
        ([10, 5] * 5, [5] * 10, "cannot tell Box + AGRA from Loudness (RMS) + GRA"),
        ([9] * 10, [0] * 6 + [10] * 4, "cannot tell Box + AGRA from Log spectrum"),
        ([9] * 3, [5] * 3, "Fewer than 10 draws"),
    ],
)
def test_who_won(paper, baseline, sentence):
    rights = {FIRST_PAPER: paper, BASELINE: baseline, LOUDNESS: [6] * 10}
    outcomes = {
        (method, 1): [Outcome(np.array([[right, 10 - right], [10 - right, right]]), 0, 0) for right in each]
        for method, each in rights.items()
    }
    assert sentence in Comparison(Experiment(SIMULATED), outcomes).winner(1)
