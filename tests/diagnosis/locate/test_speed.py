import pytest

from bearing_core import estimate_speed, locate_fault
from bearing_core.data.public.recordings import known_recordings
from tests.support.impacts import Machine, unit

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("part", ["inner", "outer"])
@pytest.mark.parametrize("rpm", [410, 1770, 4300])
def test_a_damaged_race_confirms_the_shafts_line_and_the_summary_says_so(part, rpm):
    machine = Machine(rpm=rpm, rate=20_000)
    signal = machine.fault(part) + machine.white() + 0.3 * machine.unbalance()
    evidence = locate_fault(signal, rate=machine.rate, orders="6205")
    assert (evidence.location, evidence.rpm_source) == (part, "estimated")
    assert evidence.rpm == pytest.approx(rpm, rel=0.002) and "speed was estimated" in evidence.summary


def test_a_sound_machine_shows_its_speed_by_its_harmonics_and_its_envelope():
    machine = Machine()
    harmonics = sum(machine.tone(number * 29.5) / number for number in (1, 2, 3))
    signal = harmonics + unit(machine.swell(1) + machine.white())
    assert estimate_speed(signal, rate=machine.rate) == pytest.approx(1770, rel=0.002)


@pytest.mark.parametrize("orders", [None, "6205"])
@pytest.mark.parametrize("kind", ["white noise", "pink noise", "hum", "buzz", "a tone", "outer race"])
def test_no_speed_is_invented(kind, orders):
    machine = Machine()
    signal = machine.fault("outer") if kind == "outer race" else machine.harmless()[kind]()
    assert estimate_speed(signal + 0.3 * machine.white(), rate=machine.rate, orders=orders) is None


def test_real_speeds_are_right_where_they_are_estimated(real_data):
    ratios = [
        rpm / known.rpm
        for known in known_recordings("hit-sm")
        if (rpm := estimate_speed(known.recording.samples, rate=known.recording.rate, orders=known.orders))
    ]
    assert len(ratios) >= 16 and ratios == pytest.approx([1] * len(ratios), rel=0.02)
