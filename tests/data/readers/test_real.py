"""Real files, as their makers saved them."""

import numpy as np
import pytest
from scipy.io import loadmat

from bearing_core.data.readers import open_file, read_recording


@pytest.mark.parametrize(
    ("name", "channels", "count", "rate", "unit", "rpm"),
    [
        ("pump.tdms", 3, 10_000, 5000, "g", 3600),
        ("labview.lvm", 2, 10, 25_600, "m/s²", None),
        ("catman.uff", 1, 13, 20_000, "m/s²", None),
        ("phyphox.csv", 4, 2273, 100, "m/s²", None),
        ("time-last.csv", 1, 7050, 1410, None, None),
        ("two-channels-and-rpm.csv", 2, 3500, None, None, 1725),
        ("femto-semicolons.csv", 2, 2560, 25_600, None, None),
        ("no-header.xlsx", 2, 1024, None, None, None),
    ],
)
def test_files_as_people_save_them(real_data, name, channels, count, rate, unit, rpm):
    contents = open_file(real_data / "formats" / name)
    last = contents.channels[-1]
    assert (len(contents.channels), len(last.samples), last.unit, contents.rpm) == (channels, count, unit, rpm)
    assert last.rate == (rate and pytest.approx(rate, rel=1e-4))


def test_the_jitter_of_a_logger_is_flagged(real_data):
    recording = read_recording(real_data / "formats" / "time-last.csv")
    assert recording.channel == "acc"
    assert "uneven" in recording.flaws[0]


def test_mfpt_structs_give_the_sampling_rate_and_the_shaft_speed(real_data):
    paths = list((real_data / "mfpt").glob("*_vload_*.mat"))
    assert paths
    for path in paths:
        recording = read_recording(path)
        np.testing.assert_array_equal(recording.samples, loadmat(path)["bearing"]["gs"][0, 0].ravel())
        assert (recording.rate, recording.rpm, recording.unit, recording.flaws) == (48_828, 1500, "g", ())


def test_a_cwru_file_has_three_channels_a_speed_and_no_rate(real_data):
    contents = open_file(real_data / "cwru" / "105.mat")
    assert [(channel.name, channel.rate) for channel in contents.channels] == [
        (f"X105_{place}_time", None) for place in ("DE", "FE", "BA")
    ]
    assert contents.rpm == 1797


@pytest.mark.parametrize("record", [97, 105, 118, 130, 133, 174, 234, 3005, 200, 236, 237])
def test_only_cwru_records_that_reach_full_scale_again_and_again_are_flagged(real_data, record):
    flaws = read_recording(real_data / "cwru" / f"{record}.mat", rate=12_000, channel="DE").flaws
    assert ["clipped" in flaw for flaw in flaws] == [True] * (record in (200, 236, 237))


def test_coarsely_quantised_hit_sm_files_have_no_flaws(real_data):
    paths = (real_data / "hit-sm").glob("*_600.mat")
    assert {read_recording(path, rate=51_200).flaws for path in paths} == {()}
