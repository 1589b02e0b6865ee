"""A made-up rig, and a server on loopback for its files."""

import hashlib
import io
import itertools
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote

import numpy as np
import pytest

from bearing_core.data.public.catalogue import Rig, Sensor
from bearing_core.data.public.rigs import BUILTIN

TONES = {"Sound": ("healthy", 500), "Pitted": ("inner", 1500), "Cracked": ("outer", 2500)}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        self.server.open.wait(20)
        behaviour = self.server.script.pop(0) if self.server.script else "well"
        if behaviour == "404":
            return self.send_error(404)
        body = self.server.files[unquote(self.path[1:])]
        body = {"html": b"<html>Please sign in</html>", "too long": body * 3}.get(behaviour, body)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if behaviour in ("truncate", "stall") else body)
        if behaviour == "stall":
            self.server.closing.wait(10)

    def log_message(self, *_):
        pass


@contextmanager
def file_server(monkeypatch, files):
    """Its `script` lists how the next answers go wrong, and it holds them back while `open` is cleared."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.script, server.asked = files, [], 0
        server.open, server.closing = threading.Event(), threading.Event()
        server.open.set()
        server.url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.open.set()
        server.shutdown()


def mill_rig(table, address):
    return Rig(
        "mill",
        "Old mill",
        table,
        tuple(TONES),
        rate=8000,
        window=1024,
        address=address,
        credit="Made up for a test.",
        suffix=".csv",
        loads=(5, 40),
        load_unit="kN",
        sensors={"t": Sensor("on top", "top"), "s": Sensor("at the side", "side")},
    )


@pytest.fixture
def mill(no_recordings, tmp_path, monkeypatch):
    """One table and one row, and nothing else. Gives the server that holds its files."""
    files, lines = {}, ["file,class,part,rpm,load,rate_hz,bytes,sha256"]
    rng = np.random.default_rng(0)
    for (label, (part, hertz)), load in itertools.product(TONES.items(), (5, 40)):
        tone = np.sin(2 * np.pi * hertz * np.arange(8192) / 8000)
        text = io.BytesIO()
        columns = rng.normal(0, 0.3, (8192, 2)) + np.c_[tone, 0 * tone]
        np.savetxt(text, columns, "%.4f", ",", header="top,side", comments="")
        body = files[name := f"day one/{label} #{load}.csv"] = text.getvalue()
        lines.append(f"{name},{label},{part},1500,{load},8000,{len(body)},{hashlib.sha256(body).hexdigest()}")
    (table := tmp_path / "mill.csv").write_text("\n".join(lines))
    with file_server(monkeypatch, files) as server:
        monkeypatch.setitem(BUILTIN, "mill", mill_rig(table, server.url))
        yield server
