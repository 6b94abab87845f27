"""A Dask scheduler as an executor. Dask itself reruns the jobs of a worker that dies."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from motebench.errors import MotebenchError

CONNECT_S = 10


@contextmanager
def cluster_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and the number of jobs that it can run at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MotebenchError(
            "--cluster needs Dask: install motebench with its `cluster` extra"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MotebenchError(f"no Dask scheduler at {address}: {error}") from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise MotebenchError(f"the Dask scheduler at {address} has no workers")
        try:
            yield client.get_executor(pure=False), threads
        except (KilledWorker, CancelledError) as error:
            raise MotebenchError(f"the cluster at {address} lost a job: {error}") from None
