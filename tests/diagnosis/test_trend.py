import io
import json
import subprocess
import sys
import tracemalloc
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from bearing_core import InputError, trend
from bearing_core.cli import main
from bearing_core.data.public.rigs import RUNS_TO_FAILURE
from bearing_core.data.public.simulation import RATE, snapshot
from bearing_core.diagnosis.trend.examples import example_trend
from bearing_core.diagnosis.trend.order import put_in_order, times_in_names
from bearing_core.plots import trend as plots
from bearing_core.report.html import trend_report
from tests.support.own_rig import AWKWARD, wav, write


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def life(count=8, worn_from=6):
    return {f"run/{n + 1}.wav": wav(snapshot(n, wear=2.0 * (n >= worn_from))) for n in range(count)}


def command(capsys, line):
    status = main(line.split())
    return status, capsys.readouterr().out


def table(header="", **channels):
    return header + pd.DataFrame({name: each.samples for name, each in channels.items()}).round(4).to_csv(index=False)


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["2004.02.12.23.52.39", "2004.02.13.00.02.39"], "time in their names"),
        (["z 31.12.2023.csv", "a 01.01.2024.csv", "m 02.01.2024.csv"], "time in their names"),
        (["31-01-2024.csv", "01-02-2024.csv", "02-02-2024.csv"], "time in their names"),
        (["01-11-2024.csv", "01-12-2024.csv", "01-13-2024.csv"], "time in their names"),
        (["9 Dec 2023.wav", "10 Jan 2024.wav", "2 Feb 2024.wav"], "time in their names"),
        (["b-20130307T015746Z.mat", "a-20130307T115746Z.mat"], "time in their names"),
        (["b_1700000000.csv", "a_1700000600.csv"], "time in their names"),
        (["acc_00009.csv", "acc_00010.csv", "temp_00009.csv"], "their numbering"),
        (["ok_9.mp4.h5", "noisy_10.mp4.h5"], "their numbering"),
        (["2.csv", "10.csv"], "their numbering"),
        (["a.csv", "b.csv"], "their names"),
    ],
)
def test_files_are_put_in_order_and_it_is_said_how(names, said):
    given = names[::-1]
    order = put_in_order(given, times_in_names(given), [None] * len(given))
    assert [given[position] for position in order.positions] == names and said in order.said


def test_times_in_the_contents_outrank_numbering_and_choose_the_baseline():
    days = {1: 9, 2: 3, 3: 1, 4: 2}
    files = {
        f"{n}.csv": table(f"# Start time: 2024-05-0{day} 10:00:00\n", x=snapshot(n, wear=3.0 * (day == 9)))
        for n, day in days.items()
    }
    found = trend(write(Path("run"), files), baseline=2, rate=RATE)
    assert [(point.file, point.in_baseline, point.state) for point in found] == [
        ("3.csv", True, "normal"),
        ("4.csv", True, "normal"),
        ("2.csv", False, "normal"),
        ("1.csv", False, "alarm"),
    ]
    assert "contents" in found.order and found.first_alarm().time == datetime(2024, 5, 9, 10)


def test_the_exit_status_tells_an_alarm_from_an_error_and_a_bad_file_costs_one_row(capsys):
    write(Path(), life(6))
    assert command(capsys, "trend run --baseline 3")[0] == 0
    assert command(capsys, "trend run --baseline 7")[0] == command(capsys, "trend run --baseline 0")[0] == 1
    Path("run/2.wav").write_bytes(b"RIFF and no more")
    Path("run/5.wav").write_bytes(wav(snapshot(4).samples / 50))
    assert command(capsys, "trend run --baseline 3")[0] == 1
    Path("run/10.wav").write_bytes(wav(snapshot(10, wear=2)))
    status, printed = command(capsys, "trend run --baseline 3 --json --rpm 1800 --bearing 6205 --report nowhere/r.html")
    rows = json.loads(printed)
    assert status == 3 and [row["file"] for row in rows] == [f"{n}.wav" for n in (1, 2, 3, 4, 5, 6, 10)]
    assert [row["state"] for row in rows] == ["normal", None, "normal", "normal", "other conditions", "normal", "alarm"]
    assert [row["baseline"] for row in rows[:5]] == [True, False, True, True, False]
    assert rows[1]["problem"] and rows[-1]["part"] == "outer"


def test_each_channel_has_its_own_line_and_a_knowledge_base_keeps_to_its_own(capsys):
    files = {f"{n}.csv": table(x=snapshot(n), y=snapshot(n, seed=1, wear=2.0 * (n == 4))) for n in range(5)}
    found = trend(write(Path("run"), files), baseline=3, rate=RATE)
    assert {line: points[-1].state for line, points in found.lines.items()} == {"x": "normal", "y": "alarm"}
    assert command(capsys, f"learn run/0.csv run/1.csv run/2.csv --rate {RATE} --channel y -o y.bkb")[0] == 0
    status, printed = command(capsys, f"trend run -k y.bkb --rate {RATE} --csv")
    rows = pd.read_csv(io.StringIO(printed))
    assert (status, set(rows.channel), list(rows.state)) == (3, {"y"}, ["normal"] * 4 + ["alarm"])
    status, printed = command(capsys, f"diagnose run/4.csv -k y.bkb --rate {RATE} --channel y --json")
    (row,) = json.loads(printed)
    assert (row["state"], row["distance"], row["rms"]) == ("alarm", rows.distance[4], rows.rms[4])


def test_recordings_are_taken_as_they_come_and_every_later_alarm_names_the_part():
    found = trend([snapshot(n, wear=2.0 * (n >= 5)) for n in range(60)], baseline=5, bearing="6205")
    assert [point.part for point in found] == [None] * 5 + ["outer"] * 55
    with pytest.raises(InputError, match="needs files"):
        trend([np.zeros(1000)])


def test_memory_holds_one_recording_at_a_time():
    write(Path(), {f"run/{n}.wav": wav(snapshot(n % 5, seconds=4)) for n in range(60)})
    trend("run/0.wav", baseline=1)
    tracemalloc.start()
    trend("run", baseline=30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * 4 * RATE * 8


def test_the_report_has_every_chart_and_keeps_names_as_text():
    files = {f"{n}.csv": table(**{AWKWARD[1]: snapshot(n), "y": snapshot(n, wear=n // 3 * 2)}) for n in range(4)}
    found = trend(write(Path("run"), files), baseline=2, rate=RATE, rpm=1800, bearing="6205", unit="g", thorough=True)
    report = trend_report(found)
    assert report.count('class="plotly-graph-div"') == 1 + 2 * (5 + 2) and "<img src=x" not in report
    picked = found.first_alarm()
    figures = [plots.distance_figure(found, picked), *plots.indicator_figures(found, "y", picked)]
    for figure in (*figures, plots.waterfall_figure(found, "y"), plots.depths_figure(found, "y")):
        go.Figure(figure.to_dict())


def test_the_simulated_run_says_that_it_is_simulated(capsys):
    status, printed = command(capsys, "trend simulated")
    assert status == 3 and printed.startswith("Simulated data.") and "outer race" in printed


def test_ims_bearing_1_gives_itself_away_first_and_for_good(real_data):
    found = example_trend("ims")
    number = {record.file: record.snapshot for record in RUNS_TO_FAILURE["ims"].records.values()}
    first = {line: number[found.first_alarm(line).file] for line in found.lines}
    failing = first.pop("bearing 1")
    assert 520 <= failing <= 552 and failing < min(first.values())
    later = [point for point in found.lines["bearing 1"] if number[point.file] >= failing]
    assert {(point.state, point.part) for point in later} == {("alarm", "outer")}


def test_a_scheduled_job_does_not_wait_for_scikit_learn():
    write(Path(), life(2))
    script = (
        "import sys; from bearing_core.cli import main; main(['trend', 'run', '--baseline', '1']); print(*sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "No alarm" in printed and "sklearn" not in printed.split()
