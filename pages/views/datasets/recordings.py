"""One recording, or two side by side."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from bearing_core.data.audio import as_wav
from bearing_core.data.dataset import Source
from bearing_core.data.public.builtin import unreadable
from bearing_core.data.public.catalogue import Record
from bearing_core.data.public.recordings import record_source, whole_recordings
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.recording import Recording
from bearing_core.diagnosis.locate import locate_fault
from bearing_core.errors import InputError
from bearing_core.plots.envelope import envelope_figure
from bearing_core.plots.signals import spectrogram_figure, spectrum_figure, waveform_figure
from bearing_core.plots.style import class_colours
from pages.common.downloads import download_button
from pages.common.frame import Lab
from pages.common.pickers import kept
from pages.common.text import as_typed

VIEWS = {
    "Waveform": "The stripes are the windows that the data set cuts from this recording.",
    "Close-up": "The first tenth of a second. Look for impacts at even gaps, each dying away as the housing rings.",
    "Spectrum": "The humps are the resonances that the impacts excite: a fingerprint of this bearing on this rig.",
    "Spectrogram": "The spectrum over time. Vertical streaks are impacts; a steady picture means steady running.",
    "Envelope spectrum": "How often the impacts repeat. Peaks on one part's marked frequencies point to that part.",
}
CLOSE_UP_SECONDS = 0.1


@dataclass(frozen=True)
class ShownRecording:
    source: Source
    record: Record | None = None

    @property
    def title(self) -> str:
        if not self.record:
            return f"{self.source.label} · {self.source.name}"
        record = self.record
        load = "" if record.load is None else f"{record.load:g} {record.rig.load_unit}, "
        condition = f"{load}{record.rpm:,.0f} rpm"
        return f"{record.label} · {condition} · record {record.piece_of or record.name}"


def _on_offer(lab: Lab) -> dict[str, ShownRecording]:
    """The data set's recordings first, then all else that is here from the same rig."""
    entries = {source.name: ShownRecording(source) for source in (*lab.dataset.sources, *lab.dataset.related)}
    if rig := BUILTIN.get(lab.settings.dataset):
        for record in whole_recordings(rig.records.values()):
            if record.present:
                source = record_source(record, lab.settings.sensor or next(iter(rig.sensors), None))
                entries[source.name] = ShownRecording(source, record)
    return {entry.title: entry for entry in entries.values()}


def recordings(lab: Lab) -> None:
    entries = _on_offer(lab)
    titles = list(entries)
    left, right = st.columns(2)
    # Another load, speed or set of classes starts on a recording of its own.
    if st.session_state.setdefault("recordings-of", lab.dataset.key) != lab.dataset.key:
        st.session_state.update({"recordings-of": lab.dataset.key, "recording": titles[1], "beside": None})
    first = left.selectbox("Recording", titles, **kept("recording", titles, titles[1]))
    second = right.selectbox(
        "Beside it", titles, index=None, placeholder="Choose a second recording", **kept("beside", titles, None)
    )
    view = st.segmented_control(
        "View", VIEWS, required=True, label_visibility="collapsed", **kept("recording-view", VIEWS, "Waveform")
    )
    st.caption(VIEWS[view])
    chosen = [entries[title] for title in (first, second) if title]
    for side, (column, entry) in enumerate(zip(st.columns(len(chosen)), chosen, strict=True)):
        with column:
            try:
                _show(lab, entry, view, side, chosen)
            except InputError as error:
                st.info(as_typed(error))
            if entry.record:
                download_button(entry.record.pieces, "Download what is missing or damaged", key=f"mend-{side}")


def _is_unreadable(entry: ShownRecording) -> bool:
    return bool(entry.record and unreadable(entry.source))


def _show(lab: Lab, entry: ShownRecording, view: str, side: int, chosen: list[ShownRecording]) -> None:
    source, dataset = entry.source, lab.dataset
    recording = dataset.original(source)
    colour = class_colours(list(dict.fromkeys([*dataset.classes, source.label])))[source.label]
    if view in ("Waveform", "Close-up"):
        spans = dataset.spans(source) if view == "Waveform" and source in dataset.sources else []
        span = (0, CLOSE_UP_SECONDS) if view == "Close-up" else None
        figure = waveform_figure(recording, colour, span=span, windows=spans)
        if len(chosen) > 1:  # on one scale, so that the louder looks louder
            both = [dataset.original(each.source).samples for each in chosen if not _is_unreadable(each)]
            figure.layout["yaxis"]["range"] = [min(map(np.min, both)), max(map(np.max, both))]
        lab.show.chart(figure)
    elif view == "Spectrum":
        lab.show.chart(spectrum_figure(recording, colour))
    elif view == "Spectrogram":
        lab.show.chart(spectrogram_figure(recording))
    else:
        _envelope(lab, source, recording)
    st.caption(as_typed(" ".join(_facts(entry, recording))))
    if st.toggle("Listen", key=f"listen-{side}", help="Scaled to one peak level, so loudness says nothing here."):
        st.audio(as_wav(recording), alt=f"Sound of the {('first', 'second')[side]} recording")


def _envelope(lab: Lab, source: Source, recording: Recording) -> None:
    rpm, orders = source.rpm, source.orders
    if not rpm or not orders:
        raise InputError("The fault frequencies need this recording's shaft speed and bearing: add them to its table.")
    evidence = lab.dataset.memo.get(
        ("evidence", source), lambda: locate_fault(recording.samples, rate=recording.rate, rpm=rpm, orders=orders)
    )
    lab.show.chart(envelope_figure(evidence))
    st.markdown(f"**Read with no examples at all.** {as_typed(evidence.summary)}")


def _facts(entry: ShownRecording, recording: Recording) -> list[str]:
    rpm = recording.rpm or entry.source.rpm
    facts = [f"{recording.seconds:.1f} s at {recording.rate / 1000:g} kHz" + (f", {rpm:,.0f} rpm." if rpm else ".")]
    if recording.channel:
        facts.append(f"Sensor: {recording.channel}.")
    if entry.record and entry.record.grade in entry.record.rig.grades:
        grade = entry.record.grade
        facts.append(f"The published grade of its envelope spectrum is {grade}: {entry.record.rig.grades[grade]}.")
    if recording.flaws:
        facts.append(f"Known flaws: {'; '.join(flaw.rstrip('.') for flaw in recording.flaws)}.")
    return facts
