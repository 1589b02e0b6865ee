"""The rigs' tables, with made-up files in each rig's own layout."""

import json
from collections import Counter

import numpy as np
import pytest
from scipy.io import savemat

from bearing_core import FaultOrders, InputError, cli, compare, load_dataset
from bearing_core.data.public.builtin import NotDownloaded
from bearing_core.data.public.recordings import known_recordings
from bearing_core.data.public.rigs import BUILTIN, real_rigs
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import TESTS, why_unavailable


def noise(seed, length):
    return np.random.default_rng(list(str(seed).encode())).normal(size=(length, 1))


def place(folder, name, **variables):
    folder.mkdir(parents=True, exist_ok=True)
    savemat(folder / f"{name}.mat", variables)


def available(dataset):
    return {test for test in TESTS if not why_unavailable(dataset, test)} - {"same-recording", "later-in-time"}


def test_a_new_rig_is_one_table_and_one_row(mill, no_recordings, capsys):
    with pytest.raises(NotDownloaded, match="fetch --dataset mill"):
        load_dataset("mill")
    assert cli.main(["fetch", "--dataset", "mill"]) == 0
    assert (no_recordings / "mill" / "Pitted #40.csv").is_file()
    dataset = load_dataset("mill", load=40)
    assert dataset.counts == {"Sound": 8, "Pitted": 8, "Cracked": 8}
    assert compare(dataset, methods="recommended", test="other-load", draws=2).table["accuracy"][0] > 95
    capsys.readouterr()
    words = "compare --dataset mill --sensor S --methods recommended --test other-load --draws 5 --json"
    assert cli.main(words.split()) == 0
    assert json.loads(capsys.readouterr().out)[0]["accuracy"] < 60  # that sensor holds only noise


@pytest.mark.parametrize("rig", real_rigs().values(), ids=real_rigs())
def test_a_table_agrees_with_its_row(rig):
    assert len(rig.records) == len(rig.table.read_text(encoding="utf-8").splitlines()) - 1 and rig.credit
    assert set(rig.classes) <= set(rig.all_classes)
    for load in rig.loads or [None]:
        for speed in rig.speeds or [None]:
            here = {(each.label, each.piece_of or each.file) for each in rig.needed() if each.is_at(load, speed)}
            assert rig.run_to_failure or sorted(label for label, _ in here) == sorted(rig.classes)


def test_the_fan_end_set_shares_cwrus_files_and_takes_the_fan_end_sensor(no_recordings):
    at_no_load = [97, 278, 274, 270, 282, 286, 290, 298, 310, 315]
    for number in [*at_no_load, 98, 279, 275, 271, 283, 287, 291, 299, 309, 316, 294, 313]:
        channels = {f"X{number:03}_{end}_time": noise((number, end), 20_000) for end in ("DE", "FE")}
        place(no_recordings / "cwru", number, **channels)
    dataset = load_dataset("cwru-fan")
    assert [source.name for source in dataset.sources] == [f"Record {number}" for number in at_no_load]
    assert np.array_equal(dataset.recording(dataset.sources[1]).samples, noise((278, "FE"), 20_000).ravel())
    assert {source.orders for source in dataset.sources} == {FaultOrders.from_name("6203")}
    assert load_dataset("cwru-fan", load=1).classes == dataset.classes
    assert available(dataset) == {"other-recording", "other-load", "unseen-bearing"}
    assert len(Experiment(dataset, "other-load").split.folds) == 2
    channels = Counter((each.record.name, each.sensor) for each in known_recordings())
    assert set(channels.values()) == {1} and ("278", "FE") in channels and ("278", "DE") not in channels


def test_two_rigs_with_the_same_file_names_stay_apart(no_recordings):
    for rig in ("hit-sm", "hit-self-built"):
        for name in ("Normal_900", "OR5_900"):
            place(no_recordings / rig, name, z10_1=noise((rig, name), 20_000) + 3)
    one, other = load_dataset("hit-sm"), load_dataset("hit-self-built")
    assert other.classes == ("Healthy", "Outer 5°") and not np.allclose(one.windows, other.windows)


@pytest.fixture
def uestc(no_recordings):
    for name in ("N_1200", "B_1200", "N_800", "B_800"):
        for piece in range(1, 6):
            place(no_recordings / "uestc", f"{name}_{piece}", Data=noise((name, piece), 8192 if piece < 5 else 4352))
    return no_recordings / "uestc"


def test_pieces_count_as_one_recording_in_every_test(uestc):
    dataset = load_dataset("uestc")
    whole = np.concatenate([noise(("B_1200", piece), 8192) for piece in range(1, 6)]).ravel()[: 4 * 8192 + 4352]
    assert np.array_equal(dataset.recording(dataset.sources[1]).samples, whole)
    assert available(dataset) == {"other-recording", "other-speed"}
    for test in available(dataset):
        experiment = Experiment(dataset, test)
        assert len(experiment.sources) == 4
        for draw in experiment.split.draw(3, seed=0, number=0):
            assert set(experiment.split.source_of[draw.references]).isdisjoint(experiment.split.source_of[draw.queries])
    assert [(each.part, each.orders) for each in known_recordings("uestc")] == [("healthy", None)] * 2 + [
        ("ball", None)
    ] * 2
    for path in uestc.glob("*_800_*"):
        path.unlink()
    assert available(load_dataset("uestc")) == set()


def test_pieces_are_not_joined_across_a_gap(uestc):
    (uestc / "B_1200_1.mat").unlink()
    (uestc / "B_1200_3.mat").write_bytes(b"<html>")
    dataset = load_dataset("uestc")
    recording = dataset.recording(dataset.sources[1])
    assert len(recording.samples) == 8192 + 4352 and "2 of its 5 pieces" in recording.flaws[-1]


def test_a_sensor_that_a_class_never_had_is_not_a_matter_of_downloading(no_recordings):
    with pytest.raises(InputError, match="no fan end channel") as refusal:
        load_dataset("cwru", classes=["Inner 28 mil", "Ball 28 mil"], sensor="fe")
    assert not isinstance(refusal.value, NotDownloaded)


def test_adi_is_read_by_axis_and_its_rotor_faults_are_sound_bearings(real_data):
    path = BUILTIN["adi"].records["1800_GoB_GS_BaLo_WA_00lb"].path
    columns = np.loadtxt(path, delimiter=";", usecols=(1, 2, 3))
    for options, column in (({}, 0), ({"sensor": "Z"}, 2)):
        dataset = load_dataset("adi", **options)
        np.testing.assert_allclose(dataset.recording(dataset.sources[0]).samples[-30_000:], columns[-30_000:, column])
    assert dataset.recording(dataset.sources[0]).flaws == ()
    assert dataset.windows.shape == (7 * 9, 4096)
    assert available(dataset) == {"other-recording", "other-load", "other-speed", "unseen-bearing"}
    rotor = [each for each in known_recordings("adi") if each.record.label not in dataset.classes]
    assert len({each.record.label for each in rotor}) == 6 and {each.part for each in rotor} == {"healthy"}
    assert (rotor[0].orders.inner, rotor[0].orders.outer) == pytest.approx((4.948, 3.052), abs=1e-3)


@pytest.mark.parametrize(("test", "varied", "held"), [("other-load", "load", "rpm"), ("other-speed", "rpm", "load")])
def test_one_condition_changes_while_the_other_is_held_at_each_value_or_the_one_chosen(real_data, test, varied, held):
    for options, values in (
        ({}, {"rpm": {600, 1800, 3000}, "load": {0, 11}}),
        ({"speed": 1800, "load": 0}, {"rpm": {1800}, "load": {0}}),
    ):
        experiment = Experiment(load_dataset("adi", **options), test)
        assert {getattr(source, held) for source in experiment.sources} >= values[held]
        assert len(experiment.split.folds) == len({(source.rpm, source.load) for source in experiment.sources})
        assert options == {} or {getattr(source, held) for source in experiment.sources} == values[held]
        for draw in experiment.split.draw(1, seed=0, number=0):
            shots, asked = (
                [experiment.sources[at] for at in experiment.split.source_of[side]]
                for side in (draw.references, draw.queries)
            )
            assert len({getattr(source, held) for source in shots + asked}) == 1
            assert {getattr(source, varied) for source in shots}.isdisjoint(getattr(source, varied) for source in asked)


def test_ims_is_a_run_to_failure_with_a_bearing_per_channel(no_recordings):
    with pytest.raises(InputError, match="run to failure"):
        load_dataset("ims")
    (no_recordings / "ims").mkdir(parents=True)
    for record in real_rigs()["ims"].records.values():
        if record.snapshot in (516, 540, 564):
            np.savetxt(record.path, noise(0, 4 * 5000).reshape(-1, 4) * [1, 2, 3, 4], "%.3f", "\t")
    known = list(known_recordings("ims", every_sensor=True))
    assert [each.part for each in known] == ["healthy"] * 4 + [None] * 4 + ["outer", None, None, None]
    assert [round(each.recording.samples.std()) for each in known[:4]] == [1, 2, 3, 4]
    assert (known[0].recording.rate, known[0].orders.outer) == pytest.approx((20_480, 7.0921), abs=1e-3)
