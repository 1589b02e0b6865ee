"""The public recordings: what each one is, where it comes from, and where it is kept."""

import csv
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from bearing_core.data.recording import Recording
from bearing_core.errors import InputError

HEALTHY = "healthy"
SENSORS = {"DE": "drive end", "FE": "fan end", "BA": "base plate"}
RIG_TITLES = {"cwru": "CWRU", "hit-sm": "HIT-SM"}
UNITS = {"cwru": "g", "simulated": "g"}  # HIT-SM's files state none
ADDRESSES = {
    "cwru": "https://engineering.case.edu/sites/default/files/",
    "hit-sm": "https://raw.githubusercontent.com/hitwzc/Bearing-datasets/"
    "12e46cd1b4a40f396c2bd6e245be5bafe18b1989/SpectraQuest%20MFS%20dataset/",
}
GRADES = {
    "Y1": "clearly diagnosable",
    "Y2": "diagnosable, though not in the textbook pattern",
    "P1": "probably diagnosable",
    "P2": "perhaps diagnosable",
    "N1": "not diagnosable",
}


def data_folder() -> Path:
    return Path(os.environ.get("BEARING_LAB_DATA") or platformdirs.user_cache_dir("bearing-lab")).expanduser()


def class_name(location: str, size: int, unit: str = " mil") -> str:
    return "Healthy" if location == HEALTHY else f"{location.capitalize()} {size}{unit}"


@dataclass(frozen=True)
class Record:
    rig: str
    name: str
    label: str
    location: str
    size: int
    rpm: float
    rate: float
    bytes: int
    sha256: str
    bearing: str = "6205"
    load: float | None = None
    variable: str = ""
    grade: str = ""
    flaw: str = ""

    @property
    def file(self) -> str:
        return f"{self.name}.mat"

    @property
    def path(self) -> Path:
        return data_folder() / self.rig / self.file

    @property
    def url(self) -> str:
        return ADDRESSES[self.rig] + self.file

    @property
    def present(self) -> bool:
        return self.path.is_file()

    def read(self, sensor: str = "DE") -> Recording:
        """One channel. Any file that holds the expected variable is accepted: users' copies are often saved anew."""
        from scipy.io import loadmat

        title = f"{RIG_TITLES[self.rig]} {self.name}"
        if not self.present:
            raise InputError(f"{title} is not downloaded yet.")
        signal, speed = f"{self.variable}_{sensor}_time", f"{self.variable}RPM"
        try:
            with self.path.open("rb") as file:
                variables = loadmat(file, variable_names=[signal, speed] if self.variable else None)
            if not self.variable:
                (signal,) = (name for name in variables if not name.startswith("__"))
            samples = np.asarray(variables.get(signal, []), dtype=np.float64).ravel()
            rpm = float(np.ravel(variables.get(speed, self.rpm))[0])
        except Exception:  # a damaged MATLAB file can raise nearly anything
            raise InputError(f"{self.file} is damaged or is not {title}: download it again.") from None
        if not len(samples):
            raise InputError(f"{self.file} holds no {SENSORS[sensor]} channel ({signal}).")
        if not np.isfinite(samples).all():
            raise InputError(f"{self.file} holds missing or infinite values: download it again.")
        return Recording(
            samples,
            self.rate,
            name=title,
            channel=SENSORS[sensor] if self.variable else "",
            unit=UNITS.get(self.rig),
            rpm=rpm,
            flaws=(self.flaw,) if self.flaw else (),
        )


def _cwru_record(row: dict[str, str]) -> Record:
    location, size = row["location"].replace("none", HEALTHY), int(row["size_mils"])
    label = class_name(location, size)
    if row["position"] not in ("", "6"):
        label += f" at {row['position']} o'clock"
    if row["faulty_end"] == "FE":
        label = f"Fan-end {label.lower()}"
    return Record(
        rig="cwru",
        name=row["record"],
        label=label,
        location=location,
        size=size,
        rpm=float(row["nominal_rpm"]),
        rate=float(row["rate_hz"]),
        bytes=int(row["bytes"]),
        sha256=row["sha256"],
        bearing="6203" if row["faulty_end"] == "FE" else "6205",
        load=float(row["load_hp"]),
        variable=row["variable"],
        grade=row["envelope_grade"],
        flaw=row["recording_flaw"],
    )


def _hit_sm_record(row: dict[str, str]) -> Record:
    location, size = row["location"].replace("none", HEALTHY), int(row["arc_degrees"])
    return Record(
        rig="hit-sm",
        name=row["file"].removesuffix(".mat"),
        label=class_name(location, size, "°"),
        location=location,
        size=size,
        rpm=float(row["rpm"]),
        rate=float(row["rate_hz"]),
        bytes=int(row["bytes"]),
        sha256=row["sha256"],
    )


@cache
def catalogue(rig: str) -> dict[str, Record]:
    """Every record of `cwru` or `hit-sm`, by name."""
    if rig not in RIG_TITLES:
        raise InputError(f"There is no catalogue {rig!r}; choose from {', '.join(RIG_TITLES)}.")
    with (Path(__file__).parent / "tables" / f"{rig}-records.csv").open(encoding="utf-8") as table:
        records = map(_cwru_record if rig == "cwru" else _hit_sm_record, csv.DictReader(table))
        return {record.name: record for record in records}
