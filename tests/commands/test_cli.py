import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from bearing_core import cli, compare, load_dataset
from bearing_core.tables import to_csv


def test_compare_prints_what_the_function_returns(capsys):
    words = "compare --dataset simulated --features box --classifiers gra,agra --shots 1-2 --draws 4 --snr -4 --json"
    assert cli.main(words.split()) == 0
    rows = json.loads(capsys.readouterr().out)
    expected = compare(load_dataset("simulated"), classifiers=["gra", "agra"], shots=[1, 2], draws=4, snr=-4).table
    assert [(row["classifier"], row["shots"]) for row in rows] == [("gra", 1), ("gra", 2), ("agra", 1), ("agra", 2)]
    assert [row["accuracy"] for row in rows] == expected["accuracy"].tolist()


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]])
def test_simulated_results_say_so_in_every_form(no_recordings, capsys, form):
    cli.main(["compare", "--classifiers", "gra", "--draws", "1", *form])
    assert "Simulated" in capsys.readouterr().out


def test_bad_input_gets_one_line_and_a_failing_status(no_recordings, capsys):
    assert cli.main(["compare", "--dataset", "cwru"]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "bearing-lab fetch" in message


@pytest.mark.parametrize("part", ["5-3", "20000"])
def test_no_number_of_shots_is_dropped_in_silence(capsys, part):
    with pytest.raises(SystemExit):
        cli.main(["compare", "--dataset", "simulated", "--shots", f"1,{part}"])
    assert f"{part!r} must run upwards" in capsys.readouterr().err


def imported_by(code):
    script = f"import sys, contextlib\nwith contextlib.suppress(SystemExit):\n  {code}\nprint(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_help_loads_no_heavy_library():
    assert not {"numpy", "streamlit"} & imported_by("from bearing_core.cli import main; main(['--help'])")


def test_the_package_never_imports_streamlit():
    modules = imported_by("from bearing_core import *")
    assert "sklearn" in modules and "streamlit" not in modules


def test_a_spreadsheet_finds_no_formula_in_a_csv():
    table = pd.DataFrame({"=head": ["=SUM(A1)", " @x", "轴承"], "lead": [-1.5, 0, 2]})
    read = pd.read_csv(io.StringIO(to_csv(table)))
    assert read.to_dict("list") == {"'=head": ["'=SUM(A1)", "' @x", "轴承"], "lead": [-1.5, 0, 2]}
