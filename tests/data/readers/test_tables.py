"""Text tables: layouts, numbers, and what is refused."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearing_core.data.readers import input_file, open_file, read_recording
from bearing_core.errors import InputError

SIGNAL = np.random.default_rng(0).normal(size=200).round(4)
CELLS = [f"{value:.4f}" for value in SIGNAL]
ROWS = [f"{index / 8000:.6f},{cell}" for index, cell in enumerate(CELLS)]
BODY = "\n".join(ROWS) + "\n"
PLAIN = "time (s),acc (g)\n" + BODY
COLUMN = "\n".join(CELLS) + "\n"


def read(text, **options):
    return read_recording(text if isinstance(text, bytes) else text.encode(), name="pump.csv", **options)


def with_row(number, row):
    lines = PLAIN.split("\n")
    lines[number - 1] = row
    return "\n".join(lines)


def commas(text):
    return text.replace(",", ";").replace(".", ",")


SAME_TABLE = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "spaces": PLAIN.replace(",", "   "),
    "single spaces": PLAIN.replace(",", " "),
    "comma and tab": PLAIN.replace(",", ",\t"),
    "decimal commas": commas(PLAIN),
    "decimal commas and spaces": commas(PLAIN).replace(";", "  "),
    "quoted decimal commas": "".join('"' + line.replace(";", '","') + '"\n' for line in commas(PLAIN).splitlines()),
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "Windows title": ("Prüfstand\n" + PLAIN).encode("cp1252"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.rstrip(),
    "title": "Pump 3, drive end\nOperator,Kim\n\n" + PLAIN,
    "unit row": "time,acc\ns,g\n" + BODY,
    "title and bracketed units": "Test,\ntime,acc\n[s],[G]\n" + BODY,
    "units as names": "Test,\ntime,g\n" + BODY,
    "comment header": "# time_s,acc_g\n" + BODY,
    "comment inside": PLAIN.replace(ROWS[90], "# paused\n" + ROWS[90]),
    "empty rows": PLAIN.replace(ROWS[90], "\n,\n" + ROWS[90]) + "\n,\n",
    "trailing delimiter": PLAIN.replace("\n", ",\n"),
    "text column": PLAIN.replace("\n", ",inner race\n"),
    "typographic minus": PLAIN.replace("-", "−"),
    "full-width first row": with_row(2, ROWS[0].replace(".", "．")),
    "last to first": "time (s),acc (g)\n" + "\n".join(ROWS[::-1]),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_in_another_form_reads_the_same(form):
    recording = read(SAME_TABLE[form])
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    assert (recording.rate, recording.unit, recording.flaws) == (8000, "g", ())


SAME_SAMPLES = {
    "column": COLUMN,
    "column with decimal commas": COLUMN.replace(".", ","),
    "column with a name and unit": "acc, g\n" + COLUMN.replace(".", ","),
    "column with blank ends": "\n\n" + COLUMN + "\n\n",
    "column with a blank line after every sample": "acc\n" + "\n\n\n".join(CELLS),
    "column in equal blocks": "\n\n".join("\n".join(CELLS[start : start + 64]) for start in range(0, 200, 64)),
    "column with units and decimal commas": COLUMN.replace(".", ",").replace("\n", " g\n"),
    "row": ",".join(CELLS),
    "printed list": str(SIGNAL.tolist()),
    "row with spaces": " ".join(CELLS),
    "row with decimal commas": commas(",".join(CELLS)),
    "row with a title and a name": "Pump\nacc," + ",".join(CELLS) + ",\n",
    "row of times above": ",".join(row.split(",")[0] for row in ROWS) + "\n" + ",".join(CELLS),
    "pandas index": ",0\n" + "".join(f"{index},{cell}\n" for index, cell in enumerate(CELLS)),
}


@pytest.mark.parametrize("form", SAME_SAMPLES)
def test_the_same_samples_in_another_form_read_the_same(form):
    np.testing.assert_array_equal(read(SAME_SAMPLES[form], rate=8000).samples, SIGNAL)


def test_a_long_row_is_read_across_blocks():
    signal = np.tile(SIGNAL, 1500)
    np.testing.assert_array_equal(read("Pump\n" + ",".join(CELLS * 1500), rate=1).samples, signal)


def test_the_column_numbers_that_pandas_writes_are_no_samples():
    text = "0,1\n" + "".join(f"{a},{b}\n" for a, b in zip(CELLS, CELLS[::-1], strict=True))
    np.testing.assert_array_equal(read(text, rate=1, channel=0).samples, SIGNAL)


def test_thousands_separators_are_read_where_the_decimal_mark_shows_them():
    text = "acc\n1.234,5\n-2.000\n17,25\n-1.000.000,5\n"
    assert list(read(text, rate=1).samples) == [1234.5, -2000, 17.25, -1000000.5]


def test_three_decimals_beside_a_counter_are_decimals():
    text = "".join(f"{100 + index},{9.8 + value / 10:.3f}\n" for index, value in enumerate(SIGNAL))
    np.testing.assert_allclose(read(text, rate=1).samples, 9.8 + SIGNAL / 10, atol=6e-4)


@pytest.mark.parametrize("mark", ["", "NaN", "n/a", "#DIV/0!", "inf"])
def test_a_missing_sample_is_filled_in_place_and_flagged(mark):
    recording = read(with_row(52, f"0.006250,{mark}"))
    expected = SIGNAL.copy()
    expected[50] = (SIGNAL[49] + SIGNAL[51]) / 2
    np.testing.assert_allclose(recording.samples, expected)
    assert "first at sample 51" in recording.flaws[0]


@pytest.mark.parametrize("start", ["acc\nn/a\n", 'acc\n""\n', '""\n'])
def test_a_missing_first_sample_of_a_single_column_keeps_its_place(start):
    np.testing.assert_array_equal(read(start + COLUMN, rate=1).samples[1:], SIGNAL)


def test_the_quoted_blank_that_pandas_writes_is_a_missing_sample():
    recording = read(COLUMN.replace(CELLS[50], '""'), rate=1)
    np.testing.assert_array_equal(recording.samples[51:], SIGNAL[51:])
    assert "first at sample 51" in recording.flaws[0]


def test_the_units_of_a_western_windows_file_are_known():
    rows = "".join(f"{125 * index};{cell}\n" for index, cell in enumerate(CELLS))
    recording = read(f"Zeit [µs];Beschleunigung [m/s²]\n{rows}".encode("cp1252"))
    assert (recording.rate, recording.unit) == (8000, "m/s²")


def test_a_blank_line_above_a_single_column_is_mentioned():
    assert "Line 2 of a.csv is blank" in open_file(f"acc\n\n{COLUMN}".encode(), name="a.csv").notes[0]


@pytest.mark.parametrize("row", ["{ms} ms,{cell} g", "{s} sec,{cell}g", "{s:e}s;{cell} g", '"{ms} ms"\t"{cell} g"'])
@pytest.mark.parametrize("end", ["", "\n\n"], ids=["in one go", "line by line"])
def test_a_unit_after_every_number_is_the_columns_unit(row, end):
    rows = [row.format(ms=index / 8, s=index / 8000, cell=cell) for index, cell in enumerate(CELLS)]
    recording = read("\n".join(["t,acc", *rows]) + end)
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    assert (recording.rate, recording.unit, recording.flaws) == (8000, "g", ())


@pytest.mark.parametrize("row", ["about 0,0.1257", "0,about 1"])
def test_a_damaged_first_row_is_not_taken_for_the_names(row):
    recording = read(with_row(2, row))
    assert (recording.channel, recording.rate) == ("acc (g)", 8000)
    assert "Line 2 of pump.csv is skipped" in recording.flaws[0]


@pytest.mark.parametrize(("last", "flaw"), [("Total,3.2", "Line 202"), ("0.025", "Line 202"), (",3.2", "no time")])
def test_a_total_or_an_unfinished_last_row_is_left_out_and_flagged(last, flaw):
    recording = read(PLAIN + last)
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    assert flaw in recording.flaws[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n \n", "no column of numbers"),
        ("time,acc\n", "no column of numbers"),
        ("Dear Kim,\nhere are the files.\n", "no column of numbers"),
        (PLAIN.encode("utf-16-le"), "not plain text"),
        (with_row(52, "0.006250,oops"), "Line 52 of pump.csv holds 'oops', which is not a number"),
        (with_row(52, "0.006250,1,5"), "Line 52 .* 3 cell"),
        (with_row(52, "0.006250"), "Line 52 .* 1 cell"),
        (with_row(52, '0.006250,"1,234"'), "Line 52 .* '1,234', which could be 1234 or 1.234"),
        (PLAIN + PLAIN, "Line 202 of pump.csv holds 'time"),
        (COLUMN.replace(CELLS[50], ""), "Line 51 of pump.csv is blank"),
        (COLUMN.replace(CELLS[50], "").replace(CELLS[120], ""), "Line 51 of pump.csv is blank"),
        (COLUMN.replace("\n", " g\n").replace(f"{CELLS[50]} g", "12 mg"), "Line 51 of pump.csv holds '12 m"),
        (",".join([*CELLS[:50], "", *CELLS[51:]]), "Value 51 of line 1 of pump.csv is blank"),
        ("a;b\n1,234;5,678\n2,345;1,111\n", "Line 2 .* '1,234', which could be 1234 or 1.234"),
        ("acc\n987\n1.234\n-1.002\n", "Line 3 .* '1.234'"),
        ("2048,2011\n2050,2017\n2031,2040\n", "Line 1 .* one number or two"),
        ("Pump\n2048,2011\n2050,2017\n2031,2040\n", "Line 2 .* one number or two"),
        (BODY.replace(".", ","), "commas both within and between numbers"),
        ("acc\n" + "1.5\nNaN\n-1.5\n" * 20, "too many to fill in"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text, rate=8000)


def test_a_bad_line_deep_in_a_large_file_is_named():
    cells = CELLS * 1000
    cells[180_000] = "oops"
    with pytest.raises(InputError, match=r"Line 180,001 of pump\.csv holds 'oops'"):
        read("\n".join(cells), rate=1)


@st.composite
def tables(draw):
    """Random signals in a random dialect: the bytes, and the samples that they stand for."""
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    shape = draw(st.integers(30, 120)), draw(st.integers(1, 4))
    style = draw(st.sampled_from(["{:.4f}", "{:.6e}", "{:+.5E}", "{!r}", "{:12.5f}"]))
    rows = [[style.format(float(value)) for value in row] for row in rng.normal(size=shape)]
    samples = np.array(rows, dtype=float)
    names = [f"sensor {letter}" for letter in "wxyz"[: shape[1]]]
    if draw(st.booleans()):
        position = draw(st.integers(0, shape[1]))
        names.insert(position, "time (ms)")
        for index, row in enumerate(rows):
            row.insert(position, f"{index / 8:.4f}")
    delimiter, decimal = draw(st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " .", " ,"]))
    lines = [delimiter.join(cell.replace(".", decimal) for cell in row) for row in rows]
    if draw(st.booleans()):
        lines.insert(0, delimiter.join(f'"{name}"' for name in names))
    lines = draw(st.sampled_from([[], ["Rig 2"], ["# note", ""], ["轴承", "2024-03-01"]])) + lines
    text = draw(st.sampled_from(["\n", "\r\n", "\r"])).join(lines + [""] * draw(st.integers(0, 3)))
    return text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))), samples


@settings(max_examples=120)
@given(tables())
def test_any_dialect_gives_the_samples_that_were_written(table):
    data, samples = table
    channels = open_file(data, name="pump.txt").channels
    np.testing.assert_array_equal(np.column_stack([channel.samples for channel in channels]), samples)


@given(st.sets(st.integers(0, 198), min_size=1, max_size=8), st.booleans())
def test_blank_cells_never_shift_the_other_samples(blanks, timed):
    firsts = [row.split(",")[0] for row in ROWS] if timed else CELLS[::-1]
    rows = [f"{first},{'' if index in blanks else CELLS[index]}" for index, first in enumerate(firsts)]
    recording = read("\n".join(["t,acc" if timed else "other,acc", *rows]), rate=8000, channel="acc")
    kept = [index for index in range(200) if index not in blanks]
    np.testing.assert_array_equal(recording.samples[kept], SIGNAL[kept])
    assert f"has {len(blanks)} of 200 samples missing" in recording.flaws[0]


@given(st.integers(2000, 4000), st.sampled_from(["utf-8", "utf-16"]))
def test_where_blocks_end_makes_no_difference(size, encoding):
    text = ("acc\n" + COLUMN * 10).replace("\n", "\r\n").replace("-", "−")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(input_file, "BLOCK_BYTES", size)
        np.testing.assert_array_equal(read(text.encode(encoding), rate=1).samples, np.tile(SIGNAL, 10))


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*'\n\n\n,,;\t ."-:#', "0", "1", "25", "0.5", "1e999", "nan", "t", "12:30"]), max_size=60)
)
def test_any_text_gives_finite_samples_or_a_message_of_its_own(pieces):
    try:
        recording = read("".join(pieces), rate=100, channel=0)
    except InputError as error:
        assert error.__cause__ is None
    else:
        assert np.isfinite(recording.samples).all()
