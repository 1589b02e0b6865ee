from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bearing_core import InputError, KnowledgeBase, Recording, compare, load_dataset
from bearing_core.data.public.recordings import known_recordings
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.public.simulation import RATE, snapshot
from bearing_core.diagnosis.baseline import Baseline
from tests.support import baselines
from tests.support.own_rig import recording, wav, write

HEALTHY = [snapshot(number) for number in range(10)]


def scaled(one, gain, **changes):
    return replace(one, samples=one.samples * gain, **changes)


def noise(seed, seconds=1.0):
    return Recording(np.random.default_rng(seed).standard_normal(round(RATE * seconds)), RATE)


@pytest.fixture
def base(tmp_path):
    files = {f"pump/2024-03-{n + 1:02}.wav": wav(each) for n, each in enumerate(HEALTHY)}
    dataset = load_dataset(write(tmp_path, files) / "pump", speed=1800, unit="g", channel=None)
    with pytest.raises(InputError, match="two classes"):
        compare(dataset)
    return KnowledgeBase.from_bytes(KnowledgeBase.from_dataset(dataset).to_bytes())


def test_a_saved_baseline_gives_each_state_and_names_the_part(base):
    assert base.classes == ("healthy",)
    normal, worn = base.diagnose(snapshot(20)), base.diagnose(snapshot(21, wear=1), orders="6205")
    assert (normal.state, normal.label, normal.part) == ("normal", "healthy", "healthy")
    assert (worn.state, worn.label, worn.part, worn.headline) == ("alarm", None, "outer", "Alarm, outer race")
    assert base.diagnose(scaled(snapshot(22), 0.5)).state == "changed"
    loud = base.diagnose(scaled(snapshot(22), 30))
    assert loud.state == "alarm" and "changed gain would look the same" in loud.summary
    assert base.diagnose(scaled(snapshot(23), 9.80665, unit="m/s2")).state == "normal"
    assert base.diagnose(snapshot(24).at_rate(8000)).state == "normal"


@pytest.mark.parametrize(
    ("other", "said"),
    [
        (scaled(snapshot(20), 3, rpm=3000), "3,000 rpm"),
        (scaled(noise(0), 0.005), "stopped"),
        (scaled(noise(0), 0), "stopped"),
    ],
)
def test_other_conditions_are_no_alarm(base, other, said):
    verdict = base.diagnose(other)
    assert (verdict.state, verdict.part) == ("other conditions", None) and said in verdict.summary


def test_an_alarmed_recording_becomes_the_first_shot_of_a_class_and_the_baseline_stays(base):
    grown = base.add("outer race", snapshot(30, wear=3))
    assert grown.diagnose(snapshot(31, wear=3)).label == "outer race"
    assert len(grown.baseline) == 10 and grown.without_class("outer race").is_baseline
    with pytest.raises(InputError, match="healthy one alone"):
        grown.without_class("healthy")


def test_a_far_louder_recording_is_never_plain_healthy():
    base = KnowledgeBase.from_dataset(load_dataset("simulated", classes=["Healthy", "Inner 14 mil"]))
    plain, loud = (base.diagnose(scaled(recording("healthy", 4), gain)) for gain in (1, 30))
    assert (plain.headline, plain.louder) == ("Healthy", None)
    assert loud.headline.startswith("Healthy, but") and 25 < loud.louder < 31 and "changed gain" in loud.summary
    assert loud.grades == pytest.approx(plain.grades, abs=1e-3)


def test_a_file_of_version_1_gives_a_baseline_from_its_windows():
    old = KnowledgeBase.load(Path(__file__).parents[1] / "data" / "simulated-version-1.bkb")
    states = [old.baseline.judge(each).state for each in (recording("healthy", 4), recording("outer"))]
    assert states == ["normal", "alarm"]


def test_a_change_is_given_in_true_decibels_and_hertz():
    tone = np.sqrt(2 * 9 / 32) * np.sin(2 * np.pi * 3100 * np.arange(RATE) / RATE)  # nine times its band's noise
    band = Baseline.of(map(noise, range(10))).judge(Recording(noise(99).samples + tone, RATE)).band
    assert (band.low, band.high) == (3000, 3187.5) and band.decibels == pytest.approx(10, abs=0.5)


def test_limits_widen_with_scatter_with_fewer_recordings_and_with_shorter_ones():
    def limit(members, seconds=1.0):
        return Baseline.of(members).judge(scaled(noise(99, seconds), 10)).band.limit

    steady = [noise(seed) for seed in range(10)]
    assert limit(steady) < limit(steady[:3]) < limit(steady[:1])
    assert limit(steady) < limit(steady, 0.1)
    assert 2 * limit(steady) < limit([scaled(each, 0.8 + 0.5 * (n % 2)) for n, each in enumerate(steady)])


@pytest.mark.parametrize("gain", [0.01, 8])
def test_one_stop_or_knock_does_not_blind_a_baseline(gain):
    baseline = Baseline.of([scaled(HEALTHY[0], gain), *HEALTHY[1:]])
    assert [baseline.judge(snapshot(20, wear=wear)).state for wear in (0, 1)] == ["normal", "alarm"]


def test_each_speed_and_load_has_its_own_limits():
    slow, fast = scaled(noise(0), 1, rpm=900, load=0), scaled(noise(1), 5, rpm=1800, load=0)
    baseline = Baseline.of([slow, fast])
    asked = [(5, 1800, 0), (5, 900, 0), (5, None, None), (5, 1300, 0), (5, 1800, 2)]
    states = [baseline.judge(scaled(noise(2), gain, rpm=rpm, load=load)).state for gain, rpm, load in asked]
    assert states == ["normal", "alarm", "normal", "other conditions", "other conditions"]


def test_a_thousand_healthy_recordings_give_at_most_one_alarm():
    baselines = Baseline.of(HEALTHY[:1]), Baseline.of(HEALTHY)
    states = Counter(
        (number, baseline.judge(each).state)
        for each in map(snapshot, range(100, 1100))
        for number, baseline in enumerate(baselines)
    )
    assert states[0, "alarm"] <= 1 and states[1, "alarm"] <= 1 and states[1, "normal"] > 950


@pytest.mark.parametrize("rig", baselines.RIGS)
def test_part_of_one_real_recording_is_a_baseline(real_data, rig):
    cases = Counter(baselines.cases(list(known_recordings(rig))))
    faults = sum(count for (kind, _), count in cases.items() if kind == "fault")
    assert {state for kind, state in cases if kind == "rest"} == {"normal"}
    assert faults and cases["fault", "normal"] <= 0.05 * faults
    assert {state for kind, state in cases if kind == "other speed"} == {"other conditions"}


def test_a_great_change_at_a_slightly_other_speed_is_not_put_down_to_it(real_data):
    read = (BUILTIN["cwru"].records[name].read().at_rate(12_000) for name in ("97", "99", "199"))
    known, *asked = (replace(recording, load=None) for recording in read)
    assert [Baseline.of([known]).judge(each).state for each in asked] == ["other conditions", "changed"]
