import hashlib
import io
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import savemat

from bearing_core import cli
from bearing_core.data.public.download import DownloadError, fetch
from bearing_core.data.public.rigs import CWRU
from tests.support.browser import free_port
from tests.support.rigs import file_server


def mat_file(seed=0):
    file = io.BytesIO()
    savemat(file, {"X105_DE_time": np.random.default_rng(seed).normal(size=(50_000, 1))})
    return file.getvalue()


BODY = mat_file()
RECORD = replace(CWRU.records["105"], bytes=len(BODY), sha256=hashlib.sha256(BODY).hexdigest())


@pytest.fixture
def server(no_recordings, monkeypatch):
    with file_server(monkeypatch, defaultdict(lambda: BODY)) as server:
        monkeypatch.setitem(vars(CWRU), "address", server.url)
        yield server


def files():
    return sorted(path.name for path in RECORD.path.parent.iterdir() if path.suffix != ".lock")


def test_a_download_arrives_whole_with_progress(server):
    seen = []
    fetch([RECORD], progress=lambda _, done: seen.append(done))
    assert RECORD.path.read_bytes() == BODY
    assert seen == sorted(seen) and seen[0] < seen[-1] == len(BODY)


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ("truncate", "broke off"),
        ("stall", "broke off"),
        ("404", "answered 404"),
        ("html", "not the expected file"),
        ("too long", "not the expected file"),
    ],
)
def test_a_bad_transfer_names_its_cause_and_leaves_no_file(server, behaviour, cause):
    server.script = [behaviour]
    with pytest.raises(DownloadError, match=f"{cause}.*by hand"):
        fetch([RECORD], timeout=0.5, retries=0)
    assert files() == []


def test_a_broken_transfer_is_tried_again(server):
    server.script = ["truncate"]
    fetch([RECORD], retries=1)
    assert (server.asked, RECORD.path.read_bytes()) == (2, BODY)


def test_people_who_press_together_share_one_download(server):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fetch, [[RECORD]] * 4))
    assert (server.asked, files()) == (1, ["105.mat"])


def test_a_copy_that_the_user_saved_anew_is_kept(server):
    RECORD.path.parent.mkdir(parents=True)
    RECORD.path.write_bytes(own := mat_file(seed=1))
    fetch([RECORD])
    assert (server.asked, RECORD.path.read_bytes()) == (0, own)


def test_a_damaged_file_is_set_aside_and_replaced(server):
    RECORD.path.parent.mkdir(parents=True)
    RECORD.path.write_bytes(BODY[:5000])
    fetch([RECORD])
    assert (files(), RECORD.path.read_bytes()) == (["105.damaged", "105.mat"], BODY)


def test_the_command_fetches_a_record(server, monkeypatch):
    monkeypatch.setitem(CWRU.records, "105", RECORD)
    assert cli.main(["fetch", "105"]) == 0
    assert RECORD.path.read_bytes() == BODY


def test_with_no_network_the_command_says_where_to_put_the_file(server, no_recordings, monkeypatch, capsys):
    monkeypatch.setitem(vars(CWRU), "address", f"http://127.0.0.1:{free_port()}/")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    assert cli.main(["fetch", "105"]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "by hand" in message and str(no_recordings) in message


def test_a_name_that_two_rigs_share_is_fetched_from_the_rig_asked_for(monkeypatch):
    asked = []
    monkeypatch.setattr("bearing_core.commands.fetch.fetch", lambda records, **_: asked.append(records))
    for words in ("IR2_600", "ir2_600.mat --dataset hit-self-built", "--dataset ims", "--dataset adi --all", "--all"):
        assert cli.main(["fetch", *words.split()]) == 0
    (first,), (second,), ims, adi, everything = asked
    assert first.url.endswith("/SpectraQuest%20MFS%20dataset/IR2_600.mat") and first.path.parent.name == "hit-sm"
    assert second.url.endswith("/Self-built%20dataset/IR2_600.mat") and second.path.parent.name == "hit-self-built"
    assert (len(ims), len(adi), len(everything)) == (82, 130, 161 + 21 + 130 + 21 + 80 + 82)
