import numpy as np
import pytest
from scipy.signal import find_peaks, hilbert

from bearing_core import locate_fault
from bearing_core.data.ideal_bearing import RATE, SECONDS, vibration
from tests.support.impacts import PUBLISHED_6205


@pytest.mark.parametrize("part", ["healthy", *PUBLISHED_6205])
def test_the_signal_has_as_many_impacts_as_the_makers_table_says(part):
    samples = vibration(part)
    peaks = find_peaks(np.abs(hilbert(samples)), height=0.22, distance=RATE // 250)[0]
    assert len(peaks) / SECONDS == pytest.approx(30 * PUBLISHED_6205.get(part, 0), rel=0.02, abs=0.5)
    assert locate_fault(samples, rate=RATE, rpm=1800, orders="6205").location == (None if part == "healthy" else part)
    assert np.abs(samples).max() < 1.27  # the page sends it in bytes of 0.01 g
