"""Time and memory of reading files: `python -m benchmarks.reading [--ten-minutes]`.

Tables are timed against pandas.read_csv and numpy.loadtxt, which only parse: `read_recording` also works out the
layout, the rate and the flaws. All signals are simulated noise.
"""

import multiprocessing
import resource
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bearing_core.data.readers import read_recording
from bearing_core.errors import InputError
from benchmarks.timing import best_seconds

RATE = 51_200
TEN_MINUTES = 600 * RATE
FORMATS = ("csv", "mat", "h5", "npz", "wav", "tdms", "uff", "lvm")


def noise(count: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=count).round(6)


def write_text(path: Path, header: str, columns: list[Any], delimiter: str = ",") -> None:
    import pyarrow as pa
    from pyarrow import csv

    with path.open("wb") as stream:
        stream.write(header.encode())
        options = csv.WriteOptions(include_header=False, delimiter=delimiter)
        csv.write_csv(pa.table(columns, names=[str(number) for number in range(len(columns))]), stream, options)


def write(path: Path, count: int) -> None:
    import h5py
    import nptdms
    import pyuff
    from scipy.io import savemat, wavfile

    signal, times = noise(count), np.arange(count) / RATE
    match path.suffix:
        case ".csv":
            write_text(path, "time (s),acc (g)\n", [times, signal])
        case ".lvm":
            write_text(path, "LabVIEW Measurement\t\nX_Value\tacc\n", [times, signal], "\t")
        case ".mat":
            savemat(path, {"acc": signal, "fs": RATE})
        case ".npz":
            np.savez(path, acc=signal, fs=RATE)
        case ".wav":
            wavfile.write(path, RATE, signal.astype(np.float32))
        case ".h5":
            with h5py.File(path, "w") as file:
                file["acc"], file["fs"] = signal, RATE
        case ".tdms":
            with nptdms.TdmsWriter(path) as writer:
                writer.write_segment([nptdms.ChannelObject("run", "acc", signal, {"wf_increment": 1 / RATE})])
        case ".uff":
            record = pyuff.prepare_58(
                binary=1, func_type=1, rsp_node=1, rsp_dir=1, ref_node=1, ref_dir=1, data=signal, x=times,
                abscissa_spacing=1, abscissa_spec_data_type=17, ordinate_spec_data_type=12, orddenom_spec_data_type=0,
            )  # fmt: skip
            pyuff.UFF(str(path)).write_sets(record, "add")


def against_others(folder: Path) -> None:
    import pandas as pd

    path = folder / "table.csv"
    print(f"{'table':<24}{'rows':>10}{'seconds':>9}{'× pandas':>10}{'× loadtxt':>11}  (above 1 is faster)")
    for count in (20_000, 1_000_000):
        signal, times = noise(count), np.arange(count) / RATE
        stamps = np.datetime64("2024-03-01T10:00") + (times * 1e6).astype("timedelta64[us]")
        for label, columns, delimiter, options in (
            ("one column", [signal], ",", {}),
            ("time and signal", [times, signal], ",", {}),
            ("time and three signals", [times, signal, -signal, signal[::-1]], ",", {}),
            ("spaces", [times, signal], " ", {}),
            ("decimal commas", [times, signal], ";", {"decimal": ","}),
            ("timestamps", [stamps, signal], ",", {"parse_dates": [0]}),
        ):
            write_text(path, delimiter.join("txyz"[: len(columns)]) + "\n", columns, delimiter)
            if "decimal" in options:
                path.write_bytes(path.read_bytes().replace(b".", b","))
            readers = (
                partial(read_recording, path, rate=RATE, channel=0),
                partial(pd.read_csv, path, sep=delimiter, **options),
            )
            # In turns, so that both meet the same load on the machine.
            turns = [[best_seconds(read, 10 if count < 100_000 else 1) for read in readers] for _ in range(5)]
            ours, pandas = np.min(turns, axis=0)
            loadtxt = None if options else best_seconds(partial(np.loadtxt, path, delimiter=delimiter, skiprows=1), 3)
            versus = f"{loadtxt / ours:.1f}" if loadtxt else "–"
            print(f"{label:<24}{count:>10,}{ours:>9.4f}{pandas / ours:>10.2f}{versus:>11}", flush=True)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def cost(path: Path, warm_up: Path, count: int) -> tuple[float, float]:
    """Seconds, and megabytes beyond those of the loaded libraries."""
    read_recording(warm_up)
    before = peak_megabytes()

    def read() -> None:
        assert len(read_recording(path).samples) == count

    return best_seconds(read, 1), peak_megabytes() - before


def refusal(folder: Path) -> None:
    from scipy.io import savemat

    zeros = np.zeros(25_000_000)
    savemat(folder / "zeros.mat", {"acc": zeros}, do_compression=True)
    np.savez_compressed(folder / "zeros.npz", acc=zeros)

    def refuse(path: Path) -> None:
        try:
            read_recording(path, rate=RATE, limit=100_000_000)
        except InputError as error:
            assert "unpacks to" in str(error)
        else:
            raise AssertionError(f"{path.name} was not refused")

    for name in ("zeros.mat", "zeros.npz"):
        seconds = best_seconds(partial(refuse, folder / name))
        print(f"{name}, 200 MB unpacked, limit 100 MB: refused in {1e3 * seconds:.2f} ms")


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call in a new process, so that its peak memory is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def scaling(folder: Path, count: int) -> None:
    print(f"\n{count:,} samples; growth is against a tenth as many")
    print(f"{'format':<8}{'file MB':>9}{'seconds':>9}{'peak MB':>9}{'time growth':>13}{'memory growth':>15}")
    for suffix in FORMATS:
        sizes = {folder / f"{size}.{suffix}": size for size in (1000, count // 10, count)}
        apart(write_all, sizes)
        tiny, small, large = sizes
        (few_seconds, few_mb), (seconds, mb) = (apart(cost, path, tiny, sizes[path]) for path in (small, large))
        print(
            f"{suffix:<8}{large.stat().st_size / 1e6:>9.0f}{seconds:>9.2f}{mb:>9.0f}"
            f"{seconds / few_seconds:>13.1f}{mb / max(few_mb, 1):>15.1f}",
            flush=True,
        )
        for path in sizes:
            path.unlink()


def write_all(sizes: dict[Path, int]) -> None:
    for path, count in sizes.items():
        write(path, count)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if "--ten-minutes" in sys.argv:
            scaling(Path(scratch), TEN_MINUTES)
        else:
            apart(against_others, Path(scratch))
            apart(refusal, Path(scratch))
