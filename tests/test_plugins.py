import json
import shlex

import pytest
from scipy.io import wavfile

from bearing_core import InputError, KnowledgeBase, cli, compare, load_dataset, load_plugin, plugins
from bearing_core.evaluation.export import as_command, as_python
from bearing_core.models import CLASSIFIERS, FEATURES, Method
from tests.support.pages import ROOT

EXAMPLE = ROOT / "docs/examples/my_method.py"
DATASET = load_dataset("simulated", classes=["Healthy", "Inner 7 mil", "Outer 7 mil"])


def forget():
    del CLASSIFIERS["bands"], FEATURES["bands"]


def test_a_file_whose_method_is_missing_says_so_and_opens_with_another(registry, tmp_path, capsys):
    base, wav = str(tmp_path / "rig.bkb"), str(tmp_path / "inner.wav")
    wavfile.write(wav, 12_000, DATASET.recording(DATASET.sources[1]).samples.astype("float32"))
    assert cli.main(["--plugin", str(EXAMPLE), "learn", "simulated", "--method", "bands", "-o", base]) == 0
    forget()
    with pytest.raises(InputError, match="'bands', which is not installed"):
        KnowledgeBase.load(base)
    assert KnowledgeBase.load(base, method="box:gra").method == "box:gra"
    assert cli.main(["diagnose", wav, "-k", base]) == 1
    assert "'bands', which is not installed" in capsys.readouterr().err
    for way_out in (["--method", "log-spectrum:knn"], ["--plugin", str(EXAMPLE)]):
        assert cli.main(["diagnose", wav, "-k", base, *way_out]) == 0
        assert "Inner 7 mil" in capsys.readouterr().out
    forget()
    assert cli.main(["learn", "--update", base, "--method", "recommended"]) == 0
    assert KnowledgeBase.load(base).method == "recommended"


@pytest.mark.parametrize(("code", "message"), [("\n1 / 0", "in line 2 with ZeroDivisionError"), ("def", "SyntaxError")])
def test_a_broken_plug_in_is_named(registry, tmp_path, capsys, code, message):
    (tmp_path / "broken.py").write_text(code)
    assert cli.main(["compare", "--plugin", str(tmp_path / "broken.py")]) == 1
    assert message in capsys.readouterr().err


def test_an_entry_point_is_found_and_a_broken_one_spoils_nothing(registry, tmp_path, monkeypatch):
    (tmp_path / "lab_methods.py").write_text(EXAMPLE.read_text())
    (info := tmp_path / "lab_methods-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab-methods\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[bearing_lab.plugins]\nbroken = not_there\nmine = lab_methods\n")
    monkeypatch.syspath_prepend(tmp_path)
    plugins.load_installed.cache_clear()
    with pytest.warns(UserWarning, match="broken failed with ModuleNotFoundError"):
        assert Method.parse("bands").title == "My bands"


def test_exported_code_repeats_a_plug_ins_episodes(registry, monkeypatch, capsys):
    monkeypatch.chdir(EXAMPLE.parent)
    load_plugin(EXAMPLE)
    result = compare(DATASET, methods="bands,rms:knn", ways=2, draws=4, use_speed=False)
    code, command, names = as_python([result]), as_command([result]), {}
    forget()
    assert cli.main([*shlex.split(command)[1:], "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    forget()
    exec(code, names)
    assert [row["accuracy"] for row in rows] == names["result"].table["accuracy"].tolist()
    assert rows[1]["accuracy"] == result.accuracy("rms:knn", 1) and (rows[0]["ways"], rows[0]["use_speed"]) == (
        2,
        False,
    )


def test_a_change_to_a_module_beside_the_plug_in_changes_its_key(registry, tmp_path):
    plug_in = "import beside_it, bearing_core\nbearing_core.register_features('mine', lambda X: beside_it.first(X))"
    (tmp_path / "plug_in.py").write_text(plug_in)
    keys = set()
    for count in (2, 2, 30):
        (tmp_path / "beside_it.py").write_text(f"def first(X): return X[:, :{count}]")
        load_plugin(tmp_path / "plug_in.py")
        keys.add(Method.parse("mine:knn").key)
    assert len(keys) == 2
