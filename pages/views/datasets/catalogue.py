"""What the data set holds, and what else can be downloaded."""

import pandas as pd
import streamlit as st

from bearing_core.data.public.catalogue import Record
from bearing_core.data.public.recordings import to_download
from bearing_core.data.public.rigs import real_rigs
from pages.common.downloads import download_button
from pages.common.frame import Lab


def classes(lab: Lab) -> None:
    dataset = lab.dataset
    counts = dataset.counts
    rows = []
    for name, windows in counts.items():
        recordings = [dataset.original(source) for source in dataset.sources if source.label == name]
        rates = ", ".join(dict.fromkeys(f"{recording.rate / 1000:g}" for recording in recordings))
        rows.append((name, len(recordings), sum(recording.seconds for recording in recordings), rates, windows))
    st.markdown("Each class is one state of the bearing, and its recordings are cut into short windows.")
    caption = f"Windows share no sample, and each recording gives at most {dataset.max_windows}."
    if dataset.resampled:
        caption += f" Every recording is first brought to {dataset.rate / 1000:g} kHz."
    if len(set(counts.values())) > 1:
        caption += " Accuracy is the mean over classes, so a class with fewer windows counts the same."
    if any(name.endswith(" mil") for name in counts):
        caption += " A mil is a thousandth of an inch: the width of the pit."
    lab.show.table(
        pd.DataFrame(rows, columns=["Class", "Recordings", "Length (s)", "Recorded at (kHz)", "Windows"]),
        caption=caption,
    )


def _row(record: Record) -> dict[str, object]:
    return {
        "Record": record.name,
        "Class": record.label,
        "Part": record.part or "unknown",
        f"Load ({record.rig.load_unit})": record.load,
        "Speed (rpm)": record.rpm,
        "Rate (kHz)": record.rate / 1000,
        "Grade": (record.grade or "none") if record.rig.grades else None,
        "Known flaw": record.flaw or None,
        "Downloaded": not to_download([record]),
    }


def catalogue(lab: Lab) -> None:
    rigs = real_rigs()
    default = lab.settings.dataset if lab.settings.dataset in rigs else next(iter(rigs))
    st.markdown("These are all the public recordings of a test rig, with those that are on this computer ticked.")
    row = st.container(horizontal=True)
    rig = rigs[row.selectbox("Rig", rigs, list(rigs).index(default), lambda name: rigs[name].title, width=240)]
    with st.spinner("Checking the files"):
        table = shown = pd.DataFrame(map(_row, rig.records.values())).dropna(axis="columns", how="all")
    filters = [name for name in table.columns[2:-1] if name != "Known flaw" and table[name].nunique() > 1]
    for name in filters:
        choices = sorted(set(table[name]))
        wanted = row.multiselect(
            name,
            choices,
            format_func=lambda value: str(value).removesuffix(".0"),
            placeholder="Any",
            key=f"{rig.name}-{name}",
        )
        shown = shown[shown[name].isin(wanted or choices)]
    st.dataframe(shown, hide_index=True, placeholder="", height=min(350, 38 + 35 * len(shown)))
    download_button([rig.records[name] for name in shown["Record"]], "Download those that are missing or damaged")
    grades = "".join(f" {grade}: {meaning}." for grade, meaning in rig.grades.items())
    st.caption(f"{len(shown)} of {len(table)} records. {rig.credit}{grades}")
