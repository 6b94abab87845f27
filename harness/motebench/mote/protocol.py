"""The bytes on the serial line. firmware/common/bench/ is the mote's side."""

import re
import struct
from binascii import crc_hqx
from dataclasses import dataclass
from enum import IntEnum

from motebench.mote.errors import GarbledFrame, Refused
from motebench.tasks.model import Call, Fields

MAX_FIELDS = 8  # task.h
MAX_FIELD_BYTES = 640
MAX_REPEAT = 0xFFFF
LONGEST_FRAME = 4 * MAX_FIELD_BYTES
FLAG = b"\x7e"
CRC_START = 0xFFFF
RESULT_HEADER = struct.Struct("<HII")
REFUSALS = {
    1: "its image does not hold that task",
    2: "the task does not take that input",
    3: "a device that the task needs did not start",
}


class Kind(IntEnum):
    HELLO = ord("H")
    RUN = ord("R")
    BOOTED = ord("b")
    GREETING = ord("g")
    READY = ord("a")
    REFUSED = ord("n")
    RESULT = ord("r")


@dataclass(frozen=True)
class Message:
    kind: int
    sequence: int
    data: bytes = b""


@dataclass(frozen=True)
class Greeting:
    image_id: int


@dataclass(frozen=True)
class Reply:
    fields: Fields
    stack_bytes: int  # below the repeat loop for a task that computes, else the whole depth
    duration_s: float  # of the marker window, by the mote's own crystal
    tick_s: float


def encode(message: Message) -> bytes:
    body = bytes([message.kind, message.sequence]) + message.data
    body += crc_hqx(body, CRC_START).to_bytes(2, "big")
    return FLAG + body.replace(b"\x7d", b"\x7d\x5d").replace(FLAG, b"\x7d\x5e") + FLAG


class Decoder:
    """Picks the intact frames out of a stream that may hold banners and noise."""

    def __init__(self) -> None:
        self._unfinished = b""
        self.damaged = 0

    def feed(self, data: bytes) -> list[Message]:
        *frames, rest = (self._unfinished + data).split(FLAG)
        self._unfinished = rest[-LONGEST_FRAME:]
        bodies = [re.sub(rb"(?s)\x7d(.)", _unescaped, frame) for frame in frames if frame]
        intact = [body for body in bodies if len(body) >= 4 and crc_hqx(body, CRC_START) == 0]
        self.damaged += len(bodies) - len(intact)
        return [Message(body[0], body[1], body[2:-2]) for body in intact]


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([escape[1][0] ^ 0x20])


def pack_run(call: Call, repeat: int, seed: int, triggered: bool, inverted_marker: bool) -> bytes:
    size = sum(map(len, call.fields))
    if len(call.fields) > MAX_FIELDS or size > MAX_FIELD_BYTES:
        raise Refused(
            f"a mote takes at most {MAX_FIELD_BYTES} bytes in {MAX_FIELDS} fields, "
            f"not {size} in {len(call.fields)}"
        )
    if not 1 <= repeat <= MAX_REPEAT:
        raise Refused(f"a mote repeats a task 1 to {MAX_REPEAT} times, not {repeat}")
    flags = triggered | inverted_marker << 1
    fields = (struct.pack("<H", len(data)) + data + bytes(len(data) % 2) for data in call.fields)
    return struct.pack("<BBHH", call.task_id, flags, repeat, seed & 0xFFFF) + b"".join(fields)


def refusal(data: bytes) -> Refused:
    reason = REFUSALS.get(int.from_bytes(data, "little"), "no reason given")
    return Refused(f"the mote refused the job: {reason}")


def unpack_greeting(data: bytes) -> Greeting:
    if len(data) != 4:
        raise GarbledFrame(f"the mote's greeting has {len(data)} bytes, not 4")
    return Greeting(int.from_bytes(data, "little"))


def unpack_result(data: bytes) -> Reply:
    fields, at = [], RESULT_HEADER.size
    while at < len(data):
        end = at + 2 + int.from_bytes(data[at : at + 2], "little")
        fields.append(data[at + 2 : end])
        at = end
    if at != len(data):
        raise GarbledFrame("the mote's reply is cut short")
    stack_bytes, ticks, clock_hz = RESULT_HEADER.unpack_from(data)
    if clock_hz == 0:
        raise GarbledFrame("the mote's reply gives its clock as 0 Hz")
    return Reply(tuple(fields), stack_bytes, ticks / clock_hz, 1 / clock_hz)
