"""The benchmark on a page. It reads the cells that `bearing-lab benchmark` has kept, and writes nothing to disk."""

import shlex
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
import streamlit as st

from bearing_core.data.public.rigs import real_rigs
from bearing_core.errors import InputError
from bearing_core.evaluation.benchmark import Benchmark
from bearing_core.evaluation.benchmark.cells import DEFAULT_TESTS, TESTS, Cell, plan
from bearing_core.evaluation.benchmark.run import DEFAULT_METHODS
from bearing_core.evaluation.benchmark.setting import ALL, Rules, gather
from bearing_core.evaluation.benchmark.sheets import (
    Sheet,
    left_out_sheet,
    method_titles,
    recording_sheets,
    standings,
    window_protocol,
)
from bearing_core.evaluation.benchmark.store import Store
from bearing_core.evaluation.benchmark.windows import Scores, Steps
from bearing_core.models import METHODS, Method, own_methods
from bearing_core.plots.benchmark import benchmark_figure
from bearing_core.plugins import FILES
from bearing_core.report.benchmark import FORMATS
from bearing_core.wording import counted
from pages.common import controls, state
from pages.common.data import dataset_for, offered
from pages.common.downloads import download_button
from pages.common.output import Output
from pages.common.settings import FOLDER, MAX_METHODS, OWN
from pages.common.text import as_typed
from pages.common.work import work_through

SHOTS, WAYS = (1, 2, 3, 5, 10), (2, 3, 4, 5)
PREVIEW_DRAWS = 2  # of every cell first, so that the whole picture is there soon
WINDOW_TESTS = [name for name in DEFAULT_TESTS if TESTS[name].of_windows]
RECORDING_TESTS = [name for name in DEFAULT_TESTS if not TESTS[name].of_windows]


class _Queue:
    """One method's cells. A finished cell is remembered with its data, so a visitor's own stay with the visitor."""

    def __init__(self, cells: Sequence[Cell], into: dict[Cell, Scores]) -> None:
        self.into, self.spent = into, 0.0
        self.waiting: list[tuple[Cell, Cell, Steps]] = []  # the cell that is shown, and the one that is scored for it
        store, previews = Store(), []
        for cell in reversed(cells):
            if ("benchmark", cell.key) in cell.memo:
                into[cell] = cell.memo.get(("benchmark", cell.key), cell.scores)
            elif kept := store.get(cell):
                into[cell] = cell.memo.get(("benchmark", cell.key), kept.copy)
            else:
                self.waiting.append((cell, cell, cell.steps()))
                if TESTS[cell.test].of_windows and cell.rules.draws > PREVIEW_DRAWS:
                    preview = replace(cell, rules=replace(cell.rules, draws=PREVIEW_DRAWS))
                    previews.append((cell, preview, preview.steps()))
        self.waiting += previews

    def advance(self) -> None:
        (shown, cell, steps), started = self.waiting[-1], time.thread_time()
        try:
            next(steps)
        except StopIteration as end:
            self.into[shown] = end.value
            if "failed" not in end.value:
                cell.memo.get(("benchmark", cell.key), end.value.copy)
            self.waiting.pop()
        self.spent += time.thread_time() - started


def _controls() -> tuple[list[Method], Rules]:
    settings = state.current()
    names = st.multiselect(
        "Methods",
        METHODS,
        list(dict.fromkeys([*DEFAULT_METHODS, *(method.name for method in own_methods()[:2])])),
        format_func=lambda name: METHODS[name].title,
        max_selections=MAX_METHODS,
        key="across",
        bind="query-params",
    )
    shots = st.select_slider("Shots per class", SHOTS, key="across-shots", bind="query-params")
    ways = st.selectbox(
        "Classes per draw (ways)",
        [0, *sorted({*WAYS, *filter(None, [settings.ways])})],
        format_func=lambda ways: f"{ways}, taken at random" if ways else "All",
        **state.bound("ways", settings.ways or 0, apply=lambda ways: state.change(ways=ways or None)),
    )
    use_speed = st.toggle("Tell methods the shaft speed", True, key="across-speed", bind="query-params")
    controls.draw_controls(settings)
    return [METHODS[name] for name in names], Rules(shots, ways or None, settings.draws, settings.seed, use_speed)


def across_rigs() -> None:
    with st.sidebar:
        methods, rules = _controls()
    if not methods:
        raise InputError("Choose at least one method in the sidebar.")
    own = [dataset_for(state.current().with_dataset(name)) for name in (FOLDER, OWN) if name in offered()]
    own = [replace(dataset, memo=own[-1].memo) for dataset in own]  # nothing of an upload stays with the host's folder
    with st.spinner("Reading the recordings"):
        entries, absent = gather([ALL, *own])
    show = Output(any(entry.dataset and entry.dataset.simulated for entry in entries))
    show.note(methods, [rules.shots], dataset="across rigs", seed=rules.seed)
    done: dict[Cell, Scores] = {}
    cells: list[Cell] = []

    def so_far(tests: Sequence[str]) -> Benchmark:
        return Benchmark(entries, tests, methods, rules, {cell: done[cell] for cell in cells if cell in done}, absent)

    def queued(tests: Sequence[str]) -> list[_Queue]:
        cells.extend(added := plan(entries, tests, methods, rules))
        return [_Queue([cell for cell in added if cell.method == method], done) for method in (*methods, None)]

    queues = queued(WINDOW_TESTS)
    if not work_through(queues, lambda whole: _picture(so_far(WINDOW_TESTS), show, whole), "steps"):
        return
    tests = WINDOW_TESTS
    _tables(show, [*standings(so_far(tests))], with_protocol=False)
    if st.toggle("Diagnose whole recordings too, with a knowledge base and with no examples", key="across-whole"):
        tests = [*WINDOW_TESTS, *RECORDING_TESTS]
        if not work_through(
            queued(RECORDING_TESTS), lambda _: _tables(show, [*recording_sheets(so_far(tests))]), "steps"
        ):
            return
    result = so_far(tests)
    if not result.left_out.empty:
        _tables(show, [left_out_sheet(result)])
    with st.container(horizontal=True):
        for rig in real_rigs().values():
            if rig.classes and not rig.run_to_failure and rig.title in {each.dataset for each in absent}:
                download_button(rig.needed(), f"Get {rig.title}", key=f"get-{rig.name}")
    _take_away(result, [dataset.name for dataset in own])


def _picture(result: Benchmark, show: Output, whole: bool) -> None:
    st.markdown(as_typed(_headline(result)) if whole else "Each rig under each test. The draws are filling in.")
    show.chart(benchmark_figure(result))
    if whole and not result.table.empty:
        st.caption(as_typed(f"An empty place is a test that the rig cannot support. {window_protocol(result)}"))
    for failure in result.failures:
        st.warning(as_typed(failure), icon=":material/warning:")


def _headline(result: Benchmark) -> str:
    if result.table.empty:
        return "Nothing could be scored. The table below says why."
    if len(result.ranks) < 2:
        return "Each rig under each test. Add a method in the sidebar to see who wins."
    titles, (best, next_best) = method_titles(result), result.ranks["method"][:2]
    pair = next(row for row in result.pairs.itertuples() if {row.first, row.second} == {best, next_best})
    won, lost = (pair.won, pair.lost) if pair.first == best else (pair.lost, pair.won)
    place = "ranks first" if result.ranks["mean_rank"][0] < result.ranks["mean_rank"][1] else "shares first place"
    return (
        f"{titles[best]} {place}. Against {titles[next_best]}, it wins on {won} and loses on {lost} of "
        f"{counted(won + pair.tied + lost, 'rig')}."
    )


def _tables(show: Output, sheets: Sequence[Sheet], *, with_protocol: bool = True) -> None:
    for sheet in sheets:
        st.subheader(sheet.title, anchor=False)
        show.table(
            pd.DataFrame(sheet.rows, columns=sheet.header), caption=sheet.caption if with_protocol else sheet.about
        )


def _take_away(result: Benchmark, folders: Sequence[str]) -> None:
    rules = result.rules
    words = ["bearing-lab", "benchmark", "--methods", ",".join(method.name for method in result.methods)]
    words += ["--datasets", ",".join([ALL, *folders])] if folders else []
    words += ["--shots", str(rules.shots), "--draws", str(rules.draws), "--seed", str(rules.seed)]
    words += (["--ways", str(rules.ways)] if rules.ways else []) + ([] if rules.use_speed else ["--without-speed"])
    words += [word for file in FILES for word in ("--plugin", Path(file).name) if any(m.own for m in result.methods)]
    with st.expander("Take it away: tables, chart and command", icon=":material/download:"):
        with st.container(horizontal=True):
            for name, form in FORMATS.items():
                encoding = "utf-8-sig" if name == "csv" else "utf-8"  # the mark tells Excel that it is UTF-8
                st.download_button(
                    form.title,
                    lambda form=form, encoding=encoding: form.write(result).encode(encoding),  # type: ignore[misc]
                    f"benchmark{form.suffix}",
                    key=f"benchmark-{name}",
                    on_click="ignore",
                    icon=":material/download:",
                    disabled=result.table.empty,
                )
        st.code(shlex.join(words), language="bash", wrap_lines=True)
