"""Serves one SCPI twin on a loopback socket, to one client at a time."""

import math
import socket
import struct
import threading
import time
from contextlib import suppress
from select import select

from motebench_instruments.errors import InstrumentError
from motebench_instruments.scpi.link import LOCAL_PEERS
from motebench_instruments.virtual.scpi import Hangup, ScpiTwin

_LOOPBACK = "127.0.0.1"
_SURELY_BUFFERED = 4096
_STAND_ALONE_PATIENCE_S = 120.0
_RESET_ON_CLOSE = struct.pack("ii", 1, 0)


class Server:
    def __init__(self, twin: ScpiTwin, port: int = 0) -> None:
        self._twin = twin
        self._client: socket.socket | None = None
        try:
            self._listener = socket.create_server((_LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise InstrumentError(f"cannot listen on port {port}: {error}") from error
        self.address = f"TCPIP0::{_LOOPBACK}::{self._listener.getsockname()[1]}::SOCKET"

    def accept(self) -> None:
        self._hang_up()
        self._client, _ = self._listener.accept()
        self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._twin.connected()

    def close(self) -> None:
        self._hang_up()
        self._listener.close()

    def _hang_up(self) -> None:
        client, self._client = self._client, None
        if client:
            # PyVISA-py takes an orderly close for silence, and would wait out its time-out.
            with suppress(OSError):
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
            client.close()


class LockstepServer(Server):
    """Runs in the driver's own thread, after each of its writes. See `LocalPeer`."""

    def __init__(self, twin: ScpiTwin) -> None:
        super().__init__(twin)
        self.bytes_sent = 0.0
        self.bytes_in_whole_lines = 0.0
        LOCAL_PEERS[self.address] = self

    def accept(self) -> None:
        super().accept()
        self.bytes_sent = self.bytes_in_whole_lines = 0

    def take_turn(self, bytes_written: int, timeout_s: float) -> None:
        if self._client is None:
            return
        try:
            message = self._client.recv(bytes_written, socket.MSG_WAITALL)
            reply = self._twin.receive(message, timeout_s)
        except Hangup:
            self._hang_up()
            self.bytes_sent = self.bytes_in_whole_lines = math.inf  # let the read meet the reset
            return
        if (last_line_feed := reply.rfind(b"\n")) >= 0:
            self.bytes_in_whole_lines = self.bytes_sent + last_line_feed + 1
        self.bytes_sent += len(reply)
        if reply:
            _send_without_blocking(self._client, reply)

    def close(self) -> None:
        LOCAL_PEERS.pop(self.address, None)
        super().close()


class StandAloneServer(Server):
    """Runs in a thread of its own, for clients in other programs. Twins share the lock."""

    def __init__(self, twin: ScpiTwin, port: int, lock: threading.Lock) -> None:
        super().__init__(twin, port)
        self._lock = lock
        self._stop, self._stopped = socket.socketpair()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.close()
        self._thread.join(timeout=1)
        self._stopped.close()
        super().close()

    def settle(self) -> None:
        """Return once the twin has handled all that its client has sent."""
        while self._thread.is_alive():
            with self._lock, suppress(OSError, ValueError):  # the client may just have left
                if not (self._client and select([self._client], [], [], 0)[0]):
                    return
            time.sleep(1e-4)

    def _serve(self) -> None:
        while self._listener.fileno() >= 0:
            clients = [self._client] if self._client else []
            ready, _, _ = select([self._stopped, self._listener, *clients], [], [])
            if self._stopped in ready:
                return
            try:
                if self._client and self._client in ready:
                    self._answer(self._client)
                else:
                    with self._lock:
                        self.accept()
            except (Hangup, OSError):
                self._hang_up()

    def _answer(self, client: socket.socket) -> None:
        with self._lock:
            if not (data := client.recv(65_536)):
                raise Hangup
            reply = self._twin.receive(data, _STAND_ALONE_PATIENCE_S)
        client.sendall(reply)


def _send_without_blocking(client: socket.socket, reply: bytes) -> None:
    """The reader is this same thread, so another must send what the buffers cannot hold."""
    if len(reply) <= _SURELY_BUFFERED:
        client.sendall(reply)
        return
    client.setblocking(False)
    sent = client.send(reply)
    client.setblocking(True)
    if sent < len(reply):
        threading.Thread(target=_send_rest, args=(client, reply[sent:]), daemon=True).start()


def _send_rest(client: socket.socket, rest: bytes) -> None:
    with suppress(OSError):  # the driver may have given up on this reply
        client.sendall(rest)
