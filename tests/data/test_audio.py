import io

import numpy as np
import pytest
from scipy.io import wavfile

from bearing_core import Recording
from bearing_core.data.audio import as_wav


@pytest.mark.parametrize(("rate", "played_at"), [(1_000, 8_000), (12_000, 12_000), (51_200, 48_000)])
def test_a_recording_keeps_its_pitch_and_loses_its_offset(rate, played_at):
    samples = 9.81 + 1e-3 * np.sin(2 * np.pi * 200 * np.arange(rate) / rate)
    heard_rate, sound = wavfile.read(io.BytesIO(as_wav(Recording(samples, rate))))
    assert (heard_rate, np.abs(np.fft.rfft(sound)).argmax(), np.abs(sound).max()) == (played_at, 200, 2**14)
