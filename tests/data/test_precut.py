import numpy as np
import pandas as pd
import pytest

from bearing_core import Dataset, FaultOrders, InputError, KnowledgeBase, Recording, compare, load_dataset
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import TESTS, why_unavailable

NOISE = np.random.default_rng(0).normal(size=(48, 512))
LABELS = np.repeat(["inner", "outer"], 24)
RUNS = np.arange(48) // 6
FACTS = {"recording": RUNS, "speed": 900 + 300 * (RUNS % 2), "load": RUNS // 2 % 2, "bearing": RUNS // 2}


def available(dataset):
    return {test for test in TESTS if not why_unavailable(dataset, test)}


def test_a_data_sets_own_windows_score_as_it_does():
    dataset = load_dataset("simulated", classes=["Inner 7 mil", "Inner 14 mil", "Ball 7 mil"])
    again = Dataset.from_arrays(dataset.windows, dataset.labels, rate=dataset.rate)
    one, other = (compare(each, methods="box:agra", draws=5).table["accuracy"][0] for each in (dataset, again))
    assert one == pytest.approx(other) and one < 100


@pytest.mark.parametrize("length", [100, 70_000])
@pytest.mark.parametrize("labels", [[0, 1] * 3, np.array([[0.0], [1.0]] * 3), pd.Series([b"0", b"1"] * 3)])
def test_integer_windows_of_any_length_with_numbers_as_labels(length, labels):
    windows = np.random.default_rng(1).normal(size=(6, length)) * np.array([[100], [5000]] * 3)
    dataset = Dataset.from_arrays(windows.astype(np.int16), labels, rate=1000)
    assert dataset.counts == {"0": 3, "1": 3}
    assert compare(dataset, methods="rms:agra", draws=2).table["accuracy"][0] == 100


def test_every_window_is_kept():
    assert Dataset.from_arrays(NOISE.reshape(-1, 128), np.arange(192) % 2, rate=1).counts == {"0": 96, "1": 96}


@pytest.mark.parametrize(
    ("fact", "tests"),
    [
        ("recording", {"later-in-time", "other-recording"}),
        ("speed", {"other-speed"}),
        ("load", {"other-load"}),
        ("bearing", {"unseen-bearing"}),
    ],
)
def test_a_fact_opens_its_tests_and_is_never_on_both_sides(fact, tests):
    bare = Dataset.from_arrays(NOISE, LABELS, rate=1000)
    dataset = Dataset.from_arrays(NOISE, LABELS, rate=1000, **{fact: FACTS[fact]})
    assert available(dataset) - available(bare) == tests
    experiment = Experiment(dataset, max(tests))
    centred = NOISE[:, 0] - NOISE.mean(axis=1)
    for draw in experiment.split.draw(2, seed=0, number=0):
        shots, asked = (
            {FACTS[fact][np.abs(centred - experiment.window(number)[0]).argmin()] for number in side}
            for side in (draw.references, draw.queries)
        )
        assert shots and asked and shots.isdisjoint(asked)


def test_a_wavering_speed_is_one_speed_and_a_designation_gives_the_orders():
    dataset = Dataset.from_arrays(NOISE, LABELS, rate=1000, speed=1790 + np.arange(48) % 9, bearing="6205")
    assert not available(dataset) & {"other-speed", "other-recording", "unseen-bearing"}
    assert [source.orders for source in dataset.sources] == [FaultOrders.from_name("6205")] * 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"windows": NOISE[0]}, "shape"),
        ({"windows": NOISE[:, :5]}, "too short"),
        ({"windows": NOISE.ravel()[256 * np.arange(48)[:, None] + np.arange(512)]}, "1 and 2 share samples"),
        ({"labels": LABELS[1:]}, "48 windows needs one label"),
        ({"labels": None}, "48 windows needs one label"),
        ({"labels": [None, *LABELS[1:]]}, "Window 1 has no label"),
        ({"labels": ["one"] * 48}, "two classes"),
        ({"rate": 0}, "sampling rate"),
        ({"speed": -1}, "above zero"),
        ({"load": "heavy"}, "must be a number"),
        ({"recording": 1, "speed": FACTS["speed"]}, "differ in their speed"),
        ({"orders": "9999"}, "9999"),
    ],
)
def test_bad_arrays_are_named(change, message):
    with pytest.raises(InputError, match=message):
        Dataset.from_arrays(**{"windows": NOISE, "labels": LABELS, "rate": 1000, **change})


WHOLE = [30_000, -30_000, 5]


@pytest.mark.parametrize(
    "samples",
    [WHOLE, np.int16(WHOLE), np.array(WHOLE)[:, None], pd.Series(WHOLE, index=[7, 8, 9]), pd.DataFrame(WHOLE)],
)
def test_a_recording_takes_lists_columns_and_integers(samples):
    assert (Recording(samples, 100).samples ** 2).tolist() == [9e8, 9e8, 25]


@pytest.mark.parametrize("samples", [np.ones((5, 2)), 3.0, ["1", "2"], [1j, 2], [[1], [2, 3]]])
def test_a_recording_refuses_what_is_not_one_channel_of_numbers(samples):
    with pytest.raises(InputError):
        Recording(samples, 100)


def test_a_bearing_given_by_name_is_saved(tmp_path):
    base = KnowledgeBase.from_windows(NOISE[::8], LABELS[::8], rate=12_000, rpm=1800, orders="6205")
    base = base.add("ball", Recording(NOISE[1:4].ravel(), 12_000, rpm=1800), orders="6205")
    base.save(tmp_path / "named.bkb")
    assert {shot.orders for shot in KnowledgeBase.load(tmp_path / "named.bkb").shots} == {FaultOrders.from_name("6205")}
