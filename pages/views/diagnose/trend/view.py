"""The Trend view: one machine over time, against a healthy baseline."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from bearing_core.data.public.rigs import RUNS_TO_FAILURE
from bearing_core.data.user.files import UnreadFile
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.diagnosis.trend import Point, Trend, follow
from bearing_core.diagnosis.trend.examples import EXAMPLES, SIMULATED, example_trend, is_here
from bearing_core.diagnosis.trend.follow import DEFAULT_BASELINE, snapshots_of
from bearing_core.diagnosis.trend.parts import with_depths
from bearing_core.diagnosis.trend.snapshots import Progress
from bearing_core.errors import InputError
from bearing_core.memo import SHARED
from bearing_core.plots.trend import ABOUT_DISTANCE, distance_figure
from bearing_core.report.html import trend_report
from bearing_core.tables import to_csv
from bearing_core.wording import counted
from pages.common.downloads import download_button
from pages.common.output import Output
from pages.common.text import as_typed
from pages.uploads.batch import MAX_UPLOADS, Batch
from pages.uploads.details import file_table, machine_inputs, signal_inputs
from pages.uploads.visitor import this_visitor
from pages.uploads.widgets import batch_uploader, remove_buttons, warn
from pages.views.diagnose.trend.details import over_time, picked_recording

KEY, PICKED = "trend", "trend-picked"
OWN = "Your files"
RUNS = {title: name for name, title in EXAMPLES.items()} | {OWN: ""}


def trend() -> None:
    visitor = this_visitor()
    batch = visitor.batches[KEY]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = OWN if batch.uploads else next(title for title, name in RUNS.items() if is_here(name))
        chosen = st.session_state.setdefault("run-at-first", first)  # a default that moved would move the choice
        run = RUNS[
            st.segmented_control("Recordings", RUNS, default=chosen, required=True, key="run", bind="query-params")
        ]
        baseline = _baseline(None if run else visitor.base)
        st.space("stretch")
        downloads = st.container(horizontal=True, width="content")
    if run and not is_here(run):
        rig = RUNS_TO_FAILURE[run]
        st.info(f"These recordings are not on this computer yet. {rig.credit}", icon=":material/cloud_off:")
        download_button(list(rig.records.values()), "Download them")
        return

    files, results = st.container(), st.container()
    found, problem = None, None
    remember = partial(_remembered, _example_key(run, baseline)) if run else partial(_kept, batch, baseline)
    try:
        if run or batch.uploads:
            make = partial(example_trend, run, baseline) if run else partial(_follow, batch, baseline)
            found = remember(None, lambda progress: make(progress=progress))
    except InputError as error:
        problem = str(error)
    if not run:
        with files.expander(
            f"Your {counted(len(batch.uploads), 'file')}" if batch.uploads else OWN, expanded=not found
        ):
            _own_files(batch)
    with results:
        if problem:
            st.info(as_typed(problem), icon=":material/help:")
        if found:
            with downloads:
                _downloads(found)
            show = Output(found.simulated, facts={"dataset": f"trend {run}".strip()})
            picked = _overview(found, run, show)
            show.facts["sensor"] = picked.line
            picked_recording(found, picked, baseline, show)
            over_time(found, picked, lambda: remember(picked.line, partial(with_depths, found, picked.line)), show)
            st.caption(as_typed(" ".join(found.notes)))


def _baseline(base: KnowledgeBase | None) -> int | KnowledgeBase:
    count_place = st.container(width=190)
    use = bool(base and base.healthy_shots) and st.toggle(
        "Use the knowledge base instead", key="trend-use-base", persist_state="session"
    )
    count = count_place.number_input(
        "Files in the baseline",
        1,
        MAX_UPLOADS,
        DEFAULT_BASELINE,
        key="trend-baseline",
        persist_state="session",
        disabled=use,
        help="How many of the earliest recordings are known to be healthy. The limits follow from their scatter.",
    )
    return base if base and use else count


Make = Callable[[Progress], Trend]


def _with_progress(make: Make) -> Trend:
    status = st.empty()

    def progress(doing: str, done: int, total: int) -> None:
        if done % 5 == 0:
            status.progress(done / total, f"{doing}: {done:,} of {counted(total, 'file')}")

    try:
        return make(progress)
    finally:
        status.empty()


def _example_key(run: str, baseline: object) -> tuple[object, ...]:
    records = () if run == SIMULATED else RUNS_TO_FAILURE[run].records.values()
    return KEY, run, baseline, *(record.version for record in records)


def _remembered(key: tuple[object, ...], line: str | None, make: Make) -> Trend:
    return SHARED.get((*key, line), partial(_with_progress, make))


def example(run: str) -> Trend:
    """A built-in run with the usual baseline, computed once for all visitors."""
    key = _example_key(run, DEFAULT_BASELINE)
    return _remembered(key, None, lambda progress: example_trend(run, progress=progress))


def _kept(batch: Batch, baseline: int | KnowledgeBase, line: str | None, make: Make) -> Trend:
    """With the visitor's own files, and only as long as those stay as they are."""
    asked = batch.said(with_classes=False), batch.for_all()[0], baseline
    if batch.results.get("asked") != asked:
        batch.results = {"asked": asked}
    results = batch.results
    if ("trend", line) not in results:
        results["trend", line] = _with_progress(make)
    return results["trend", line]


def _follow(batch: Batch, baseline: int | KnowledgeBase, *, progress: Progress) -> Trend:
    with this_visitor().lock:
        said, (defaults, _) = batch.said(with_classes=False), batch.for_all()
        files = [
            UnreadFile(name, partial(getattr, upload, "contents"), said[name][0], defaults, said[name][1])
            for name, upload in batch.uploads.items()
        ]
    return follow(snapshots_of(files, baseline), baseline, progress=progress)


def _own_files(batch: Batch) -> None:
    batch_uploader("One machine's recordings, or a zip of them. Their names or contents give the order.", KEY)
    if not batch.uploads:
        return
    with st.container(horizontal=True):
        signal_inputs(KEY, batch)
        machine_inputs(KEY, batch)
    if st.toggle("Speed, load and more for single files", key="trend-table"):
        file_table(KEY, batch, this_visitor().files(batch), ("rate", "rpm", "load", "bearing", "channel", "unit"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        remove_buttons(KEY, batch, st.selectbox("File", batch.uploads, width=320))


def _downloads(found: Trend) -> None:
    stem = "trend" + ("-simulated" if found.simulated else "")
    options: dict[str, Any] = {"on_click": "ignore", "icon": ":material/download:"}
    st.download_button("Report", lambda: trend_report(with_depths(found)), f"{stem}.html", "text/html", **options)
    st.download_button(
        "CSV", lambda: to_csv(with_depths(found).table).encode("utf-8-sig"), f"{stem}.csv", "text/csv", **options
    )
    st.download_button("JSON", found.to_json, f"{stem}.json", "application/json", **options)


def _overview(found: Trend, run: str, show: Output) -> Point:
    """The chart, and the choice of one recording."""
    lines, first = list(found.lines.values()), found.first_alarm()
    line_key, file_key = f"{PICKED}-line-{run}", f"{PICKED}-file-{run}"
    line = st.session_state.get(line_key)
    line = line if line in found.lines else (first or lines[0][-1]).line
    points = {point.file: point for point in found.lines[line]}
    picked = points.get(st.session_state.get(file_key, "")) or found.first_alarm(line) or found.lines[line][-1]
    st.session_state.update({line_key: line, file_key: picked.file})

    def pick(selection: Any) -> None:
        for mark in selection["points"][:1]:
            point = lines[mark["curve_number"]][mark["point_index"]]
            st.session_state.update({line_key: point.line, file_key: point.file})

    outcome = found.summary(first.line if first else line) if first or len(lines) == 1 else "No channel is in alarm."
    st.markdown(f"How far each recording lies from the healthy baseline. **{as_typed(outcome)}**")
    show.chart(distance_figure(found, picked), on_select=pick)
    st.caption(f"{ABOUT_DISTANCE} Click a point to see and hear it.")
    st.caption(as_typed(" ".join(filter(None, [found.order, found.baseline, found.caution]))))
    warn(found.problems, heading="Not judged")
    with st.container(horizontal=True):
        if len(lines) > 1:
            st.selectbox("Channel", found.lines, key=line_key, width=220)
        st.selectbox("Recording", points, key=file_key, width=360)
    return picked
