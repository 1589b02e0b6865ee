"""The rigs that come with the product, one row each."""

from dataclasses import replace
from pathlib import Path

from bearing_core.data.public import simulation
from bearing_core.data.public.catalogue import Rig, Sensor

TABLES = Path(__file__).parent / "tables"
GITHUB = "https://raw.githubusercontent.com"
HIT = f"{GITHUB}/hitwzc/Bearing-datasets/12e46cd1b4a40f396c2bd6e245be5bafe18b1989"

ELEVEN_CLASSES = tuple(simulation.class_name(*fault) for fault in simulation.FAULTS)
SEVEN_STATES = ("Healthy", *(f"{part} {size} mil" for part in ("Inner", "Outer", "Ball") for size in (7, 21)))
HIT_SM_CLASSES = ("Healthy", *(f"{part} {arc}°" for part in ("Inner", "Outer") for arc in (2, 5, 8)))

CWRU = Rig(
    "cwru",
    "CWRU",
    TABLES / "cwru.csv",
    ELEVEN_CLASSES,
    rate=12_000.0,
    window=2048,
    address="https://engineering.case.edu/sites/default/files/",
    credit="Recorded by the Case Western Reserve University Bearing Data Center. "
    "Grades of the envelope spectrum and known flaws are as published by Smith and Randall (2015).",
    folder="cwru",
    bearing="6205",
    unit="g",
    loads=(0.0, 1.0, 2.0, 3.0),
    load_unit="hp",
    sensors={
        "DE": Sensor("drive end", "{variable}_DE_time"),
        "FE": Sensor("fan end", "{variable}_FE_time"),
        "BA": Sensor("base plate", "{variable}_BA_time"),
    },
    grades={
        "Y1": "clearly diagnosable",
        "Y2": "diagnosable, though not in the textbook pattern",
        "P1": "probably diagnosable",
        "P2": "perhaps diagnosable",
        "N1": "not diagnosable",
    },
)
HIT_SM = Rig(
    "hit-sm",
    "HIT-SM",
    TABLES / "hit-sm.csv",
    HIT_SM_CLASSES,
    rate=51_200.0,
    window=8192,
    address=f"{HIT}/SpectraQuest%20MFS%20dataset/",
    credit="Recorded at the Harbin Institute of Technology on a SpectraQuest rig. A fault's size is its arc.",
    bearing="6205",
    speeds=(900.0, 600.0, 1200.0),
)
_ROWS = (
    CWRU,
    HIT_SM,
    Rig(
        "simulated",
        "Simulated rig",
        None,
        ELEVEN_CLASSES,
        rate=simulation.RATE,
        window=2048,
        unit="g",
        loads=simulation.LOADS,
        load_unit="hp",
        speeds=simulation.SPEEDS,
    ),
    replace(CWRU, name="cwru-published-11", title="CWRU as published, 11 classes", max_queries=40, as_published=True),
    replace(
        CWRU,
        name="cwru-published-7",
        title="CWRU as published, 7 states",
        classes=SEVEN_STATES,
        window=6000,
        max_windows=20,
        as_published=True,
    ),
)
BUILTIN = {rig.name: rig for rig in _ROWS}


def real_rigs() -> dict[str, Rig]:
    """The rigs that have files to download, each once."""
    return {name: rig for name, rig in BUILTIN.items() if rig.table and not rig.as_published}
