from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import KnowledgeBase, Recording, benchmark, load_dataset
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.table import Details
from bearing_core.diagnosis.answers import DAMAGED, NO_DAMAGE, class_priors
from bearing_core.diagnosis.changes import steady_stretches
from bearing_core.diagnosis.files import examine, full_table, short_table
from bearing_core.diagnosis.verdict import verdict_on
from bearing_core.report.html import html_report
from tests.support.impacts import Machine

RATE = 12_000
RESONANCES = {"healthy": 0.1, "inner": 0.27, "outer": 0.18, "ball": 0.36}


def heard(part, seed=1, *, stated=1.0, **settings):
    machine = Machine(**{"resonance": RESONANCES[part], "seed": seed, **settings})
    rumble = replace(machine, resonance=RESONANCES["healthy"], seed=seed + 50)
    samples = 0.3 * rumble.ring(rumble.white()) + 0.05 * machine.white()
    samples += machine.fault(part) if part != "healthy" else 0
    return Recording(samples, RATE, f"{part} {seed}", rpm=stated and stated * machine.rpm)


def base_of(recordings, method="recommended"):
    """From one recording per class, as `add` keeps it."""
    start = KnowledgeBase.from_windows(np.eye(2, 2048), ["a", "b"], rate=next(iter(recordings.values())).rate)
    for label, recording in recordings.items():
        start = start.add(label, recording, orders="6205")
    return start.without_class("a").without_class("b").with_method(method)


@cache
def taught(*labels, method="recommended"):
    labels = labels or ("healthy", "inner", "outer")
    return base_of({label: heard(label.split()[0], 0) for label in labels}, method)


@pytest.mark.parametrize("part", ["healthy", "inner", "outer"])
@pytest.mark.parametrize("stated", [1, 0.94, 1.06, None])
def test_a_known_bearing_gets_its_class_with_the_speed_off_or_missing(part, stated):
    verdict = taught().diagnose(heard(part, stated=stated))
    assert (verdict.label, verdict.part, verdict.timeline) == (part, part, ())


@pytest.mark.parametrize("part", ["inner", "outer"])
@pytest.mark.parametrize("rpm", [900, 2400])
def test_a_new_bearing_at_another_speed_gets_its_part_but_no_size(part, rpm):
    verdict = taught("healthy", "inner 7 mil", "outer 7 mil").diagnose(heard(part, resonance=0.42, rpm=rpm))
    assert (verdict.label, verdict.part, verdict.headline) == (None, part, f"{part.capitalize()} race")


def test_a_part_that_gave_no_shot_is_damage_and_the_bearing_names_it():
    base = taught("healthy", "inner")
    unclear, named = base.diagnose(heard("outer")), base.diagnose(heard("outer"), orders="6205")
    assert (unclear.headline, unclear.part) == (DAMAGED, None) and "check the speed and the bearing" in unclear.summary
    assert (named.label, named.part) == (None, "outer")


def test_shots_that_the_envelope_contradicts_name_no_part():
    verdict = base_of({"healthy": heard("healthy", 0), "inner": heard("outer", 0)}).diagnose(
        heard("outer"), orders="6205"
    )
    assert (verdict.headline, verdict.label, verdict.part) == (DAMAGED, None, None)


@pytest.mark.parametrize("method", ["recommended", "rhythm", "box:agra", "log-spectrum:knn"])
@pytest.mark.parametrize("kind", ["white noise", "pink noise", "hum", "a tone"])
def test_a_stopped_machine_is_never_a_class_or_healthy(method, kind):
    machine = Machine()
    stopped = Recording(1e-3 * (machine.harmless()[kind]() + 0.1 * machine.white()), RATE, rpm=machine.rpm)
    verdict = taught(method=method).diagnose(stopped, orders="6205")
    assert (verdict.label, verdict.part, verdict.answer.damaged) == (None, None, False)


@pytest.mark.parametrize("stated", [0.95, 1.05])
@pytest.mark.parametrize("part", ["inner", "outer"])
def test_the_rhythm_method_is_not_misled_by_a_speed_that_is_off(part, stated):
    assert taught(method="rhythm").diagnose(heard(part, stated=stated), orders="6205").part == part


def test_silence_never_confirms_health():
    alone = verdict_on(heard("healthy"), "6205")
    assert (alone.headline, alone.part, alone.answer.sureness) == (NO_DAMAGE, None, None)
    file = OwnFile("a", Details(), heard("healthy"), Machine().bearing)
    assert examine(file, taught()).record()["agreement"] == "unconfirmed"


@pytest.mark.parametrize("base", [taught, lambda: taught("healthy", "inner"), lambda: None])
@pytest.mark.parametrize(("start", "end"), [(3.6, 6), (0, 1.5), (2, 3.5)])
def test_a_fault_in_part_of_a_file_is_the_answer_and_says_when(base, start, end):
    sound, damaged = heard("healthy", seconds=6), heard("outer", seconds=6)
    inside = slice(int(start * RATE), int(end * RATE))
    sound.samples[inside] = damaged.samples[inside]
    verdict = base().diagnose(sound, orders="6205") if base() else verdict_on(sound, "6205")
    (period,) = (period for period in verdict.timeline if period.answer.damaged)
    assert verdict.part == "outer" and period[:2] == pytest.approx((start, end), abs=0.11)
    assert f"{period.start:.1f} to {period.end:.1f} s" in verdict.summary


def test_a_machine_that_stops_is_not_plainly_healthy():
    asked = heard("healthy", seconds=6)
    asked.samples[4 * RATE :] = 1e-4 * Machine(seconds=2).white()
    verdict = taught().diagnose(asked)
    assert [period.answer.part for period in verdict.timeline] == ["healthy", None] and verdict.label is None


@given(st.integers(0, 99), st.floats(1, 5), st.sampled_from([0.2, 4]))
def test_a_step_in_level_is_found_where_it_is_and_nowhere_else(seed, at, gain):
    samples = np.random.default_rng(seed).standard_normal(6 * RATE)
    assert len(steady_stretches(Recording(samples, RATE))) == 1
    samples[int(at * RATE) :] *= gain
    first, _ = steady_stretches(Recording(samples, RATE))
    assert first[1] == pytest.approx(at, abs=0.11)


def test_table_csv_json_and_report_say_the_same():
    base = taught("healthy", "inner 7 mil", "outer 7 mil")
    found = examine(OwnFile("a", Details(), heard("outer", resonance=0.42)), base)
    record, summary = found.record(), found.verdict.summary
    assert short_table([found]).loc[0, ["Answer", "How sure"]].tolist() == [record["verdict"], record["sureness"]]
    assert full_table([found]).loc[0, "summary"] == record["summary"] == summary
    assert summary.startswith(f"Outer race ({record['sureness']})") and summary in html_report([found], base)


def test_a_part_is_no_likelier_for_having_more_classes():
    classes = ["Healthy", "Inner 7 mil", "Inner 14 mil", "Inner 21 mil", "A", "B"]
    assert class_priors(classes) == pytest.approx([1.5, 0.5, 0.5, 0.5, 1.5, 1.5])


def real(rig, label, **conditions):
    records = (record for record in BUILTIN[rig].needed([label]) if record.present)
    record = next(each for each in records if all(getattr(each, name) == value for name, value in conditions.items()))
    return record.read()


@pytest.mark.parametrize("rpm", [600, 900, 1200])
def test_unseen_real_bearings_get_their_part(real_data, rpm):
    base = KnowledgeBase.from_dataset(load_dataset("hit-sm", classes=["Healthy", "Inner 5°", "Outer 5°"], speed=1200))
    for label in ("Healthy", "Inner 2°", "Inner 8°", "Outer 2°", "Outer 8°"):
        verdict = base.diagnose(real("hit-sm", label, rpm=rpm))
        assert verdict.part == label.split()[0].lower() and verdict.label in (None, label)


def test_another_rigs_recording_gets_no_class(real_data):
    base = KnowledgeBase.from_dataset(load_dataset("cwru"))
    for rig in ("hit-sm", "adi"):
        for label in BUILTIN[rig].classes:
            verdict = base.diagnose(replace(real(rig, label), unit=None))
            assert verdict.label is None and verdict.part in (None, label.split()[0].lower())


def test_a_voting_method_names_no_part_that_the_envelope_speaks_against():
    asked = heard("outer", resonance=RESONANCES["inner"] + 0.03, rpm=900)
    verdict = taught(method="log-spectrum:knn").diagnose(asked)
    assert verdict.windows.majority == "inner" and verdict.part is None


def test_heavy_unbalance_of_a_sound_bearing_is_not_a_fault(real_data):
    base = KnowledgeBase.from_dataset(load_dataset("adi", speed=1800, load=11))
    unbalanced = [record for name, record in BUILTIN["adi"].records.items() if "HI" in name and "GoB" in name]
    verdicts = [base.diagnose(record.read()) for record in unbalanced if record.present]
    assert len(verdicts) == 4 and not any(verdict.answer.damaged for verdict in verdicts)


def test_an_outer_race_with_sidebands_does_not_resemble_an_inner_one(real_data):
    assert "resemble an outer-race fault" in verdict_on(real("cwru", "Outer 21 mil")).summary


@pytest.mark.parametrize(("label", "load"), [("Inner heavy", 0), ("Outer heavy", 11)])
def test_a_rate_just_beside_the_shafts_does_not_pass_a_fault_off_as_harmless(real_data, label, load):
    assert not verdict_on(replace(real("adi", label, rpm=600, load=load), rpm=600)).evidence.harmless


def test_a_few_turns_at_the_start_of_a_slow_recording_are_no_state_of_their_own(real_data):
    base = KnowledgeBase.from_dataset(load_dataset("adi"))
    for record in BUILTIN["adi"].records.values():
        if record.rpm == 600 and record.present:
            assert not base.diagnose(replace(record.read(), rpm=600)).timeline


@pytest.mark.parametrize(("rig", "least", "most_wrong"), [("cwru", 95, 0), ("hit-sm", 97, 0), ("adi", 70, 3)])
def test_parts_are_named_under_other_conditions(real_data, rig, least, most_wrong):
    found = benchmark("recommended", datasets=rig, tests="whole-recordings", jobs=1, cache=False).recordings
    parts = found[found.counted == "part"].iloc[0]
    assert 100 * parts.right / parts.recordings >= least and 100 * parts.wrong / parts.recordings <= most_wrong
