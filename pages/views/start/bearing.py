"""Step 1: a turning bearing with its waveform, envelope spectrum and sound."""

from base64 import b64encode
from functools import cache
from typing import Any

import numpy as np
from scipy import fft

from bearing_core.data.bearings import GEOMETRIES, PART_TITLES
from bearing_core.data.ideal_bearing import BEARING, ORDERS, RATE, RPM, SHAFT_HZ, impacts, vibration
from bearing_core.features.envelope import envelope_spectra
from bearing_core.plots.style import GOOD, PART_COLOURS
from pages.views.start.component import mount

TOP_HZ, SEGMENT, RINGING_BAND = 500, RATE // 2, (0.2, 0.6)
COUNTS_PER_G = 100  # a byte per sample is enough to draw and to play
STORIES = {
    "healthy": "The balls roll between two smooth steel rings, called races. Nothing is struck, so it only hisses.",
    "outer": "The balls roll between two steel rings, called races. Each ball that meets the pit in the outer race "
    "gives an impact.",
    "inner": "This pit turns with the shaft and overtakes the balls. Its impacts are hardest at the bottom, where the "
    "load presses.",
    "ball": "The pitted ball spins as it travels, and strikes the outer race and the inner race in turn.",
}
RATE_NAMES = {"outer": "BPFO", "inner": "BPFI", "ball": "2 × BSF"}  # as bearing makers' tables have them


def _state(part: str) -> dict[str, Any]:
    samples = vibration(part)
    rows = fft.rfft(samples.reshape(-1, SEGMENT).astype(np.float32))
    depths = envelope_spectra(
        rows, bins=TOP_HZ * SEGMENT // RATE, bands=[RINGING_BAND], squared=False, tapered=0.5, finer=2
    )
    return {
        "part": part,
        "title": PART_TITLES.get(part, "Healthy"),
        "colour": PART_COLOURS.get(part, GOOD),
        "story": STORIES[part],
        "hertz": ORDERS.hertz(RPM).get(part, 0),
        "rateName": RATE_NAMES.get(part),
        "impacts": impacts(part)[0].round(7).tolist(),
        "samples": b64encode(np.rint(samples * COUNTS_PER_G).astype(np.int8).tobytes()).decode(),
        "spectrum": np.rint(100 * depths.mean(axis=(0, 1))).astype(int).tolist(),
    }


@cache
def scene() -> dict[str, Any]:
    """Speeds are in turns per second, and a ball's spin is as seen from the cage."""
    balls, ball_diameter, pitch_diameter = GEOMETRIES[BEARING]
    return {
        "about": f"a {BEARING} bearing at {RPM:,} rpm",
        "balls": balls,
        "ballRatio": ball_diameter / pitch_diameter,
        "shaft": SHAFT_HZ,
        "cage": SHAFT_HZ * ORDERS.cage,
        "spin": -SHAFT_HZ * ORDERS.ball / 2,
        "rate": RATE,
        "countsPerG": COUNTS_PER_G,
        "topHertz": TOP_HZ,
        "states": [_state(part) for part in STORIES],
    }


def turning_bearing() -> None:
    mount("bearing", scene(), key="bearing")
