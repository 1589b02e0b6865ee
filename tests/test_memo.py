import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bearing_core.memo import Memo, cached_property


def test_thirty_who_ask_together_compute_once():
    memo, together, computed = Memo(1), threading.Barrier(30), []

    def compute():
        computed.append(True)
        time.sleep(0.05)
        return 42

    def ask(_):
        together.wait()
        return memo.get("answer", compute)

    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(ask, range(30))) == [42] * 30
    assert len(computed) == 1


def test_the_oldest_results_make_room():
    memo = Memo(1)
    for key in range(5):
        memo.get(key, lambda: np.zeros(50_000))
    assert [key in memo for key in range(5)] == [False, False, False, True, True]


def test_a_failure_is_not_remembered():
    memo = Memo(1)
    with pytest.raises(ZeroDivisionError):
        memo.get("key", lambda: 1 / 0)
    assert memo.get("key", lambda: 1) == 1


def test_one_objects_slow_property_does_not_hold_up_anothers():
    both_inside = threading.Barrier(2, timeout=5)

    class Slow:
        @cached_property
        def place(self):
            return both_inside.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda each: each.place + each.place, [Slow(), Slow()])) == [0, 2]
