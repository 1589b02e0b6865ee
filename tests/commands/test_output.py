import os
import subprocess
import sys

import pytest

from tests.support.own_rig import recording, wav, write


def start(*words, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "bearing_core.cli", *map(str, words)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment)


def test_redirected_output_keeps_every_letter_under_a_code_page(tmp_path):
    write(tmp_path, {"内圈.wav": wav(recording("inner"))})
    done = start("diagnose", tmp_path, "--rpm", 1800, "--bearing", 6205, "--csv", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0
    assert "内圈.wav" in done.stdout.decode()


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_not_an_error(unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    done = start("--help", stdout=writing, PYTHONUNBUFFERED=unbuffered)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_closed_pipe_costs_no_figures(real_data, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    words = ("reproduce", "--paper", "first", "--draws", 1, "--figures", tmp_path / "figures.html")
    done = start(*words, stdout=writing, PYTHONUNBUFFERED="1")
    os.close(writing)
    assert done.returncode == 0 and "plotly-graph-div" in (tmp_path / "figures.html").read_text("utf-8")
