"""The benchmark's own tests can show failure: nothing lies on both sides, and meaningless labels score chance."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

from bearing_core import Dataset, InputError, KnowledgeBase, benchmark, load_dataset
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.user.overlap import overlapping
from bearing_core.evaluation.benchmark import recordings
from bearing_core.evaluation.benchmark.setting import Entry, Rules
from bearing_core.evaluation.benchmark.windows import OtherRig, check_apart, joined
from bearing_core.evaluation.splits import Unavailable
from bearing_core.models import CLASSIFIERS
from tests.support.small_rigs import small_rig

BASELINE = "log-spectrum:knn"
PARTS = (("healthy", 0), ("inner", 1), ("outer", 1))


def run(datasets, tests, methods=BASELINE, **options):
    return benchmark(methods, datasets, tests=tests, **{"draws": 3, "jobs": 1, "cache": False} | options)


def counts(result):
    return result.recordings.groupby("counted")[["recordings", "right", "unanswered", "wrong"]].sum().T.to_dict("list")


def test_another_rig_carries_true_parts_across_rates_and_scores_chance_on_shuffled_ones():
    teacher, asked = small_rig("A", loads=[0], states=PARTS), small_rig("B", seed=1, rate=24e3, loads=[0], states=PARTS)
    assert run([teacher, asked], "other-rig").table["accuracy"].min() > 90
    scores = []
    for order in permutations(asked.sources):
        renamed = [replace(s, label=o.label, location=o.location) for s, o in zip(asked.sources, order, strict=True)]
        scores += list(run([teacher, replace(asked, sources=tuple(renamed))], "other-rig").table["accuracy"])
    assert np.mean(scores) == pytest.approx(100 / 3)


def test_another_rig_takes_shots_from_one_side_and_questions_from_the_other():
    teacher, asked = small_rig("A"), small_rig("B", seed=1, states=PARTS[:2])
    experiment = OtherRig(joined(Entry.of(asked), Entry.of(teacher)), "other-rig")
    (draw,) = experiment.split.draw(2, seed=0, number=0)
    assert experiment.split.classes == ("Healthy", "Inner") and len(draw.references) == 4
    for windows, rig in ((draw.references, teacher), (draw.queries, asked)):
        used = {experiment.sources[at].content for at in experiment.split.source_of[windows]}
        assert used <= {source.content for source in rig.sources}


def test_a_copy_or_another_sensor_is_no_other_rig():
    rig = small_rig()
    copy = [
        replace(s, content=s.name, read=lambda s=s: replace(s.read(), samples=3 * s.read().samples[500:]))
        for s in rig.sources
    ]
    result = run([rig, replace(rig, sources=tuple(copy))], "other-rig,whole-other-rig,same-recording")
    assert set(result.table["test"]) == {"same-recording"} and result.recordings.empty
    assert result.left_out["reason"].str.contains("share recordings").all()
    with pytest.raises(Unavailable):
        check_apart(*(Entry(name, None, BUILTIN[name]) for name in ("cwru", "cwru-fan")))


def test_whole_recordings_are_named_rightly_and_shuffled_ones_by_chance():
    true = counts(run(small_rig(states=PARTS), "whole-recordings", "recommended"))
    assert list(true) == ["class", "part"] and all(asked == 6 and right >= 5 for asked, right, *_ in true.values())
    shuffled = counts(run(small_rig(loads=range(6), states=PARTS, shuffled=True), "whole-recordings", "recommended"))
    for asked, right, unanswered, _ in shuffled.values():
        assert asked == 6 * 5 * 3 and right / (asked - unanswered) == pytest.approx(1 / 3, abs=0.15)


def test_an_unseen_bearing_is_asked_for_its_part_alone_which_shuffling_hides():
    true = counts(run(small_rig(), "whole-unseen-bearing", "recommended"))
    assert list(true) == ["part"] and true["part"][0] == 8 and true["part"][1] >= 6
    asked, right, _, wrong = counts(
        run(small_rig(loads=range(5), shuffled=True), "whole-unseen-bearing", "recommended")
    )["part"]
    assert (
        asked == 5 * 4 * 4 and wrong > 10 and right / (right + wrong) < 0.55
    )  # by chance, two of five states have the part


@pytest.mark.parametrize("name", ["cwru", "hit-sm", "adi"])
def test_no_real_recording_is_on_both_sides(real_data, name):
    entry = Entry.of(load_dataset(name))
    for each in recordings.other_conditions(entry, None, Rules()):
        shots = [entry.dataset.recording(source).samples for source in each.shots]
        asked = [question.recording.samples for question in each.questions]
        assert len(shots) == len(entry.dataset.classes) and len(shots) + len(asked) == len(entry.sources)
        assert len({(source.load, round(source.rpm / 300)) for source in each.shots}) == 1
        assert not overlapping(shots + asked)
    by_name = {entry.dataset.recording(source).name: source for source in entry.sources}
    for each in recordings.unseen_bearings(entry, None, Rules()):
        unseen = {by_name[question.recording.name].specimen for question in each.questions}
        assert unseen and not unseen & {source.specimen for source in each.shots}


@pytest.mark.parametrize(
    ("options", "shot_rpm", "rpm", "geometry"),
    [
        ({}, 1770, 1770, False),
        ({"use_speed": False}, None, None, False),
        ({"geometry": True, "speed_error": -10}, 1770, 1593, True),
    ],
)
def test_a_diagnosis_is_told_only_what_the_rules_allow(monkeypatch, options, shot_rpm, rpm, geometry):
    told = set()

    def refuse(base, recording, orders):
        told.update((s.rpm, bool(s.orders), recording.rpm, bool(orders), recording.name) for s in base.shots)
        raise InputError("Too short.")

    monkeypatch.setattr(KnowledgeBase, "diagnose", refuse)
    assert counts(run(small_rig(), "whole-recordings", **options))["class"] == [10, 0, 10, 0]
    assert told == {(shot_rpm, geometry, rpm, geometry, "")}


def test_a_method_given_as_an_object_is_the_one_that_diagnoses():
    before = list(CLASSIFIERS)
    result = run(small_rig(states=PARTS), "whole-recordings", {"first": DummyClassifier(), "ours": "recommended"})
    right = result.recordings.query("counted == 'class'").set_index("method")["right"]
    assert right["first"] <= 2 and right["ours"] == 6 and list(CLASSIFIERS) == before


def test_no_examples_counts_right_silent_and_wrong():
    rig = small_rig()
    assert counts(run(rig, "no-examples")) == {"race faults": [8, 8, 0, 0], "sound bearings": [2, 0, 2, 0]}
    swap = {"inner": "outer", "outer": "healthy", "healthy": "inner"}
    mislabelled = replace(rig, sources=tuple(replace(s, location=swap[s.location]) for s in rig.sources))
    assert counts(run(mislabelled, "no-examples")) == {"race faults": [6, 0, 2, 4], "sound bearings": [4, 0, 0, 4]}


def test_strangers_and_noise_can_only_be_unanswered_or_wrong_by_class():
    rigs = [small_rig(title, seed=seed, loads=[0], states=PARTS) for seed, title in enumerate("AB")]
    twins = counts(run(rigs, "whole-other-rig", "recommended"))
    assert twins["class"][:2] == [6, 0] and twins["class"][3] >= 4 and twins["part"][1] >= 4
    assert [row[:2] for row in counts(run(rigs[0], "no-machine")).values()] == [[12, 0], [12, 0]]


def test_windows_that_came_cut_are_never_joined_into_a_recording():
    rig = small_rig()
    cut = Dataset.from_arrays(rig.windows, rig.labels, rate=rig.rate, speed=1770, orders="6205")
    result = run(cut, "all", KNeighborsClassifier(1))
    assert result.recordings.empty and "came cut" in result.left_out.set_index("test")["reason"]["whole-recordings"]
