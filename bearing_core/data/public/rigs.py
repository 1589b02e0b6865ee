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
ADI_CLASSES = ("Healthy", *(f"{part} {size}" for part in ("Inner", "Ball", "Outer") for size in ("light", "heavy")))
FAN_END_CLASSES = ("Healthy", *(f"{part} {size} mil" for part in ("Inner", "Ball", "Outer") for size in (7, 14, 21)))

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
        "adi",
        "ADI",
        TABLES / "adi.csv",
        ADI_CLASSES,
        rate=20_000.0,
        window=4096,
        address=f"{GITHUB}/analogdevicesinc/CbM-Datasets/805b33c0a05a8571873ad550bf834a7caa684ce7/"
        "SampleMotorDataLimerick/SpectraQuest_Rig_Data_Voyager_3/Data_ADXL356C/",
        credit="Recorded by Analog Devices in Limerick, on a SpectraQuest rig with a MEMS sensor. No licence is "
        "stated. The bearing's geometry is not published, and was inferred from the envelope spectra.",
        suffix=".Wfm.csv",
        bearing="elements=8, element_diameter=0.3125, pitch_diameter=1.318",
        loads=(0.0, 11.0),
        load_unit="lb",
        speeds=(1800.0, 600.0, 1200.0, 2400.0, 3000.0),
        sensors={axis: Sensor(f"{axis} axis", f"column {number}") for number, axis in enumerate("xyz", 2)},
    ),
    replace(
        CWRU,
        name="cwru-fan",
        title="CWRU fan end",
        table=TABLES / "cwru-fan.csv",
        classes=FAN_END_CLASSES,
        credit="Recorded by the Case Western Reserve University Bearing Data Center. Known flaws are as published by "
        "Smith and Randall (2015). Outer-race faults lie at 3 o'clock, except that of record 315, at 6.",
        bearing="6203",
        sensors={code: CWRU.sensors[code] for code in ("FE", "DE", "BA")},
        grades={},
    ),
    replace(
        HIT_SM,
        name="hit-self-built",
        title="HIT self-built",
        table=TABLES / "hit-self-built.csv",
        address=f"{HIT}/Self-built%20dataset/",
        credit="Recorded at the Harbin Institute of Technology on a rig of its own. A fault's size is its arc. "
        "The bearing is not stated, and its envelope spectra fit a 6205.",
    ),
    Rig(
        "uestc",
        "UESTC",
        TABLES / "uestc.csv",
        ("Healthy", "Inner", "Ball", "Outer"),
        rate=20_000.0,
        window=4096,
        address=f"{GITHUB}/ChangLiu2024/UESTC-Bearing-Dataset/782c6ddddcd63e0ef97019dbfeec9887e36bca1e/Data/",
        credit="Recorded at the University of Electronic Science and Technology of China, and open for research: "
        "cite Liu et al., doi 10.1109/JSEN.2025.3635217. Speeds are nominal, and up to 6 % off.",
        speeds=(1200.0, 800.0, 1000.0, 1400.0),
        spread=True,
    ),
    Rig(
        "ims",
        "IMS run to failure",
        TABLES / "ims.csv",
        ("Healthy", "Unclear", "Outer"),
        rate=20_480.0,  # published as 20 kHz, but the spectral lines fit this
        window=4096,
        address=f"{GITHUB}/RicardoPSLopes/IMS-DATASET/24d07ee057edac93866aef41e369539dce303da0/data/",
        credit="Every twelfth snapshot of test 2 by Lee, Qiu, Yu, Lin and Rexnord Technical Services at IMS, "
        "University of Cincinnati, from NASA's Prognostics Data Repository. The publishers say only that bearing 1 "
        "ends with an outer-race failure; its state at each snapshot is model-labelled from the signals.",
        suffix=".txt",
        bearing="elements=16, element_diameter=0.331, pitch_diameter=2.815, contact_angle=15.17",
        sensors={number: Sensor(f"bearing {number}", f"column {number}") for number in "1234"},
        run_to_failure=True,
    ),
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
BUILTIN = {rig.name: rig for rig in _ROWS if not rig.run_to_failure}
RUNS_TO_FAILURE = {rig.name: rig for rig in _ROWS if rig.run_to_failure}


def real_rigs() -> dict[str, Rig]:
    """The rigs that have files to download, each once."""
    return {name: rig for name, rig in (BUILTIN | RUNS_TO_FAILURE).items() if rig.table and not rig.as_published}
