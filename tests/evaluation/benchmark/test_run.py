"""Running the benchmark: from Python and as a command, on workers, and from the cells on disk."""

import io
import json
import os
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

from bearing_core import InputError, benchmark, cli, compare
from bearing_core.evaluation.benchmark import store
from bearing_core.evaluation.benchmark.cells import Cell
from tests.support import own_rig
from tests.support.pages import ROOT
from tests.support.small_rigs import small_rig

QUICK = {"tests": "same-recording,other-load", "draws": 3, "jobs": 1}


@pytest.fixture
def scored(monkeypatch):
    """The cells that were computed, as opposed to read."""
    cells, scores = [], Cell.scores
    monkeypatch.setattr(Cell, "scores", lambda cell: cells.append(cell) or scores(cell))
    return cells


@pytest.mark.parametrize("options", [{}, {"ways": 3, "shots": 2, "seed": 5, "use_speed": False}])
def test_a_cell_is_what_compare_gives(options):
    ours = benchmark("box:agra", small_rig(), **QUICK, **options, cache=False).table.set_index("test")
    theirs = compare(small_rig(), methods="box:agra", test="other-load", draws=3, **options).table
    columns = ["accuracy", "low", "high", "macro_f1"]
    assert list(ours.loc["other-load", columns]) == pytest.approx(list(theirs.loc[0, columns]))


def test_only_what_has_changed_is_scored_again(tmp_path, scored, monkeypatch):
    def computed(methods, rig=None, **options):
        scored.clear()
        result = benchmark(methods, rig or small_rig(), **QUICK | options, cache=tmp_path)
        return len(scored), result.to_csv()

    mine = {"mine": KNeighborsClassifier(1)}
    count, table = computed(mine)
    assert count == 2 and computed(mine) == (0, table)
    assert computed({"renamed": KNeighborsClassifier(1), "new": "box:gra"})[0] == 2
    assert computed({"mine": KNeighborsClassifier(1, p=1)})[0] == 2
    assert computed(mine, small_rig(seed=1))[0] == computed(mine, replace(small_rig(), window=512))[0] == 2
    for change in ({"seed": 1}, {"draws": 2}, {"shots": 2}, {"ways": 2}, {"use_speed": False}):
        assert computed(mine, **change)[0] == 2
    for file in tmp_path.iterdir():
        file.write_text(file.read_text().replace('"chance": 2', '"chance": 3'))
    assert computed(mine) == (2, table)
    monkeypatch.setattr(store, "CODE_VERSION", "later")
    assert computed(mine) == (2, table)


def test_an_interrupted_run_resumes(tmp_path, scored, monkeypatch):
    scores = Cell.scores

    def until_the_second(cell):
        if scored:
            raise KeyboardInterrupt
        return scores(cell)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Cell, "scores", until_the_second)
        benchmark("box:gra", small_rig(), **QUICK, cache=tmp_path)
    benchmark("box:gra", small_rig(), **QUICK, cache=tmp_path)
    assert [cell.test for cell in scored] == ["same-recording", "other-load"]


def test_a_failing_method_costs_its_own_row_and_is_not_kept(tmp_path):
    result = benchmark(
        {"bad": DummyClassifier(strategy="constant"), "good": "box:gra"}, small_rig(), **QUICK, cache=tmp_path
    )
    assert set(result.table["method"]) == {"good"} and set(result.left_out["method"]) == {"bad"}
    assert "bad failed with ValueError" in result.failures[0] and len(list(tmp_path.iterdir())) == 2


def test_a_cache_that_cannot_be_written_loses_no_result(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(UserWarning, match="not kept"):
        assert len(benchmark("box:gra", small_rig(), **QUICK, cache=tmp_path / "file" / "cells").table) == 2


def test_workers_give_the_same_scores_for_a_method_of_ones_own():
    class Mine(KNeighborsClassifier):
        def predict(self, X):
            if os.getpid() == forbidden:
                raise RuntimeError("not in a worker")
            return super().predict(X)

    forbidden = None
    here = benchmark(Mine(1), small_rig(), **QUICK, cache=False)
    forbidden = os.getpid()
    assert benchmark(Mine(1), small_rig(), **QUICK | {"jobs": 2}, cache=False).to_csv() == here.to_csv()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tests": "other-planet"}, "no test 'other-planet'"),
        ({"shots": 0}, "shots must be"),
        ({"shots": 99}, "no more than 9 shots"),
        ({"ways": 6}, "too few for 6 ways"),
        ({"speed_error": float("nan")}, "speed error"),
        ({"methods": []}, "at least one method"),
        ({"datasets": []}, "at least one data set"),
        ({"datasets": [7]}, "a name, a folder or a Dataset"),
        ({"datasets": "ims"}, "not downloaded"),
    ],
)
def test_bad_input_is_named(no_recordings, options, words):
    with pytest.raises(InputError, match=words):
        benchmark(**{"datasets": small_rig(), **QUICK, "cache": False} | options)


def test_with_no_recordings_the_simulated_rig_stands_in_and_says_so(no_recordings, capsys):
    assert cli.main(["benchmark", "--tests", "same-recording,other-rig", "--draws", "1", "--no-cache", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["method"] for row in printed["table"]] == ["box:agra", "log-spectrum:knn", "recommended"]
    assert {row["dataset"] for row in printed["table"]} == {"Simulated rig"}
    assert len(printed["left_out"]) == 8 and "fetch --dataset cwru" in printed["left_out"][0]["reason"]


def test_a_folder_and_a_plug_in_join_the_real_rigs(real_data, registry, tmp_path, capsys):
    folder = own_rig.write(tmp_path / "pump", own_rig.labelled())
    words = ["benchmark", "--plugin", str(ROOT / "docs/examples/my_method.py"), "--datasets", f"hit-sm,{folder}"]
    assert cli.main([*words, "--tests", "other-rig", "--draws", "1", "--jobs", "1", "--no-cache", "--csv"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out)).query("method == 'bands'")
    assert table["dataset"].tolist() == table["shots_from"].tolist()[::-1] and len(table) == 2
    assert cli.main(["benchmark", "--rate", "100"]) == 1 and "--rate applies to none" in capsys.readouterr().err
