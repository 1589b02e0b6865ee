from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import decimate

from bearing_core import InputError, KnowledgeBase, Recording, load_dataset, make_model, read_recording
from bearing_core.data.public.simulation import ORDERS
from bearing_core.diagnosis.answers import CANNOT_TELL, DAMAGED
from bearing_core.diagnosis.votes import MAX_WINDOWS
from bearing_core.models import CLASSIFIERS, FEATURES, Method
from tests.support.own_rig import RATE, labelled, recording, wav, write

CLASSES = ("healthy", "inner", "outer")
NOISE = Recording(np.random.default_rng(0).normal(0, 0.2, 2 * RATE), RATE, rpm=1800)


def taught(method="recommended", change=lambda recording: recording, window=2048):
    recordings = [change(recording(fault)) for fault in CLASSES]
    windows = np.concatenate([each.windows(window)[:5] for each in recordings])
    settings = {"rate": recordings[0].rate, "method": method, "unit": "g", "rpm": 1800, "orders": ORDERS}
    return KnowledgeBase.from_windows(windows, np.repeat(CLASSES, 5), **settings)


def from_slower_recorder(recording):
    return replace(recording, samples=decimate(recording.samples, 2), rate=recording.rate / 2)


def joined(*faults):
    return Recording(np.concatenate([recording(f, n + 1).samples[:20_480] for n, f in enumerate(faults)]), RATE)


@pytest.fixture(scope="module")
def base():
    return taught()


@pytest.mark.parametrize("fault", CLASSES)
def test_another_stretch_gets_its_class_and_the_best_grade(base, fault):
    verdict = base.diagnose(recording(fault, 3))
    assert verdict.label == max(verdict.grades, key=verdict.grades.get) == verdict.why.label == fault
    assert verdict.notes == ()


@pytest.mark.parametrize(
    "method", sorted({Method.of("box", name).name for name in CLASSIFIERS} | {f"{name}:gra" for name in FEATURES})
)
def test_every_method_names_a_known_fault_and_declines_noise(method):
    base = KnowledgeBase.from_bytes(taught(method).to_bytes())
    assert base.diagnose(recording("healthy", 3), orders=ORDERS).label == "healthy"
    assert (base.diagnose(NOISE, orders=ORDERS).label, base.method) == (None, method)


@pytest.mark.parametrize("fault", CLASSES[1:])
def test_the_rhythm_method_names_the_part_of_a_bearing_with_another_spectrum(fault):
    heard = recording(fault, 3, specimen="B")
    other = replace(heard, samples=np.diff(heard.samples, 3))
    verdict = taught("rhythm").diagnose(other, orders=ORDERS)
    assert verdict.label == fault


def test_the_rhythm_method_declines_a_part_that_it_was_not_taught():
    verdict = taught("rhythm").diagnose(recording("ball", 3), orders=ORDERS)
    assert (verdict.matched.headline, verdict.label, verdict.part) == (CANNOT_TELL, None, "ball")


def test_the_votes_are_those_of_the_method_itself():
    base, asked = taught("box:agra"), joined(*CLASSES)
    model = make_model("box", "agra").fit([s.samples for s in base.shots], [s.label for s in base.shots])
    windows = asked.windows(2048)
    pairs = zip(base.diagnose(asked).votes, model.predict(windows - windows.mean(axis=1, keepdims=True)), strict=True)
    cast = [vote == predicted for vote, predicted in pairs if vote]
    assert all(cast) and len(cast) > 25


def test_votes_follow_the_recording_through_time(base):
    verdict = base.diagnose(joined("healthy", "inner", "inner"))
    assert verdict.votes == ["healthy"] * 10 + ["inner"] * 20
    assert verdict.windows.starts[10] == pytest.approx(20_480 / RATE)


def test_a_method_that_votes_says_by_how_many_windows():
    assert "11 of 11 windows vote for inner" in taught("log-spectrum:knn").diagnose(recording("inner", 3)).summary


def test_a_fault_that_was_never_taught_gets_no_class(base):
    assert base.diagnose(recording("ball")).headline in (CANNOT_TELL, DAMAGED)


def test_a_dropout_casts_no_vote_even_for_a_method_that_refuses_flat_windows():
    asked = joined("healthy")
    asked.samples[:4096] = 0
    assert taught("stable:gra").diagnose(asked).votes[:2] == [None, None]


def test_a_long_recording_is_sampled_from_end_to_end():
    long = Recording(np.tile(recording("inner", 2).samples, 50), RATE)
    verdict = taught("rms:gra", window=256).diagnose(long)
    assert len(verdict.votes) == MAX_WINDOWS
    assert verdict.windows.starts[-1] > long.seconds - 512 / RATE


def test_another_unit_is_converted_for_a_method_that_heeds_loudness():
    asked = recording("healthy", 3)
    verdict = taught("rms:gra").diagnose(replace(asked, samples=asked.samples * 9.80665 + 5, unit="m/s^2"))
    assert (verdict.label, verdict.notes) == ("healthy", ("Converted from m/s^2 to the knowledge base's g.",))


@pytest.mark.parametrize("fault", CLASSES)
def test_a_slower_recorder_is_compared_in_the_bands_that_it_holds(base, fault):
    verdict = base.diagnose(from_slower_recorder(recording(fault, 3)))
    assert verdict.label == fault
    assert "below 2,400 Hz" in verdict.notes[0]


@pytest.mark.parametrize("fault", CLASSES)
def test_a_faster_recorder_is_not_held_to_the_filter_of_a_slower_one(fault):
    assert taught(change=from_slower_recorder, window=1024).diagnose(recording(fault, 3)).label == fault


def test_a_real_recording_at_four_times_the_rate_is_recognised(real_data):
    asked = read_recording(real_data / "cwru" / "99.mat", rate=48_000, channel="X099_DE_time")
    assert KnowledgeBase.from_dataset(load_dataset("cwru")).diagnose(asked).label == "Healthy"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (replace(NOISE, rate=1000), "needs at least 2,400 Hz"),
        (replace(NOISE, unit="mm/s"), "'mm/s', which cannot be converted"),
        (Recording(NOISE.samples[:600], RATE), r"lasts 0\.05 s"),
        (Recording(np.ones(RATE), RATE), "never changes"),
        (Recording(np.r_[np.nan, NOISE.samples], RATE), "NaN"),
        (NOISE.samples, "needs a recording"),
    ],
)
def test_what_cannot_be_diagnosed_is_refused(base, asked, message):
    with pytest.raises(InputError, match=message):
        base.diagnose(asked)


def test_a_recording_that_gave_shots_is_pointed_out(base):
    assert "holds 5 of the knowledge base's own shots" in base.diagnose(recording("inner")).notes[0]


def test_shots_are_spread_over_recordings_and_time(tmp_path):
    files = labelled() | {"inner/b.wav": wav(recording("inner", 1).samples[:2048])}
    base = KnowledgeBase.from_dataset(load_dataset(write(tmp_path, files)), shots=4)
    cut = [(shot.origin, round(shot.start * RATE / 2048)) for shot in base.shots if shot.label == "inner"]
    assert cut == [("inner/a.wav", 1), ("inner/a.wav", 5), ("inner/a.wav", 9), ("inner/b.wav", 0)]


def test_a_class_can_be_added_and_removed(base):
    grown = base.add("ball", recording("ball"), shots=4)
    assert (grown.counts["ball"], grown.diagnose(recording("ball", 3)).label) == (4, "ball")
    assert grown.without_class("ball").to_bytes() == base.to_bytes()


def test_a_shot_can_be_removed(base):
    assert base.without_shots(0, 14).shots == base.shots[1:14]


def test_a_window_is_never_stored_twice(base):
    assert base.add("inner", recording("inner"), shots=20).counts["inner"] == len(recording("inner").windows(2048))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda base: base.without_class("healthy").without_class("outer"), "would have 'inner' alone"),
        (lambda base: base.without_class("cage"), "no class 'cage'"),
        (lambda base: base.without_shots(15), "no shot 15"),
        (lambda base: base.add("ball", recording("inner")), "already gives shots to 'inner'"),
        (lambda base: base.add("ball", from_slower_recorder(recording("ball"))), "lacks the upper bands"),
        (lambda base: base.add(" ", recording("ball")), "A class's name"),
        (lambda base: base.add("ball", recording("ball"), shots=0), "not 0"),
        (lambda base: base.add("ball", recording("ball")).with_method("rhythm"), "bearing of every shot"),
        (lambda base: base.from_windows(np.eye(300), ["a", "b"], rate=RATE), "300 windows and 2 labels"),
    ],
)
def test_a_bad_change_is_refused(base, change, message):
    with pytest.raises(InputError, match=message):
        change(base)


def test_simulated_shots_mark_a_knowledge_base_for_good(base):
    mixed = base.add_dataset(load_dataset("simulated", classes=["Ball 7 mil", "Outer 21 mil"]), shots=2)
    reloaded = KnowledgeBase.from_bytes(mixed.add("ball", recording("ball")).to_bytes())
    assert reloaded.diagnose(NOISE).simulated and not base.diagnose(NOISE).simulated
