import os
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import FaultOrders, InputError, compare, load_dataset
from bearing_core.data.user.archive import MAX_MEMBERS, ListedFile, zip_entries
from bearing_core.data.user.overlap import overlapping
from bearing_core.data.user.table import Details, as_table, read_details
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.splits import TESTS, why_unavailable
from bearing_core.memo import SHARED
from bearing_core.tables import to_csv
from tests.support.own_rig import AWKWARD, labelled, npy, recording, wav, write, zipped


def column(heading, samples):
    return f"{heading}\n" + "\n".join(f"{sample:.6g}" for sample in samples)


def names_in(dataset):
    return [source.name for source in dataset.sources]


def test_a_folder_and_its_zip_give_the_same_private_data_set(tmp_path):
    litter = {"__MACOSX/inner/._a.wav": b"x", "inner/.hidden.csv": b"x", "photo.jpg": b"x", "README.txt": b"x"}
    write(tmp_path, {"rig.zip": zipped(labelled() | litter)})
    folder, packed = load_dataset(write(tmp_path / "rig", labelled() | litter)), load_dataset(tmp_path / "rig.zip")
    assert folder.classes == packed.classes == ("healthy", "inner", "outer")
    assert (folder.rate, folder.window) == (12_000, 2048)
    assert folder.notes == packed.notes
    assert sorted(note.split(": ")[1] for note in folder.notes) == ["README.txt.", "inner/.hidden.csv.", "photo.jpg."]
    np.testing.assert_array_equal(folder.windows, packed.windows)
    assert len({id(folder.memo), id(packed.memo), id(SHARED)}) == 3


def test_its_name_and_options_repeat_it(tmp_path):
    files = {f"{f}.npy": npy(np.column_stack([recording("ball", n).samples, recording(f).samples]))
             for n, f in enumerate(("healthy", "inner", "outer"))}  # fmt: skip
    dataset = load_dataset(write(tmp_path, files), rate=12_000, channel="2nd", window=1024, classes=["INNER", "outer"])
    np.testing.assert_array_equal(dataset.recording(dataset.sources[0]).samples, recording("inner").samples)
    assert load_dataset(dataset.name, **dataset.options).key == dataset.key


def test_a_missing_rate_is_asked_for_and_never_borrowed(tmp_path):
    with pytest.raises(InputError, match=r"ball/a\.npy does not state its sampling rate"):
        load_dataset(write(tmp_path, labelled() | {"ball/a.npy": npy(recording("ball"))}))


def test_rates_are_brought_to_the_lowest_and_it_is_said(tmp_path):
    tone = np.sin(2 * np.pi * 1000 * np.arange(96_000) / 48_000)
    dataset = load_dataset(write(tmp_path, labelled() | {"tone/a.wav": wav(tone, 48_000)}), rate=500)
    assert dataset.rate == 12_000
    assert "Resampled to 12,000 Hz, the lowest rate here: tone/a.wav (from 48,000 Hz)." in dataset.notes
    np.testing.assert_allclose(dataset.recording(dataset.sources[-1]).samples[50:-50], tone[::4][50:-50], atol=5e-3)


def test_one_very_slow_file_does_not_drag_the_others_down(tmp_path):
    dataset = load_dataset(write(tmp_path, labelled() | {"inner/slow.wav": wav(recording("inner", 1), 100)}))
    assert dataset.rate == 12_000
    assert "inner/slow.wav" in dataset.notes[0]


def test_units_are_brought_to_g_and_it_is_said(tmp_path):
    inner = recording("inner").samples
    files = {"a.csv": column("acc (g)", recording("healthy").samples), "b.csv": column("acc (m/s2)", inner * 9.80665)}
    dataset = load_dataset(write(tmp_path, files), rate=12_000)
    assert (dataset.unit, dataset.notes) == ("g", ("Converted to g: b.csv (from m/s²).",))
    np.testing.assert_allclose(dataset.recording(dataset.sources[1]).samples, inner, rtol=1e-5)


def test_velocity_is_not_mixed_with_acceleration(tmp_path):
    files = {
        "a.csv": column("acc (g)", recording("ball").samples),
        "b.csv": column("v (mm/s)", recording("inner").samples),
    }
    with pytest.raises(InputError, match=r"b\.csv is in 'mm/s'"):
        load_dataset(write(tmp_path, files), rate=12_000)


def test_short_recordings_get_a_window_that_leaves_one_to_test(tmp_path):
    files = {f"{fault}.wav": wav(recording(fault).samples[:1500]) for fault in ("inner", "outer")}
    assert load_dataset(write(tmp_path, files)).window == 512


@pytest.mark.parametrize("content", [b"", b"RIFF....", wav(np.zeros(9000)), wav(np.arange(100) % 7 / 9)], ids=len)
def test_a_useless_file_is_left_out_by_name(tmp_path, content):
    dataset = load_dataset(write(tmp_path, labelled() | {"inner/bad.wav": content}))
    assert len(dataset.sources) == 3
    assert "inner/bad.wav" in dataset.notes[0]


def test_a_name_that_is_not_text_is_still_shown(tmp_path):
    dataset = load_dataset(write(tmp_path, labelled() | {os.fsdecode(b"b\xe4ll\n/a.wav"): wav(recording("ball"))}))
    assert dataset.classes[0] == "b\ufffdll\ufffd"


@pytest.mark.parametrize(
    "copy",
    [
        {"inner/z.wav": wav(recording("inner"))},
        {"inner/z.npy": npy(recording("inner").samples[777:9000] * 9.81 + 2)},
        {"inner/z.csv": column("acc", recording("inner").samples.round(4))},
        {"inner/z.npy": npy(np.r_[recording("inner").samples[-5000:], recording("inner", 1).samples[:5000]])},
    ],
    ids=["copy", "scaled excerpt", "rounded", "overlap"],
)
def test_the_same_samples_are_kept_once(tmp_path, copy):
    dataset = load_dataset(
        write(tmp_path, labelled() | copy | {"inner/next.wav": wav(recording("inner", 2))}), rate=12e3
    )
    assert names_in(dataset) == ["healthy/a.wav", "inner/a.wav", "inner/next.wav", "outer/a.wav"]
    assert "repeating the samples of another file: inner/z" in dataset.notes[0]


def test_the_same_samples_cannot_be_two_classes(tmp_path):
    with pytest.raises(InputError, match=r"inner/a\.wav and worn/b\.wav hold the same samples"):
        load_dataset(write(tmp_path, labelled() | {"worn/b.wav": wav(recording("inner"))}))


@given(st.integers(0, 5000), st.integers(256, 3000), st.floats(0.01, 100), st.floats(-10, 10))
def test_any_excerpt_is_found_and_nothing_else(start, length, gain, offset):
    whole, other = np.random.default_rng(start).normal(size=(2, 8000))
    assert overlapping([other, gain * whole[start : start + length] + offset, whole]) == {(1, 2)}


def test_two_recordings_of_a_steady_machine_are_not_taken_for_copies():
    tone = np.sin(np.arange(20_000) / 3)
    assert not overlapping(list(tone + np.random.default_rng(0).normal(0, 0.02, (2, len(tone)))))


def test_a_full_table_makes_every_test_available(tmp_path):
    files, rows = {}, ["file;class;rate;rpm;load;bearing;specimen", "junk.npy;;;;;;"]
    for fault in ("inner", "outer"):
        for specimen, speed, load in (("A", 1800.0, 0.0), ("B", 1800.0, 2.0), ("C", 1200.0, 0.0)):
            name = f"{len(files)}.npy"
            files[name] = npy(recording(fault, specimen=specimen, speed=speed, load=load))
            rows.append(f"{name};{fault};12000;{speed};{load};6205;{fault} {specimen}")
    dataset = load_dataset(write(tmp_path, files | {"junk.npy": npy(np.ones(9)), "recordings.csv": "\r\n".join(rows)}))
    assert [why_unavailable(dataset, test) for test in TESTS] == [None] * len(TESTS)
    assert dataset.sources[0].orders == FaultOrders.from_name("6205")
    unseen = Experiment(dataset, "unseen-bearing")
    for draw in unseen.split.draw(1, seed=0, number=0):
        shots, asked = (
            {unseen.sources[n].specimen for n in unseen.split.source_of[side]} for side in vars(draw).values()
        )
        assert len(asked) == 2 and not shots & asked
    assert compare(dataset, methods=["recommended"], shots=1, draws=2).table["accuracy"].iloc[0] > 50


def test_one_bearing_in_two_classes_is_left_out_whole(tmp_path):
    specimens = {"healthy/1": "X", "healthy/2": "Y", "inner/1": "Y", "inner/2": "Z"}
    files = {f"{name}.wav": wav(recording(name[:-2], int(name[-1]))) for name in specimens}
    table = "file,specimen\n" + "".join(f"{name}.wav,{specimen}\n" for name, specimen in specimens.items())
    dataset = load_dataset(write(tmp_path, files | {"recordings.csv": table}))
    assert [source.size for source in dataset.sources] == ["X, Z", "Y", "Y", "X, Z"]


def test_the_table_comes_back_as_it_was_downloaded():
    rows = {
        f"{label}.csv": Details(label, 12e3, 1797.5, 0.0, "inner=5.4, outer=3.6", "-z", "m/s²") for label in AWKWARD
    }
    text = to_csv(as_table(rows))
    assert "\n=SUM" not in text
    assert read_details(ListedFile("recordings.csv", lambda: text.encode("utf-8-sig"))) == rows


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file;rate\ninner/a.wav;12,000", "'12,000' can be read in two ways"),
        ("file,clas\ninner/a.wav,x", "'clas': call it class"),
        ("file,bearing\ninner/a.wav,inner=5,outer=3", "put quotes round"),
        ("file,bearing\ninner/a.wav,6999", "inner/a.wav: The bearing '6999'"),
        ("file,rpm\ninner/a.wav,-5", "inner/a.wav: The shaft speed"),
        ("file,rpm\ninner/a.wav,1.797", "write 1797 if that is meant"),
        ("file,Speed (Hz)\ninner/a.wav,30", "speeds in rpm"),
        ("file,class\ninner/a.wav,x\ninner/a.wav,y", "An earlier row says something else"),
        ("file,class\ninner/a.wav,außen".encode("cp1252"), "save the table as CSV in UTF-8"),
        ("name,class", "needs the column file"),
    ],
)
def test_a_slip_in_the_table_is_named(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(tmp_path, labelled() | {"recordings.csv": table}))


@pytest.mark.parametrize(
    "table",
    [
        'file,class,rpm,bearing,operator,remark\ninner/a.wav,worn,1797.5,6205.0,Kim,"oiled, twice"',
        "Pump tests\n\nFile name;Label;Speed (rpm);Bearing\n;;;\nINNER\\A.WAV;worn;1797,5;6205,0\n",
        "sep=;\r\nfile;class;rpm;bearing;load\r\n./inner/a;worn;1 797,5 rpm;6205;n/a\r\n",
        "\tfile\tclass\trpm\tbearing\n0\tinner/a.wav\tworn\t1797.5\t6205\n".encode("utf-16"),
    ],
    ids=["extra columns", "title and decimal commas", "sep=", "index and UTF-16"],
)
def test_the_table_is_read_as_people_save_it(tmp_path, table):
    dataset = load_dataset(write(tmp_path, labelled() | {"recordings.csv": table}))
    (worn,) = (source for source in dataset.sources if source.label == "worn")
    assert (worn.name, worn.rpm, worn.orders) == ("inner/a.wav", 1797.5, FaultOrders.from_name("6205"))
    assert not dataset.notes


def test_classes_that_differ_only_in_letter_case_are_one(tmp_path):
    files = {"z.wav": wav(recording("outer", 1)), "recordings.csv": "file,class\nz.wav,Outer"}
    assert load_dataset(write(tmp_path, labelled() | files)).classes == ("healthy", "inner", "outer")


def test_a_pattern_gives_classes_and_speeds_and_names_what_does_not_fit(tmp_path):
    faults = {"B": "ball", "N": "healthy"}
    files = {
        f"{code}_{rpm}/{code}_{rpm}_1.wav": wav(recording(fault, speed=float(rpm)))
        for code, fault in faults.items()
        for rpm in (900, 1200)
    }
    dataset = load_dataset(write(tmp_path, files | {"spare.npy": npy(recording("inner"))}), pattern="{class}_{rpm}_{n}")
    assert [(source.label, source.rpm) for source in dataset.sources] == [(c, r) for c in faults for r in (900, 1200)]
    assert "does not fit spare.npy" in " ".join(dataset.notes)
    assert load_dataset(dataset.name, **dataset.options).key == dataset.key


def test_a_folder_of_one_class_is_not_one_class_per_file(tmp_path):
    files = {f"{name}.wav": wav(recording("healthy", number)) for number, name in enumerate("abc")}
    assert load_dataset(write(tmp_path / "healthy", files)).classes == ("healthy",)
    with pytest.raises(InputError, match="only 'inner' has"):
        load_dataset(write(tmp_path / "inner", files))


def test_links_are_followed_and_nothing_vanishes(tmp_path):
    store = write(tmp_path / "store", {"a.wav": wav(recording("ball"))})
    rig = write(tmp_path / "rig", labelled() | {"inner/bare": wav(recording("inner", 1)), "more.zip": zipped({})})
    for name, target in {"ball": store, "inner/again": rig, "outer/b.wav": tmp_path / "gone"}.items():
        (rig / name).symlink_to(target)
    dataset = load_dataset(rig)
    assert names_in(dataset) == ["ball/a.wav", "healthy/a.wav", "inner/a.wav", "inner/bare", "outer/a.wav"]
    assert [note.split(": ")[1] for note in dataset.notes] == ["inner/again/.", "more.zip.", "outer/b.wav."]


@pytest.mark.parametrize("heading", ["class", "specimen"])
def test_a_row_for_no_file_is_pointed_out(tmp_path, heading):
    dataset = load_dataset(write(tmp_path, labelled() | {"recordings.csv": f"file,{heading}\niner/a.wav,x"}))
    assert "'iner/a.wav', which names no one file" in dataset.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cannot be opened"),
        (b"time,acc\n1,2", "cannot be opened"),
        (zipped(labelled())[:5000], "cut short"),
        (zipped({"photo.jpg": b"x"}), "holds no recordings"),
        (zipped(labelled("inner", "outer"), zipfile.ZIP_BZIP2), "zip it again with Deflate"),
        (zipped(labelled("inner")), "At least two classes"),
    ],
    ids=["empty", "text", "truncated", "no recordings", "bzip2", "one class"],
)
def test_a_bad_zip_gets_one_sentence(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(tmp_path, {"rig.zip": content}) / "rig.zip")


def test_a_zip_of_too_many_files_is_refused():
    with pytest.raises(InputError, match="more than 5,000 files"):
        zip_entries(zipped(dict.fromkeys(map(str, range(MAX_MEMBERS + 1)), b""), zipfile.ZIP_STORED), "many.zip", 1e9)


@pytest.mark.parametrize("honest", [True, False])
def test_a_zip_is_never_unpacked_past_the_limit(honest):
    size = 30_000_000
    content = zipped({"big.csv": bytes(size)})
    content = content if honest else content.replace(size.to_bytes(4, "little"), (1000).to_bytes(4, "little"))
    tracemalloc.start()
    with pytest.raises(InputError, match=r"unpacks to 30 MB, past the limit of 1\.0 MB" if honest else "damaged"):
        zip_entries(content, "big.zip", 1e6)[0].fetch()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


def test_one_huge_file_in_a_zip_is_refused_unread():
    content = zipped({"big.csv": bytes(1234)}).replace((1234).to_bytes(4, "little"), (3 * 10**9).to_bytes(4, "little"))
    with pytest.raises(InputError, match="past the limit of 2,000 MB for one file"):
        zip_entries(content, "big.zip", 4e9)[0].fetch()


def test_a_folder_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"more than the limit of 0\.5 MB"):
        load_dataset(write(tmp_path, labelled()), limit=500_000)


@given(st.data())
def test_a_damaged_zip_gives_its_true_content_or_a_sentence(data):
    content = bytearray(zipped({"a.csv": b"1\n2\n3\n" * 9, "b.csv": b"1\n2\n3\n" * 9}))
    for _ in range(2):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        members = {entry.fetch() for entry in zip_entries(bytes(content), "rig.zip", 1e6)}
    except InputError as error:
        assert "rig.zip" in str(error)
    else:
        assert members == {b"1\n2\n3\n" * 9}
