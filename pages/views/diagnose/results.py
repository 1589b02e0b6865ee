"""Diagnoses on a page: the batch as a table, and one file in full."""

from collections.abc import Sequence

import streamlit as st

from bearing_core.diagnosis.files import FileDiagnosis, as_json, full_table, short_table
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.verdict import Verdict
from bearing_core.plots.diagnosis import votes_figure
from bearing_core.plots.envelope import envelope_figure
from bearing_core.plots.fingerprint import why_caption, why_figure
from bearing_core.plots.style import class_colours
from bearing_core.plots.trend import deviation_figure
from bearing_core.report.html import html_report
from pages.common.output import SIMULATED, Output
from pages.common.text import as_typed
from pages.uploads.widgets import warn

ABOUT_INDICATORS = (
    "RMS is the usual size of the vibration and peak the largest. The crest factor is peak over RMS. Kurtosis is 3 for "
    "plain noise and more with impacts. Velocity RMS is taken from 10 to 1,000 Hz, and needs the recording's unit."
)
LONG_TABLE = 12  # rows; a longer one scrolls


def show_findings(findings: Sequence[FileDiagnosis], base: KnowledgeBase | None, *, key: str) -> int:
    """Gives the position of the finding that is shown in full."""
    show = Output(bool(base and base.simulated), class_colours(base.classes) if base else {})
    show.facts["method"] = "envelope" if not base else "baseline" if base.is_baseline else base.method
    names = [finding.name for finding in findings]
    if len(findings) > 1:
        with st.container(height=440 if len(findings) > LONG_TABLE else "content", border=False):
            show.table(short_table(findings))
        warn([_named_problem(finding) for finding in findings if finding.problem and not finding.answerable])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Recording", names, key=f"{key}-shown", persist_state="session")
        stem = "diagnosis" + ("-simulated" if show.simulated else "")
        download: dict = {"on_click": "ignore", "icon": ":material/download:"}
        st.download_button("Report", lambda: html_report(findings, base), f"{stem}.html", "text/html", **download)
        show.csv(full_table(findings), "diagnosis", "CSV")
        st.download_button("JSON", lambda: as_json(findings), f"{stem}.json", "application/json", **download)
    finding = findings[names.index(name)]
    show.facts |= {"dataset": name.rpartition("/")[2], "sensor": finding.channel or ""}  # they name a saved chart
    _in_full(finding, show)
    return names.index(name)


def _named_problem(finding: FileDiagnosis) -> str:
    problem = str(finding.problem)
    return problem if finding.name in problem else f"{finding.name}: {problem}"


def _in_full(finding: FileDiagnosis, show: Output) -> None:
    if finding.problem and not finding.answerable:  # a question is asked once, above
        warn([finding.problem])
    if verdict := finding.verdict:
        _answer(verdict)
        st.caption(as_typed(verdict.indicators), help=ABOUT_INDICATORS)
        _evidence(verdict, show)
    for note in finding.notes:
        st.markdown(f":material/info: {as_typed(note)}")
    if finding.facts:
        st.caption(f"Read as {as_typed(finding.facts)}")


def _answer(verdict: Verdict) -> None:
    box = st.warning if verdict.is_worrying else st.success if verdict.part else st.info
    headline = verdict.answer.headline
    rest = as_typed(verdict.summary.removeprefix(headline))
    badge = f":orange-badge[{SIMULATED}] " if verdict.simulated else ""
    box(f"{badge}**{as_typed(headline)}**{' ' if verdict.answer.sureness else ''}{rest}")


def _evidence(verdict: Verdict, show: Output) -> None:
    spectrum = deviation_figure(verdict.deviation) if verdict.deviation else None
    left, right = st.columns(2, gap="medium") if verdict.why or spectrum else (st.container(), st.container())
    if spectrum:
        with left:
            st.subheader("Against the baseline", anchor=False)
            show.chart(spectrum)
    if verdict.why:
        with left:
            st.subheader("Against the knowledge base", anchor=False)
            grades = (f"{as_typed(name)} {grade:.2f}" for name, grade in list(verdict.grades.items())[:3])
            st.caption(f"Grades: {' · '.join(grades)}")
            show.chart(why_figure(verdict.why, show.colours))
            st.caption(why_caption(verdict.why))
    with right:
        if verdict.evidence:
            st.subheader("The envelope by itself", anchor=False)
            if verdict.why or verdict.deviation:
                st.caption(verdict.evidence.summary)
            show.chart(envelope_figure(verdict.evidence))
        if verdict.windows:
            st.subheader("Window by window", anchor=False)
            show.chart(votes_figure(verdict.windows, show.colours))
