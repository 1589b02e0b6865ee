"""Thirty visitors and one full sweep on one server: `python -m benchmarks.classroom [SECONDS]`.

Each visitor speaks Streamlit's own protocol, changes one setting every five seconds, and now and then moves to another
page. A response is the time until that run's first result (table, chart or figure) arrives.
"""

import asyncio
import random
import sys
import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from bearing_core.data.public.catalogue import data_folder
from bearing_core.evaluation.splits import TESTS
from bearing_core.models import FEATURES
from benchmarks.dashboard import megabytes
from tests.support.browser import serving

VISITORS, PAUSE_SECONDS = 30, 5
PAGES = ("", "compare", "compare", "knowledge-base", "features", "few-shot", "datasets")
CHANGES = [
    *[("shots", range(1, 21))] * 4,
    ("features", list(FEATURES)),
    ("test", [name for name in TESTS if name != "other-speed"]),
    ("draw", range(1, 50)),
    ("seed", range(1000)),
    ("noise", ["white", "pink"]),
]


@dataclass
class Log:
    responses: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


async def run_once(socket: ClientConnection, page: str, settings: dict, log: Log) -> None:
    """Asks for a run, notes when its first result arrives, and reads on until it ends."""
    request = BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = page, urlencode(settings)
    asked, begun, answered = time.perf_counter(), False, False
    await socket.send(request.SerializeToString())
    try:
        async for data in socket:
            message = ForwardMsg.FromString(data)
            begun |= message.HasField("new_session")  # all before it belongs to the run that this one replaces
            element = message.delta.new_element
            kind = element.WhichOneof("type")
            if kind == "exception" or (kind == "alert" and element.alert.format == element.alert.ERROR):
                log.errors.append(f"{page} {settings}: {element}")
            if begun and not answered and (kind in ("plotly_chart", "metric") or "<table" in element.html.body):
                answered = True
                log.responses.append(time.perf_counter() - asked)
            if (
                begun
                and message.HasField("script_finished")
                and message.script_finished == message.FINISHED_SUCCESSFULLY
            ):
                return
    finally:
        if not answered:
            log.responses.append(time.perf_counter() - asked)


async def student(url: str, number: int, until: float, log: Log) -> None:
    chance = random.Random(number)
    await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
    page, settings = chance.choice(PAGES), {"dataset": "cwru"}
    async with connect(url, max_size=None, proxy=None) as socket:
        while time.monotonic() < until:
            run = asyncio.create_task(run_once(socket, page, dict(settings), log))
            await asyncio.sleep(PAUSE_SECONDS)
            run.cancel()
            for result in await asyncio.gather(run, return_exceptions=True):
                if isinstance(result, Exception):
                    log.errors.append(repr(result))
            if chance.random() < 0.2:
                page = chance.choice(PAGES)
            else:
                name, values = chance.choice(CHANGES)
                settings[name] = chance.choice(values)


async def sweeper(url: str, log: Log) -> None:
    """Full learning curves, over and over, with seeds that nobody else uses."""
    async with connect(url, max_size=None, proxy=None) as socket:
        for seed in range(5000, 5100):
            await run_once(socket, "few-shot", {"dataset": "cwru", "seed": seed, "draws": 100}, log)


async def lesson(port: int, pid: int, seconds: float) -> None:
    url, log, until, memory = f"ws://localhost:{port}/_stcore/stream", Log(), time.monotonic() + seconds, []
    sweep = asyncio.create_task(sweeper(url, log))
    students = asyncio.gather(*(student(url, number, until, log) for number in range(VISITORS)))
    while not students.done():
        memory.append(megabytes(pid))
        await asyncio.sleep(1)
    await students
    assert not sweep.done(), sweep.exception()
    sweep.cancel()
    middle, high, worst = np.percentile(log.responses, [50, 95, 100])
    print(f"{len(log.responses)} responses: median {middle:.2f} s, 95th percentile {high:.2f} s, worst {worst:.2f} s")
    print("Peak memory in each sixth of the run (MB):", *(f"{part.max():.0f}" for part in np.array_split(memory, 6)))
    print(f"Errors: {len(log.errors)}", *log.errors[:5], sep="\n")


if __name__ == "__main__":
    with serving(data_folder()) as server:
        asyncio.run(lesson(server.port, server.pid, float(sys.argv[1]) if sys.argv[1:] else 180))
