"""The Papers page's tabs."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from bearing_core.data.public.recordings import to_download
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.scores import Cell, Comparison
from bearing_core.models import METHODS, RECOMMENDED, own_methods
from bearing_core.papers import PAPERS, tables
from bearing_core.papers.checks import RULES
from bearing_core.papers.study import FAILS, HOLDS, PARTLY, Paper, Plan, Rerun, Table
from bearing_core.plots.papers import exhibit_figure, spread_figure
from bearing_core.plots.style import class_colours
from pages.common.output import Output
from pages.common.pickers import kept
from pages.common.settings import Settings
from pages.common.text import as_typed
from pages.common.work import fill_in

COLOURS = {HOLDS: "green", PARTLY: "orange", FAILS: "red"}
ICONS = {HOLDS: ":material/check:", PARTLY: ":material/remove:", FAILS: ":material/close:"}


def verdict(settings: Settings) -> None:
    show = Output()

    def draw(runs: list[Rerun]) -> None:
        for column, run in zip(st.columns(len(runs)), runs, strict=True):
            with column:
                _summary(show, run)
        for column, run in zip(st.columns(len(runs)), runs, strict=True):
            with column:
                _claims(run)

    if _downloaded():
        st.markdown("Each dot is one of our draws, and the diamond is the single draw that the paper published.")
    _rerun([(Plan(paper, seed=settings.seed), paper.cells) for paper in _downloaded()], settings.draws, draw)
    for paper in PAPERS.values():
        if paper not in _downloaded():
            _introduce(paper)
    with st.expander("How verdicts are reached"):
        st.markdown("\n".join(f"- {rule}" for rule in RULES))
        st.markdown("This command prints the same tables and verdicts:")
        st.code(f"bearing-lab reproduce --draws {settings.draws} --seed {settings.seed}", "bash")


def exhibits(paper: Paper, settings: Settings) -> None:
    if paper in _downloaded():
        _exhibit(paper, settings)
    _introduce(paper)


def _exhibit(paper: Paper, settings: Settings) -> None:
    by_name = {exhibit.name: exhibit for exhibit in paper.exhibits}
    opening = next(exhibit.name for exhibit in reversed(paper.exhibits) if paper.headline in exhibit.cells)
    name = st.selectbox(
        "Table or figure",
        list(by_name),
        format_func=lambda name: f"{name}: {by_name[name].title}",
        label_visibility="collapsed",
        width=560,
        **kept(f"exhibit-{paper.name}", by_name, opening),
    )
    exhibit, plan = by_name[name], Plan(paper, seed=settings.seed)
    show = Output(colours=class_colours(plan.experiment.dataset.classes), experiment=plan.experiment)
    how = ": a dot is one of our draws, and a diamond the published one" if exhibit.cells else " from the recordings"
    st.markdown(f"This is the {paper.name} paper's {name}, made again{how}.")

    def draw(runs: list[Rerun]) -> None:
        if (figure := exhibit_figure(runs[0], exhibit)) is not None:
            show.chart(figure)
        for table in exhibit.tables(runs[0]):
            _table(show, table)

    if exhibit.cells:
        _rerun([(plan, exhibit.cells)], settings.draws, draw)
    else:
        with st.spinner("Measuring the windows"):
            draw([Rerun(plan, settings.draws)])


def one_rate(settings: Settings) -> None:
    st.markdown(
        "The papers' healthy recording is sampled four times as fast as their faults, so these tables show what "
        "changes when it is brought to the same rate."
    )

    def draw(runs: list[Rerun]) -> None:
        for paper in dict.fromkeys(run.paper for run in runs):
            own = [run for run in runs if run.paper is paper]
            st.subheader(paper.title, anchor=False)
            _table(Output(), tables.rate_table(own))
            st.markdown(f"**{as_typed(tables.rate_effect(own))}**")
            changed = "".join(f"\n- {as_typed(change)}" for change in tables.changed_verdicts(own))
            st.markdown(f"Verdicts that change:{changed}" if changed else "No verdict changes.")

    jobs = [(Plan(paper, setup, settings.seed), paper.cells) for paper in _downloaded() for setup in paper.setups]
    _rerun(jobs, settings.draws, draw)
    st.caption(
        "The healthy bearing was recorded at 48 kHz and these faults at 12 kHz, and the papers' window counts only fit "
        "if they left it so. At 12 kHz it has a quarter of its samples, so the second paper's test shrinks to 5 + 5 "
        "windows, and is also run at that size without the change."
    )


def beyond(settings: Settings) -> None:
    st.markdown(
        "Each paper's method stands beside the recommended one on the paper's own test, which is the easiest there is."
    )
    papers, show = _downloaded(), Output()
    rivals = [(paper.headline[0], METHODS[RECOMMENDED], *own_methods()[:2]) for paper in papers]
    jobs = [
        Plan(paper, seed=settings.seed).job([(method, shots) for method in methods for shots in (1, 10)])
        for paper, methods in zip(papers, rivals, strict=True)
    ]

    def draw(*so_far: Comparison) -> None:
        for column, paper, comparison in zip(st.columns(len(papers)), papers, so_far, strict=True):
            rows = [(method.title, shots, comparison.accuracy(method, shots)) for method, shots in comparison.outcomes]
            with column:
                st.subheader(paper.title, anchor=False)
                show.table(pd.DataFrame(rows, columns=["Method", "Shots", "Mean accuracy here (%)"]))

    fill_in(jobs, settings.draws, draw)


def _downloaded() -> list[Paper]:
    return [paper for paper in PAPERS.values() if not to_download(BUILTIN[paper.dataset].needed())]


def _rerun(jobs: Sequence[tuple[Plan, Sequence[Cell]]], draws: int, draw: Callable[[list[Rerun]], None]) -> None:
    def show(*comparisons: Comparison) -> None:
        runs = [plan.run(cells, so_far) for (plan, cells), so_far in zip(jobs, comparisons, strict=True)]
        if all(run.draws for run in runs):
            if any(run.draws < draws for run in runs):
                st.caption("Provisional: draws are still coming in.")
            draw(runs)

    fill_in([plan.job(cells) for plan, cells in jobs], draws, show)


def _introduce(paper: Paper) -> None:
    st.markdown(f"**{paper.title}.** {paper.about}")
    st.caption(paper.citation)


def _table(show: Output, table: Table) -> None:
    show.table(table.frame, caption=table.caption, digits=table.digits)


def _summary(show: Output, run: Rerun) -> None:
    st.subheader(run.paper.title, anchor=False)
    show.chart(spread_figure(run, sorted(run.paper.cells, key=lambda cell: -cell[1]), height=390))
    method, figures = tables.headline(run)
    st.caption(f"The {run.paper.name} paper's own method is {method}.")
    with st.container(horizontal=True):
        for label, figure in figures.items():
            st.metric(label, figure)
    lines = []
    for topic, verdicts in tables.tally(run).items():
        kind = next(iter(verdicts)) if len(verdicts) == 1 else PARTLY
        lines.append(f":{COLOURS[kind]}-badge[{ICONS[kind]} {topic}] {tables.tally_in_words(verdicts)}")
    st.markdown("  \n".join(lines))


def _claims(run: Rerun) -> None:
    st.markdown(f"**What the {run.paper.name} paper claims**")
    st.markdown(
        "\n\n".join(
            f":{COLOURS[finding.verdict]}-badge[{ICONS[finding.verdict]} {finding.verdict}] {as_typed(claim.text)}  \n"
            f":small[:gray[{as_typed(finding.evidence)}]]"
            for claim, finding in run.claim_results
        )
    )
    st.caption(run.paper.about)


VIEWS: dict[str, Callable[[Settings], None]] = {
    "Verdict": verdict,
    **{f"{paper.name.capitalize()} paper": partial(exhibits, paper) for paper in PAPERS.values()},
    "One sampling rate": one_rate,
    "Beyond the papers": beyond,
}
