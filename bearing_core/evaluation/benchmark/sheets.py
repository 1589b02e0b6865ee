"""A benchmark as tables for people to read: rounded, with the best marked and the protocol in each caption."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from bearing_core.evaluation.benchmark.cells import LOCATE, TESTS
from bearing_core.models import RECOMMENDED

if TYPE_CHECKING:
    from bearing_core.evaluation.benchmark.results import Benchmark

CHOSEN_ON = "CWRU, HIT-SM and ADI"
TIE_POINTS = 1.0  # a smaller lead on a rig is a tie


@dataclass(frozen=True)
class Sheet:
    title: str
    about: str
    protocol: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int  # so many columns hold words, and the rest numbers
    best: set[tuple[int, int]] = field(default_factory=set)  # row and column

    @property
    def caption(self) -> str:
        return f"{self.about} {self.protocol}".strip()


def sheets(result: "Benchmark") -> Iterator[Sheet]:
    if not result.table.empty:
        yield _scores(result, "accuracy")
        yield _scores(result, "macro_f1")
    yield from standings(result)
    yield from recording_sheets(result)
    if not result.left_out.empty:
        yield left_out_sheet(result)


def method_titles(result: "Benchmark") -> dict[str, str]:
    """By name. Methods that would share a title go by their names."""
    titles = [method.title for method in result.methods]
    named = {method.name: method.title if titles.count(method.title) == 1 else method.name for method in result.methods}
    return named | {LOCATE: LOCATE}


def _provenance(result: "Benchmark", rows: pd.DataFrame) -> str:
    sensors = "; ".join(
        f"{title}, {sensor}" for title, sensor in dict(zip(rows.dataset, rows.sensor, strict=True)).items()
    )
    ours = rows["method"].eq(LOCATE).any() or any(m.classifier.name == RECOMMENDED for m in result.methods)
    return f"Sensors: {sensors}." + (f" Bearing Lab's defaults were chosen on {CHOSEN_ON}." if ours else "")


def window_protocol(result: "Benchmark") -> str:
    rules = result.rules
    shots = "One shot" if rules.shots == 1 else f"{rules.shots} shots"
    classes = f"{rules.ways} classes at random" if rules.ways else "all classes"
    speed = "given" if rules.use_speed else "withheld"
    draws = "one draw" if rules.draws == 1 else f"{rules.draws:,} draws"
    return f"{shots} per class, {classes}, {draws} with seed {rules.seed}, shaft speed {speed}. " + _provenance(
        result, result.table
    )


def _scores(result: "Benchmark", score: str) -> Sheet:
    titles, is_accuracy = method_titles(result), score == "accuracy"
    names = [method.name for method in result.methods]
    rows: list[list[str]] = []
    best = set()
    for (dataset, test), group in result.table.groupby(["dataset", "test"], sort=False):
        scores = group.set_index("method").round({score: 1})
        texts = {
            n: f"{row[score]:.1f}" + (f" ± {row['sd']:.1f}" if is_accuracy else "") for n, row in scores.iterrows()
        }
        winners = scores.index[scores[score] == scores[score].max()] if len(scores) > 1 else []
        best |= {(len(rows), 2 + names.index(name)) for name in winners}
        chance = [f"{group['chance'].iloc[0]:.1f}"] if is_accuracy else []
        rows.append([dataset, TESTS[test].title, *(texts.get(name, "–") for name in names), *chance])
    about = (
        "In %, averaged over classes: the mean ± the standard deviation over draws."
        if is_accuracy
        else "In %: the mean over draws."
    )
    header = ["Data set", "Test", *map(titles.__getitem__, names), *(["Chance"] if is_accuracy else [])]
    return Sheet("Accuracy" if is_accuracy else "Macro-F1", about, window_protocol(result), header, rows, 2, best)


def standings(result: "Benchmark") -> Iterator[Sheet]:
    titles = method_titles(result)
    if len(result.ranks) > 1:
        yield Sheet(
            "Mean rank",
            "Averaged over the tests of windows that every method finished on a rig, and then over the rigs.",
            window_protocol(result),
            ["Method", "Mean rank", "Accuracy (%)", "Rigs"],
            [
                [titles[r.method], f"{r.mean_rank:.2f}", f"{r.accuracy:.1f}", str(r.rigs)]
                for r in result.ranks.itertuples()
            ],
            1,
            {(row, 1) for row in result.ranks.index[result.ranks["mean_rank"] == result.ranks["mean_rank"].min()]},
        )
    if not (pairs := result.pairs.dropna()).empty:
        yield Sheet(
            "Wins and losses by rig",
            f"A rig is won by a lead of {TIE_POINTS:g} point or more, averaged over its tests of windows.",
            window_protocol(result),
            ["Method", "Against", "Won", "Lost", "Tied", "Lead (points)"],
            [
                [
                    titles[r.first],
                    titles[r.second],
                    _rigs(r.won, r.won_on),
                    _rigs(r.lost, r.lost_on),
                    str(r.tied),
                    f"{r.lead:.1f}",
                ]
                for r in pairs.itertuples()
            ],
            4,
        )


def _rigs(count: int, names: str) -> str:
    return f"{count}: {names}" if count else "0"


def recording_sheets(result: "Benchmark") -> Iterator[Sheet]:
    titles, rules = method_titles(result), result.rules
    for name in result.tests:
        if (group := result.recordings[result.recordings["test"] == name]).empty:
            continue
        learns = TESTS[name].takes_methods
        speed = f"stated {rules.speed_error:+g} % off" if rules.speed_error else "given"
        given = (
            f"Shaft speed {speed if rules.use_speed else 'withheld'}, "
            f"geometry {'given' if rules.geometry or not learns else 'withheld'}, seed {rules.seed}."
        )
        rows = [
            [
                row.dataset,
                *([titles[row.method]] if learns else []),
                row.counted.capitalize(),
                str(row.recordings),
                *(
                    f"{count} ({count / row.recordings:.0%})".replace("%", " %")
                    for count in (row.right, row.unanswered, row.wrong)
                ),
                *([str(row.called_healthy) if row.counted == "part" else "–"] if learns else []),
            ]
            for row in group.itertuples()
        ]
        header = (
            ["Data set", "Method", "By", "Asked", "Right", "Unanswered", "Wrong", "Missed"]
            if learns
            else ["Data set", "Recordings", "Asked", "Right", "Silent", "Wrong"]
        )
        missed = " “Missed” are the wrong answers that call a fault healthy." if learns else ""
        protocol = f"{given} {_provenance(result, group)}"
        yield Sheet(TESTS[name].title, TESTS[name].about + missed, protocol, header, rows, 3 if learns else 2)


def left_out_sheet(result: "Benchmark") -> Sheet:
    titles = method_titles(result)
    rows = [
        [dataset, ", ".join(TESTS[t].title for t in group["test"] if t) or "All", titles.get(method, "All"), reason]
        for (dataset, method, reason), group in result.left_out.groupby(["dataset", "method", "reason"], sort=False)
    ]
    return Sheet("Left out", "", "", ["Data set", "Test", "Method", "Why"], rows, 4)
