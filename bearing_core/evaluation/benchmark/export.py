"""A benchmark as text, Markdown, LaTeX, CSV and JSON. Users' names stay plain text in each."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from bearing_core.evaluation.benchmark.sheets import CHOSEN_ON, Sheet, sheets
from bearing_core.tables import to_csv

if TYPE_CHECKING:
    from bearing_core.evaluation.benchmark.results import Benchmark

LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # at the start of a row, they would be read as options of \\
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", "–": "--", "“": "``", "”": "''"},
    }
)


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", _one_line(text))


def _latex(text: str) -> str:
    return _one_line(text).translate(LATEX)


def _cells(sheet: Sheet, escape: Callable[[str], str], best: str, other: str = "{}") -> Iterator[list[str]]:
    """The header and then each row, with its numbers put into the forms `best` and `other`."""
    for row, texts in enumerate([sheet.header, *sheet.rows], -1):
        yield [(best if (row, at) in sheet.best else other).format(escape(text)) for at, text in enumerate(texts)]


def _aligned(rows: Sequence[Sequence[str]], words: int) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (text.ljust(widths[at]) if at < words else text.rjust(widths[at]) for at, text in enumerate(row))
        yield "  ".join(padded).rstrip()


def as_text(result: "Benchmark") -> str:
    blocks = []
    for sheet in sheets(result):
        best = " A star marks the best." if sheet.best else ""
        heading = textwrap.fill(_one_line(f"{sheet.title.upper()}. {sheet.caption}{best}"), 120)
        rows = list(_cells(sheet, _one_line, "{}*", "{} "))
        blocks.append("\n".join([heading, *_aligned(rows, sheet.words)]))
    return "\n\n".join(blocks)


def as_markdown(result: "Benchmark") -> str:
    blocks = []
    for sheet in sheets(result):
        header, *rows = _cells(sheet, _markdown, "**{}**")
        rule = ["---" if at < sheet.words else "---:" for at in range(len(header))]
        blocks.append(f"**{sheet.title}.** {_markdown(sheet.caption)}".strip())
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
    return "\n\n".join(blocks) + "\n"


def as_latex(result: "Benchmark") -> str:
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for sheet in sheets(result):
        if not sheet.caption:  # what was left out is for the author
            lines += ["", f"% {sheet.title}:", *(f"% {_one_line('; '.join(row))}" for row in sheet.rows)]
            continue
        header, *rows = (" & ".join(row) + r" \\" for row in _cells(sheet, _latex, r"\textbf{{{}}}"))
        best = " The best is in bold." if sheet.best else ""
        lines += [
            "",
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{_latex(f'{sheet.title}. {sheet.caption}{best}')}}}",
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * sheet.words:r<{len(sheet.header)}}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def as_csv(result: "Benchmark") -> str:
    parts = (result.table, result.recordings, result.left_out.rename(columns={"reason": "left_out"}))
    # As objects, so that counts stay whole numbers beside the empty cells of other rows.
    table = pd.concat([part.round(6).astype(object) for part in parts], ignore_index=True)
    return to_csv(table)


def as_json(result: "Benchmark") -> str:
    tables = {name: getattr(result, name) for name in ("table", "ranks", "pairs", "recordings", "left_out")}
    records = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
    return json.dumps({**asdict(result.rules), "defaults_chosen_on": CHOSEN_ON, **records}, indent=2) + "\n"
