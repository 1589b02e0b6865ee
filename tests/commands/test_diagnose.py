import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest

from bearing_core import KnowledgeBase, load_dataset
from bearing_core.cli import main
from tests.support.own_rig import AWKWARD, labelled, npy, recording, wav, write, zipped

MACHINE = ("--rpm", "1800", "--bearing", "6205")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with labelled recordings in rig/ and unknown ones in new/."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "rig", labelled())
    write(tmp_path / "new", {f"{n}.wav": wav(recording(f, 3)) for n, f in enumerate(("inner", "healthy", "ball"))})

    def run(*words, status=0):
        assert main(words) == status
        printed = capsys.readouterr()
        return printed.out or printed.err

    run("learn", "rig", "-o", "rig.bkb")
    return run


def test_a_folder_is_diagnosed_by_both_means(run):
    rows = json.loads(run("diagnose", "new", "-k", "rig.bkb", *MACHINE, "--json"))
    assert [(row["file"], row["class"], row["location"], row["agreement"]) for row in rows] == [
        ("new/0.wav", "inner", "inner", "agree"),
        ("new/1.wav", "healthy", None, "unconfirmed"),
        ("new/2.wav", None, "ball", None),
    ]


def test_the_envelope_needs_no_knowledge_base(run):
    printed = run("diagnose", "new/0.wav", *MACHINE)
    assert " ".join(printed.split()).startswith(
        "File Channel Answer How sure RMS Peak Crest factor Kurtosis new/0.wav channel 1 Inner race likely"
    )


def test_with_neither_it_says_what_to_give(run):
    damaged, sound = json.loads(run("diagnose", "new/0.wav", "new/1.wav", "--rpm", "1800", "--json"))
    assert (damaged["verdict"], sound["verdict"]) == ("Damaged, part unclear", "Cannot tell")
    assert "needs the bearing" in damaged["summary"] and "give the bearing" in sound["summary"]


def test_a_bad_file_costs_only_its_own_row(run):
    bad = {"empty.csv": b"", "words.csv": b"a\nb\n", "rateless.npy": npy(recording("inner")), "cut.zip": b"PK"}
    write(Path(), bad | {"more.zip": zipped({"fine.wav": wav(recording("outer", 3)), "text.wav": b"1,2"})})
    printed = run("diagnose", *bad, "absent.csv", "more.zip", "new/0.wav", "-k", "rig.bkb", "--csv", status=1)
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [row["class"] for row in rows] == [""] * 5 + ["outer", "", "inner"]
    assert all(Path(row["file"]).name in row["problem"] for row in rows if not row["class"])


def test_what_holds_for_many_files_is_said_once(run):
    write(Path("sound"), {f"{n}.wav": wav(recording("healthy", n)) for n in range(3)})
    assert run("diagnose", "sound", "--rpm", "1800").count("give the bearing") == 1


def test_notes_among_the_unknown_files_are_no_failure(run):
    write(Path("new"), {"Notes.txt": "Ask about 2.wav"})
    assert "Notes" not in run("diagnose", "new", "-k", "rig.bkb")


@pytest.mark.parametrize("options", [(), ("--rate", "2000")])
def test_a_logbook_among_the_recordings_changes_nothing(run, options):
    files = {"data/a/1.wav": wav(recording("inner")), "data/b/1.wav": wav(recording("outer"))}
    write(Path("lab"), files | {"log.csv": "run,torque\n1,3.5\n2,1.5\n3,2.5\n", "todo.txt": "Oil it"})
    run("learn", "lab", "-o", "lab.bkb", *options)
    base = KnowledgeBase.load("lab.bkb")
    assert (base.classes, base.rate) == (("a", "b"), 12_000)


@pytest.mark.parametrize("paths", ["rig/inner rig/outer", "rig/inner/a.wav rig/outer/a.wav", "inner.zip outer_02.wav"])
def test_classes_are_learnt_from_several_paths(run, paths):
    write(Path(), {"inner.zip": zipped({"1.wav": wav(recording("inner"))}), "outer_02.wav": wav(recording("outer"))})
    run("learn", *paths.split(), "-o", "two.bkb")
    assert KnowledgeBase.load("two.bkb").classes == ("inner", "outer")


def test_a_disagreement_is_said_plainly(run):
    write(Path("rig"), {"recordings.csv": "file,class\ninner/a.wav,outer\nouter/a.wav,inner"})
    run("learn", "rig", "-o", "swapped.bkb")
    printed = run("diagnose", "new/0.wav", "-k", "swapped.bkb", *MACHINE)
    assert "The knowledge base says “outer”, but the envelope points to the inner race" in printed


def test_a_table_gives_each_unknown_file_its_own_speed(run):
    files = {"slow.wav": wav(recording("outer", speed=1200.0)), "fast.wav": wav(recording("outer"))}
    write(Path("speeds"), files | {"recordings.csv": "file,rpm\nslow.wav,1200"})
    assert [row["location"] for row in json.loads(run("diagnose", "speeds", *MACHINE, "--json"))] == ["outer"] * 2


def test_a_table_among_the_files_speaks_of_them(run):
    write(Path(), {"recordings.csv": "file,rpm\nnew/0.wav,1800"})
    (row,) = json.loads(run("diagnose", "new/0.wav", "recordings.csv", "--bearing", "6205", "--json"))
    assert (row["file"], row["location"], row["channel"]) == ("new/0.wav", "inner", "channel 1")


def test_known_classes_are_tallied_and_never_change_a_diagnosis(run):
    true = {"Inner/a": "inner", "inner/b": "outer", "healthy/a": "healthy", "ball/a": "ball", "other/a": "outer"}
    write(Path("test"), {f"{name}.wav": wav(recording(fault, 3)) for name, fault in true.items()})
    lines = run("diagnose", "test", "-k", "rig.bkb").splitlines()
    assert lines[-1] == "Of 4 files whose classes are known: 2 right, 1 wrong, 1 undecided."
    assert ["inner", "2", "1", "0", "1", "0", "outer", "(1)"] in map(str.split, lines)
    assert "right" not in run("diagnose", "new", "-k", "rig.bkb")


def test_the_envelope_is_tallied_by_the_part_that_a_pattern_names(run):
    write(Path(), {"IR7_1800.wav": wav(recording("inner"))})
    assert "1 right" in run("diagnose", "IR7_1800.wav", "--bearing", "6205", "--pattern", "{class}_{rpm}")


def test_a_knowledge_base_is_changed_in_place(run):
    run("learn", "new/2.wav", "--update", "rig.bkb", "--as", "ball", "--shots", "3")
    run("learn", "--update", "rig.bkb", "--remove-class", "outer", "--remove-shot", "0")
    assert KnowledgeBase.load("rig.bkb").counts == {"healthy": 9, "inner": 10, "ball": 3}
    assert "  21  ball  (2.wav at" in run("learn", "--update", "rig.bkb")


def test_two_classes_can_give_way_to_others_in_one_command(run):
    run(
        "learn",
        "new/2.wav",
        "--update",
        "rig.bkb",
        "--as",
        "ball",
        "--remove-class",
        "inner",
        "--remove-class",
        "outer",
    )
    assert KnowledgeBase.load("rig.bkb").classes == ("healthy", "ball")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("learn", "Name a folder"),
        ("learn rig --method magic", "'magic'"),
        ("learn rig -o absent/rig.bkb", "cannot be written"),
        ("learn rig -o new/0.wav", "must end in .bkb"),
        ("learn simulated --bearing 6205", "is for folders"),
        ("diagnose new -k new/0.wav", "0.wav looks like a recording, not a knowledge base"),
        ("diagnose rig.bkb new", "put --knowledge-base before it"),
        ("diagnose new --bearing 6999", "'6999'"),
        ("diagnose --report new/0.wav new/1.wav", "must end in .html"),
    ],
)
def test_a_slip_gets_a_sentence(run, words, message):
    assert message in run(*words.split(), status=1)


@pytest.mark.parametrize("doc", ["own-recordings.md", "knowledge-base-format.md"])
def test_the_manuals_examples_run(run, doc):
    text = (Path(__file__).parents[2] / "docs" / doc).read_text(encoding="utf-8")
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    assert blocks
    for language, block in blocks:
        if language == "python":
            exec(block, {})
        else:
            assert all(run(*shlex.split(line)[1:]) for line in block.splitlines())


def test_the_default_file_is_not_written_over(run):
    run("learn", "rig")
    assert "exists already" in run("learn", "simulated", status=1)


@pytest.mark.parametrize(
    ("form", "mark"), [((), "Simulated data"), (("--json",), '"simulated": true'), (("--csv",), ",True,")]
)
def test_a_simulated_knowledge_base_says_so_in_every_form(run, form, mark):
    run("learn", "simulated", "--classes", "Healthy,Inner 14 mil", "-o", "rig.bkb")
    assert mark in run("diagnose", "new/0.wav", "-k", "rig.bkb", "--report", "report.html", *form)
    assert "<b>Simulated data.</b>" in Path("report.html").read_text(encoding="utf-8")


@pytest.fixture
def awkward(run):
    faults = dict(zip(AWKWARD, ("healthy", "ball", "outer", "inner"), strict=True))
    write(Path("awkward"), {f"{label}/a.wav": wav(recording(fault)) for label, fault in faults.items()})
    write(Path(), {f"{label}.wav": wav(recording(fault, 3)) for label, fault in faults.items()})
    run("learn", "awkward", "-o", "awkward.bkb")
    return ("diagnose", *(f"{label}.wav" for label in AWKWARD), "-k", "awkward.bkb", *MACHINE)


def test_no_name_is_a_formula_in_the_csv(run, awkward):
    rows = list(csv.DictReader(io.StringIO(run(*awkward, "--csv"))))
    assert [row["class"] for row in rows] == [*AWKWARD[:2], "'=SUM(A1:A9)", AWKWARD[3]]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_the_report_draws_itself_offline_and_names_stay_text(run, awkward, browser):
    run(*awkward, "--report", "report.html")
    page, asked_for = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda request: asked_for.append(request.url))
    page.goto(Path("report.html").resolve().as_uri())
    page.wait_for_function("document.querySelectorAll('.js-plotly-plot .cartesianlayer .subplot').length >= 12")
    assert page.locator("h2").all_inner_texts() == [f"{label}.wav" for label in AWKWARD]
    assert all(any(label in text for text in page.locator(".legendtext").all_text_contents()) for label in AWKWARD)
    assert page.locator("img, b, a[href]").count() == 0
    assert len(asked_for) == 1


def test_unlike_recordings_with_no_class_are_not_taken_as_healthy(run):
    write(Path("pump"), {"1.wav": wav(recording("healthy")), "2.wav": wav(recording("outer"))})
    assert "times as loud as another" in run("learn", "pump", "-o", "pump.bkb", status=1)


def test_a_folder_that_has_a_built_in_name_is_pointed_out(run):
    Path("simulated").mkdir()
    assert "write ./simulated" in " ".join(load_dataset("simulated").notes)


def test_a_trend_that_is_all_baseline_says_so(run, capsys):
    write(Path("pump"), {f"{n}.wav": wav(recording("healthy", n)) for n in range(3)})
    main(("trend", "pump", "--baseline", "3"))
    assert "none is left that could raise an alarm" in " ".join("".join(capsys.readouterr()).split())
