"""The mote protocol as a script: what to feed Avrora, and what the mote did with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from motebench.avrora.energy_log import CLOCK_HZ
from motebench.avrora.output import AvroraError
from motebench.avrora.program import (
    LAST_TRIGGER_CYCLE,
    MARKER_PORT,
    TRIGGER_MASK,
    Avrora,
    Script,
    Transcript,
)
from motebench.errors import CaptureFault
from motebench.mote import MoteReset, Reply
from motebench.mote.protocol import (
    FLAG,
    Decoder,
    Kind,
    Message,
    encode,
    pack_run,
    refusal,
    unpack_result,
)
from motebench.tasks.model import Call

# Avrora feeds the UART from reset on, ten times as fast until it is set up. Empty frames pass
# the time that a mote with 4 KB of variables takes to boot.
BOOT_PADDING = 600
PEER_HEAD_START = 100  # in bytes, so that the peer listens before the measured mote sends
LONGEST_REPLY_CYCLES = 10 * CLOCK_HZ
_BIT = 0x01  # of the marker in its port, and of INT0 in its mask


def request(call: Call, repeat: int, seed: int, triggered: bool, delay_bytes: int = 0) -> bytes:
    message = Message(Kind.RUN, 1, pack_run(call, repeat, seed, triggered, False))
    return FLAG * (BOOT_PADDING + delay_bytes) + encode(message)


@dataclass(frozen=True)
class Performance:
    """One request, carried out. Times are in cycles from reset."""

    transcript: Transcript
    reply: Reply
    peer_reply: Reply | None
    prepared: int
    start: int  # of the marker's window
    end: int

    @property
    def active_cycles(self) -> int:
        return self.transcript.energy.active_cycles(self.start, self.end)


def perform(avrora: Avrora, script: Script, image_id: int) -> Performance:
    """Avrora stops only at a set time, so a script that ends too soon is run again for longer."""
    limit = script.cycles + LONGEST_REPLY_CYCLES if script.triggers else LAST_TRIGGER_CYCLE
    while True:
        transcript = avrora.run(script)
        if script.triggers and armed_at(transcript) > script.triggers[0]:
            raise CaptureFault("the trigger came before the mote was ready")
        if performance := performance_in(transcript, image_id):
            return performance
        if script.cycles >= limit:
            raise AvroraError(f"the mote did not answer within {limit / CLOCK_HZ:.0f} s on Avrora")
        script = replace(script, cycles=min(4 * script.cycles, limit))


def armed_at(transcript: Transcript) -> float:
    """When the mote, with its UART off, began to heed the trigger."""
    enabling = (w for w in transcript.writes if w.register == TRIGGER_MASK and w.value & _BIT)
    return next((write.cycle for write in enabling), float("inf"))


def performance_in(transcript: Transcript, image_id: int) -> Performance | None:
    """None if the measured mote has yet to reply."""
    reply, *others = [_reply(Decoder().feed(data), image_id) for data in transcript.uart_output]
    if reply is None:
        return None
    marks = [(w.cycle, w.value & _BIT) for w in transcript.writes if w.register == MARKER_PORT]
    levels = [0, *(level for _, level in marks)]
    edges = [index for index, (_, level) in enumerate(marks) if level != levels[index]]
    if len(edges) != 2 or edges[0] == 0:
        raise CaptureFault(f"the marker made {len(edges)} edges on Avrora, not one window")
    # The mote puts the marker at rest once more when it has prepared the task.
    prepared, start, end = (marks[index][0] for index in (edges[0] - 1, *edges))
    return Performance(transcript, reply, next(iter(others), None), prepared, start, end)


def _reply(messages: Sequence[Message], image_id: int) -> Reply | None:
    boots = [int.from_bytes(m.data, "little") for m in messages if m.kind == Kind.BOOTED]
    if len(boots) > 1:
        raise MoteReset("the mote reset on Avrora")
    if boots != [image_id]:
        raise AvroraError(f"image {image_id:08x} did not greet on Avrora's UART")
    for message in messages:
        if message.kind == Kind.REFUSED:
            raise refusal(message.data)
        if message.kind == Kind.RESULT:
            return unpack_result(message.data)
    return None
