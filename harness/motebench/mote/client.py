"""The host's half of a conversation with one mote."""

from collections import deque
from contextlib import suppress
from typing import Protocol

from motebench.mote.errors import GarbledFrame, MoteReset, MoteSilent
from motebench.mote.protocol import (
    Decoder,
    Greeting,
    Kind,
    Message,
    Reply,
    encode,
    pack_run,
    refusal,
    unpack_greeting,
    unpack_result,
)
from motebench.tasks.model import Call
from motebench_instruments.clock import Clock

HELLO_RETRY_S = 0.1
SHORTEST_WAIT_S = 1e-6  # a virtual clock may round less to nothing, and never reach a deadline
REQUEST_RETRY_S = 1.0
PREPARE_TRIES = 120  # a public-key task may check a point first
PIECE_BYTES, PIECE_S = 48, 0.02  # Contiki 2.7 buffers 128 bytes, and reads them every 16 ms
UART_OFF_S = 0.003  # the frame's trailing flags, and going to sleep


class Link(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, timeout_s: float) -> bytes:
        """Whatever has come, or nothing after the time-out."""


class Mote:
    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self._decoder = Decoder()
        self._inbox: deque[Message] = deque()
        self._sequence = 0

    def hello(self, timeout_s: float = 5.0) -> Greeting:
        """Asks until the mote answers. A greeting at boot may be an old one, so it only prompts
        the next question."""
        deadline = self._clock.now() + timeout_s
        self._next_sequence()
        while deadline - (now := self._clock.now()) >= SHORTEST_WAIT_S:
            self._link.write(encode(Message(Kind.HELLO, self._sequence)))
            while message := self._receive(min(deadline, now + HELLO_RETRY_S)):
                if (message.kind, message.sequence) == (Kind.GREETING, self._sequence):
                    return unpack_greeting(message.data)
                if message.kind == Kind.BOOTED:
                    break
        raise MoteSilent(f"the mote did not answer within {timeout_s:g} s")

    def arm(
        self, call: Call, repeat: int = 1, seed: int = 0, inverted_marker: bool = False
    ) -> None:
        """Returns once the mote has turned its UART off and waits for the trigger."""
        self._request(pack_run(call, repeat, seed, True, inverted_marker))
        self._clock.sleep(UART_OFF_S)

    def start(self, call: Call, repeat: int = 1, seed: int = 0) -> None:
        """The mote runs the call at once."""
        self._request(pack_run(call, repeat, seed, False, False))

    def collect(self, timeout_s: float) -> Reply:
        return unpack_result(self._await(Kind.RESULT, timeout_s))

    def execute(self, call: Call, repeat: int = 1, seed: int = 0, timeout_s: float = 600) -> Reply:
        self.start(call, repeat, seed)
        return self.collect(timeout_s)

    def _next_sequence(self) -> None:
        self._sequence = self._sequence % 255 + 1

    def _request(self, data: bytes) -> None:
        self._next_sequence()
        frame = encode(Message(Kind.RUN, self._sequence, data))
        # A request is lost if the mote had interrupts off. One that is preparing ignores a repeat.
        for tries in range(PREPARE_TRIES):
            (self._write_slowly if tries else self._link.write)(frame)
            with suppress(MoteSilent):
                self._await(Kind.READY, REQUEST_RETRY_S)
                return
        raise MoteSilent(f"the mote was not ready within {PREPARE_TRIES * REQUEST_RETRY_S:g} s")

    def _write_slowly(self, frame: bytes) -> None:
        for start in range(0, len(frame), PIECE_BYTES):
            if start:
                self._clock.sleep(PIECE_S)
            self._link.write(frame[start : start + PIECE_BYTES])

    def _await(self, kind: Kind, timeout_s: float) -> bytes:
        deadline = self._clock.now() + timeout_s
        self._decoder.damaged = 0
        while message := self._receive(deadline):
            if message.kind == Kind.BOOTED:
                raise MoteReset("the mote reset during the job; check its supply")
            if message.sequence != self._sequence:
                continue
            if message.kind == Kind.REFUSED:
                raise refusal(message.data)
            if message.kind == kind:
                return message.data
        if self._decoder.damaged:
            raise GarbledFrame("the mote's answer was damaged on the serial line")
        raise MoteSilent(f"the mote did not answer within {timeout_s:g} s")

    def _receive(self, deadline: float) -> Message | None:
        while not self._inbox:
            left_s = deadline - self._clock.now()
            if left_s < SHORTEST_WAIT_S:
                return None
            self._inbox += self._decoder.feed(self._link.read(left_s))
        return self._inbox.popleft()
