"""Each file format, written by another library or by hand, and the limits on all of them."""

import io
import struct
import zipfile
from datetime import datetime, timedelta

import h5py
import nptdms
import numpy as np
import openpyxl
import pytest
import pyuff
from scipy.io import savemat, wavfile

from bearing_core.data.readers import SUFFIXES, RateNeeded, open_file, read_recording
from bearing_core.errors import InputError

SIGNAL, OTHER = np.random.default_rng(2).normal(size=(2, 500)).round(4)
TIMES = np.arange(500) / 8000


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def write_xlsx(path, signal):
    workbook(path, run=[["Pump"], [], ["time (s)", "acc"], *([n / 8000, value] for n, value in enumerate(signal))])


def write_mat_73(path, signal):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("run/acc", data=signal[None], compression="gzip").attrs["MATLAB_class"] = np.bytes_(
            "double"
        )
        file["run/Fs"] = [[8000.0]]
        file.create_dataset("run/unit", data=np.uint16([[ord("g")]])).attrs["MATLAB_class"] = np.bytes_("char")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file")


def write_h5(path, signal):
    with h5py.File(path, "w") as file:
        file.create_dataset("acc", data=signal, compression="gzip").attrs["sample_rate"] = 8000


def write_tdms(path, signal):
    with nptdms.TdmsWriter(path) as writer:
        writer.write_segment([nptdms.ChannelObject("run", "acc", signal, {"wf_increment": 1 / 8000})])


def write_uff(path, signal, binary=0, func_type=1):
    record = pyuff.prepare_58(
        binary=binary, func_type=func_type, rsp_node=1, rsp_dir=1, ref_node=1, ref_dir=1, id1="acc",
        data=signal, x=np.arange(len(signal)) / 8000, abscissa_spacing=1, abscissa_spec_data_type=17,
        ordinate_spec_data_type=12, orddenom_spec_data_type=0,
    )  # fmt: skip
    pyuff.UFF(str(path)).write_sets(record, "add")


def lvm_text(segments, x_columns="No"):
    text = (
        f"LabVIEW Measurement\t\nSeparator\tTab\nDecimal_Separator\t.\nX_Columns\t{x_columns}\n***End_of_Header***\t\n"
    )
    for rows in segments:
        text += "\t\nChannels\t1\t\nY_Unit_Label\tg\t\nDelta_X\t0.000125\t\n***End_of_Header***\t\t\n"
        text += "X_Value\tacc\tComment\n" + "".join(f"{row}\n" for row in rows)
    return text


WRITERS = {
    "pump.csv": lambda path, signal: np.savetxt(path, signal, "%g", header="fs = 8000"),
    "pump.xlsx": write_xlsx,
    "pump.mat": lambda path, signal: savemat(path, {"acc": signal, "fs": 8000}),
    "packed.mat": lambda path, signal: savemat(path, {"run": {"acc": signal, "fs": 8000}}, do_compression=True),
    "old.mat": lambda path, signal: savemat(path, {"fs": 8000.0, "acc": signal}, format="4"),
    "new.mat": write_mat_73,
    "pump.h5": write_h5,
    "pump.npy": lambda path, signal: np.save(path, np.column_stack([np.arange(len(signal)) / 8000, signal])),
    "pump.npz": lambda path, signal: np.savez_compressed(path, acc=signal, rate=8000),
    "PUMP.WAV": lambda path, signal: wavfile.write(path, 8000, signal),
    "pump.tdms": write_tdms,
    "pump.uff": write_uff,
    "pump.lvm": lambda path, signal: path.write_text(lvm_text([[f"\t{value}" for value in signal]])),
}


def written(folder, name, signal=SIGNAL):
    WRITERS[name](folder / name, signal)
    return folder / name


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_its_samples_and_rate_from_a_path_or_an_upload(tmp_path, name):
    path = written(tmp_path, name)
    for recording in (read_recording(path), read_recording(path.read_bytes(), name=name)):
        np.testing.assert_array_equal(recording.samples, SIGNAL)
        assert (recording.rate, recording.name, recording.flaws) == (8000, name, ())
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith((".csv", ".lvm"))])
@pytest.mark.parametrize("kept", [0.01, 0.6, 0.98])
def test_a_truncated_file_is_refused(tmp_path, name, kept):
    data = written(tmp_path, name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        open_file(data[: int(len(data) * kept)], name=name)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>", np.random.default_rng(0).bytes(3000)], ids=len)
def test_a_file_of_something_else_gets_one_sentence_with_its_name(suffix, data):
    with pytest.raises(InputError, match=rf"^pump\{suffix} [^\n]*\.$"):
        open_file(data, name="pump" + suffix)


@pytest.mark.parametrize("name", ["pump.mat", "pump.xlsx", "pump.h5", "PUMP.WAV", "pump.tdms", "pump.lvm", "pump.csv"])
@pytest.mark.parametrize("wrong", ["pump.csv", "pump.xls", "pump", "pump.log", "2004.02.12.10.32.39"])
def test_a_file_is_read_as_what_it_is_whatever_its_suffix(tmp_path, name, wrong):
    recording = read_recording(written(tmp_path, name).read_bytes(), name=wrong)
    np.testing.assert_array_equal(recording.samples, SIGNAL)


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("absent.csv", None, "no file at"),
        (".", None, "no file at"),
        (b"1", None, "needs its name"),
        (b"1", "a.pdf", r"\.tdms"),
    ],
)
def test_a_source_that_cannot_be_read_is_explained(source, name, message):
    with pytest.raises(InputError, match=message):
        open_file(source, name=name)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="more than the limit of 1 kB"):
        open_file(written(tmp_path, "pump.npy"), limit=1000)


@pytest.mark.parametrize("name", ["pump.csv", "pump.xlsx", "packed.mat", "new.mat", "pump.h5", "pump.npz"])
def test_the_limit_holds_for_the_unpacked_size(tmp_path, name):
    path = written(tmp_path, name, np.tile([0.0, 1.0], 1000 if name.endswith("xlsx") else 20_000))
    with pytest.raises(InputError, match="unpacks to"):
        open_file(path, limit=100_000)


def test_a_numpy_header_that_claims_a_huge_array_is_refused():
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    with pytest.raises(InputError, match="unpacks to"):
        open_file(stream.getvalue(), name="pump.npy")


def test_a_matlab_cell_that_claims_a_huge_shape_is_refused():
    stream = io.BytesIO()
    savemat(stream, {"run": {"cell": np.array([1.0] * 7, dtype=object)}})
    data = stream.getvalue().replace(struct.pack("<ii", 1, 7), struct.pack("<ii", 10**6, 10**6))
    with pytest.raises(InputError, match="unpacks to"):
        open_file(data, name="pump.mat")


def test_a_matlab_file_with_an_unknown_data_type_is_refused(tmp_path):
    data = written(tmp_path, "pump.mat").read_bytes().replace(struct.pack("<II", 9, 4000), struct.pack("<II", 99, 4000))
    with pytest.raises(InputError, match="damaged"):
        open_file(data, name="pump.mat")


def test_a_workbook_with_one_distant_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="unpacks to"):
        open_file(tmp_path / "far.xlsx")


@pytest.mark.parametrize("name", ["pump.npy", "pump.npz"])
def test_pickled_objects_are_never_loaded(tmp_path, name):
    (np.save if name.endswith("y") else np.savez)(tmp_path / name, np.array([{"acc": SIGNAL}]))
    with pytest.raises(InputError, match="pickled"):
        open_file(tmp_path / name)


def test_an_hdf5_file_never_leads_to_another_file(tmp_path):
    other = written(tmp_path, "pump.h5", OTHER)
    OTHER.tofile(tmp_path / "raw")
    with h5py.File(tmp_path / "links.h5", "w") as file:
        file["own"] = SIGNAL
        file["loop"] = file
        file["link"] = h5py.ExternalLink(str(other), "acc")
        file["soft"] = h5py.SoftLink("/link")
        file.create_dataset("stored", (500,), "f8", external=[(str(tmp_path / "raw"), 0, 4000)])
        layout = h5py.VirtualLayout((500,), "f8")
        layout[:] = h5py.VirtualSource(str(other), "acc", (500,))
        file.create_virtual_dataset("virtual", layout)
    contents = open_file(tmp_path / "links.h5")
    assert [channel.name for channel in contents.channels] == ["own"]
    assert sum("set aside" in note for note in contents.notes) == 4


def test_a_zip_archive_is_no_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "pump.xlsx", "w") as archive:
        archive.writestr("pump.csv", "1\n2\n")
    with pytest.raises(InputError, match="cannot be read as an Excel workbook"):
        open_file(tmp_path / "pump.xlsx")


def matlab(tmp_path, **variables):
    savemat(tmp_path / "pump.mat", variables)
    return open_file(tmp_path / "pump.mat")


def test_each_matlab_struct_keeps_its_own_rate(tmp_path):
    contents = matlab(tmp_path, slow={"x": SIGNAL, "fs": 8000}, fast={"x": OTHER, "fs": 48_000})
    assert {channel.name: channel.rate for channel in contents.channels} == {"slow.x": 8000, "fast.x": 48_000}


def test_a_struct_does_not_borrow_the_rate_of_another(tmp_path):
    contents = matlab(tmp_path, run1={"x": SIGNAL, "fs": 8000}, run2={"x": OTHER})
    assert [channel.rate for channel in contents.channels] == [8000, None]


def test_each_record_in_a_matlab_file_keeps_its_own_speed(tmp_path):
    contents = matlab(tmp_path, X098_DE_time=SIGNAL, X098RPM=1772, X099_DE_time=OTHER, X099RPM=1750)
    assert [channel.rpm for channel in contents.channels] == [1772, 1750]


def test_a_shaft_rate_is_not_a_sampling_rate(tmp_path):
    with pytest.raises(RateNeeded, match="'rate' is 25"):
        matlab(tmp_path, acc=SIGNAL, rate=25).recording()


def test_named_elements_of_a_struct_array_are_channels(tmp_path):
    elements = np.array([("force", OTHER), ("vibration", SIGNAL)], dtype=[("Name", "O"), ("Data", "O")])
    recording = matlab(tmp_path, run={"X": {"Data": TIMES}, "Y": elements}).recording(channel="vibration")
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    assert recording.rate == 8000


def test_what_is_no_signal_in_a_matlab_file_is_set_aside(tmp_path):
    contents = matlab(
        tmp_path, acc=SIGNAL, spectrum=SIGNAL * 1j, orders=[5.4, 3.6, 4.7], cube=np.ones((2, 2, 2)), by="Kim"
    )
    assert [channel.name for channel in contents.channels] == ["acc"]


def test_the_rows_of_a_wide_array_are_its_channels(tmp_path):
    np.save(tmp_path / "pump.npy", [SIGNAL, OTHER])
    np.testing.assert_array_equal(read_recording(tmp_path / "pump.npy", rate=1, channel=1).samples, OTHER)


def test_whole_numbers_in_a_wav_file_are_scaled_to_full_scale(tmp_path):
    wavfile.write(tmp_path / "pump.wav", 8000, np.int16([[1, 16384], [2, -32768], [0, 0]]))
    assert list(read_recording(tmp_path / "pump.wav", channel=1).samples) == [0.5, -1, 0]


def test_each_sheet_of_a_workbook_gives_its_own_channels(tmp_path):
    path = workbook(tmp_path / "a.xlsx", notes=[["Rig 2"]], a=[["x"], *zip(SIGNAL)], b=[["x"], *zip(OTHER)])
    np.testing.assert_array_equal(read_recording(path, rate=1, channel="b: x").samples, OTHER)


def test_timestamps_in_a_workbook_give_the_rate(tmp_path):
    start = datetime(2024, 3, 1, 23, 59, 59)
    rows = [[start + timedelta(milliseconds=5 * index), value] for index, value in enumerate(SIGNAL)]
    recording = read_recording(workbook(tmp_path / "a.xlsx", run=rows))
    assert (recording.rate, len(recording.samples), recording.flaws) == (200, 500, ())


def test_a_blank_cell_in_a_workbook_is_named_by_its_row(tmp_path):
    rows = [[], [], *([None, value] for value in SIGNAL)]
    rows[49] = []
    with pytest.raises(InputError, match=r"Row 50 of sheet 'run' of a\.xlsx is blank"):
        open_file(workbook(tmp_path / "a.xlsx", run=rows))


def test_the_segments_of_an_lvm_file_are_joined():
    rows = [f"{time:.6f}\t{value}" for time, value in zip(TIMES, SIGNAL, strict=True)]
    rows[0] += "\tstart of run"
    recording = read_recording(lvm_text([rows[:250], rows[250:]], "One").encode(), name="pump.lvm")
    np.testing.assert_array_equal(recording.samples, SIGNAL)
    assert (recording.rate, recording.unit, recording.flaws) == (8000, "g", ())


def test_the_step_of_one_that_labview_writes_by_default_is_no_rate():
    text = lvm_text([[f"\t{value}" for value in SIGNAL]]).replace("0.000125", "1.000000")
    assert open_file(text.encode(), name="pump.lvm").channels[0].rate is None


def test_a_spectrum_in_a_uff_file_is_no_signal(tmp_path):
    write_uff(tmp_path / "pump.uff", SIGNAL, func_type=2)
    with pytest.raises(InputError, match="not a time record"):
        open_file(tmp_path / "pump.uff")


def test_binary_and_text_records_of_a_uff_file_keep_their_own_samples(tmp_path):
    signals = SIGNAL, OTHER, -SIGNAL[:300]
    for number, signal in enumerate(signals):
        write_uff(tmp_path / f"{number}.uff", signal, binary=int(number != 1))
    content = b"".join((tmp_path / f"{number}.uff").read_bytes() for number in range(3))
    for channel, signal in zip(open_file(content, name="pump.uff").channels, signals, strict=True):
        np.testing.assert_array_equal(channel.samples, signal)


def test_a_binary_uff_file_is_read(tmp_path):
    write_uff(tmp_path / "pump.uff", SIGNAL, binary=1)
    np.testing.assert_array_equal(read_recording(tmp_path / "pump.uff").samples, SIGNAL)


def test_a_uff_file_needs_no_last_line_end(tmp_path):
    data = written(tmp_path, "pump.uff").read_bytes().rstrip() + b" " * 74
    np.testing.assert_array_equal(read_recording(data, name="pump.uff").samples, SIGNAL)


def test_each_matlab_struct_keeps_its_own_times(tmp_path):
    contents = matlab(tmp_path, slow={"x": SIGNAL, "t": TIMES}, fast={"x": OTHER, "t": TIMES / 2})
    assert [channel.rate for channel in contents.channels] == [8000, 16_000]
