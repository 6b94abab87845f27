import multiprocessing
import os
import signal
import time

import pytest

from motebench.errors import MotebenchError
from motebench.runner import workers as pool
from motebench.testbed import spec


def process_id(job):
    time.sleep(0.02)
    return os.getpid()


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setattr(pool, "perform", process_id)
    return pool.open_workers(spec.Testbed(), pool.Placement(2))


def answering(workers):
    seen = set()
    while len(seen) < 2:
        seen |= {future.result(30) for future in [workers.submit(None) for _ in range(4)]}
    return seen


def test_workers_leave_other_processes_signals_to_their_parent(two_workers):
    with two_workers as workers:
        before = answering(workers)
        for name in ("TERM", "HUP", "INT"):
            assert os.system(f"kill -{name} {min(before)}") == 0
        assert answering(workers) == before


def test_a_killed_worker_is_an_error_and_the_others_end(two_workers):
    with pytest.raises(MotebenchError, match="a worker process was killed"), two_workers as workers:
        both = answering(workers)
        os.kill(min(both), signal.SIGKILL)
        answering(workers)
    assert not both & {child.pid for child in multiprocessing.active_children()}
