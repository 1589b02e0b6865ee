"""The papers' accuracies through the product's own evaluation, and the rules that judge their claims."""

import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import compare, load_dataset
from bearing_core.cli import main
from bearing_core.evaluation.comparison import sweep
from bearing_core.evaluation.experiment import Outcome
from bearing_core.evaluation.scores import Comparison
from bearing_core.models import Method
from bearing_core.papers import PAPERS, checks, first, orderings, second, tables
from bearing_core.papers.first import AGRA, BP, FIRST, GRA, SVM, TRADITIONAL
from bearing_core.papers.second import FUSION, SECOND
from bearing_core.papers.study import FAILS, HOLDS, PARTLY, Plan, Rerun
from bearing_core.plots.papers import exhibit_figure


@pytest.mark.parametrize(
    ("dataset", "method", "shots", "least"),
    [
        ("cwru-published-11", "box:gra", 10, 96),
        ("cwru-published-11", "box:agra", 10, 96),
        ("cwru-published-11", "box:gra", 1, 90),
        ("cwru-published-11", "box:agra", 1, 90),
        ("cwru-published-11", "box:svm", 1, 90),
        ("cwru-published-11", "box:pso-lssvm", 1, 90),
        ("cwru-published-7", "fusion:pso-lssvm", 10, 98),
    ],
)
def test_the_headline_accuracies_reproduce_over_100_draws(real_data, dataset, method, shots, least):
    result = compare(load_dataset(dataset), methods=method, shots=shots, draws=100, jobs=1)
    assert result.accuracy(Method.parse(method), shots) >= least


def test_fusion_learns_nothing_from_its_test_windows(real_data):
    trial = Plan(SECOND).experiment.trial(FUSION[0])
    (draw,) = trial.split.draw(10, seed=0, number=0)
    spoiled = trial.references.copy()
    spoiled[draw.queries] = np.nan
    blind = replace(trial, references=spoiled, queries=spoiled).fit(draw)
    assert np.array_equal(blind.predict(trial.queries), trial.fit(draw).predict(trial.queries))


@pytest.mark.parametrize(
    ("paper", "cell", "printed"),
    [
        (FIRST, (TRADITIONAL, 10), 47.2727),
        (FIRST, (GRA, 10), 96.3636),
        (FIRST, (AGRA, 10), 97.2727),
        (FIRST, (BP, 10), 54.545),
        (FIRST, (SVM, 10), 93.860),
        (FIRST, (GRA, 1), 89.545),
        (FIRST, (AGRA, 1), 92.045),
        (FIRST, (BP, 1), 41.818),
        (FIRST, (SVM, 1), 75.454),
        (SECOND, FUSION, 100 * 69 / 70),
    ],
)
def test_the_published_classes_add_up_to_the_printed_totals(paper, cell, printed):
    assert paper.published_accuracy(cell) == pytest.approx(printed, abs=0.005)


def scoring(per_class, *, mistaken_for=None):
    """An outcome with these accuracies on 200 windows a class. Mistakes go to another fault, unless told where."""
    right = np.round(2 * np.asarray(per_class, dtype=float)).astype(int)
    confusion = np.diag(right)
    for row, count in enumerate(right):
        confusion[row, (2 if row == 1 else 1) if mistaken_for is None else mistaken_for] += 200 - count
    return Outcome(confusion, 0, 0)


def made_up(paper, accuracies):
    """A run in which each cell's draws have the accuracies given."""
    outcomes = {cell: [scoring([value] * 3) for value in values] for cell, values in accuracies.items()}
    return Rerun(Plan(paper), len(next(iter(outcomes.values()))), outcomes)


def verdict_on(run, text):
    (claim,) = (claim for claim in run.paper.claims if claim.text.startswith(text))
    return claim.check(run).verdict


@pytest.mark.parametrize(
    ("paper", "text", "cell", "good", "bad"),
    [
        (FIRST, "GRA reaches 96", (GRA, 10), 96, 95.5),
        (FIRST, "AGRA reaches 97", (AGRA, 10), 97, 96.5),
        (FIRST, "AGRA reaches 92", (AGRA, 1), 92, 91.5),
        (FIRST, "AGRA beats GRA with ten", (GRA, 10), 90, 99),
        (FIRST, "AGRA beats GRA with one", (GRA, 1), 90, 99),
        (FIRST, "AGRA beats the SVM with ten", (SVM, 10), 90, 99),
        (FIRST, "AGRA beats the SVM with one", (SVM, 1), 90, 99),
        (FIRST, "AGRA beats the BP network with ten", (BP, 10), 90, 99),
        (FIRST, "AGRA beats the BP network with one", (BP, 1), 90, 99),
        (FIRST, "A BP network does poorly", (BP, 10), 55, 99),
        (FIRST, "The traditional dimension", (TRADITIONAL, 10), 47, 99),
        (FIRST, "The improved dimensions", (TRADITIONAL, 10), 47, 99),
        (SECOND, "Fusion makes at most", FUSION, 99, 98),
        (SECOND, "Fusion beats MFDFA", FUSION, 99, 90),
        (SECOND, "Fusion beats the stable", FUSION, 99, 90),
    ],
)
def test_a_claim_flips_with_contrary_results(paper, text, cell, good, bad):
    others = dict.fromkeys(paper.cells, (95,) * 4)
    assert verdict_on(made_up(paper, others | {cell: [good] * 4}), text) == HOLDS
    assert verdict_on(made_up(paper, others | {cell: [bad] * 4}), text) == FAILS


@pytest.mark.parametrize(("weak", "verdict"), [(0, HOLDS), (2, PARTLY), (3, FAILS)])
def test_weak_feature_sets_count_against_all_five_being_effective(weak, verdict):
    accuracies = {cell: [60 if place < weak else 95] for place, cell in enumerate(SECOND.cells)}
    assert verdict_on(made_up(SECOND, accuracies), "All five") == verdict


@pytest.mark.parametrize(
    ("outcome", "verdict"),
    [
        (scoring([100, 50, 50]), HOLDS),
        (scoring([99, 100, 100]), FAILS),
        (scoring([100, 100, 99], mistaken_for=0), FAILS),
    ],
)
def test_only_mistakes_about_health_count_against_telling_healthy_from_faulty(real_data, outcome, verdict):
    outcomes = {cell: [scoring([100] * 3)] for cell in FIRST.cells} | {(SVM, 10): [outcome]}
    assert verdict_on(Rerun(Plan(FIRST), 1, outcomes), "BP, SVM and AGRA") == verdict


@pytest.mark.parametrize(("reached", "verdict"), [(10, HOLDS), (9, PARTLY), (1, PARTLY), (0, FAILS)])
def test_a_figure_is_judged_by_how_many_draws_give_it(reached, verdict):
    assert checks.in_draws(np.arange(20) < reached, "So").verdict == verdict


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [([91, 91, 91, 91, 89], HOLDS), ([92, 92, 90, 90, 89], PARTLY), ([91, 91, 91, 89, 89], FAILS), ([90] * 5, FAILS)],
)
def test_a_lead_is_judged_draw_by_draw(ours, verdict):
    run = made_up(FIRST, {(AGRA, 1): ours, (GRA, 1): [90] * 5})
    assert checks.beats(run, (AGRA, 1), (GRA, 1)).verdict == verdict


def test_a_method_must_beat_its_strongest_rival():
    found = checks.beats(made_up(FIRST, {(AGRA, 1): [90], (BP, 1): [40], (SVM, 1): [95]}), (AGRA, 1), (BP, 1), (SVM, 1))
    assert found.verdict == FAILS
    assert "SVM" in found.evidence


def feature(*means, spread=0.001):
    """Healthy, then slight and serious for ball, inner and outer."""
    names = ["Healthy", *(f"{part} {size} mil" for part in ("Ball", "Inner", "Outer") for size in (7, 21))]
    return {name: mean + spread * np.linspace(-1, 1, 20) for name, mean in zip(names, means, strict=True)}


FALLING, RISING = feature(2, 1.9, 1.8, 1.7, 1.6, 1.2, 1.1), feature(1.1, 1.2, 1.6, 1.7, 1.8, 1.9, 2)


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (orderings.healthy_is_gaussian, FALLING, RISING),
        (orderings.faults_are_not_gaussian, FALLING, feature(*[2] * 7)),
        (orderings.falls_by_part, FALLING, RISING),
        (orderings.falls_with_severity, FALLING, RISING),
        (orderings.faults_are_symmetric, feature(1, *[0.01] * 6), feature(0, *[-0.5] * 6)),
        (lambda values: orderings.track_severity({"x": values}, ">", 1), FALLING, RISING),
        (lambda values: orderings.track_severity({"x": values}, "<", 1), RISING, FALLING),
        (lambda values: orderings.track_severity({"x": values}, ">", 1), FALLING, feature(4, 7, 6, 5, 3, 2, 1)),
    ],
)
def test_an_ordering_flips_with_contrary_features(check, good, bad):
    assert (check(good).verdict, check(bad).verdict) == (HOLDS, FAILS)


def test_a_difference_lost_in_the_scatter_is_no_ordering():
    found = orderings.falls_with_severity(feature(2, 1.9, 1.8, 1.7, 1.6, 1.2, 1.1, spread=1))
    assert found.verdict == FAILS
    assert found.evidence.count("≈") == 3


def test_a_verdict_names_the_comparison_that_decides_it():
    narrowly = feature(9, 1.9, 1.8, 1.7, 0.6, -1, -2, spread=0.5)
    found = orderings.track_severity({"x": narrowly, "y": FALLING}, ">", 2)
    needed = 2 * np.sqrt(2 / 20) * np.linspace(-0.5, 0.5, 20).std(ddof=1)
    assert f"ball, 1.900 ≈ 1.800 (a gap of 0.100, where more than {needed:.3f} is needed)" in found.evidence
    assert "y fits: healthy 2.000, faults 1.100 to 1.900" in found.evidence


def test_one_fitting_feature_is_part_of_a_claim_about_two():
    assert orderings.track_severity({"x": FALLING, "y": RISING}, ">", 2).verdict == PARTLY


@pytest.mark.parametrize(("count", "separation", "verdict"), [(5, 100, HOLDS), (7, 60, FAILS)])
@pytest.mark.parametrize("text", ["Five components", "Two components"])
def test_the_claims_on_components_flip(monkeypatch, text, count, separation, verdict):
    monkeypatch.setattr(second, "fused", lambda *_: second.Fused(np.arange(70), np.zeros((70, count)), separation))
    assert verdict_on(Rerun(Plan(SECOND), 3), text) == verdict


@pytest.mark.parametrize(
    ("published", "words"),
    [(0, "below all 4"), (5, "above all 4"), (2.5, "percentile 50"), (2, "percentile 38"), (np.nan, None)],
)
def test_where_a_published_figure_falls(published, words):
    assert tables.standing(published, np.array([1.0, 2, 3, 4])) == words


@given(st.lists(st.integers(0, 200), min_size=1, max_size=30))
def test_no_method_beats_itself(halves):
    accuracies = [half / 2 for half in halves]
    assert (
        checks.beats(made_up(FIRST, {(AGRA, 1): accuracies, (GRA, 1): accuracies}), (AGRA, 1), (GRA, 1)).verdict
        == FAILS
    )


def rerun(plan, draws=3):
    return plan.run(plan.paper.cells, sweep(*plan.job(plan.paper.cells), draws, jobs=1))


def test_the_papers_draws_are_those_of_compare(real_data):
    result = compare(load_dataset(FIRST.dataset), methods="box:agra", shots=1, draws=3, seed=4)
    assert rerun(Plan(FIRST, seed=4)).accuracies((AGRA, 1)) == pytest.approx(result.accuracies(AGRA, 1))


def test_unfinished_results_keep_only_the_draws_that_pair_up(real_data):
    plan, cells = Plan(FIRST), [(GRA, 1), (BP, 1)]
    so_far = Comparison(plan.experiment, {cells[0]: [scoring([90] * 3)] * 5, cells[1]: [scoring([80] * 3)] * 2})
    assert plan.run(cells, so_far).accuracies(cells[0]).tolist() == [90, 90]
    assert plan.run(FIRST.cells, so_far).draws == 0


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
def test_one_rate_changes_the_healthy_recording_and_nothing_else(real_data, paper):
    before, after = (Plan(paper, setup).experiment.dataset for setup in paper.setups[-2:])
    ordinary = load_dataset("cwru", classes=after.classes, window=after.window)
    assert (before.classes, before.max_queries) == (after.classes, after.max_queries)
    assert np.array_equal(before.windows[before.labels != "Healthy"], after.windows[after.labels != "Healthy"])
    assert np.array_equal(after.windows[after.labels == "Healthy"], ordinary.windows[ordinary.labels == "Healthy"])


def test_the_second_paper_at_one_rate_has_five_shots_and_five_test_windows(real_data):
    plan = Plan(SECOND, SECOND.setups[-1])
    assert plan.here(FUSION)[1] == 5
    assert rerun(plan).outcomes[FUSION][0].confusion.sum(axis=1).tolist() == [5] * 7


def test_only_a_verdict_that_differs_between_the_rates_is_listed():
    paper = replace(FIRST, claims=FIRST.claims[:2])
    mixed, one = (made_up(paper, {(GRA, 10): [99], (AGRA, 10): [accuracy]}) for accuracy in (99, 90))
    (change,) = tables.changed_verdicts([mixed, replace(one, plan=Plan(paper, paper.setups[-1]))])
    assert change.startswith("“AGRA reaches 97 % with ten shots.” Mixed rates: holds. One rate: does not hold.")


def test_figure_2_shows_a_window_of_each_named_class(real_data):
    run = Rerun(Plan(FIRST), 1)
    for name, dimensions in first.drawn_dimensions(first.FAULT_TYPES, run).items():
        assert (run.features(GRA)[name] == dimensions).all(axis=1).any()


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
def test_every_figure_of_a_paper_is_redrawn_and_valid(real_data, paper):
    run = rerun(Plan(paper))
    for exhibit in paper.exhibits:
        if exhibit.cells or "Figure" in exhibit.name:
            assert go.Figure(exhibit_figure(run, exhibit).to_dict()).data


def test_the_command_sets_our_figures_beside_the_published(real_data, capsys):
    assert main(["reproduce", "--paper", "first", "--draws", "3", "--seed", "4", "--json"]) == 0
    (paper,) = json.loads(capsys.readouterr().out)
    row = paper["exhibits"]["Table 7"][0]["rows"][1]
    assert (row["Method"], row["Shots"], round(row["Published"], 3)) == ("Box + AGRA", 1, 92.045)
    assert row["Here"] == pytest.approx(rerun(Plan(FIRST, seed=4)).accuracies((AGRA, 1)).mean())


def test_the_command_quotes_no_figure_that_our_copy_lacks(real_data, capsys):
    main(["reproduce", "--paper", "second", "--draws", "3", "--json"])
    rows = json.loads(capsys.readouterr().out)[0]["accuracy"]["rows"]
    assert [row["Method"] for row in rows if row["Published"] is not None] == ["Fusion + PSO-LSSVM"]


def test_the_command_prints_every_table_and_claim(real_data, capsys):
    main(["reproduce", "--draws", "3"])
    printed = " ".join(capsys.readouterr().out.split())
    for paper in PAPERS.values():
        assert all(f"{exhibit.name}. {exhibit.title}" in printed for exhibit in paper.exhibits)
        assert all(f"{found.verdict}: “{claim.text}”" in printed for claim, found in rerun(Plan(paper)).claim_results)
    assert " nan " not in printed.lower()


def test_the_command_draws_the_figures_into_one_file(real_data, tmp_path):
    main(["reproduce", "--paper", "second", "--draws", "1", "--figures", str(tmp_path / "figures.html")])
    assert (tmp_path / "figures.html").read_text("utf-8").count('class="plotly-graph-div"') == len(SECOND.exhibits)


def test_the_command_says_how_to_get_missing_recordings(no_recordings, capsys):
    assert main(["reproduce"]) == 1
    printed = capsys.readouterr()
    assert "bearing-lab fetch" in printed.err
    assert not printed.out


@pytest.mark.parametrize(("option", "value"), [("--draws", "0"), ("--draws", "10001"), ("--seed", "-1")])
def test_the_command_refuses_a_bad_number(real_data, capsys, option, value):
    assert main(["reproduce", option, value]) == 1
    assert f"not {value}" in capsys.readouterr().err
