import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import psutil
import pytest
from sklearn.neighbors import KNeighborsClassifier

from bearing_core import compare, load_dataset, load_plugin
from bearing_core.evaluation import batches
from bearing_core.evaluation.batches import DrawQueue
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.experiment import Experiment, Trial
from bearing_core.evaluation.workers import Workers
from bearing_core.memo import Memo
from bearing_core.models import Method
from tests.support.pages import ROOT

GRA = Method.parse("box:gra")


def once_up(workers):
    """The process that answers, once it is no longer this one."""
    for _ in range(1200):
        if (pid := workers.run(os.getpid)) != os.getpid():
            return pid
        time.sleep(0.1)
    raise TimeoutError("no worker came up")


@pytest.fixture(scope="module")
def workers():
    workers = Workers()
    workers.count, workers.enabled = 1, True
    once_up(workers)
    return workers


def private():
    return replace(load_dataset("simulated", classes=["Healthy", "Inner 7 mil", "Ball 7 mil"]), memo=Memo(20))


def work_off(queue):
    while queue.waiting:
        queue.advance_batch()
    return queue.so_far()


@pytest.mark.parametrize("name", ["box:pso-lssvm", "bands"])
def test_a_worker_gives_the_outcomes_of_compare_for_a_plug_in_too(workers, registry, monkeypatch, name):
    load_plugin(ROOT / "docs/examples/my_method.py")
    method, worker = Method.parse(name), once_up(workers)
    expected = compare(private(), methods=method, shots=[1, 3], draws=7, jobs=1)
    monkeypatch.setattr(batches, "WORKERS", workers)
    monkeypatch.setattr(Trial, "run", lambda *_: pytest.fail("a draw ran in the server"))
    found = work_off(DrawQueue(Experiment(private()), method, [1, 3], 7))
    for cell, outcomes in expected.outcomes.items():
        assert np.array_equal([each.confusion for each in found[cell]], [each.confusion for each in outcomes])
    assert once_up(workers) == worker


def test_a_worker_keeps_public_features_apart_by_their_noise_and_keeps_no_visitors(workers, monkeypatch):
    monkeypatch.setattr(batches, "WORKERS", workers)
    public = load_dataset("simulated", classes=["Healthy", "Inner 14 mil", "Ball 14 mil"])

    def kept():
        return len(batches._KEPT._cache)

    before = workers.run(kept)
    for dataset in (public, replace(public, memo=Memo(20))):
        for noise in (Disturbance(), Disturbance("white", -10)):
            experiment = Experiment(dataset, disturbance=noise, seed=4711)
            found = work_off(DrawQueue(experiment, GRA, [1], 20))[GRA, 1]
            assert np.array_equal(found[-1].confusion, experiment.trial(GRA).run(1, 19).confusion)
        assert workers.run(kept) == before + 2


def test_a_failure_in_a_worker_costs_only_its_own_cell(workers, monkeypatch):
    monkeypatch.setattr(batches, "WORKERS", workers)
    method = Method.given(KNeighborsClassifier(5))
    found = work_off(DrawQueue(Experiment(private()), method, [1, 2], 3))
    assert "n_neighbors" in str(found[method, 1]) and len(found[method, 2]) == 3


def test_what_cannot_be_sent_is_done_by_the_caller(workers):
    lock = threading.Lock()
    assert workers.run(lambda: (lock.locked(), os.getpid())) == (False, os.getpid())


def test_a_killed_worker_is_replaced_and_its_call_is_still_answered(workers):
    def answer(caller):
        if os.getpid() != caller:
            psutil.Process().kill()
        return 42

    first = once_up(workers)
    assert workers.run(partial(answer, os.getpid())) == 42
    assert once_up(workers) != first


def test_no_worker_outlives_a_killed_server():
    code = (
        "import os, time; from bearing_core.evaluation.workers import WORKERS as w; w.count, w.enabled = 1, True\n"
        "while w.run(os.getpid) == os.getpid(): time.sleep(0.1)\n"
        "print(flush=True); w.run(lambda: time.sleep(600))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        server.stdout.readline()
        children = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        assert children and server.communicate(timeout=30)[0] == b""  # they all hold that pipe until they end


@pytest.mark.parametrize(("shared", "runs"), [(True, 40), (False, 160)])
def test_visitors_who_ask_the_same_share_the_work_unless_their_data_are_private(monkeypatch, shared, runs):
    ran, run, public = [], Trial.run, private()
    monkeypatch.setattr(Trial, "run", lambda *given: ran.append(1) or run(*given))
    queues = [DrawQueue(Experiment(public if shared else private()), GRA, [2], 40) for _ in range(4)]
    with ThreadPoolExecutor(4) as visitors:
        assert [len(found[GRA, 2]) for found in visitors.map(work_off, queues)] == [40] * 4
    assert len(ran) == runs
