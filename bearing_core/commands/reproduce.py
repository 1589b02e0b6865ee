"""`bearing-lab reproduce`."""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from bearing_core.evaluation.comparison import sweep
from bearing_core.papers import PAPERS, tables
from bearing_core.papers.checks import RULES
from bearing_core.papers.study import Plan, Rerun, Table

WIDTH = 110


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--paper", choices=PAPERS, help="(default: both)")
    parser.add_argument("--draws", type=int, default=100, help="(default: 100)")
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")
    parser.add_argument("--jobs", type=int, default=-1, help="processes for long sweeps (default: every core)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--figures", type=Path, metavar="FILE", help="also draw the figures, into one HTML file")


def run(arguments: argparse.Namespace) -> int:
    papers = [paper for paper in PAPERS.values() if arguments.paper in (None, paper.name)]
    plans = [[Plan(paper, setup, arguments.seed) for setup in paper.setups] for paper in papers]
    for published, *_ in plans:
        published.job(published.paper.cells)  # a missing recording is reported before any long work
    results = [[_rerun(plan, arguments.draws, arguments.jobs) for plan in of_paper] for of_paper in plans]
    try:
        if arguments.figures:  # before anything is printed, since a closed pipe ends the command
            arguments.figures.write_text(_figures([runs[0] for runs in results]), encoding="utf-8")
    finally:
        print(json.dumps([_as_json(runs) for runs in results], indent=2) if arguments.json else _as_text(results))
    return 0


def _as_text(results: Sequence[Sequence[Rerun]]) -> str:
    details = [part for runs in results for part in _details(runs)]
    rules = "How verdicts are reached\n" + "\n".join(map(_item, RULES))
    return "\n\n".join([*details, rules, *map(_summary, results)])


def _rerun(plan: Plan, draws: int, jobs: int) -> Rerun:
    cells, label = plan.paper.cells, f"{plan.paper.name.capitalize()} paper, {plan.setup.title.lower()}"
    return plan.run(cells, sweep(*plan.job(cells), draws, jobs, sys.stderr.isatty(), label))


def _item(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="  - ", subsequent_indent="    ")


def _heading(text: str) -> str:
    return f"{text}\n{'=' * len(text)}"


def _text(table: Table) -> str:
    frame = table.frame.copy()
    for name in frame.select_dtypes("float"):
        digits = table.digits.get(name, 1) if isinstance(table.digits, Mapping) else table.digits
        frame[name] = frame[name].map(f"{{:z.{digits}f}}".format, na_action="ignore")
    frame = frame.astype(object).fillna("–")
    if any(", " in name for name in frame):  # two header lines keep wide tables within a terminal
        frame.columns = pd.MultiIndex.from_tuples(name.rpartition(", ")[::2] for name in frame)
    return f"{frame.to_string(index=False)}\n{textwrap.fill(table.caption, WIDTH)}"


def _details(runs: Sequence[Rerun]) -> Iterator[str]:
    published, paper = runs[0], runs[0].paper
    yield f"{_heading(paper.title)}\n{paper.citation}\n{textwrap.fill(paper.about, WIDTH)}"
    for exhibit in paper.exhibits:
        yield f"{exhibit.name}. {exhibit.title}\n" + "\n\n".join(map(_text, exhibit.tables(published)))
    yield "Claims\n" + "\n".join(
        _item(f"{found.verdict}: “{claim.text}” {found.evidence}") for claim, found in published.claim_results
    )
    yield f"The healthy recording at the faults' sampling rate\n{_text(tables.rate_table(runs))}"
    yield "Verdicts that change with it\n" + "\n".join(map(_item, tables.changed_verdicts(runs) or ["None."]))


def _summary(runs: Sequence[Rerun]) -> str:
    counts = [f"{topic}: {tables.tally_in_words(verdicts)}." for topic, verdicts in tables.tally(runs[0]).items()]
    method, figures = tables.headline(runs[0])
    lines = [
        " ".join([f"{method}.", *(f"{label}: {figure}." for label, figure in figures.items())]),
        *counts,
        tables.rate_effect(runs),
    ]
    return "\n".join([_heading(f"In short: {runs[0].paper.title}"), *map(_item, lines)])


def _rows(table: Table) -> dict[str, object]:
    return {"caption": table.caption, "rows": json.loads(table.frame.to_json(orient="records"))}


def _as_json(runs: Sequence[Rerun]) -> dict[str, object]:
    published, paper = runs[0], runs[0].paper

    def claims(result: Rerun) -> list[dict[str, str]]:
        return [{"topic": claim.topic, "claim": claim.text, **vars(found)} for claim, found in result.claim_results]

    return {
        "paper": paper.name,
        "citation": paper.citation,
        "draws": published.draws,
        "seed": published.plan.seed,
        "accuracy": _rows(tables.accuracy_table(published, paper.cells)),
        "exhibits": {exhibit.name: list(map(_rows, exhibit.tables(published))) for exhibit in paper.exhibits},
        "claims": claims(published),
        "one_rate": _rows(tables.rate_table(runs)) | {"claims_before": claims(runs[-2]), "claims": claims(runs[-1])},
    }


def _figures(runs: Sequence[Rerun]) -> str:
    from bearing_core.plots.papers import exhibit_figure

    parts: list[str] = []
    for result in runs:
        for exhibit in result.paper.exhibits:
            if (figure := exhibit_figure(result, exhibit)) is not None:
                chart = figure.to_html(full_html=False, include_plotlyjs=not parts, validate=False)
                parts.append(f"<h2>{result.paper.title}: {exhibit.name}</h2><p>{exhibit.title}</p>{chart}")
    head = '<!doctype html><meta charset="utf-8"><title>The papers, rerun</title>'
    return f'{head}<body style="font-family:sans-serif;max-width:60em;margin:auto">{"".join(parts)}</body>'
