"""A recording as something to listen to."""

import io

import numpy as np
from scipy.io import wavfile

from bearing_core.data.recording import Recording

LONGEST_SECONDS = 10
PLAYABLE_RATES = (8_000, 48_000)


def as_wav(recording: Recording) -> bytes:
    """Its first seconds at a rate that browsers play, without the sensor's offset and at half of full volume."""
    start = Recording(recording.samples[: int(LONGEST_SECONDS * recording.rate) + 2], recording.rate)
    rate = round(min(np.clip(recording.rate, *PLAYABLE_RATES), 64 * recording.rate))
    samples = start.at_rate(rate).samples - start.samples.mean()
    sound = io.BytesIO()
    wavfile.write(sound, rate, (samples * 2**14 / (np.abs(samples).max() or 1)).astype(np.int16))
    return sound.getvalue()
