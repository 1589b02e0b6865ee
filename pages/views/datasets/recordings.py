"""Two recordings side by side, on shared axes. At first they are a healthy one and a faulty one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bearing_core.data.audio import as_wav
from bearing_core.data.dataset import Source
from bearing_core.data.public.catalogue import Record
from bearing_core.data.public.recordings import record_source, whole_recordings
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.data.recording import Recording
from bearing_core.diagnosis.locate import FaultEvidence, locate_fault
from bearing_core.errors import InputError
from bearing_core.plots.envelope import envelope_figure
from bearing_core.plots.signals import share_scale, spectrogram_figure, spectrum_figure, waveform_figure
from bearing_core.plots.style import class_colours
from pages.common.downloads import download_button
from pages.common.frame import Lab
from pages.common.state import bound
from pages.common.text import as_typed

CLOSE_UP_SECONDS, STEP_SECONDS = 0.1, 0.001


@dataclass(frozen=True)
class Offer:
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


@dataclass(frozen=True)
class Side:
    """A recording that could be read, with its places on the page."""

    source: Source
    recording: Recording
    colour: str
    chart: DeltaGenerator
    below: DeltaGenerator


def close_up(lab: Lab) -> None:
    st.markdown(
        "A pit in a race, one of the two rings that the balls roll between, shows as impacts at even gaps, "
        "which a healthy bearing lacks."
    )
    _zoomable(lab, _sides(lab), "close-up", CLOSE_UP_SECONDS)


def waveform(lab: Lab) -> None:
    st.markdown("These are the whole recordings, with a stripe for each window; drag across a chart to zoom in.")
    _zoomable(lab, _sides(lab), "waveform", None)


def spectrum(lab: Lab) -> None:
    st.markdown(
        "A spectrum shows the power at each frequency, in decibels (10 dB more is ten times the power), "
        "and its humps are the resonances at which the machine rings."
    )
    sides = _sides(lab)
    _draw(lab, sides, lambda side: spectrum_figure(side.recording, side.colour, _highest_shared(sides)))


def spectrogram(lab: Lab) -> None:
    st.markdown("A spectrogram is the spectrum over time: brighter is stronger, and vertical streaks are impacts.")
    sides = _sides(lab)
    _draw(lab, sides, lambda side: spectrogram_figure(side.recording, _highest_shared(sides)))


def envelope(lab: Lab) -> None:
    st.markdown(
        "The envelope is the outline of the signal's peaks, and its spectrum shows how often the impacts repeat: a "
        "damaged part gives peaks at its own marked frequency and at whole multiples of it, called harmonics."
    )

    def figure(side: Side) -> go.Figure:
        evidence = _evidence(lab, side)
        side.below.markdown(f"**Read with no examples at all.** {as_typed(evidence.summary)}")
        return envelope_figure(evidence)

    _draw(lab, _sides(lab), figure)


VIEWS = {
    "Close-up": close_up,
    "Waveform": waveform,
    "Spectrum": spectrum,
    "Spectrogram": spectrogram,
    "Envelope spectrum": envelope,
}


def _on_offer(lab: Lab) -> dict[str, Offer]:
    """The data set's recordings first, then all else that is here from the same rig."""
    offers = {source.name: Offer(source) for source in (*lab.dataset.sources, *lab.dataset.related)}
    if rig := BUILTIN.get(lab.settings.dataset):
        for record in whole_recordings(rig.records.values()):
            if record.present:
                source = record_source(record, lab.settings.sensor or next(iter(rig.sensors), None))
                offers[source.name] = Offer(source, record)
    return offers


def _sides(lab: Lab) -> list[Side]:
    """Draws all but the charts. A recording that cannot be read says so, and leaves the other alone."""
    offers, sources, settings = _on_offer(lab), lab.dataset.sources, lab.settings
    titles = {name: offer.title for name, offer in offers.items()} | {"": "No second recording"}
    healthy = next((source for source in sources if source.part.casefold() == "healthy"), sources[0])
    faulty = next(source for source in sources if source.label != healthy.label)
    first = settings.recording if settings.recording in offers else healthy.name
    second = settings.beside if settings.beside in titles else faulty.name
    pick = partial(st.selectbox, format_func=titles.__getitem__, label_visibility="collapsed")
    columns = st.columns(2)
    with columns[0]:
        pick("Recording", offers, **bound("recording", first))
    with columns[1]:
        pick("Beside it", ["", *offers], **bound("beside", second))
    # Alone, a recording gets the whole width.
    places = zip(columns, (first, second), strict=True) if second else [(st.container(), first)]
    sides = []
    for number, (place, name) in enumerate(places):
        with place:
            offer = offers[name]
            try:
                sides.append(_side(lab, offer))
            except InputError as error:
                st.info(as_typed(error))
            if offer.record:
                download_button(offer.record.pieces, "Download what is missing or damaged", key=f"mend-{number}")
    return sides


def _side(lab: Lab, offer: Offer) -> Side:
    source = offer.source
    recording = lab.dataset.original(source)
    colour = class_colours(list(dict.fromkeys([*lab.dataset.classes, source.label])))[source.label]
    chart = st.container()
    sound = lab.dataset.memo.get(("sound", source.content), lambda: as_wav(recording))
    st.audio(sound, alt=f"Sound of {offer.title}")
    below = st.container()
    st.caption(as_typed(" ".join(_facts(offer, recording))))
    return Side(source, recording, colour, chart, below)


def _draw(lab: Lab, sides: Sequence[Side], figure: Callable[[Side], go.Figure], **options: Any) -> None:
    drawn = []
    for side in sides:
        try:
            drawn.append((side.chart, figure(side)))
        except InputError as error:
            side.chart.info(as_typed(error))
    share_scale([each for _, each in drawn])
    for place, each in drawn:
        with place:
            lab.show.chart(each, **options)


def _zoomable(lab: Lab, sides: Sequence[Side], view: str, seconds: float | None) -> None:
    """Zooming is done here and not in the browser, which is sent only the outline of a long stretch."""
    if not sides:
        return
    longest = max(round(max(side.recording.seconds for side in sides), 3), STEP_SECONDS)
    key, usual = f"span-{view}-{longest}", (0.0, min(seconds or longest, longest))
    st.session_state.setdefault(key, usual)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        start, end = st.slider("Stretch shown", 0.0, longest, usual, STEP_SECONDS, "%.3f s", key=key)
        st.button("Reset the zoom", on_click=st.session_state.update, args=({key: usual},))

    def zoom(selection: Any) -> None:
        for box in selection["box"]:
            st.session_state[key] = tuple(sorted(min(max(round(edge, 3), 0.0), longest) for edge in box["x"]))

    def figure(side: Side) -> go.Figure:
        windows = lab.dataset.spans(side.source) if not seconds and side.source in lab.dataset.sources else []
        span = (start, max(end, start + STEP_SECONDS))
        return waveform_figure(side.recording, side.colour, span=span, windows=windows, selectable=True)

    _draw(lab, sides, figure, on_select=zoom)


def _highest_shared(sides: Sequence[Side]) -> float:
    return min(side.recording.rate for side in sides) / 2


def _evidence(lab: Lab, side: Side) -> FaultEvidence:
    rpm, orders, recording = side.source.rpm, side.source.orders, side.recording
    if not rpm or not orders:
        raise InputError("The fault frequencies need this recording's shaft speed and bearing, which are not stated.")
    return lab.dataset.memo.get(
        ("evidence", side.source), lambda: locate_fault(recording.samples, rate=recording.rate, rpm=rpm, orders=orders)
    )


def _facts(offer: Offer, recording: Recording) -> list[str]:
    rpm = recording.rpm or offer.source.rpm
    facts = [f"{recording.seconds:.1f} s at {recording.rate / 1000:g} kHz" + (f", {rpm:,.0f} rpm." if rpm else ".")]
    if recording.channel:
        facts.append(f"Sensor: {recording.channel}.")
    facts.append("Every sound is played at the same peak level.")
    if offer.record and offer.record.grade in offer.record.rig.grades:
        grade = offer.record.grade
        facts.append(f"The published grade of its envelope spectrum is {grade}: {offer.record.rig.grades[grade]}.")
    if recording.flaws:
        facts.append(f"Known flaws: {'; '.join(flaw.rstrip('.') for flaw in recording.flaws)}.")
    return facts
