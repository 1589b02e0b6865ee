from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import welch
from sklearn.metrics import balanced_accuracy_score

from bearing_core import InputError, Recording, compare, load_dataset, make_model
from bearing_core.data.dataset import Dataset, Source
from bearing_core.evaluation import comparison
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.experiment import Experiment, Outcome
from bearing_core.evaluation.feature_space import eta_squared, principal_components
from bearing_core.evaluation.scores import Comparison, per_class
from bearing_core.evaluation.splits import TESTS, Unavailable, why_unavailable
from bearing_core.evaluation.zero_shots import zero_shots
from bearing_core.memo import Memo
from bearing_core.models import FIRST_PAPER, LOUDNESS, METHODS

SIMULATED = load_dataset("simulated")
NINE = [f"{part} {size} mil" for part in ("Inner", "Ball", "Outer") for size in (7, 14, 21)]


@st.composite
def ragged_datasets(draw):
    """Recordings of any length and conditions. Each sample is a number that no other sample has."""
    sources = []
    for number in range(draw(st.integers(4, 14))):
        samples = number * 10**6 + np.arange(draw(st.integers(256, 4000)), dtype=float)
        label, size = "abc"[number % draw(st.integers(2, 3))] if number > 1 else "ab"[number], draw(st.integers(1, 3))
        sources.append(
            Source(
                f"r{number}",
                label,
                number,
                lambda samples=samples: Recording(samples, 1000),
                rpm=draw(st.sampled_from([600, 610, 900])),
                load=draw(st.sampled_from([0, 1])),
                specimen=f"{label}{size}",
                size=size,
            )
        )
    limits = {"max_windows": draw(st.integers(2, 12)), "spread": draw(st.booleans())}
    return Dataset("ragged", "Ragged", tuple(sources), 1000, 256, memo=Memo(10), **limits)


def sides(dataset, seed, shots):
    """For each test that the data set supports, and each fold: the recording and first sample of every window."""
    for test in TESTS:
        experiment = Experiment(dataset, test)
        try:
            split = experiment.split
        except Unavailable:
            continue
        for draw in split.draw(min(shots, split.max_shots), seed=seed, number=0):
            yield (
                test,
                *(
                    [(experiment.sources[split.source_of[at]], split.starts[at]) for at in side]
                    for side in (draw.references, draw.queries)
                ),
            )


@given(ragged_datasets(), st.integers(0, 99), st.integers(1, 9))
def test_no_sample_is_ever_on_both_sides(dataset, seed, shots):
    for _, *both in sides(dataset, seed, shots):
        references, queries = (
            np.concatenate([source.read().samples[start : start + 256] for source, start in side]) for side in both
        )
        assert not np.intersect1d(references, queries).size


KEPT_APART = {
    "other-recording": lambda source: source.name,
    "other-load": lambda source: source.load,
    "other-speed": lambda source: source.rpm > 700,
    "unseen-bearing": lambda source: source.specimen,
}


@given(ragged_datasets(), st.integers(0, 99), st.integers(1, 9))
def test_each_test_keeps_apart_what_it_promises(dataset, seed, shots):
    for test, references, queries in sides(dataset, seed, shots):
        if test in KEPT_APART:
            assert {KEPT_APART[test](s) for s, _ in references}.isdisjoint(KEPT_APART[test](s) for s, _ in queries)
        if test == "later-in-time":
            assert all(start < later for s, start in references for other, later in queries if other == s)


@pytest.mark.parametrize("name", ["cwru", "hit-sm"])
def test_the_real_unseen_bearing_shares_no_fault_size(real_data, name):
    folds = [both for test, *both in sides(load_dataset(name), 0, 2) if test == "unseen-bearing"]
    assert len(folds) >= 3
    for references, queries in folds:
        assert {source.size for source, _ in references}.isdisjoint(source.size for source, _ in queries)


@pytest.mark.parametrize("test", TESTS)
def test_more_shots_extend_the_draw_with_fewer(test):
    split = Experiment(SIMULATED, test).split
    for few, many in zip(split.draw(2, seed=1, number=3), split.draw(9, seed=1, number=3), strict=True):
        assert set(few.references) < set(many.references)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_shuffled_labels_score_chance(method):
    trial = Experiment(load_dataset("simulated", classes=SIMULATED.classes[:5])).trial(method)
    accuracies = []
    for seed in range(4):
        labels = np.random.default_rng(seed).permutation(trial.split.labels)
        pools = tuple((np.flatnonzero(labels == label),) for label in range(5))
        shuffled = replace(trial.split, labels=labels, folds=(replace(trial.split.folds[0], pools=pools),))
        accuracies.append(replace(trial, split=shuffled).run(3, seed).accuracy)
    assert np.mean(accuracies) == pytest.approx(20, abs=5)


@pytest.mark.parametrize("name", ["box:agra", "fusion:pso-lssvm", "stable:gra", "recommended"])
def test_a_draw_scores_as_the_public_pipeline_does_on_raw_windows(name):
    experiment = Experiment(SIMULATED)
    (draw,) = experiment.split.draw(3, seed=0, number=2)
    windows, labels = SIMULATED.windows, SIMULATED.labels
    model = make_model(name, rate=SIMULATED.rate).fit(windows[draw.references], labels[draw.references])
    expected = balanced_accuracy_score(labels[draw.queries], model.predict(windows[draw.queries]))
    assert experiment.outcome(METHODS[name], 3, 2).accuracy == pytest.approx(100 * expected)


def test_worker_processes_give_the_same_numbers(monkeypatch):
    monkeypatch.setattr(comparison, "_worth_workers", lambda *_: True)
    alone, shared = (compare(SIMULATED, shots=[1, 3], draws=5, jobs=jobs).table for jobs in (1, 2))
    assert alone[["accuracy", "low", "high"]].equals(shared[["accuracy", "low", "high"]])


def test_accuracy_is_the_mean_over_classes():
    table = per_class(("long", "short"), {"M": Outcome(np.array([[90, 0], [5, 5]]), 0, 0)})
    assert table.to_numpy().tolist() == [["long", 90, 0, 100], ["short", 10, 5, 50], ["All classes", 100, 5, 75]]


def test_pairs_count_the_draws_won_tied_and_lost():
    def draws(*right):
        return [Outcome(np.array([[count, 10 - count], [0, 10]]), 0, 0) for count in right]

    outcomes = {(FIRST_PAPER, 1): draws(10, 8, 6, 2), (LOUDNESS, 1): draws(6, 6, 6, 6)}
    (pair,) = Comparison(Experiment(SIMULATED), outcomes).pairs(1).itertuples()
    assert (pair.won, pair.tied, pair.lost, pair.lead) == (50, 25, 25, 2.5)


@pytest.mark.parametrize(("noise", "slope"), [("white", 0), ("pink", -1)])
def test_noise_has_its_level_and_its_colour(noise, slope):
    clean = SIMULATED.windows[::5]
    added = Disturbance(noise, -4).apply(clean, np.random.default_rng(0)) - clean
    assert 10 * np.log10(clean.var(axis=1) / added.var(axis=1)) == pytest.approx(-4)
    hertz, power = welch(added / added.std(axis=1, keepdims=True))
    assert np.polyfit(np.log(hertz[3:-1]), np.log(power.mean(axis=0)[3:-1]), 1)[0] == pytest.approx(slope, abs=0.05)


@pytest.mark.parametrize(("side", "factor"), [("queries", 1), ("both", 3)])
def test_a_gain_reaches_the_side_asked_for(side, factor):
    experiment, clean = Experiment(SIMULATED, disturbance=Disturbance(gain=(3, 3), side=side)), SIMULATED.windows.std(1)
    assert experiment.features(LOUDNESS, as_query=True).ravel() == pytest.approx(3 * clean)
    assert experiment.features(LOUDNESS).ravel() == pytest.approx(factor * clean)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shots": 50}, "1 to 49 shots"),
        ({"shots": 0}, "1 to 49 shots"),
        ({"draws": 0}, "draws"),
        ({"seed": -1}, "seed"),
        ({"classifiers": "oracle"}, "no classifier 'oracle'"),
        ({"features": "vibes"}, "no feature set 'vibes'"),
        ({"methods": "box:recommended"}, "its own features"),
        ({"test": "easy"}, "no test 'easy'"),
        ({"gain": 0}, "gain"),
        ({"snr": float("nan")}, "signal-to-noise"),
    ],
)
def test_a_bad_request_is_named(options, message):
    with pytest.raises(InputError, match=message):
        compare(SIMULATED, **options)


def test_a_test_that_the_data_cannot_support_says_why(real_data):
    assert "one speed" in why_unavailable(load_dataset("cwru"), "other-speed")
    with pytest.raises(Unavailable, match="load is not stated"):
        compare(load_dataset("hit-sm"), test="other-load")


@pytest.mark.parametrize(
    ("name", "classes", "options", "independent_figure"),
    [
        ("cwru-published-11", None, {}, 91.3),
        ("cwru", NINE, {"test": "other-load"}, 75.3),
        ("cwru", NINE, {"noise": "white", "snr": -4}, 11.6),
        ("cwru", NINE, {"noise": "pink", "snr": 0}, 45.5),
        ("cwru", NINE, {"gain": (0.5, 2)}, 32.8),
        ("hit-sm", None, {"test": "other-speed"}, 26.4),
        ("cwru", NINE, {"test": "unseen-bearing"}, 57.1),
    ],
)
def test_the_first_papers_method_breaks_as_a_separate_implementation_found(
    real_data, name, classes, options, independent_figure
):
    result = compare(load_dataset(name, classes=classes), methods="box:agra", shots=1, draws=50, **options)
    assert result.accuracy(FIRST_PAPER, 1) == pytest.approx(independent_figure, abs=5)


def test_zero_shots_name_the_simulated_faults():
    found = zero_shots(Experiment(SIMULATED, "unseen-bearing"))
    assert found.right + found.silent == 10 and found.accuracy > 80


def test_separation_is_the_share_of_variance_between_classes():
    features = np.array([[0, 0, 0, 7], [0, 2, 2, 7], [1, 0, 2, 7], [1, 2, 4, 7]], dtype=float)
    assert eta_squared(features, np.array(list("aabb"))) == pytest.approx([1, 0, 0.5, 0])


def test_the_map_of_points_on_a_line_has_one_direction():
    points, shares = principal_components(np.outer(np.arange(9.0), [1, -5, 100]))
    assert shares == pytest.approx([1, 0]) and points[:, 1] == pytest.approx(0)
