"""Small labelled files from the simulated rig, as a user would bring them."""

import io
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.io import wavfile

from bearing_core.data.public.simulation import SimulatedRun, simulate

FAULTS = {"healthy": ("healthy", 0), "inner": ("inner", 14), "outer": ("outer", 14), "ball": ("ball", 14)}
RATE = 12_000
AWKWARD = ("**bold** [link](a) :red[x] $x$", "<img src=x onerror=alert(1)><b>b", "=SUM(A1:A9)", "内圈故障")


@cache
def _whole(fault, specimen, speed, load):
    return simulate(SimulatedRun(*FAULTS[fault], specimen, speed, load))


def recording(fault, stretch=0, *, specimen="A", speed=1800.0, load=0.0):
    """One of five stretches of two seconds."""
    whole = _whole(fault, specimen, speed, load)
    return replace(whole, samples=whole.samples[stretch * 2 * RATE :][: 2 * RATE], name=f"{fault} {stretch}")


def wav(samples, rate=RATE):
    content = io.BytesIO()
    wavfile.write(content, rate, np.asarray(getattr(samples, "samples", samples), dtype=np.float32))
    return content.getvalue()


def npy(samples):
    content = io.BytesIO()
    np.save(content, getattr(samples, "samples", samples))
    return content.getvalue()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def labelled(*faults):
    return {f"{fault}/a.wav": wav(recording(fault)) for fault in faults or ("healthy", "inner", "outer")}
