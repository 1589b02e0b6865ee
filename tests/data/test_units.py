import numpy as np
import pytest

from bearing_core.data.recording import Recording
from bearing_core.data.units import in_unit, normalise_unit
from bearing_core.errors import InputError


def recording(unit):
    return Recording(np.array([1.0, -2.0]), 1000, name="pump.csv", unit=unit)


@pytest.mark.parametrize(
    "spelling", ["m/s²", "m/s^2", "m/s2", "M/SEC**2", "m/s/s", "m·s⁻²", "m s-2", "ms^-2", "[m/s²]"]
)
def test_spellings_of_one_unit_agree(spelling):
    assert normalise_unit(spelling) == "m/s²"


@pytest.mark.parametrize(
    ("spelling", "unit"),
    [("G", "g"), ("mG", "mg"), ("μs", "µs"), ("ms", "ms"), ("m/s", "m/s"), (" furlong ", "furlong"), ("", None)],
)
def test_other_units_stay_apart(spelling, unit):
    assert normalise_unit(spelling) == unit


@pytest.mark.parametrize(
    ("have", "want", "factor"),
    [("g", "m/s2", 9.80665), ("mg", "g", 1e-3), ("g", "in/s^2", 386.0886), ("V", "volts", 1)],
)
def test_conversion_scales_the_samples(have, want, factor):
    converted = in_unit(recording(have), want)
    np.testing.assert_allclose(converted.samples, [factor, -2 * factor], rtol=1e-6)
    assert converted.unit == normalise_unit(want)


@pytest.mark.parametrize(
    ("have", "want", "message"), [("mm/s", "g", "is in 'mm/s'"), ("g", "V", "to 'V'"), (None, "g", "states no unit")]
)
def test_units_that_cannot_be_converted_are_refused(have, want, message):
    with pytest.raises(InputError, match=message):
        in_unit(recording(have), want)
