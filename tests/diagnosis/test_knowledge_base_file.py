import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearing_core import FaultOrders, InputError, KnowledgeBase
from tests.support.own_rig import AWKWARD, npy, recording, zipped

# Simulated. Never write this file again: it stands for every file that version 1 has saved.
VERSION_1 = Path(__file__).parents[1] / "data" / "simulated-version-1.bkb"
CONTENT = VERSION_1.read_bytes()
with zipfile.ZipFile(VERSION_1) as archive:
    DESCRIBED, WINDOWS = json.loads(archive.read("knowledge-base.json")), archive.read("windows.npy")

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["inner", "class"]), inner),
    max_leaves=3,
)


def altered(windows=WINDOWS, **entries):
    return zipped({"knowledge-base.json": json.dumps(DESCRIBED | entries), "windows.npy": windows}, zipfile.ZIP_STORED)


def with_stretches(peak=1, **entries):
    shots = [shot | {"stretch": 0} for shot in DESCRIBED["shots"]]
    described = json.dumps(DESCRIBED | {"version": 2, "stretches": [4096], "shots": shots} | entries)
    stretches = npy(np.linspace(-peak, peak, 4096, dtype="<f4"))
    return zipped({"knowledge-base.json": described, "windows.npy": WINDOWS, "stretches.npy": stretches})


def test_a_version_1_file_is_saved_again_whole_and_can_grow():
    old = KnowledgeBase.load(VERSION_1)
    new = KnowledgeBase.from_bytes(old.add("Ball", recording("ball"), shots=1).to_bytes())
    for before, after in zip(old.shots, new.shots, strict=False):
        np.testing.assert_equal(vars(after), vars(before))
    assert [new.diagnose(recording(fault, 2)).label for fault in ("outer", "ball")] == ["Outer 14 mil", "Ball"]


def test_a_version_2_file_opens_and_diagnoses():
    base = KnowledgeBase.load(VERSION_1.with_name("simulated-version-2.bkb"))
    assert base.counts == {"healthy": 2, "inner": 2} and base.shots[0].stretch is base.shots[1].stretch
    assert [len(shot.stretch) for shot in base.shots] == [8192] * 4
    assert base.diagnose(recording("inner", 3)).label == "inner"


def test_a_stretch_is_saved_once_and_goes_with_its_last_shot():
    base = KnowledgeBase.load(VERSION_1).add("Ball", recording("ball"), shots=3)
    reopened = KnowledgeBase.from_bytes(base.to_bytes())
    assert reopened.diagnose(recording("ball", 2)).grades == base.diagnose(recording("ball", 2)).grades
    assert reopened.nbytes == 9 * 2048 * 8 + len(recording("ball").samples) * 4
    assert reopened.without_class("Ball").nbytes == 6 * 2048 * 8


def test_a_version_1_file_opens_and_diagnoses():
    base = KnowledgeBase.load(VERSION_1)
    assert base.counts == {"Healthy": 2, "Inner 14 mil": 2, "Outer 14 mil": 2}
    assert (base.rate, base.window, base.unit, base.method, base.simulated) == (12_000, 2048, "g", "recommended", True)
    assert (base.shots[0].rpm, base.shots[0].orders) == (1800, FaultOrders.from_name("6205"))
    assert base.diagnose(recording("outer")).label == "Outer 14 mil"


def test_numpy_alone_reads_the_windows():
    with np.load(VERSION_1, allow_pickle=False) as arrays:
        np.testing.assert_array_equal(arrays["windows"], [s.samples for s in KnowledgeBase.load(VERSION_1).shots])


def test_a_saved_knowledge_base_gives_exactly_the_same_answers(tmp_path):
    windows = np.concatenate([recording(fault).windows(2048)[:2] for fault in ("healthy", "inner", "outer", "ball")])
    base = KnowledgeBase.from_windows(windows, np.repeat(AWKWARD, 2), rate=12_000, method="box:pso-lssvm")
    base.save(tmp_path / "rig.bkb")
    before, after = (each.diagnose(recording("ball", 2)) for each in (base, KnowledgeBase.load(tmp_path / "rig.bkb")))
    assert (after.label, after.grades, after.votes) == (AWKWARD[3], before.grades, before.votes)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "rig.bkb").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        KnowledgeBase.load(VERSION_1).save(tmp_path / "rig.bkb")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def huge_header():
    content = io.BytesIO()
    np.lib.format.write_array_header_1_0(content, {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10**6)})
    return content.getvalue()


BAD_FILES = {
    "is empty": b"",
    "damaged, cut short": CONTENT[: len(CONTENT) // 2],
    "another kind of file": b"time,acc\n0,1\n",
    "is not a knowledge base": zipped({"a.csv": "1"}),
    "newer Bearing Lab, in version 3": altered(version=3, shots="anything"),
    "stretches are missing": altered(version=2),
    "not as long as it says": with_stretches(stretches=[5]),
    "a stretch that is not there": with_stretches(shots=[shot | {"stretch": 1} for shot in DESCRIBED["shots"]]),
    "does not have a peak of 1": with_stretches(np.nan),
    "method 'future:thing'": altered(method="future:thing"),
    "describes 5 shots but holds 6": altered(shots=DESCRIBED["shots"][:5]),
    "sampling rate must be": altered(rate=-1),
    "missing or absurdly large": altered(npy(np.full((6, 2048), np.nan))),
    "not rows of numbers": altered(npy(np.full((6, 2048), "a"))),
    "windows cannot be read": altered(npy(np.array([{"a pickle": 1}]))),
    "its windows cannot": altered(huge_header()),
    "windows are missing": zipped({"knowledge-base.json": json.dumps(DESCRIBED)}),
    "description cannot be read": zipped({"knowledge-base.json": "[" * 100_000}),
    "unpacks to 3.0 MB": zipped({"knowledge-base.json": "{}", "windows.npy": bytes(3_000_000)}),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_gets_one_sentence_with_its_name(message):
    with pytest.raises(InputError, match=message) as refusal:
        KnowledgeBase.from_bytes(BAD_FILES[message], name="rig.bkb", limit=1e6)
    assert str(refusal.value).startswith("rig.bkb ") and ". " not in str(refusal.value)


@settings(max_examples=200)
@given(st.integers(0, 700) | st.integers(-200, -1) | st.integers(0, len(CONTENT) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(place, flip):
    content = bytearray(CONTENT)
    content[place] ^= flip
    try:
        base = KnowledgeBase.from_bytes(bytes(content), name="rig.bkb")
    except InputError as error:
        assert "rig.bkb" in str(error)
    else:
        assert base.to_bytes() == KnowledgeBase.from_bytes(CONTENT).to_bytes()


@settings(max_examples=200)
@given(st.sampled_from([*DESCRIBED, *DESCRIBED["shots"][0]]), JSON)
def test_any_entry_is_refused_or_gives_a_usable_knowledge_base(key, value):
    first, *others = DESCRIBED["shots"]
    content = altered(**{key: value}) if key in DESCRIBED else altered(shots=[first | {key: value}, *others])
    try:
        base = KnowledgeBase.from_bytes(content)
        label = base.diagnose(recording("outer")).label
    except InputError as error:
        assert str(error).encode().endswith(b".")
    else:
        assert label in (*base.classes, None)
        assert KnowledgeBase.from_bytes(base.to_bytes()).counts == base.counts
