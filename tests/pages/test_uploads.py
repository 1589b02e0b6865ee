import gc
import weakref

import numpy as np
import pytest

from bearing_core import KnowledgeBase
from bearing_core.data.user.table import Details
from pages.uploads import store
from pages.uploads.draft import Draft
from pages.uploads.store import FULL_VISITORS
from pages.uploads.visitor import Visitor
from tests.support.own_rig import labelled, npy, recording, wav, zipped

LIMIT = 1_000_000


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    monkeypatch.setattr(store.st, "get_option", {"server.maxUploadSize": 1}.get)
    monkeypatch.setattr(store, "_KEPT", {})


@pytest.fixture
def larger_server(monkeypatch):
    monkeypatch.setattr(store.st, "get_option", {"server.maxUploadSize": 20}.get)


def upload(visitor, files):
    visitor.receive(visitor.labelled, files.items())
    visitor.refresh()
    return " ".join(visitor.labelled.remarks.values())


def correct(visitor, name, label):
    visitor.labelled.stated[name] = Details(label)
    visitor.refresh()


def built(*faults):
    visitor = Visitor()
    upload(visitor, labelled(*faults))
    visitor.change(lambda: visitor.from_labelled(lambda own: KnowledgeBase.from_dataset(own, shots=3)))
    return visitor


def stay_away(visitor, minutes):
    visitor.last_seen -= 60 * minutes


def noise(size, seed=0):
    """A file that takes `size` bytes as samples, and a quarter of that as it is."""
    return npy(np.random.default_rng(seed).integers(-9999, 9999, size // 8, dtype=np.int16))


def classes_of(visitor):
    return {file.name: file.details.label for file in visitor.files(visitor.labelled)}


def test_a_visitor_is_bounded_by_unpacked_size_across_uploads():
    visitor = Visitor()
    assert not upload(visitor, {"a.npy": noise(600_000)})
    assert "no memory for b.npy: unpacked, your uploads would take 1.2 MB" in upload(visitor, {"b.npy": noise(600_000)})
    assert (list(visitor.labelled.uploads), visitor.held) == (["a.npy"], 600_000)


def test_removing_a_file_makes_room():
    visitor = Visitor()
    upload(visitor, {"a.npy": noise(600_000)})
    visitor.labelled.remove("a.npy")
    assert not upload(visitor, {"b.npy": noise(600_000)})


def test_a_zip_past_the_limit_costs_only_itself():
    visitor = Visitor()
    assert "big.zip unpacks to 5.0 MB" in upload(
        visitor, {"big.zip": zipped({"a.csv": bytes(5 * LIMIT)}), **labelled()}
    )
    assert len(visitor.labelled.uploads) == 3


def test_resampled_copies_count_too():
    samples = np.random.default_rng(0).normal(size=(2, 45_000))
    same, mixed = Visitor(), Visitor()
    for visitor, rate in ((same, 12_000), (mixed, 12_800)):
        upload(visitor, {"a.wav": wav(samples[0]), "b.wav": wav(samples[1], rate)})
    assert same.dataset and not mixed.dataset
    assert "no memory for the data set" in mixed.dataset_problem


def test_a_knowledge_base_past_the_limit_leaves_the_one_before_and_its_undo():
    first, second, large = (
        KnowledgeBase.from_windows(np.random.default_rng(0).normal(size=(2 * n, 2048)), ["a", "b"] * n, rate=12_000)
        for n in (1, 2, 40)
    )
    visitor = Visitor()
    for base in (first, second, large):
        visitor.change(lambda base=base: Draft(base))
    assert (visitor.previous.base, visitor.base) == (first, second)
    assert "no memory for the knowledge base" in visitor.base_refusals[""]
    visitor.change(lambda: visitor.previous)
    assert visitor.base is first and not visitor.base_refusals


def test_a_full_server_refuses_kindly_until_someone_has_long_been_away():
    present = [store.kept(str(number), Visitor) for number in range(FULL_VISITORS)]
    assert not any(upload(visitor, {"a.npy": noise(950_000)}) for visitor in present)
    late = store.kept("late", Visitor)
    stay_away(present[1], 14)
    assert "again in a few minutes" in upload(late, {"a.npy": noise(950_000)})
    stay_away(present[1], 2)
    stay_away(present[2], 30)
    assert not upload(late, {"a.npy": noise(950_000)})
    assert [store.kept(str(number), Visitor) is present[number] for number in range(3)] == [True, True, False]


def test_work_is_kept_for_an_hour_after_the_last_sign_of_life_and_then_freed():
    visitor = store.kept("secret", Visitor)
    upload(visitor, labelled())
    samples = weakref.ref(visitor.labelled.readable[0].channels[0].samples)
    for _ in range(2):
        stay_away(visitor, 59)
        store.expire()
        store.touch("secret")
    assert store.kept("secret", Visitor) is visitor and store.kept("other", Visitor) is not visitor
    stay_away(visitor, 61)
    del visitor
    gc.collect()
    assert samples() is not None
    store.expire()
    gc.collect()
    assert samples() is None


def test_a_correction_gives_the_knowledge_base_that_building_after_it_would(larger_server):
    visitor = built()
    correct(visitor, "inner/a.wav", "worn")
    assert visitor.base.classes == ("healthy", "worn", "outer")
    assert visitor.base.to_bytes() == KnowledgeBase.from_dataset(visitor.dataset, shots=3).to_bytes()


def test_a_correction_keeps_later_changes_and_is_not_undone_with_them(larger_server):
    visitor = built()
    visitor.change(lambda: visitor.draft.then(lambda base: base.add("ball", recording("ball"), shots=2)))
    correct(visitor, "inner/a.wav", "worn")
    assert set(visitor.base.classes) == {"healthy", "worn", "outer", "ball"}
    visitor.change(lambda: visitor.previous)
    assert set(visitor.base.classes) == {"healthy", "worn", "outer"}


def test_a_knowledge_base_that_cannot_follow_says_why_until_it_can(larger_server):
    visitor = built("healthy", "inner")
    correct(visitor, "healthy/a.wav", "inner")
    assert "two classes" in visitor.base_problem
    correct(visitor, "healthy/a.wav", "worn")
    assert not visitor.base_problem and visitor.base.classes == ("worn", "inner")


def test_another_set_of_recordings_leaves_the_knowledge_base_alone(larger_server):
    visitor = built("healthy", "inner")
    visitor.labelled.remove(*visitor.labelled.uploads)
    visitor.refresh()
    upload(visitor, labelled("outer", "ball"))
    assert not visitor.base_problem and visitor.base.classes == ("healthy", "inner")


def test_a_file_in_the_wrong_box_is_pointed_to_the_right_one_until_it_is_there(larger_server):
    saved, pump, visitor = built().base.to_bytes(), wav(recording("inner")), Visitor()
    visitor.open_base([("pump.wav", pump)])
    assert "looks like a recording" in visitor.base_refusals["pump.wav"]
    assert "rig.bkb is a knowledge base" in upload(visitor, {"rig.bkb": saved, "pump.wav": pump})
    assert not visitor.base_refusals
    visitor.open_base([("rig.bkb", saved)])
    assert visitor.base and not visitor.labelled.remarks


def test_a_second_file_of_one_name_is_kept_but_a_repeat_is_not():
    visitor = Visitor()
    for seed in (0, 0, 1, 1):
        upload(visitor, {"a.npy": noise(8000, seed)})
    assert set(visitor.labelled.uploads) == {"a.npy", "a (2).npy"}


def test_a_mended_file_takes_the_place_of_the_broken_one():
    visitor = Visitor()
    upload(visitor, {"a.wav": b"RIFF"})
    upload(visitor, {"a.wav": wav(recording("inner"))})
    assert classes_of(visitor) == {"a.wav": "a"}


def test_one_zip_per_class_gives_classes():
    visitor = Visitor()
    upload(visitor, {f"{name}.zip": zipped({"1.npy": noise(8000, len(name))}) for name in ("new", "worn")})
    assert classes_of(visitor) == {"new/1.npy": "new", "worn/1.npy": "worn"}


def test_a_table_may_come_before_its_files():
    visitor = Visitor()
    upload(visitor, {"recordings (1).csv": b"file,class\nrig/1.npy,worn"})
    upload(visitor, {"1.npy": noise(8000)})
    assert classes_of(visitor) == {"1.npy": "worn"}


def test_the_tables_of_two_zips_each_keep_to_their_own_files():
    visitor = Visitor()
    for day, label in enumerate(("new", "worn")):
        files = {"1.npy": noise(8000, day), "recordings.csv": f"file,class\n1.npy,{label}"}
        upload(visitor, {f"day{day}.zip": zipped(files)})
    assert classes_of(visitor) == {"day0/1.npy": "new", "day1/1.npy": "worn"}


def test_a_name_is_never_read_as_a_path_on_the_server(tmp_path):
    (path := tmp_path / "secret.wav").write_bytes(wav(recording("inner")))
    visitor = Visitor()
    upload(visitor, {str(path): b"", "recordings.csv": f"file,class\n{path},x".encode()})
    assert [file.recording for file in visitor.files(visitor.labelled)] == [None]


def recordings(*names):
    return {name: wav(np.random.default_rng(list(name.encode())).normal(size=3000)) for name in names}


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (recordings("inner_02.wav"), ["inner"]),
        (recordings("spare.wav"), ["spare"]),
        ({"monday.zip": zipped(recordings("healthy/b.wav", "cracked/b.wav"))}, ["cracked", "healthy"]),
    ],
)
def test_more_files_never_change_the_rows_before_them(more, expected):
    visitor = Visitor()
    upload(visitor, {"rig.zip": zipped(recordings("healthy/a.wav", "inner/a.wav", "outer/a.wav"))})
    before = classes_of(visitor)
    assert list(before.values()) == ["healthy", "inner", "outer"]
    upload(visitor, more)
    after = classes_of(visitor)
    assert {name: after.pop(name) for name in before} == before and list(after.values()) == expected


def test_files_that_come_one_by_one_fall_into_their_classes():
    visitor = Visitor()
    for name in ("new_01.wav", "new_02.wav", "worn_01.wav", "worn_02.wav"):
        upload(visitor, recordings(name))
    assert list(classes_of(visitor).values()) == ["new", "new", "worn", "worn"]


def test_a_class_corrected_in_another_letter_case_is_the_same_class():
    visitor = Visitor()
    upload(visitor, recordings("a.wav", "healthy.wav", "outer.wav"))
    correct(visitor, "a.wav", "Outer")
    assert set(visitor.dataset.classes) == {"healthy", "outer"}


def test_nothing_is_learnt_from_a_layout_with_two_readings_until_one_is_chosen():
    visitor = Visitor()
    upload(visitor, {"rig.zip": zipped(recordings(*(f"{a}/{b}/1.wav" for a in ("pump", "fan") for b in ("x", "y"))))})
    assert not visitor.dataset and "more than one way" in visitor.dataset_problem
    found = []
    for reading in visitor.labelled.naming.proposal.readings:
        visitor.labelled.typed["pattern"] = reading.pattern
        visitor.refresh()
        found.append(set(visitor.dataset.classes))
    assert {"pump", "fan"} in found and {"x", "y"} in found


def test_a_pattern_gives_classes_and_speeds_and_a_typed_speed_wins():
    visitor = Visitor()
    visitor.labelled.typed["pattern"] = "{class}_{rpm}_{n}"
    upload(visitor, recordings("B_800_1.wav", "N_1000_1.wav"))
    upload(visitor, recordings("stray.wav"))
    rows = [(file.details.label, file.details.rpm) for file in visitor.files(visitor.labelled)]
    assert rows == [("B", 800), ("N", 1000), ("", None)]
    visitor.labelled.typed["rpm"] = 1730.0
    assert {file.details.rpm for file in visitor.files(visitor.labelled)} == {1730}


def test_what_a_zip_holds_besides_recordings_is_remarked_on():
    visitor = Visitor()
    remarks = upload(visitor, {"rig.zip": zipped(recordings("a.wav", "b.wav") | {"rig.pdf": b"%PDF", "c.mp3": b"ID3"})})
    assert len(visitor.labelled.remarks) == 2 and "rig.pdf" in remarks and "c.mp3" in remarks
