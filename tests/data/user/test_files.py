import numpy as np
import pytest

from bearing_core.data.readers import Channel, FileContents
from bearing_core.data.user.files import understand
from bearing_core.data.user.table import Details

SAMPLES = np.random.default_rng(0).normal(size=4000)
TYPED = Details(rate=2048, rpm=1730)


def read(name="a.csv", stated=None, typed=TYPED, patterned=None, **own):
    contents = FileContents(name, (Channel("DE", SAMPLES, **own),))
    return understand(name, contents, stated or Details(), typed, patterned).recording


@pytest.mark.parametrize(
    "inferred",
    [{"name": "motor_1800rpm.wav"}, {"rate": 93_440, "rpm": 1200}, {"patterned": Details(rate=100, rpm=1800)}],
    ids=["name", "columns", "pattern"],
)
def test_what_is_typed_wins_over_what_is_inferred(inferred):
    recording = read(**inferred)
    assert (recording.rate, recording.rpm) == (2048, 1730)
    assert "The speed given, 1,730 rpm, is used" in " ".join(recording.flaws)


def test_what_a_file_states_outright_is_used_and_its_row_says_how_to_change_it():
    recording = read(rate=12_000, rate_is_stated=True, rpm=1797, rpm_is_stated=True)
    assert (recording.rate, recording.rpm) == (12_000, 1797)
    assert "own 12,000 Hz is used, not the 2,048 Hz" in recording.flaws[0] and "recordings.csv" in recording.flaws[0]
    assert "own 1,797 rpm is used, not the 1,730 rpm" in recording.flaws[1]


def test_what_is_said_of_one_file_wins_over_all():
    recording = read(stated=Details(rate=500, rpm=600), rate=12_000, rate_is_stated=True)
    assert (recording.rate, recording.rpm) == (500, 600)


def test_a_file_that_lacks_the_channel_asked_for_says_so():
    assert read(typed=Details(rate=2048, channel="DE")).flaws == ()
    assert "only channel, 'DE', is read, though 'FE'" in read(typed=Details(rate=2048, channel="FE")).flaws[0]
