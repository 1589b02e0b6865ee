import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bearing_core import KnowledgeBase
from bearing_core.cli import main
from tests.support.own_rig import labelled, recording, wav, write


@pytest.fixture(autouse=True)
def rig(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("rig"), labelled())
    write(Path(), {"ball.wav": wav(recording("ball")), "more.wav": wav(recording("inner", 3))})
    assert run("learn rig -o rig.bkb") == 0


def run(line):
    return main(line.split())


def test_two_updates_at_once_both_last_even_through_a_link():
    Path("link.bkb").symlink_to("rig.bkb")
    lines = ["learn ball.wav --update rig.bkb --as ball", "learn more.wav --update link.bkb --as worn"]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run, lines)) == [0, 0]
    assert set(KnowledgeBase.load("rig.bkb").classes) == {"healthy", "inner", "outer", "ball", "worn"}


def test_an_update_keeps_the_link_and_the_mode():
    Path("link.bkb").symlink_to("rig.bkb")
    Path("rig.bkb").chmod(0o640)
    run("learn ball.wav --update link.bkb --as ball")
    assert Path("link.bkb").is_symlink() and stat.S_IMODE(Path("rig.bkb").stat().st_mode) == 0o640
    assert "ball" in KnowledgeBase.load("rig.bkb").classes


def test_every_knowledge_base_that_is_replaced_is_kept(capsys):
    for shots in (10, 3, 5):
        run(f"learn rig -o rig.bkb --shots {shots}")
    kept = {path.name: KnowledgeBase.load(path).counts["inner"] for path in Path().glob("rig*.bkb")}
    assert kept == {"rig.bkb": 5, "rig.backup-1.bkb": 10, "rig.backup-2.bkb": 3}
    assert "kept as rig.backup-2.bkb" in capsys.readouterr().out


def test_a_class_is_the_same_in_any_letter_case():
    run("learn more.wav --update rig.bkb --as Inner --shots 2 --remove-class OUTER")
    assert KnowledgeBase.load("rig.bkb").counts == {"healthy": 10, "inner": 12}


@pytest.mark.parametrize("command", ["learn two -o two.bkb", "compare --dataset two --methods box:agra --draws 1"])
def test_two_readings_are_asked_about_and_a_pattern_answers(capsys, command):
    faults = {"new": "healthy", "old": "inner"}
    rigs = enumerate(("left", "right"))
    write(Path("two"), {f"{rig}/{age}/a.wav": wav(recording(faults[age], n)) for n, rig in rigs for age in faults})
    assert run(command) == 1
    assert "--pattern '{class}/*' gives new, old" in capsys.readouterr().err
    assert run(command + " --pattern {class}/*") == 0
    assert "new (2), old (2). Read from “channel 1”" in capsys.readouterr().err


def test_naming_the_proposed_classes_answers_too():
    faults = {"healthy": "healthy", "crack1": "inner", "crack2": "outer"}
    write(Path("cracks"), {f"{name}.wav": wav(recording(fault)) for name, fault in faults.items()})
    assert run("learn cracks -o cracks.bkb") == 1
    assert run("learn cracks -o cracks.bkb --classes healthy,crack1,crack2") == 0


def test_a_knowledge_base_among_recordings_is_called_what_it_is(capsys):
    Path("base.dat").write_bytes(Path("rig.bkb").read_bytes())
    assert run("learn base.dat --update rig.bkb --as ball") == 1
    assert "base.dat is a knowledge base, not a recording" in capsys.readouterr().err
