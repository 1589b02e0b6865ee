"""Impacts that no part is named for."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearing_core import locate_fault
from tests.support.impacts import Machine

pytestmark = pytest.mark.filterwarnings("error")


def heard(machine, signal, **known):
    return locate_fault(signal + machine.white() + 0.3 * machine.unbalance(), rate=machine.rate, **known)


@pytest.mark.parametrize(("part", "resembles"), [("inner", "an inner-race fault"), ("outer", "an outer-race fault")])
@pytest.mark.parametrize(("rpm", "orders"), [(1770, None), (1770, "MFPT"), (1400, "6205"), (2200, "6205")])
def test_impacts_that_fit_no_part_are_reported_with_their_rate(part, resembles, rpm, orders):
    machine = Machine()
    evidence = heard(machine, machine.fault(part), rpm=rpm, orders=orders)
    hertz = machine.bearing.hertz(1770)[part]
    assert evidence.location is None and "check the speed and the bearing" in evidence.summary
    assert (evidence.impacts.hertz, evidence.impacts.order) == pytest.approx((hertz, 60 * hertz / rpm), rel=0.003)
    assert evidence.impacts.resembles == resembles and resembles in evidence.summary


def test_with_neither_speed_nor_bearing_impacts_have_a_rate_but_no_order():
    machine = Machine()
    evidence = locate_fault(machine.fault("outer") + machine.white(), rate=machine.rate)
    assert (evidence.impacts.hertz, evidence.impacts.order) == (pytest.approx(105.75, rel=0.003), None)
    assert (evidence.rpm, evidence.scores, evidence.depths) == (None, {}, {})
    assert "both the shaft speed and the bearing" in evidence.summary


def test_a_named_part_has_its_impacts_too():
    machine = Machine()
    evidence = heard(machine, machine.fault("ball"), rpm=1700, orders="6205")
    assert evidence.location == "ball" and evidence.impacts.order == pytest.approx(4.713, rel=0.003)


@pytest.mark.parametrize("orders", [None, "6205"])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda machine: machine.knocks(1, load=1 + machine.white()), "multiples of the shaft speed"),
        (lambda machine: machine.knocks(3, load=1 + machine.white()), "multiples of the shaft speed"),
        (lambda machine: machine.buzz(50), "electricity supply"),
        (lambda machine: machine.knocks(6.05, load=1 + machine.white()), "variable-speed drive"),
    ],
)
def test_impacts_of_the_shaft_or_the_supply_are_no_damage(make, cause, orders):
    machine = Machine()
    evidence = heard(machine, 3 * make(machine), rpm=1800, orders=orders)
    assert evidence.impacts is None and cause in evidence.harmless and cause in evidence.summary


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), turns=st.floats(10.1, 40), rate=st.floats(2000, 20_000), knock=st.booleans())
def test_noise_shows_no_impacts_however_short(seed, turns, rate, knock):
    noise = np.random.default_rng(seed).normal(size=round(turns * rate / 30))
    noise[len(noise) // 3] += 100 * knock
    assert locate_fault(noise, rate=rate, rpm=1800, orders="6205").impacts is None
