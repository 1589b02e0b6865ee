import hashlib
import io
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import savemat

from bearing_core import cli
from bearing_core.data.public.download import DownloadError, fetch
from bearing_core.data.public.rigs import BUILTIN, CWRU
from tests.support.browser import free_port
from tests.support.pages import opened, problems


def mat_file(seed=0):
    file = io.BytesIO()
    savemat(file, {"X105_DE_time": np.random.default_rng(seed).normal(size=(50_000, 1))})
    return file.getvalue()


BODY = mat_file()
RECORD = replace(CWRU.records["105"], bytes=len(BODY), sha256=hashlib.sha256(BODY).hexdigest())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        behaviour = self.server.script.pop(0) if self.server.script else "well"
        if behaviour == "404":
            return self.send_error(404)
        body = {"html": b"<html>Please sign in</html>", "too long": BODY * 3}.get(behaviour, BODY)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if behaviour in ("truncate", "stall") else body)
        if behaviour == "stall":
            self.server.closing.wait(10)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(no_recordings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.asked, server.closing = [], 0, threading.Event()
        monkeypatch.setitem(vars(CWRU), "address", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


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


def test_the_button_fetches_the_recordings_and_leaves_the_simulation(server, monkeypatch):
    records = [
        replace(RECORD, remote_path=f"{name}.mat", label=label)
        for name, label in (("1", "Healthy"), ("2", "Inner 7 mil"))
    ]
    monkeypatch.setitem(BUILTIN, "cwru", row := replace(BUILTIN["cwru"]))
    vars(row)["records"] = {record.name: record for record in records}
    app = opened("features")
    assert app.session_state["settings"].dataset == "simulated"
    app.button(key="get-real").click().run()
    assert (server.asked, app.session_state["settings"].dataset, problems(app)) == (2, "cwru", [])


def test_a_failed_download_is_one_message_on_the_page_without_the_servers_paths(server, no_recordings, monkeypatch):
    server.script = ["404"] * 9
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    (message,) = problems(opened("features").button(key="get-real").click().run())
    assert "by hand" in message and str(no_recordings.parent.name) not in message.replace("\\", "")
