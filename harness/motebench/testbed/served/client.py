"""What a served bench has that no cable carries: its clock, and its LabJack's library.

The protocol is one JSON list a line (a number, a name, arguments), answered by one JSON object.
"""

import json
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from motebench.errors import MotebenchError

LOOPBACK = "127.0.0.1"
PATIENCE_S = 600.0


class ServedClock:
    """Sleeping runs the served motes for that long, as fast as the emulator can."""

    def __init__(self, port: int) -> None:
        self._port = port
        try:
            self._socket = socket.create_connection((LOOPBACK, port), timeout=5)
        except OSError as error:
            raise self._gone(error) from None
        self._replies = self._socket.makefile("rb")
        self._requests = 0
        try:
            self.now()
        except BaseException:
            self.close()
            raise
        self._socket.settimeout(PATIENCE_S)

    def now(self) -> float:
        return float(self.ask("now")["result"])

    def sleep(self, seconds: float) -> None:
        self.ask("sleep", seconds)

    def ask(self, name: str, *arguments: Any) -> dict[str, Any]:
        """Each request has a number, so that the answer to one cut short by Ctrl-C is skipped."""
        self._requests += 1
        try:
            self._socket.sendall(json.dumps([self._requests, name, *arguments]).encode() + b"\n")
            while (reply := json.loads(self._replies.readline()))["to"] != self._requests:
                pass
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._gone(error) from None
        if "failure" in reply:
            raise MotebenchError(f"the served bench failed: {reply['failure']}")
        return dict(reply)

    def close(self) -> None:
        self._replies.close()
        self._socket.close()

    def _gone(self, error: Exception) -> MotebenchError:
        cause = f" ({error})" if isinstance(error, OSError) else ""
        return MotebenchError(
            f"`motebench serve` does not answer on port {self._port}{cause}; "
            "each start of it writes a new testbed file"
        )


class ServedLjm:
    """Stands in for the module `labjack.ljm`."""

    is_virtual = True

    class LJMError(Exception):
        errorCode: int

    def __init__(self, clock: ServedClock) -> None:
        self._clock = clock

    def __getattr__(self, function: str) -> Callable[..., Any]:
        return partial(self._call, function)

    def _call(self, function: str, *arguments: Any) -> Any:
        reply = self._clock.ask("ljm", function, *arguments)
        if "ljm_error" in reply:
            error = self.LJMError(reply["message"])
            error.errorCode = reply["ljm_error"]
            raise error
        return reply["result"]
