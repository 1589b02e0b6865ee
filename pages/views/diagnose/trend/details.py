"""Under a trend's chart: the recording that was picked, and its channel over time."""

from collections.abc import Callable

import streamlit as st

from bearing_core.data.audio import as_wav
from bearing_core.diagnosis.baseline import ALARM, CHANGED, NORMAL
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.trend import Point, Trend
from bearing_core.diagnosis.trend.learning import baseline_of, is_baseline_of
from bearing_core.plots import trend as plots
from bearing_core.plots.signals import waveform_figure
from pages.common.output import Output
from pages.common.text import as_typed
from pages.uploads.visitor import this_visitor
from pages.uploads.widgets import warn
from pages.views.diagnose.build import new_class_button, show_refused_change
from pages.views.diagnose.results import ABOUT_INDICATORS

SHOWN_SECONDS = 1.0
BOXES = {NORMAL: st.success, CHANGED: st.warning, ALARM: st.warning}


def picked_recording(found: Trend, point: Point, baseline: int | KnowledgeBase, show: Output) -> None:
    assert point.deviation
    file, visitor = point.read(), this_visitor()
    BOXES.get(point.deviation.state, st.info)(f"**{point.headline}**. {as_typed(point.summary)}")
    st.caption(as_typed(point.deviation.indicators), help=ABOUT_INDICATORS)
    warn([*point.notes, *filter(None, [file.problem])])
    if not (recording := file.recording):
        return
    left, right = st.columns(2, gap="medium")
    with left:
        colour = plots.line_colours(found)[point.line]
        show.chart(waveform_figure(recording, colour, span=(0, min(recording.seconds, SHOWN_SECONDS))))
        st.audio(as_wav(recording), alt="Sound of the chosen recording")
    with right:
        if spectrum := plots.deviation_figure(point.deviation):
            show.chart(spectrum)
        if point.state == ALARM:
            base = visitor.base
            grows = base and (isinstance(baseline, KnowledgeBase) or is_baseline_of(base, found, point.line))
            new_class_button(file, point.part, None if grows else lambda: baseline_of(found, point.line))
        show_refused_change(visitor)


def over_time(found: Trend, point: Point, with_depths: Callable[[], Trend], show: Output) -> None:
    line = point.line
    st.subheader(f"Level indicators{f' of {as_typed(line)}' if line else ''}", anchor=False, help=ABOUT_INDICATORS)
    st.caption("A red line marks this channel's first alarm, and a dotted one the chosen recording.")
    figures = plots.indicator_figures(found, line, point)
    for column, figure in zip(st.columns(len(figures)), figures, strict=True):
        with column:
            show.chart(figure)
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("The spectrum over time", anchor=False)
        st.caption(plots.ABOUT_WATERFALL)
        place, relative = st.container(), st.toggle("As the change from the baseline", True, key="trend-relative")
        with place:
            show.chart(plots.waterfall_figure(found, line, point, relative=relative))
    with right:
        st.subheader("The envelope at each part's frequency", anchor=False)
        about = st.empty()
        depths = plots.depths_figure(with_depths(), line, point)
        about.caption(plots.ABOUT_DEPTHS if depths else plots.NO_DEPTHS)
        if depths:
            show.chart(depths)
    with st.expander("The states as a table"):
        show.table(found.periods)
