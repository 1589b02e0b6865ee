import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import cli, compare, load_dataset
from bearing_core.errors import InputError
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.lessons.lesson import accuracy_in_words, pieces
from bearing_core.evaluation.lessons.reading import lesson_files, parse_lesson, read_lesson
from bearing_core.evaluation.lessons.writing import as_lesson

LESSON = """\
# A comment
title: Größe
setting: Clean, it scores {clean}.
question: And with noise:
  what then?
answer: noisy
explanation: Noise {clean to noisy}.

  Sets are written {{like this}}.
dataset: simulated
classes: Healthy, Inner 7 mil
method: rms:gra

[clean]
shots: 2

[noisy]
label: With noise
noise: pink
snr: -4
gain: 0.5 to 2
"""


def test_a_file_gives_its_words_its_data_and_its_bars():
    lesson = parse_lesson(LESSON, "mine.txt")
    assert (lesson.title, lesson.question, lesson.given) == ("Größe", "And with noise:\nwhat then?", ["clean"])
    assert lesson.options == {"dataset": "simulated", "classes": ("Healthy", "Inner 7 mil")}
    assert [(bar.label, bar.method.name, bar.shots, bar.disturbance) for bar in lesson.bars.values()] == [
        ("clean", "rms:gra", 2, Disturbance()),
        ("With noise", "rms:gra", 1, Disturbance("pink", -4, (0.5, 2))),
    ]
    filled = "".join(words + (name or "").upper() for words, name in pieces(lesson.explanation))
    assert filled == "Noise CLEAN TO NOISY.\n\nSets are written {like this}."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_another_editor_reads_the_same(tmp_path, encoding):
    saved = LESSON.replace("shots: 2", "\tShots : 2 ").replace("[noisy]", "[ Noisy ]").replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(saved.encode(encoding))
    ours, theirs = parse_lesson(LESSON, ""), read_lesson(tmp_path / "a.txt")
    assert vars(theirs) | {"source": ""} == vars(ours) | {"source": ""}


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("shots: 2", "shot: 2", 15, "Did you mean “shots”"),
        ("shots: 2", "shots: 200", 15, "whole number from 1 to 20"),
        ("shots: 2", "test: hard", 15, "other-load"),
        ("shots: 2", "seed: 2", 15, "above the first"),
        ("shots: 2", "snr: 2", 15, "kind of noise"),
        ("shots: 2", "label: With noise", 18, "Another bar"),
        ("rms:gra", "rms:__import__('os')", 12, "no classifier"),
        ("method: rms:gra", "", 14, "needs a method"),
        ("0.5 to 2", "1,5", 21, "decimal point"),
        ("snr: -4", "noise: white", 20, "already, in line 19"),
        ("  what then?", "what then?", 5, "indent"),
        ("{{like this}}", "{clean.__class__}", 9, "no number"),
        ("{{like this}}", "{clean", 9, "no partner"),
        ("{clean}", "{Noisy}", 3, "before the prediction"),
        ("answer: noisy", "answer: nosy", 6, "The bars are clean, noisy"),
        ("title: Größe", "title:", 2, "needs its “title"),
        ("[noisy]", "[clean]", 17, "already, in line 14"),
        ("[noisy]", "[very noisy]", 17, "one word"),
        ("dataset: simulated", "dataset: /data", 10, "one of"),
        ("dataset: simulated", "", 11, "needs a data set"),
        ("Inner 7 mil", "Inner 2°", 11, "Outer 21 mil"),
        (", Inner 7 mil", "", 11, "two classes"),
        ("Größe", "Gr\ufffde", 2, "UTF-8"),
    ],
)
def test_a_mistake_names_its_line(right, wrong, line, message):
    with pytest.raises(InputError, match=rf"^mine\.txt, line {line}: .*{re.escape(message)}"):
        parse_lesson(LESSON.replace(right, wrong), "mine.txt")


@given(st.integers(0, len(LESSON)), st.integers(0, 12), st.text("{}[]:#, \n\tato0-", max_size=5))
def test_any_slip_of_the_hand_gives_a_lesson_or_a_line_of_the_file(place, lost, typed):
    text = LESSON[:place] + typed + LESSON[place + lost :]
    try:
        assert parse_lesson(text, "a.txt").asked
    except InputError as error:
        assert 1 <= int(re.match(r"a\.txt, line (\d+): ", str(error))[1]) <= text.count("\n") + 1


def test_files_are_ordered_by_their_numbers_and_named_without_them(tmp_path):
    for name in ("10-last.txt", "2 My Lesson.TXT", "extra.txt", "notes.pdf", "._2 My Lesson.txt"):
        (tmp_path / name).touch()
    assert list(lesson_files(tmp_path)) == ["my-lesson", "last", "extra"]
    (tmp_path / "last.txt").touch()
    assert lesson_files(tmp_path)["last-2"].name == "last.txt"


def test_the_server_does_not_start_on_a_mistake_or_without_lessons(tmp_path, capsys):
    assert cli.main(["--lessons", str(tmp_path)]) == 1 and "no lessons" in capsys.readouterr().err
    (tmp_path / "a.txt").write_text(LESSON.replace("pink", "blue"), "utf-8")
    (tmp_path / "b.txt").write_text("#" * 100_001)
    assert cli.main(["--lessons", str(tmp_path)]) == 1
    assert re.search(r"a\.txt, line 19: .*\nb\.txt is too large", capsys.readouterr().err)


def test_the_numbers_are_those_of_the_draws():
    bars, dataset = parse_lesson(LESSON, "").bars, load_dataset("simulated")
    results = {
        "clean": compare(dataset, methods="rms:gra", shots=2, draws=4),
        "noisy": compare(dataset, methods="rms:gra", shots=1, draws=4, noise="pink", snr=-4, gain=(0.5, 2)),
    }
    clean, noisy = results["clean"].accuracies("rms:gra", 2), results["noisy"].accuracies("rms:gra", 1)
    drop = round(clean.mean(), 1) - round(noisy.mean(), 1)
    expected = {
        "clean": f"{clean.mean():.1f} %",
        "clean worst": f"{min(clean):.1f} %",
        "noisy best": f"{max(noisy):.1f} %",
        "noisy range": f"{round(max(noisy), 1) - round(min(noisy), 1):.1f} points",
        "clean chance": "9.1 %",
        "clean to noisy": f"costs {drop:.1f} points",
        "noisy to clean": f"gains {drop:.1f} points",
        "clean to clean": "changes nothing",
        "draws": "4",
    }
    assert {name: accuracy_in_words(name, bars, results, 4) for name in expected} == expected


@pytest.mark.parametrize(
    "options",
    [
        {"methods": "rms:gra", "shots": 1},
        {"methods": ["rms:gra", "rms:knn"], "shots": [1, 2, 3], "test": "later-in-time", "ways": 2},
        {"methods": ["rms:gra", "rms:svm"], "shots": 2, "noise": "white", "snr": -3, "gain": 1.5, "disturb": "both"},
    ],
)
def test_an_experiment_written_as_a_lesson_repeats_it(options):
    dataset = load_dataset("simulated", classes=["Healthy", "Ball 7 mil", "Inner 7 mil"], load=1, window=1024)
    comparison = compare(dataset, draws=2, seed=5, **options)
    lesson = parse_lesson(as_lesson([comparison]), "")
    stated = dict(lesson.options)
    draws, seed = stated.pop("draws"), stated.pop("seed")
    again = load_dataset(stated.pop("dataset"), **stated)
    assert {bar.method for bar in lesson.bars.values()} == set(comparison.methods)
    for bar in lesson.bars.values():
        repeated = [bar.experiment(again, seed).outcome(bar.method, bar.shots, n).accuracy for n in range(draws)]
        assert repeated == list(bar.accuracies(comparison))
