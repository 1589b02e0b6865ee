"""No ordinary reading of what a user types picks another channel."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from bearing_core.data.readers import ChannelNeeded, open_file, shared_channels

NOISE = np.random.default_rng(4).normal(size=(4, 100))


def named(*names, **others):
    table = pd.DataFrame(dict(zip(names, NOISE, strict=False)) | others)
    return open_file(table.to_csv(index=False).encode(), name="pump.csv")


def matlab(name, *variables):
    stream = io.BytesIO()
    savemat(stream, dict(zip(variables, NOISE, strict=False)))
    return open_file(stream.getvalue(), name=name)


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        (("channel 1", "channel 2"), "2", "channel 2"),
        (("channel 1", "channel 2"), "0", "channel 1"),
        (("channel 1", "channel 2"), "Channel1", "channel 1"),
        (("channel 1", "channel 2"), "1st", "channel 1"),
        (("channel 1", "channel 2"), 1, "channel 2"),
        (("ai0", "ai1", "ai2"), "1", "ai1"),
        (("CH01", "CH10"), "ch1", "CH01"),
        (("x", "y", "z"), "3", "z"),
        (("acc x (g)", "acc y (g)"), " X ", "acc x (g)"),
        (("acc (g)", "acc (m/s2)"), "ACC [m/s^2]", "acc (m/s2)"),
        (("+x", "-x"), "-X", "-x"),
    ],
)
def test_what_has_one_reading_gives_that_channel_under_its_name(names, typed, meant):
    assert named(*names).recording(1, typed).channel == meant


@pytest.mark.parametrize(
    ("names", "typed"),
    [
        (("channel 1", "channel 2"), "1"),
        (("x", "y", "z"), "1"),
        (("x", "y", "z"), "2"),
        (("CH2", "CH3", "CH4"), "3"),
        (("ai1", "ai0"), "0"),
        (("acc x", "gyro x"), "x"),
        (("CH10", "CH11"), "ch1"),
        (("x", "y"), "-1"),
        (("x", "y"), ""),
    ],
)
def test_what_has_two_readings_or_none_is_asked(names, typed):
    with pytest.raises(ChannelNeeded):
        named(*names).recording(1, typed)


def test_a_dead_sensor_is_not_answered_with_one_of_a_like_name():
    with pytest.raises(ChannelNeeded, match="no signal channel 'x'"):
        named("y", "gyro x", x=0).recording(1, "x")


def test_one_word_serves_records_whose_variables_are_numbered_apart():
    files = [
        matlab("105.mat", "X105_DE_time", "X105_FE_time", "X105_BA_time"),
        matlab("healthy/99.mat", "X098_DE_time", "X098_FE_time", "X099_DE_time", "X099_FE_time"),
    ]
    assert shared_channels(files) == shared_channels(files[::-1]) == ["DE", "FE"]
    assert [file.channel("DE").name for file in files] == ["X105_DE_time", "X099_DE_time"]
    with pytest.raises(ChannelNeeded):
        matlab("healthy.mat", "X098_DE_time", "X099_DE_time").channel("DE")
