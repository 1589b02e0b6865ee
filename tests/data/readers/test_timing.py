"""Rates from imperfect clocks, the rates that are suggested, and when a recording was made."""

import re
from datetime import datetime

import nptdms
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core.data.readers import RateNeeded, open_file

ROW = np.arange(8192)
SIGNAL = np.random.default_rng(3).normal(size=len(ROW)).round(3)


def logged(times, name="time (s)", above=""):
    text = above + pd.DataFrame({name: times, "acc": SIGNAL[: len(times)]}).to_csv(index=False)
    return open_file(text.encode(), name="log.csv")


def in_packets(rate, size, spacing, seed=0):
    """Each packet arrives up to half a packet late, and its samples are stamped `spacing` steps apart."""
    delays = np.random.default_rng(seed).uniform(0, size * (1 - spacing) / 2, len(ROW))
    return (ROW // size * size + delays[ROW // size] + ROW % size * spacing) / rate


def stalling(rate, chance, catch_up, seed=0):
    rng = np.random.default_rng(seed)
    ready = ROW + (rng.random(len(ROW)) < chance) * rng.uniform(2, 12, len(ROW)) + rng.uniform(0, 0.05, len(ROW))
    return (np.maximum.accumulate(ready - catch_up * ROW) + catch_up * ROW) / rate


@given(st.sampled_from([400, 2048, 3200]), st.integers(3, 300), st.sampled_from([0, 0.01, 0.1]), st.integers(0, 99))
def test_samples_stamped_as_their_packet_arrives_give_the_true_rate(rate, size, spacing, seed):
    assert logged(in_packets(rate, size, spacing, seed)).recording().rate == pytest.approx(rate, rel=0.01)


@given(st.sampled_from([0.001, 0.01, 0.1, 0.3]), st.sampled_from([0, 0.05, 0.3, 0.6]), st.integers(0, 99))
def test_a_logger_that_stalls_and_catches_up_gives_the_true_rate(chance, catch_up, seed):
    assert logged(stalling(100, chance, catch_up, seed)).recording().rate == pytest.approx(100, rel=0.01)


@pytest.mark.parametrize("times", [in_packets(2048, 32, 0.02), stalling(2048, 0.1, 0.3)], ids=["packets", "stalls"])
def test_a_real_gap_among_late_stamps_is_still_a_gap(times):
    recording = logged(times + 3 * (ROW >= 4096)).recording()
    assert recording.rate == pytest.approx(2048, rel=0.005)
    assert "1 gap" in recording.flaws[0]
    assert "stamped late" in recording.flaws[1]


@pytest.mark.parametrize("share", [0.002, 0.03, 0.1])
def test_samples_that_were_really_lost_leave_the_rate_as_it_is(share):
    recording = logged(ROW[np.random.default_rng(0).random(len(ROW)) > share] / 8000).recording()
    assert (recording.rate, "gaps" in recording.flaws[0]) == (8000, True)


def test_long_bursts_between_pauses_keep_their_own_rate():
    assert logged(ROW / 8000 + ROW // 1600 * 10).recording().rate == 8000


def test_bursts_that_could_be_packets_are_asked_about_and_no_rate_is_suggested():
    with pytest.raises(RateNeeded, match="bursts") as question:
        logged(ROW / 8000 + ROW // 256 * 0.1).recording()
    assert not re.search(r"\d", str(question.value))


@pytest.mark.parametrize(
    ("times", "rate"),
    [
        (5000 + np.floor(ROW / 0.46 + np.random.default_rng(0).uniform(0, 3, len(ROW))), 460),
        (2e7 + 2500 * ROW, 400),
        (1e6 * in_packets(100, 10, 0.01), 100),
        (1e3 * ROW / 5 + 1e6 * (ROW > 4000), 5000),
    ],
)
def test_the_first_rate_suggested_for_times_with_no_unit_is_the_true_one(times, rate):
    with pytest.raises(RateNeeded) as question:
        logged(times, "Time").recording()
    suggested = re.findall(r"([\d,.]+) Hz if", str(question.value))
    assert float(suggested[0].replace(",", "")) == pytest.approx(rate, rel=0.003)


def test_a_rate_is_marked_as_stated_only_where_the_file_says_it_outright():
    assert not logged(ROW / 8000).channel().rate_is_stated
    assert not logged(ROW / 8000, above="fs: 12000\n").channel().rate_is_stated
    assert logged(ROW / 8000, above="fs: 8000\n").channel().rate_is_stated


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ("Start: 2024-03-11 14:05:09\n", datetime(2024, 3, 11, 14, 5, 9)),
        ("Datum;01.02.2024\nUhrzeit;14:05\n", datetime(2024, 2, 1, 14, 5)),
        ("Calibrated 2020-01-01 08:00\nDate,3/25/2024 2:05:09 PM\n", datetime(2024, 3, 25, 14, 5, 9)),
        ("# 2024-03-11T14:05:09+01:00\n", datetime(2024, 3, 11, 13, 5, 9)),
        ("Date: 01/02/2024 14:05\n", None),
        ("Start: 1970-01-01 00:00:03\n", None),
        ("Pump 3\n", None),
    ],
)
def test_the_start_is_taken_from_above_the_table_if_it_is_clear(above, expected):
    assert logged(ROW / 8000, above=above).started == expected


def test_the_start_is_the_first_timestamp():
    start = datetime(2024, 3, 11, 14, 5, 9)
    assert logged(start + pd.to_timedelta(ROW, "ms"), "when").started == start
    assert logged(1_710_165_909_000 + ROW, "timestamp").started == start


def test_a_tdms_file_states_its_start(tmp_path):
    start = datetime(2024, 3, 11, 14, 5, 9)
    with nptdms.TdmsWriter(tmp_path / "a.tdms") as writer:
        writer.write_segment([nptdms.ChannelObject("run", "acc", SIGNAL, {"wf_start_time": start})])
    assert open_file(tmp_path / "a.tdms").started == start


@pytest.mark.parametrize(
    ("name", "start"), [("labview.lvm", "2013-02-19 09:51:40.727189"), ("catman.uff", "2020-04-30 19:12:52")]
)
def test_real_files_state_their_start(real_data, name, start):
    assert str(open_file(real_data / "formats" / name).started) == start
