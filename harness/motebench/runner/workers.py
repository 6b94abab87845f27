"""Where jobs run: in this process on a real bench, and on every core on a virtual one."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from motebench.analysis.measurement import measure
from motebench.avrora.program import Avrora
from motebench.errors import MotebenchError
from motebench.network.fleet import EmulatedFleet, Fleet
from motebench.network.lab_fleet import LabFleet
from motebench.network.replicate import NetworkJob, replicate
from motebench.runner.cluster import cluster_executor
from motebench.runner.jobs import AnyJob, Result, Taken
from motebench.runner.on_avrora import AvroraSession
from motebench.runner.planning import pilot
from motebench.runner.procedure import Session
from motebench.storage.captures import encode_capture
from motebench.storage.manifest import SIMULATOR
from motebench.testbed.bench import Bench
from motebench.testbed.opening import open_bench
from motebench.testbed.spec import Testbed


class _OpenBench(threading.local):
    """A worker keeps its bench from one job to the next."""

    key: tuple[Testbed, int] | None = None
    bench: Bench | None = None
    fleet: Fleet | None = None


_open = _OpenBench()


def bench_for(testbed: Testbed, seed: int) -> Bench:
    if _open.bench is None or _open.key != (testbed, seed):
        close_bench()
        _open.key, _open.bench = (testbed, seed), open_bench(testbed, seed)
    return _open.bench


def identities(testbed: Testbed, seed: int) -> dict[str, str]:
    if testbed.kind == "avrora":
        return {SIMULATOR: Avrora.find(testbed.jar, testbed.java).identity()}
    return bench_for(testbed, seed).identities()


def fleet_for(testbed: Testbed) -> Fleet:
    if _open.fleet is None or _open.key != (testbed, 0):
        close_bench()
        fleet = LabFleet(testbed) if testbed.kind == "lab" else EmulatedFleet()
        _open.key, _open.fleet = (testbed, 0), fleet
    return _open.fleet


def close_bench() -> None:
    held, _open.bench, _open.fleet = _open.bench or _open.fleet, None, None
    if held:
        held.close()


def perform(job: AnyJob) -> Result:
    if isinstance(job, NetworkJob):
        return replicate(fleet_for(job.testbed), job)
    session: Session | AvroraSession
    if job.testbed.kind == "avrora":
        session = AvroraSession(job)
    else:
        session = Session(bench_for(job.testbed, job.run_seed), job)
    if job.plan is None:
        return pilot(session) if isinstance(session, Session) else session.pilot()
    seen = session.capture(job.plan)
    return Taken(
        encode_capture(seen.capture),
        measure(seen.capture, job.point),
        seen.capture.readings["task"].settings,
        seen.output,
        seen.peer_output,
    )


@dataclass(frozen=True)
class Workers:
    submit: Callable[[AnyJob], Future[Result]]
    width: int  # jobs in flight


@dataclass(frozen=True)
class Placement:
    """Where a virtual bench's jobs run. A real bench's always run in this process."""

    processes: int | None = None  # None: one per core
    cluster: str | None = None  # the address of a Dask scheduler

    @property
    def local_count(self) -> int:
        return self.processes or os.cpu_count() or 1


@contextmanager
def open_workers(testbed: Testbed, placement: Placement) -> Iterator[Workers]:
    count = placement.local_count
    if placement.cluster:
        with cluster_executor(placement.cluster) as (executor, threads):
            yield Workers(partial(_submit_with_image, executor), 2 * threads)
    elif testbed.source == "measured" or count == 1:
        yield Workers(_perform_now, 1)
    else:
        close_bench()  # its threads and sockets must not pass to the workers
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _follow_parent)
        try:
            yield Workers(lambda job: pool.submit(perform, job), 2 * count)
        except BrokenProcessPool:
            raise MotebenchError("a worker process was killed") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _perform_now(job: AnyJob) -> Future[Result]:
    future: Future[Result] = Future()
    try:
        future.set_result(perform(job))
    except Exception as error:
        future.set_exception(error)
    return future


def _submit_with_image(executor: Executor, job: AnyJob) -> Future[Result]:
    return executor.submit(_perform_remotely, job, job.image.path.read_bytes())


def _perform_remotely(job: AnyJob, elf: bytes) -> Result:
    """A cluster's worker needs neither our files nor a compiler."""
    with NamedTemporaryFile(suffix=".elf") as file:
        path = Path(file.name)
        path.write_bytes(elf)
        return perform(replace(job, image=replace(job.image, path=path)))


def _follow_parent() -> None:
    """A worker leaves signals to its parent, and does not outlive one that is killed.

    One that died halfway through sending a result would hang the pool. Only the pool's own SIGTERM
    counts: it has stopped reading by then.
    """
    parent = multiprocessing.parent_process()
    assert parent

    def await_termination() -> None:
        while signal.sigwaitinfo({signal.SIGTERM}).si_pid != parent.pid:
            pass

    def exit_after(wait: Callable[[], None]) -> None:
        wait()
        os._exit(1)

    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
    for wait in (parent.join, await_termination):
        threading.Thread(target=exit_after, args=(wait,), daemon=True).start()
