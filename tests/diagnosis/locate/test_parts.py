import re
from collections import Counter
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearing_core import FaultOrders, InputError, locate_fault
from bearing_core.data.bearings import PARTS
from bearing_core.data.public.recordings import known_recordings
from bearing_core.data.public.rigs import CWRU
from tests.support.impacts import Machine

pytestmark = pytest.mark.filterwarnings("error")

SMALL = FaultOrders.from_name("6203")  # its orders lie near 5, 3 and 4
LARGE = FaultOrders.from_geometry(elements=19, element_diameter=22, pitch_diameter=165, contact_angle=10)


def locate(machine, signal, speed=1.0):
    return locate_fault(signal, rate=machine.rate, rpm=machine.rpm * speed, orders=machine.bearing)


def running(machine, signal):
    return signal + machine.white() + 0.3 * machine.unbalance()


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize(
    ("machine", "speed"),
    [
        (Machine(), 0.92),
        (Machine(), 1.08),
        (Machine(SMALL), 0.92),
        (Machine(SMALL), 1.08),
        (Machine(LARGE, rpm=90, rate=4000, seconds=30), 1),
        (Machine(rpm=14_000, rate=96_000, seconds=0.5, resonance=0.35), 1),
    ],
    ids=["low", "high", "6203 low", "6203 high", "slow", "fast"],
)
def test_each_part_is_named(machine, speed, part):
    machine = replace(machine)
    assert locate(machine, running(machine, machine.fault(part)), speed).location == part


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize(("jitter", "slip"), [(0, 0), (0.02, -0.01), (0.01, 0.01)])
def test_steady_and_slipping_impacts_are_both_named(part, jitter, slip):
    machine = Machine()
    signal = machine.fault(part, jitter=jitter, slip=slip) + 0.5 * machine.white()
    evidence = locate(machine, signal)
    if (part, jitter) == ("cage", 0.02):  # this blurs the high harmonics, which alone tell the cage from a ball
        assert evidence.location is None and evidence.impacts.resembles == "a ball or cage fault"
    else:
        assert evidence.location == part


@pytest.mark.parametrize("kind", Machine().harmless())
@pytest.mark.parametrize(("bearing", "speed", "noise"), [("6205", 1, 0), ("6205", 1.02, 0.3), ("6203", 0.98, 0.1)])
def test_nothing_is_named_without_a_fault(kind, bearing, speed, noise):
    machine = Machine(FaultOrders.from_name(bearing))
    evidence = locate(machine, machine.harmless()[kind]() + noise * machine.white(), speed)
    assert evidence.location is None


@pytest.mark.parametrize("kind", ["heavy-tailed noise", "random knocks", "gear mesh", "hum"])
def test_a_fault_is_found_under_something_louder(kind):
    machine = Machine()
    louder = machine.random_knocks(2) if kind == "random knocks" else machine.harmless()[kind]()
    assert locate(machine, machine.fault("outer") + 0.5 * machine.white() + 3 * louder).location == "outer"


def test_rectifier_buzz_at_a_fault_frequency_is_put_down_to_the_supply():
    machine = Machine(rpm=100 * 60 / 3.5848)
    evidence = locate(machine, running(machine, machine.buzz(50)))
    assert evidence.location is None and "electricity supply" in evidence.summary


def test_buzz_that_falls_alike_on_the_samples_every_third_time_is_no_fault():
    machine = Machine(FaultOrders.from_name("MFPT"), rpm=500, rate=4000, resonance=0.34)
    assert locate(machine, machine.buzz(60)).location is None


@pytest.mark.parametrize("rpm", [1320, 1650, 1820])
def test_what_whitening_leaves_of_knocks_with_the_shaft_is_no_fault(rpm):
    machine = Machine(SMALL, rpm=rpm, seconds=1)
    assert locate(machine, machine.knocks(4) + 0.1 * machine.white() + 0.3 * machine.unbalance()).location is None


@pytest.mark.parametrize("order", [4, 3.975])
def test_a_ball_near_a_whole_order_needs_its_sidebands(order):
    machine = Machine(SMALL)
    evidence = locate(machine, running(machine, machine.knocks(order)))
    assert evidence.location is None and "the shaft speed" in evidence.summary


def test_hum_is_not_taken_for_the_shaft_of_a_two_pole_motor():
    machine = Machine(rpm=2950)
    evidence = locate(machine, running(machine, 5 * machine.tone(50)))
    assert evidence.rpm == pytest.approx(2950, rel=0.001)


@pytest.mark.parametrize("rpm", [1200, 1424, 1760, 1944])
def test_strictly_periodic_impacts_invent_no_shaft_speed(rpm):
    machine = Machine(rpm=rpm)
    assert not locate(machine, machine.fault("ball", jitter=0) + 0.5 * machine.white()).rpm_measured


def test_noise_that_swells_with_the_cage_is_no_cage_fault():
    machine = Machine()
    passing = np.maximum(np.cos(2 * np.pi * machine.bearing.cage * machine.turns), 0) ** 2
    assert locate(machine, passing * machine.white() + 0.1 * machine.white()).location is None


def test_every_third_harmonic_of_other_impacts_is_no_fault():
    machine = Machine()
    assert locate(machine, running(machine, machine.knocks(machine.bearing.outer / 3, jitter=0.002))).location is None


def test_two_equally_clear_faults_are_both_mentioned():
    machine = Machine()
    evidence = locate(machine, running(machine, machine.fault("inner") + machine.fault("outer")))
    assert evidence.location and "inner race" in evidence.summary.lower() and "outer race" in evidence.summary.lower()


@settings(max_examples=10)
@given(exponent=st.integers(-150, 150), offset=st.floats(-1e5, 1e5))
def test_gain_and_offset_change_no_score(exponent, offset):
    machine = Machine(seconds=1)
    signal = running(machine, machine.fault("inner"))
    changed = locate(machine, (signal + offset) * 10.0**exponent)
    assert changed.scores == pytest.approx(locate(machine, signal).scores, abs=0.01)


def test_whole_numbers_in_a_column_and_a_bearings_name_are_accepted():
    machine = Machine(seconds=1)
    counts = (1000 * running(machine, machine.fault("outer"))).astype(np.int16)[:, None]
    assert locate_fault(counts, rate=12_000, rpm=1770, orders="6205").location == "outer"


@pytest.fixture(scope="module")
def inner():
    machine = Machine()
    return locate(machine, running(machine, machine.fault("inner", jitter=0.002)), speed=1.02)


def test_the_speed_is_measured(inner):
    assert inner.rpm_measured and inner.rpm == pytest.approx(1770, rel=0.001)


def test_the_band_holds_the_resonance(inner):
    assert inner.band[0] < 0.27 * 12_000 < inner.band[1]


def test_the_lines_lie_where_the_geometry_puts_them(inner):
    assert [line.harmonic for line in inner.harmonics] == [1, 2, 3, 4] and len(inner.sidebands) >= 6
    for line in inner.harmonics + inner.sidebands:
        assert line.hertz == pytest.approx((5.4152 * line.harmonic + line.sideband) * 29.5, abs=0.5)


def test_only_the_named_part_passes_the_threshold(inner):
    assert [part for part, score in inner.scores.items() if score >= inner.threshold] == ["inner"]


def test_the_summary_admits_a_speed_that_was_not_measured():
    machine = Machine()
    evidence = locate(machine, machine.fault("outer") + machine.white(), speed=1.01)
    assert (evidence.rpm, evidence.rpm_measured) == (pytest.approx(1770, rel=0.002), False)
    assert re.fullmatch(
        r"Outer race: impacts repeat at 105\.\d Hz.*if the stated speed is right to within 8 %\.", evidence.summary
    )


def test_a_long_recording_may_drift_in_speed():
    machine = Machine(seconds=170, rate=6000, drift=0.04)
    evidence = locate(machine, running(machine, machine.fault("inner")))
    assert evidence.location == "inner" and "12 of the 12 stretches" in evidence.summary
    assert len(evidence.spectrum) < 4000


def test_a_fault_that_starts_late_in_a_long_recording_says_when():
    machine = Machine(seconds=60, rate=6000)
    evidence = locate(machine, running(machine, machine.fault("outer") * (machine.time > 36)))
    assert evidence.location == "outer" and "2 of the 5 stretches examined, between 36 s and 60 s" in evidence.summary


def test_a_parts_depth_grows_with_its_fault_from_below_the_threshold():
    machine = Machine()
    fault, noise = machine.fault("outer"), machine.white()
    found = [locate(machine, level * fault + noise) for level in (0, 0.2, 0.6, 1.2)]
    depths = [evidence.depths["outer"] for evidence in found]
    assert depths == sorted(depths) and found[1].location is None and depths[1] > 2 * found[1].depths["inner"]


def test_one_odd_stretch_of_a_long_recording_names_nothing():
    machine = Machine(seconds=60, rate=6000)
    evidence = locate(machine, running(machine, machine.fault("outer") * (machine.time < 12)))
    assert evidence.location is None and "only 1 of the 5 stretches" in evidence.summary


NOISE = np.random.default_rng(0).normal(size=12_000)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"samples": NOISE[:2048]}, "too short.*5.12 turns"),
        ({"samples": []}, "too short"),
        ({"samples": np.r_[NOISE, np.nan]}, "Sample 12,001 is missing"),
        ({"samples": np.full(12_000, 3.0)}, "every sample is 3"),
        ({"samples": NOISE.reshape(2, -1)}, r"one channel.*\(2, 6000\)"),
        ({"samples": [[1.0, 2.0], [3.0]]}, "unequal length"),
        ({"samples": NOISE * 1j}, "real numbers"),
        ({"samples": np.resize(NOISE.astype(np.float16), 2**22), "rpm": 2}, "lower sampling rate"),
        ({"rpm": 0}, "shaft speed must be a number above zero"),
        ({"rpm": 90_000}, "At 90000 rpm.*not 12000 Hz"),
        ({"rpm": 90_000, "orders": None}, "At 90000 rpm.*at least 30,000 Hz"),
        ({"rate": np.nan}, "sampling rate must be"),
        ({"orders": [5.4, 3.6]}, "fault orders or as text"),
    ],
)
def test_bad_input_is_explained(change, message):
    with pytest.raises(InputError, match=message):
        locate_fault(**{"samples": NOISE, "rate": 12_000, "rpm": 1800, "orders": "6205", **change})


@pytest.mark.parametrize(("rig", "least"), [("cwru", 18), ("hit-sm", 18), ("adi", 21), ("ims", 34)])
def test_real_faults_are_named_and_none_wrongly_with_the_speed_up_to_six_percent_off(real_data, rig, least):
    named = Counter()
    for known, speed in zip(known_recordings(rig), cycle((0.94, 1, 1.06))):
        samples, rate = known.recording.samples, known.recording.rate
        evidence = locate_fault(samples, rate=rate, rpm=speed * known.rpm, orders=known.orders)
        if known.part == "healthy":
            assert evidence.impacts is None, known.recording.name
        if evidence.location and known.part:
            named[evidence.location == known.part] += 1
    assert named[False] == 0 and named[True] >= least


@pytest.mark.parametrize("name", ["171", "224"])
def test_a_real_motors_line_near_four_times_its_speed_is_no_ball_fault(real_data, name):
    recording = CWRU.records[name].read("BA")
    assert locate_fault(recording.samples, rate=recording.rate, rpm=1750, orders="6203").location is None


@pytest.mark.parametrize(("name", "speed"), [("3001", 0.95), ("97", 1.08), ("99", 1.08)])
def test_a_wrong_speed_moves_no_real_line_onto_a_fault_frequency(real_data, name, speed):
    record = CWRU.records[name]
    recording = record.read()
    samples = recording.samples[: round(5 * recording.rate)]
    assert locate_fault(samples, rate=recording.rate, rpm=speed * record.rpm, orders="6205").location is None
