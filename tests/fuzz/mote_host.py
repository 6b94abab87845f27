"""The host's side of the mote protocol. The input is what the mote sends, as a series of pieces:
a flag, a size, and bytes that arrive raw or in an intact frame."""

import io
import math
import struct

from motebench.errors import MotebenchError
from motebench.mote.client import Mote
from motebench.mote.protocol import RESULT_HEADER, Decoder, Kind, Message, encode
from motebench.tasks.model import EMPTY_CALL


class Line:
    """A link and a clock."""

    def __init__(self, pieces):
        self._pieces, self._time = iter(pieces), 0.0

    def now(self):
        return self._time

    def sleep(self, seconds):
        self._time += seconds

    def write(self, data):
        pass

    def read(self, timeout_s):
        piece = next(self._pieces, b"")
        self.sleep(0.001 if piece else timeout_s)
        return piece


def seeds():
    result = RESULT_HEADER.pack(90, 1000, 32768) + b"\2\0~}\1\0!"
    talk = [
        (False, b"Contiki started\r\n"),
        (True, bytes([Kind.BOOTED, 0, 1, 2, 3, 4])),
        (True, bytes([Kind.GREETING, 1, 1, 2, 3, 4])),
        (True, bytes([Kind.READY, 2])),
    ]
    endings = [
        (True, bytes([Kind.RESULT, 2]) + result),
        (False, encode(Message(Kind.RESULT, 2, result))),
        (True, bytes([Kind.REFUSED, 2, 1])),
    ]
    return [
        b"".join(struct.pack("?B", framed, len(body)) + body for framed, body in [*talk, ending])
        for ending in endings
    ]


def _pieces(data):
    stream = io.BytesIO(data)
    while len(head := stream.read(2)) == 2:
        body = stream.read(head[1])
        if head[0] & 1 and len(body) >= 2:
            message = Message(body[0], body[1], body[2:])
            body = encode(message)
            assert Decoder().feed(body) == [message]
        yield body


def check(data):
    line = Line(_pieces(data))
    mote = Mote(line, line)
    try:
        assert 0 <= mote.hello(timeout_s=0.3).image_id < 2**32
        reply = mote.execute(EMPTY_CALL)
    except MotebenchError:
        return False
    assert 0 <= reply.duration_s < math.inf and 0 < reply.tick_s <= 1
    return True
