"""Which column is the signal, and where the rate, speed and unit come from."""

import numpy as np
import pandas as pd
import pytest

from bearing_core.data.readers import ChannelNeeded, RateNeeded, open_file
from bearing_core.errors import InputError

COUNT = 3000
ROW = np.arange(COUNT)
SIGNAL, OTHER = np.random.default_rng(1).normal(size=(2, COUNT)).round(4)


def table(columns, *, named=True, above=""):
    text = above + pd.DataFrame(columns).to_csv(index=False, header=named)
    return open_file(text.encode(), name="pump.csv")


def stamps(start, form, rate=1000):
    return (pd.Timestamp(start) + pd.to_timedelta(ROW / rate, "s")).strftime(form)


@pytest.mark.parametrize(
    ("name", "times", "rate"),
    [
        ("Time (s)", ROW / 100, 100),
        ("time [ms]", ROW / 12.8, 12_800),
        ("t_us", ROW * 50 + 123_456, 20_000),
        ("Zeit in µs", ROW * 50, 20_000),
        ("millis", ROW * 2, 500),
        ("时间(s)", ROW / 2000, 2000),
        ("t", ROW / 48_828, 48_828),
        ("time (s)", (ROW - 1000) / 5000, 5000),
        ("time (s)", (ROW / 12_000).round(5), 12_000),
        ("time (s)", (ROW / 12_000).round(4), 12_000),
        ("time (s)", (ROW / 12_000).round(3), 12_000),
        ("time (s)", (ROW / 9000).round(4), 9000),
        ("time (s)", (ROW / 7000).round(4), 7000),
        ("time (s)", (100 + ROW / 25_600).astype(np.float32), 25_600),
        ("timestamp", 1.7e9 + ROW / 100, 100),
        ("timestamp", 1_700_000_000_000 + ROW * 5, 200),
        ("when", stamps("2024-03-01 10:00", "%Y-%m-%dT%H:%M:%S.%f", 25_600), 25_600),
        ("when", stamps("2024-03-01 10:00", "%Y-%m-%dT%H:%M:%S.%f+01:00"), 1000),
        ("when", stamps("2024-01-02 23:59:59", "%d/%m/%Y %H:%M:%S.%f"), 1000),
        ("when", stamps("2024-01-02 23:59:59", "%Y-%m-%d %H:%M:%S.%f"), 1000),
        ("when", stamps("2024-01-02 12:59:59", "%I:%M:%S.%f %p"), 1000),
        ("when", stamps("2024-01-02 10:00:00.3", "%H:%M:%S", 400), 400),
    ],
)
def test_the_rate_comes_from_a_time_column(name, times, rate):
    recording = table({"acc": SIGNAL, name: times}).recording()
    assert (recording.rate, recording.channel, recording.flaws) == (rate, "acc", ())


@pytest.mark.parametrize(
    ("name", "times"), [("time", ROW), ("t", ROW / 12), ("time", ROW / 100), ("time (days)", ROW / 1e5)]
)
def test_a_time_column_in_an_unknown_unit_gives_no_rate(name, times):
    contents = table({name: times, "acc": SIGNAL})
    with pytest.raises(RateNeeded, match="no known unit"):
        contents.recording()
    assert contents.recording(rate=12_000).flaws == ()


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("time", ROW / 12_000),
        ("index", ROW + 1),
        ("packet", ROW % 256),
        ("countdown", ROW[::-1]),
        ("second", ROW // 1000),
        ("RPM", np.full(COUNT, 1797)),
        ("speed", 1797 + ROW // 100 % 3),
    ],
)
def test_time_counters_and_speed_are_never_the_signal(name, values, named):
    recording = table({name: values, "x": SIGNAL}, named=named).recording(rate=12_000)
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    with pytest.raises(InputError, match="holds no signal"):
        table({name: values}, named=named)


@pytest.mark.parametrize("name", ["DE_time", "acc_1797rpm", "Normal_600rpm", "speed (mm/s)", "sample", "run 10 s"])
def test_a_signal_is_kept_whatever_its_name_mentions(name):
    assert table({name: SIGNAL}).recording(rate=1).channel == name


@pytest.mark.parametrize(
    ("name", "speed", "rpm"), [("RPM", 1797, 1797), ("Shaft speed (Hz)", 25, 1500), ("speed", 25, None)]
)
def test_the_shaft_speed_is_taken_only_in_a_known_unit(name, speed, rpm):
    assert table({"acc": SIGNAL, name: speed + OTHER / 100}).rpm == (rpm and pytest.approx(rpm, rel=1e-4))


@pytest.mark.parametrize(
    ("line", "rate"),
    [
        ("Sample rate: 12.8 kHz", 12_800),
        ("# fs=25600", 25_600),
        ("Sampling frequency (Hz),500,500", 500),
        ("Sample rate: 12,000 Hz", 12_000),
        ("dt: 0.05 ms", 20_000),
        ("Sample rate: 25.600 Hz", None),
        ("fs: 25.6", None),
        ("Frequency: 50 Hz", None),
    ],
)
def test_a_rate_stated_above_the_table_is_used_if_it_is_clear(line, rate):
    channels = table({"x": SIGNAL, "y": OTHER}, above=line + "\n").channels
    assert [(channel.name, channel.rate) for channel in channels] == [("x", rate), ("y", rate)]


def test_a_stated_rate_settles_the_unit_of_a_time_column():
    times = np.delete(np.arange(COUNT + 5), range(100, 105)) / 12
    recording = table({"t": times, "acc": SIGNAL}, above="fs: 12000\n").recording()
    assert recording.rate == 12_000
    assert "1 gap" in recording.flaws[0]


def test_times_win_over_a_stated_rate_and_the_disagreement_is_flagged():
    recording = table({"t (s)": ROW / 8000, "acc": SIGNAL}, above="fs: 12000\n").recording()
    assert recording.rate == 8000
    assert "12,000 Hz" in recording.flaws[0]


def test_a_rate_given_by_the_user_wins_and_the_disagreement_is_flagged():
    recording = table({"t (s)": ROW / 8000, "acc": SIGNAL}).recording(rate=12_000)
    assert recording.rate == 12_000
    assert recording.flaws == ("The rate given, 12,000 Hz, is used, but its times suggest 8,000 Hz.",)


@pytest.mark.parametrize("rate", [0, -1, float("nan"), "fast"])
def test_a_rate_that_is_no_positive_number_is_refused(rate):
    with pytest.raises(InputError, match="above zero"):
        table({"acc": SIGNAL}).recording(rate=rate)


@pytest.mark.parametrize(
    ("ticks", "flaw"),
    [
        (ROW + 400 * (ROW >= 800), "1 gap, 0.05 s in all, first at 0.09988 s"),
        (ROW + ROW // 100, "29 gaps"),
        (ROW % 2000, "run backwards at 1 place, first at sample 2,001"),
        (ROW + np.clip(OTHER, -2, 2) / 10, "timing is uneven"),
    ],
)
def test_faults_in_the_timing_are_flagged_and_do_not_bias_the_rate(ticks, flaw):
    recording = table({"t (s)": ticks / 8000, "acc": SIGNAL}).recording()
    assert recording.rate == 8000
    assert flaw in recording.flaws[0]


def test_a_jump_in_a_counter_is_flagged():
    recording = table({"index": ROW + 3 * (ROW > 70), "acc": SIGNAL}).recording(rate=1)
    assert "1 gap, first after 70" in recording.flaws[0]


@pytest.mark.parametrize("channel", ["Fan end (g)", "FAN END", "fan", 1, "2", "2nd", np.int64(1)])
def test_a_channel_is_chosen_by_name_or_by_position_among_the_signals(channel):
    contents = table({"t (s)": ROW / 8000, "Drive end (g)": SIGNAL, "Fan end (g)": OTHER})
    np.testing.assert_array_equal(contents.recording(channel=channel).samples, OTHER)


@pytest.mark.parametrize("channel", [None, "t", "end", 2, -1])
def test_an_unclear_choice_of_channel_lists_the_channels(channel):
    contents = table({"t": ROW / 8000, "drive end": SIGNAL, "fan end": OTHER})
    with pytest.raises(ChannelNeeded, match=r"'drive end'(,| or) 'fan end'") as caught:
        contents.recording(channel=channel)
    assert caught.value.channels == ("drive end", "fan end")


def test_channels_of_one_name_can_be_told_apart():
    contents = open_file(b"acc,acc\n1.5,2.5\n-1.5,0.5\n", name="pump.csv")
    assert list(contents.recording(1, "acc #2").samples) == [2.5, 0.5]


def test_the_notes_say_what_was_understood():
    notes = table({"time (ms)": ROW / 8, "acc": SIGNAL, "label": "inner"}).notes
    assert "The column 'time (ms)' suggests a rate of 8,000 Hz." in notes
    assert "'label' is set aside: its first rows hold text such as 'inner'." in notes


def test_each_signal_takes_the_time_column_before_it():
    contents = table({"t1 (s)": ROW / 1000, "x": SIGNAL, "t2 (s)": ROW / 4000, "y": OTHER})
    assert [channel.rate for channel in contents.channels] == [1000, 4000]


def test_time_columns_that_disagree_give_no_rate():
    with pytest.raises(RateNeeded, match="from 1,000 to 4,000 Hz"):
        table({"t1 (s)": ROW / 1000, "t2 (s)": ROW / 4000, "x": SIGNAL}).recording()
