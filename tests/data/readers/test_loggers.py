"""Files as loggers, oscilloscopes and terminals write them, and files that hold no waveform."""

import io
import struct

import nptdms
import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy.io import savemat

from bearing_core.data.readers import can_be_recording, open_file, parse_number, read_cells, read_recording
from bearing_core.errors import InputError

X, Y = np.random.default_rng(5).normal(size=(2, 300)).round(4)
ROW = np.arange(300)


def log(row, above="", first=()):
    """300 rows at 1 kHz. The first may have forms of their own."""
    forms = [*first, *[row] * (300 - len(first))]
    lines = [form.format(n=n, t=n / 1000, x=X[n], y=Y[n], clock=f"10:00:00.{n:03}") for n, form in enumerate(forms)]
    return open_file((above + "\n".join(lines) + "\n").encode(), name="log.txt")


def assert_is_x_and_y(contents, names=None, rate=1000):
    np.testing.assert_array_equal([channel.samples for channel in contents.channels], [X, Y])
    assert [channel.rate for channel in contents.channels] == [rate, rate]
    assert names is None or [channel.name for channel in contents.channels] == names


@pytest.mark.parametrize(
    ("above", "row"),
    [
        (";Logger\n;Headers, time,Ax,Ay\n", "{t},{x},{y}"),
        ("Signals,time,Ax,Ay\n", "{t},{x},{y}"),
        ("Signals,time,Ax,Ay\n", "{t},{x},{y},"),
        ("Names,time,Ax,Ay\nUnits,s,g,g\n", "{t},{x},{y}"),
        ("# Columns: time Ax Ay\n", "{t} {x} {y}"),
        ("fs,1000\nChannels,Ax,Ay\n", "{x},{y}"),
        ("time,Ax,Ay,temperature\n", "{t},{x},{y}"),
        ("fs,1000\nAx,Ay,Comment\n", "{x},{y}"),
    ],
)
def test_names_stay_with_their_columns_when_their_row_has_a_cell_to_spare(above, row):
    assert_is_x_and_y(log(row, above), ["Ax", "Ay"])


def test_names_that_could_belong_to_either_column_are_given_to_neither():
    assert_is_x_and_y(log("{x},{y}", "Aw,Ax,Ay\n"), ["column 1", "column 2"], None)


@pytest.mark.parametrize("stamp", ["{clock} -> ", "[{clock}] ", "{clock} > ", "{clock}: ", "2024-03-01 {clock} "])
@pytest.mark.parametrize("values", ["{x},{y}", "{x}, {y}", "{x} {y}", "{x}\t{y}", "{x};{y}", "X:{x},Y:{y}"])
def test_a_terminals_timestamp_gives_the_rate_and_costs_no_channel(stamp, values):
    assert_is_x_and_y(log(stamp + values, "10:00:00.000 -> Sensor ready\n"))


def test_names_and_single_values_follow_a_terminals_timestamp():
    assert_is_x_and_y(log("{clock} -> {x},{y}", "09:59:59.990 -> Ax,Ay\n"), ["Ax", "Ay"])
    np.testing.assert_array_equal(log("{clock} -> {x}").recording().samples, X)


@pytest.mark.parametrize(
    "row",
    [
        "X:{x},Y:{y}",
        "X: {x} Y: {y}",
        "X={x};Y={y}",
        "X = {x} g\tY = {y} g",
        '{{"X": {x}, "Y": {y}}}',
        "X: {x} | Y: {y}",
    ],
)
def test_a_name_before_every_value_names_its_column(row):
    assert_is_x_and_y(log(row), ["X", "Y"], None)


@pytest.mark.parametrize("row", ["[{x}, {y}]", "({x}, {y})", "ACC {x},{y}", "$DATA:{x},{y}", "$DATA,{x},{y}"])
def test_text_that_every_row_repeats_costs_no_channel(row):
    assert_is_x_and_y(log(row), rate=None)


def test_values_of_several_names_on_lines_of_their_own_are_not_one_channel():
    with pytest.raises(InputError):
        log("X:{x}\nY:{y}")


def test_a_column_whose_numbers_cannot_be_freed_is_flagged():
    assert "Column 1 of log.txt is left out" in log("a{n}~{x},{y}").channels[0].flaws[0]


def test_a_first_row_with_more_numbers_is_kept_unless_it_is_unlike_the_rest():
    contents = log("{t};{x} ;{y} ", first=["{t};{x} ;{y} ;0.5 ;0.6"])
    assert_is_x_and_y(contents)
    assert "Line 1 of log.txt has more cells" in contents.channels[0].flaws[0]
    assert_is_x_and_y(log("{t};{x};{y}", "300;20000;2;1\n"))


@pytest.mark.parametrize(
    ("above", "row", "first"),
    [
        ("# setup: data_rate = 1000.0 Hz, range = 4 g\nn,a,b\n", "{n},{x},{y}", ()),
        ("ODR: 1 kHz\n", "{x},{y}", ()),
        ("Interval=\t0.001 s\n", "{x}\t{y}", ()),
        ("X,CH1,CH2,Start,Increment,\nSequence,Volt,Volt,-1e-3,1e-3\n", "{n},{x},{y},", ()),
        ("CH1,CH2,Start,Increment\nVolt,Volt,-1e-3,1e-3\n", "{x},{y}", ()),
        ("Sample rate,Range\n1000,4\na,b\n", "{x},{y}", ()),
        ("", ",,,{x},{y},", ("Record Length,3e+02,,{x},{y},", "Sample Interval,1e-03,,{x},{y},")),
        ("", ",,{x},{y}", ("Sample Interval,1e-03,{x},{y}", *["Offset,0,{x},{y}"] * 15)),
        ("a,b\n", "{x},{y}", ("{x},{y},,Sample rate,1000", "{x},{y},,Operator,Kim")),
        ("rows,,Time (ms),a (g),b (g)\n300,,t,x,y\n", ",,{n},{x},{y}", ()),
    ],
)
def test_a_rate_stated_above_under_its_name_or_beside_the_table_is_used(above, row, first):
    assert_is_x_and_y(log(row, above, first))


@pytest.mark.parametrize("above", ["data rate: 115200\n", "Interval: 10 min\n"])
def test_a_rate_of_something_else_is_no_sampling_rate(above):
    assert_is_x_and_y(log("{x},{y}", above), rate=None)


@pytest.mark.parametrize("mark", ["∞", "-∞", "1.#INF", "OVER"])
def test_a_value_out_of_range_is_a_missing_sample(mark):
    recording = log("{t},{x}", first=["{t},{x}"] * 50 + ["{t}," + mark]).recording()
    assert len(recording.samples) == 300
    assert "first at sample 51" in recording.flaws[0]


def table(**columns):
    return open_file(pd.DataFrame(columns).to_csv(index=False).encode(), name="pump.csv")


@pytest.mark.parametrize("axis", ["Frequency (Hz)", "freq", "f [kHz]", "Hz", "Order", "CPM"])
@pytest.mark.parametrize("name", ["Amplitude", "acc (g)"])
def test_a_spectrum_is_not_a_waveform(axis, name):
    for columns in ({axis: ROW / 2, name: abs(X)}, {name: abs(X), axis: ROW}):
        with pytest.raises(InputError, match="holds a spectrum, not a waveform"):
            table(**columns)


def test_a_waveform_is_kept_beside_its_spectrum_or_a_drives_frequency():
    assert table(t=ROW / 1000, acc=X, freq=ROW, magnitude=abs(Y)).channel().name == "acc"
    assert table(t=ROW / 1000, frequency=ROW / 6, acc=X).channel().name == "acc"


@pytest.mark.parametrize("speeds", [np.linspace(600, 1800, 300), np.where(ROW < 200, 1800, 600)])
def test_a_speed_that_changes_is_no_steady_speed(speeds):
    recording = table(acc=X, rpm=speeds).recording(1000)
    assert recording.rpm is None
    assert "from 600 to 1,800" in recording.flaws[0]


def test_a_noisy_tachometer_gives_a_speed_that_is_not_marked_as_stated():
    channel = table(acc=X, rpm=1800 + 30 * Y).channel()
    assert (channel.rpm, channel.rpm_is_stated, channel.flaws) == (pytest.approx(1800, abs=10), False, ())
    assert table(acc=X, rpm=1800).channel().rpm_is_stated


def matlab(**variables):
    stream = io.BytesIO()
    savemat(stream, variables)
    return open_file(stream.getvalue(), name="pump.mat")


def test_each_signal_takes_the_time_vector_of_its_own_length():
    times = np.array([(ROW[:100] / 4000,), (ROW / 64_000,)], dtype=[("Data", "O")])
    signals = np.array(
        [("force", Y[:100]), ("speed", 1500 + Y[:100]), ("acc", X)], dtype=[("Name", "O"), ("Data", "O")]
    )
    assert [channel.rate for channel in matlab(run={"X": times, "Y": signals}).channels] == [4000, 64_000]


def test_the_increment_of_an_axis_serves_the_struct_around_it():
    slow, fast = ({"x_values": {"increment": 1 / rate}, "y_values": {"values": X}} for rate in (8000, 25_600))
    assert [channel.rate for channel in matlab(slow=slow, fast=fast).channels] == [8000, 25_600]


@pytest.mark.parametrize("lost", [0, 20])
def test_a_tdms_file_that_was_never_closed_gives_what_it_holds(lost):
    stream = io.BytesIO()
    with nptdms.TdmsWriter(stream) as writer:
        for part in (X, Y):
            writer.write_segment([nptdms.ChannelObject("run", "acc", part, {"wf_increment": 1e-3})])
    data = bytearray(stream.getvalue())
    struct.pack_into("<q", data, data.rindex(b"TDSm") + 12, -1)
    recording = read_recording(bytes(data[: len(data) - 8 * lost]), name="a.tdms")
    np.testing.assert_array_equal(recording.samples, [*X, *Y[: 300 - lost]])
    assert "never closed" in recording.flaws[0]


def sound(kind):
    stream = io.BytesIO()
    soundfile.write(stream, X / 4, 8000, "PCM_16", format=kind)
    return stream.getvalue()


@pytest.mark.parametrize("size", [0, 100])
def test_a_wav_file_whose_header_was_never_finished_gives_what_it_holds(size):
    data = bytearray(sound("WAV"))
    struct.pack_into("<I", data, 4, size and size + 36)
    struct.pack_into("<I", data, 40, size)
    recording = read_recording(bytes(data), name="a.wav")
    np.testing.assert_allclose(recording.samples, X / 4, atol=1e-4)
    assert "never finished" in recording.flaws[0]


def test_a_chunk_after_the_samples_of_a_wav_file_is_no_signal():
    assert len(read_recording(sound("WAV") + b"junk\x64\0\0\0" + b"ab" * 50, name="a.wav").samples) == 300


@pytest.mark.parametrize("kind", ["FLAC", "AIFF", "AU", "CAF", "W64", "RF64"])
def test_lossless_sound_files_are_read_and_refused_when_cut_short(kind):
    recording = read_recording(sound(kind), name=f"a.{kind}")
    np.testing.assert_allclose(recording.samples, X / 4, atol=1e-4)
    assert recording.rate == 8000
    with pytest.raises(InputError, match="cut short"):
        open_file(sound(kind)[:-200], name=f"a.{kind}")


def test_only_a_telling_name_rules_a_file_out():
    assert all(map(can_be_recording, ["2004.02.12.10.32.39", "run1", "a.LOG", "a.flac", "day.1/a.001"]))
    assert not any(map(can_be_recording, ["rig/README", "notes.PDF", "photo.jpg", "a.tdms_index", "b.zip"]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    ['File,rpm\n"a,1.csv",1797\n', "sep=;\r\nRig 2, files, speeds\r\n;\r\nFile; rpm\r\n\r\na,1.csv;1797\r\n;\r\n"],
)
def test_a_table_of_text_is_read_from_its_heading_on(text, encoding):
    rows = read_cells(text.encode(encoding), name="list.csv", headings={"file", "rpm"})
    assert rows == [["File", "rpm"], ["a,1.csv", "1797"]]


def test_a_number_in_a_table_of_text_has_either_decimal_mark_unless_that_is_unclear():
    assert [parse_number(cell) for cell in ("1797,5", "1797.5", "12 000", "1.797,5")] == [1797.5, 1797.5, 12e3, 1797.5]
    for cell in ("1,797", "fast", "inf"):
        with pytest.raises(InputError, match=cell):
            parse_number(cell)


@pytest.mark.parametrize("second", ["", " ", ",,", "# paused"])
def test_a_first_row_under_the_name_of_a_setting_is_data(second):
    assert_is_x_and_y(log("{t},{x},{y},1797", "t,x,y,rpm\n", ["{t},{x},{y},1797\n" + second]))
