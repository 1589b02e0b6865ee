"""What the data set holds, and what else can be downloaded."""

import pandas as pd
import streamlit as st

from bearing_core.data.public.catalogue import GRADES, RIG_TITLES, Record
from bearing_core.data.public.catalogue import catalogue as records_of
from pages.common.data import download_button
from pages.common.frame import Lab

CREDITS = {
    "cwru": "Recorded by the Case Western Reserve University Bearing Data Center. Grades and flaws are as published by "
    "Smith and Randall (2015): " + "; ".join(f"{grade} {meaning}" for grade, meaning in GRADES.items()) + ".",
    "hit-sm": "Recorded at the Harbin Institute of Technology on a SpectraQuest rig. A fault's size is its arc.",
}
FILTERS = {"cwru": ("Part", "Load (hp)", "Rate (kHz)", "Grade"), "hit-sm": ("Part", "Speed (rpm)")}


def classes(lab: Lab) -> None:
    dataset = lab.dataset
    counts = dataset.counts
    rows = []
    for name, windows in counts.items():
        recordings = [dataset.original(source) for source in dataset.sources if source.label == name]
        rates = ", ".join(dict.fromkeys(f"{recording.rate / 1000:g}" for recording in recordings))
        rows.append((name, len(recordings), sum(recording.seconds for recording in recordings), rates, windows))
    if len(set(counts.values())) > 1:
        st.markdown(
            f"The classes are unequal, from {min(counts.values())} to {max(counts.values())} windows. "
            "Accuracy is the mean over classes, so each still counts the same."
        )
    lab.show.table(
        pd.DataFrame(rows, columns=["Class", "Recordings", "Length (s)", "Recorded at (kHz)", "Windows"]),
        caption=f"Windows share no sample, and each recording gives at most {dataset.max_windows}."
        + f" Every recording is first brought to {dataset.rate / 1000:g} kHz." * dataset.resampled,
    )


def _row(record: Record) -> dict[str, object]:
    return {
        "Record": record.name,
        "Class": record.label,
        "Part": record.location,
        "Load (hp)": record.load,
        "Speed (rpm)": record.rpm,
        "Rate (kHz)": record.rate / 1000,
        "Grade": record.grade or "none",
        "Known flaw": record.flaw,
        "Downloaded": record.present,
    }


def catalogue(lab: Lab) -> None:
    default = "hit-sm" if lab.settings.dataset == "hit-sm" else "cwru"
    rig = st.segmented_control("Rig", RIG_TITLES, default=default, required=True, format_func=RIG_TITLES.__getitem__)
    records = records_of(rig)
    table = shown = pd.DataFrame(map(_row, records.values())).dropna(axis="columns", how="all")
    for column, name in zip(st.columns(len(FILTERS[rig])), FILTERS[rig], strict=True):
        choices = sorted(set(table[name]))
        wanted = column.multiselect(
            name,
            choices,
            format_func=lambda value: str(value).removesuffix(".0"),
            placeholder="Any",
            key=f"{rig}-{name}",
        )
        shown = shown[shown[name].isin(wanted or choices)]
    st.dataframe(shown, hide_index=True)
    st.caption(f"{len(shown)} of {len(table)} records. {CREDITS[rig]}")
    download_button([records[name] for name in shown["Record"]], "Download those that are missing")
