"""One process at a time. The system releases a lock when its process dies, however it dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from motebench.errors import MotebenchError


@contextmanager
def exclusive(path: Path, what: str) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # unlike flock, forks do not hold it
        except (BlockingIOError, PermissionError):
            raise MotebenchError(f"{what} is in use by another motebench process") from None
        yield
