import threading

import pytest

from bearing_core.evaluation.line import Job, Line


class Chore:
    """Stands for a queue of draws that take a second each, and are done at once."""

    spent = 0

    def __init__(self, name, count, log, gate=None):
        self.name, self.waiting, self.log, self.gate = name, list(range(count)), log, gate

    @property
    def seconds_left(self):
        return len(self.waiting)

    def advance_batch(self):
        if not self.waiting:
            return False
        assert not self.gate or self.gate.wait(30)
        self.log.append(self.name)
        self.waiting.pop()
        return True


def test_the_shortest_job_is_finished_first_and_the_others_after_it():
    line, log, gate = Line(1), [], threading.Event()
    with (
        line.joined([Chore("first", 1, log, gate)]),
        line.joined([Chore("long", 5, log)]) as long,
        line.joined([Chore("short", 2, log)]),
    ):
        gate.set()
        long.result(30)
    assert log == ["first", *["short"] * 2, *["long"] * 5]


def test_a_long_job_that_has_waited_goes_before_a_new_short_one():
    waited, new = Job([Chore("long", 10, [])], joined=0), Job([Chore("short", 2, [])], joined=300)
    assert waited.length(300) < new.length(300) < waited.length(0)


def test_a_job_that_is_left_gets_no_more_work():
    line, log, gate = Line(1), [], threading.Event()
    with line.joined([Chore("left", 50, log, gate)]):
        pass
    gate.set()
    with line.joined([Chore("next", 60, log)]) as ended:
        ended.result(30)
    assert log.count("left") <= 1


def test_an_error_reaches_its_own_job_alone():
    line, log = Line(1), []
    with line.joined([Chore("broken", 1, None)]) as broken, line.joined([Chore("sound", 3, log)]) as sound:
        sound.result(30)
        with pytest.raises(AttributeError):
            broken.result(30)
    assert log == ["sound"] * 3
