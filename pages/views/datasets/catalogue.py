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
    rig = rigs[st.segmented_control("Rig", rigs, default=default, required=True, format_func=lambda n: rigs[n].title)]
    with st.spinner("Checking the files"):
        table = shown = pd.DataFrame(map(_row, rig.records.values())).dropna(axis="columns", how="all")
    filters = [name for name in table.columns[2:-1] if name != "Known flaw" and table[name].nunique() > 1]
    for column, name in zip(st.columns(len(filters) or 1), filters, strict=False):
        choices = sorted(set(table[name]))
        wanted = column.multiselect(
            name,
            choices,
            format_func=lambda value: str(value).removesuffix(".0"),
            placeholder="Any",
            key=f"{rig.name}-{name}",
        )
        shown = shown[shown[name].isin(wanted or choices)]
    download_button([rig.records[name] for name in shown["Record"]], "Download those that are missing or damaged")
    st.dataframe(shown, hide_index=True, placeholder="")
    grades = "".join(f" {grade}: {meaning}." for grade, meaning in rig.grades.items())
    st.caption(f"{len(shown)} of {len(table)} records. {rig.credit}{grades}")
