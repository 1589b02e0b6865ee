"""Ranks, wins and exports, from scores that are worked by hand."""

import io
import json
from xml.etree import ElementTree

import pandas as pd
import plotly.graph_objects as go
import pytest

from bearing_core.evaluation.benchmark import Benchmark
from bearing_core.evaluation.benchmark.cells import plan
from bearing_core.evaluation.benchmark.setting import Entry, Rules
from bearing_core.evaluation.comparison import as_methods
from bearing_core.plots.benchmark import benchmark_figure, benchmark_svg
from tests.support.small_rigs import small_rig

AWKWARD = "=[a]_b & 5% <i>|\\x $y$"
TESTS = ["same-recording", "other-load"]
MEANS = {  # by rig and test, for the methods one, two and three
    "A": [(90, 80, 70), (50, 60, 40)],
    "B": [(70, 70, 10), (30, 50, None)],
    AWKWARD: [(99, 90, 95), (None, None, None)],
}


@pytest.fixture(scope="module")
def result():
    entries = [Entry.of(small_rig(title, loads=[0])) for title in MEANS]
    methods, rules = as_methods({"one": "box:agra", "two": "box:gra", "th_ree": "box:svm"}), Rules(draws=2, seed=7)
    means = [mean for rig in MEANS.values() for test in rig for mean in test]
    scores = [
        {"accuracy": [mean - 1, mean + 1], "macro_f1": [mean - 5, mean - 5], "chance": 20}
        if mean
        else {"failed": "No."}
        for mean in means
    ]
    return Benchmark(
        entries, TESTS, methods, rules, dict(zip(plan(entries, TESTS, methods, rules), scores, strict=True))
    )


def test_a_cell_has_its_mean_spread_and_macro_f1(result):
    first = result.table.iloc[0]
    assert list(first[["accuracy", "sd", "low", "high", "macro_f1"]]) == pytest.approx([90, 1, 89.1, 90.9, 85])


def test_each_rig_counts_once_in_the_ranks_and_the_wins(result):
    # A: 1.5, 1.5, 3. B, on the one test that all finished: 1.5, 1.5, 3. The third: 1, 3, 2.
    assert dict(result.ranks[["method", "mean_rank"]].values) == pytest.approx(
        {"one": 4 / 3, "two": 2, "th_ree": 8 / 3}
    )
    pairs = result.pairs.set_index(["first", "second"])
    assert list(pairs.loc[("two", "one")]) == [1, 1, 1, pytest.approx((0 + 10 - 9) / 3), "B", AWKWARD]
    assert list(pairs.loc[("one", "th_ree")][:3]) == [3, 0, 0]


def test_what_is_missing_is_listed(result):
    assert result.left_out.values.tolist() == [["B", "other-load", "th_ree", "No."], [AWKWARD, "other-load", "", "No."]]


def test_every_exported_row_says_where_it_comes_from(result):
    table = pd.read_csv(io.StringIO(result.to_csv()))
    scored = table[table["left_out"].isna()]
    assert len(scored) == 14 and f"'{AWKWARD}" in set(scored["dataset"])
    for rows in (scored, pd.DataFrame(json.loads(result.to_json())["table"])):
        assert rows[["dataset", "sensor", "method", "test", "shots", "seed"]].notna().all(axis=None)
        assert set(rows["seed"]) == {7} and rows["accuracy"].tolist() == result.table["accuracy"].tolist()


def test_markdown_and_latex_mark_the_best_and_keep_names_as_text(result):
    markdown, latex = result.to_markdown(), result.to_latex()
    assert "| B | Same recording | **70.0 ± 1.0** | **70.0 ± 1.0** | 10.0 ± 1.0 | 20.0 |" in markdown
    assert r"| =\[a\]\_b \& 5% \<i\>\|\\x \$y\$ |" in markdown
    assert r"B & Another load & 30.0 $\pm$ 1.0 & \textbf{50.0 $\pm$ 1.0} & -- & 20.0 \\" in latex
    assert r"={[}a{]}\_b \& 5\% \textless{}i\textgreater{}\textbar{}\textbackslash{}x \$y\$ & " in latex
    assert all("One shot per class" in text and "seed 7" in text for text in (markdown, latex, str(result)))


def test_both_charts_draw_each_score_as_a_bar(result):
    bars = [trace for trace in go.Figure(benchmark_figure(result).to_dict()).data if trace.type == "bar"]
    assert [list(bar.x) for bar in bars] == [[90, 50, 70, 30, 99], [80, 60, 70, 50, 90], [70, 40, 10, 95]]
    svg = ElementTree.fromstring(benchmark_svg(result))
    widths = [float(each.get("width")) for each in svg.iter() if each.get("height") == "13"]
    assert widths == result.table["accuracy"].tolist() and AWKWARD in list(svg.itertext())
