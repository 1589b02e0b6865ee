"""How many visitors does this machine hold? `python -m benchmarks.classroom [--loads 10 25 50 100] [--seconds 60]`.

The machine's capacity is the number of runs a second that it completes, back to back, of a page that does nothing.
A load is a share of that. Each visitor speaks Streamlit's own protocol, stays on Compare, Knowledge base or Few-shot,
and changes the shots, draw, seed, features or test every five seconds, or as soon after that as the page has answered.
A response is the time until the run's first table, chart or figure. One that takes over a minute is unanswered.
"""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, count, repeat
from math import inf
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from bearing_core.data.public.catalogue import data_folder
from bearing_core.models import FEATURES
from tests.support.browser import serving

PAUSE_SECONDS, PATIENCE_SECONDS = 5, 60
PAGES = ("compare", "knowledge-base", "few-shot")
CHANGES = {
    "shots": range(1, 21),
    "draw": range(1, 50),
    "seed": range(1000),
    "features": list(FEATURES),
    "test": ["same-recording", "later-in-time", "other-load", "unseen-bearing"],
}
FRESH_SEEDS = count(5000)


@dataclass
class Run:
    """Seconds from asking to the first result and to the end; infinite for what never came."""

    page: str
    first: float = inf
    whole: float = inf
    errors: list[str] = field(default_factory=list)


async def elements(socket: ClientConnection, page: str, settings: dict[str, Any]) -> AsyncIterator[Any]:
    """Asks for a run, and gives its elements until it ends."""
    request, begun = BackMsg(), False
    request.rerun_script.page_name, request.rerun_script.query_string = page, urlencode(settings)
    await socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await socket.recv(decode=False))
        begun |= message.HasField("new_session")  # all before it belongs to the run that this one replaces
        if begun and message.HasField("script_finished") and message.script_finished == message.FINISHED_SUCCESSFULLY:
            return
        if begun:
            yield message.delta.new_element


async def run_once(socket: ClientConnection, page: str, settings: dict[str, Any], stay: float = inf) -> Run:
    """Follows a run to its end, or until it has answered and `stay` seconds are over."""
    run, clock = Run(page), asyncio.get_running_loop().time
    asked, paused = clock(), False
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS) as limit:
            async for element in elements(socket, page, settings):
                kind = element.WhichOneof("type")
                paused |= element.button.label == "Carry on"
                if kind == "exception" or (kind == "alert" and element.alert.format == element.alert.ERROR):
                    run.errors.append(f"{page} {settings}: {element}")
                if run.first == inf and (kind in ("plotly_chart", "metric") or "<table" in element.html.body):
                    run.first = clock() - asked
                    limit.reschedule(asked + stay if stay < inf else None)
            run.whole = inf if paused else clock() - asked
    return run


def opened(port: int) -> connect:
    url = f"ws://localhost:{port}/_stcore/stream"
    return connect(url, max_size=None, proxy=None, ping_interval=None, open_timeout=PATIENCE_SECONDS)


async def visitor(port: int, number: int, until: float, chance: random.Random) -> list[Run]:
    await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
    runs: list[Run] = []
    settings: dict[str, Any] = {"dataset": "cwru"}
    async with opened(port) as socket:
        while (asked := time.monotonic()) < until:
            runs.append(await run_once(socket, PAGES[number % len(PAGES)], settings, PAUSE_SECONDS))
            await asyncio.sleep(asked + PAUSE_SECONDS - time.monotonic())
            name = chance.choice(list(CHANGES))
            settings[name] = chance.choice(CHANGES[name])
    return runs


async def alone(port: int, page: str, **settings: object) -> Run:
    """A view whose draws nobody has asked for yet."""
    async with opened(port) as socket:
        return await run_once(socket, page, {"dataset": "cwru", "seed": next(FRESH_SEEDS), **settings})


@contextmanager
def yardstick(*options: str) -> Iterator[Any]:
    """The page that does nothing, in a folder of its own, so that only `options` depart from Streamlit's defaults."""
    with tempfile.TemporaryDirectory() as folder:
        script = shutil.copy(Path(__file__).with_name("yardstick.py"), folder)
        private = ("--server.address", "localhost", "--browser.gatherUsageStats", "false")
        command = (sys.executable, "-m", "streamlit", "run", script, *private, *options)
        with serving(folder, command=command, cwd=folder) as server:
            yield server


async def capacity() -> float:
    with yardstick("--runner.postScriptGC", "false") as server:
        async with opened(server.port) as socket:
            runs = [await run_once(socket, "", {}) for _ in range(110)]
    return 1 / float(np.mean([run.whole for run in runs[10:]]))


def megabytes(pid: int) -> float:
    """Of a process and all that it has started."""
    server, total = psutil.Process(pid), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


async def lesson(server: Any, load: int, runs_a_second: float, seconds: float) -> None:
    visitors, started, memory = max(1, round(load / 100 * runs_a_second * PAUSE_SECONDS)), time.monotonic(), []
    chances = (
        random.Random(next(FRESH_SEEDS)) for _ in range(visitors)
    )  # or a second lesson would find its draws made
    room = asyncio.gather(*(visitor(server.port, n, started + seconds, chance) for n, chance in enumerate(chances)))
    while not room.done():
        memory.append(megabytes(server.pid))
        await asyncio.sleep(1)
    runs = [run for own in await room for run in own]
    afterwards = await alone(server.port, "compare")
    first = np.array([run.first for run in runs])
    middle, high, worst = np.percentile(first, [50, 95, 100], method="higher")
    filled = np.mean([run.whole <= PAUSE_SECONDS for run in runs if run.page == "compare"])
    errors = [error for run in runs for error in run.errors]
    print(
        f"{load:4} % {visitors:8} {len(runs):5} {np.mean(first <= 1):10.1%} {middle:6.2f} {high:6.2f} {worst:6.2f}"
        f" {np.sum(first == inf):10} {len(errors):6} {filled:14.0%} {afterwards.first:9.2f} {afterwards.whole:5.1f} ",
        *(f"{part.max():.0f}" for part in np.array_split(memory, min(6, len(memory)))),
        *(f"\n{error}" for error in errors[:3]),
        flush=True,
    )


async def main(loads: list[int], seconds: list[float]) -> None:
    runs_a_second = await capacity()
    print(f"Capacity: {runs_a_second:.1f} runs a second, at a load average of {psutil.getloadavg()[0]:.1f}")
    with serving(data_folder(), env={"MALLOC_ARENA_MAX": "2"}) as server:
        for page in (*PAGES, ""):
            await alone(server.port, page, draws=3)
        await alone(server.port, "compare")
        for page in ("", "compare", "few-shot"):
            run = await alone(server.port, page)
            print(f"Alone on /{page}: first result in {run.first:.2f} s, whole in {run.whole:.1f} s", flush=True)
        print(f"{'First result':>32}{'Compare whole':>54} Compare afterwards")
        print(
            "  Load Visitors  Runs within 1 s median   95th  worst unanswered errors     within 5 s     first whole  MB"
        )
        for load, length in zip(loads, chain(seconds, repeat(seconds[-1])), strict=False):
            await lesson(server, load, runs_a_second, length)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loads", type=int, nargs="*", default=[10, 25, 50, 100], help="in per cent of capacity")
    parser.add_argument(
        "--seconds", type=float, nargs="+", default=[60], help="at each load; the last holds for the rest"
    )
    asyncio.run(main(**vars(parser.parse_args())))
