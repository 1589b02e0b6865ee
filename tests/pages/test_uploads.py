import gc
import weakref

import numpy as np
import pytest

from bearing_core import KnowledgeBase
from bearing_core.data.user.table import Details
from pages.uploads import limits
from pages.uploads.limits import FULL_VISITORS
from pages.uploads.visitor import Visitor
from tests.support.own_rig import labelled, npy, recording, wav, zipped

LIMIT = 1_000_000


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    monkeypatch.setattr(limits.st, "get_option", {"server.maxUploadSize": 1}.get)
    monkeypatch.setattr("pages.uploads.visitor.VISITORS", {})


def upload(visitor, files):
    return " ".join(visitor.receive(visitor.labelled, files.items()))


def noise(size, seed=0):
    """A file that takes `size` bytes as samples, and a quarter of that as it is."""
    return npy(np.random.default_rng(seed).integers(-9999, 9999, size // 8, dtype=np.int16))


def classes_of(visitor):
    return {file.name: file.details.label for file in visitor.files(visitor.labelled, Details())}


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
        visitor.build_dataset(visitor.files(visitor.labelled, Details()))
    assert same.dataset and not mixed.dataset
    assert "no memory for the data set" in mixed.dataset_problem


def test_a_knowledge_base_without_room_leaves_the_one_before_and_its_undo():
    first, second, large = (
        KnowledgeBase.from_windows(np.random.default_rng(0).normal(size=(2 * n, 2048)), ["a", "b"] * n, rate=12_000)
        for n in (1, 2, 40)
    )
    visitor = Visitor()
    assert [bool(visitor.change(lambda base=base: base)) for base in (first, second, large)] == [False, False, True]
    assert (visitor.previous_base, visitor.base) == (first, second)


def test_a_full_server_refuses_kindly_until_someone_leaves(monkeypatch):
    present = {number: Visitor() for number in range(FULL_VISITORS)}
    monkeypatch.setattr("pages.uploads.visitor.VISITORS", present)
    assert not any(upload(visitor, {"a.npy": noise(950_000)}) for visitor in present.values())
    late = Visitor()
    assert "again in a few minutes" in upload(late, {"a.npy": noise(950_000)})
    del present[0]
    assert not upload(late, {"a.npy": noise(950_000)})


def test_uploads_go_when_the_visitor_goes():
    visitor = Visitor()
    upload(visitor, labelled())
    visitor.build_dataset(visitor.files(visitor.labelled, Details()))
    samples = weakref.ref(visitor.dataset.recording(visitor.dataset.sources[0]).samples)
    del visitor
    gc.collect()
    assert samples() is None


def test_a_second_file_of_one_name_is_kept_but_a_repeat_is_not():
    visitor = Visitor()
    for seed in (0, 0, 1, 1):
        upload(visitor, {"a.npy": noise(8000, seed)})
    assert list(visitor.labelled.uploads) == ["a.npy", "a (2).npy"]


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
    assert [file.recording for file in visitor.files(visitor.labelled, Details())] == [None]
