"""The CC2420's AES engine on the TelosB: a block by itself, and a whole frame."""

import struct
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from random import Random

from motebench.errors import CaptureFault, MotebenchError, WrongOutput
from motebench.paths import FIRMWARE
from motebench.tasks.algorithm import Algorithm, algorithms
from motebench.tasks.calls import Message, call_for
from motebench.tasks.model import (
    CPU_OF_TARGET,
    FIRST_COMPUTE_TASK,
    Call,
    Code,
    Factor,
    Fields,
    Levels,
    Task,
    Trial,
)
from motebench.tasks.reference import run_on_host
from motebench.tasks.symmetric import OPERATION_TITLES, SymmetricTask

BOARD = FIRMWARE / "telosb"
SEND, CATCH = FIRST_COMPUTE_TASK, FIRST_COMPUTE_TASK + 1

# IEEE 802.15.4-2003: a data frame with short addresses in one PAN.
FRAME_CONTROL, SECURITY_ENABLED, BROADCAST = 0x8841, 0x0008, 0xFFFF
HEADER = struct.Struct("<HBHHH")  # control, sequence, PAN, destination, source
COUNTERS_BYTES = 5  # a secured frame's frame counter and key sequence counter
LONG_ADDRESS_BYTES, KEY_BYTES = 8, 16
MAX_FRAME_BYTES = 125  # without the checksum
TAG = Factor("tag", 4, (4, 8, 16))
MAX_PAYLOAD_BYTES = MAX_FRAME_BYTES - HEADER.size - COUNTERS_BYTES - min(map(int, TAG.allowed))


@cache
def _bundled(name: str) -> Algorithm:
    return algorithms()[name]


def _with_radio(code: Code, *sources: str) -> Code:
    own = tuple(BOARD / "tasks" / name for name in (*sources, "radio_loan.c"))
    return replace(
        code,
        sources=(*code.sources, *own, BOARD / "drivers" / "mb_cc2420.c"),
        include_folders=(*code.include_folders, BOARD),
        features=code.features | {"cc2420_driver"},
    )


class RadioAesTask(SymmetricTask):
    """Takes the inputs of the software AES, and must give its answers."""

    def __init__(self, operation: str, target: str) -> None:
        super().__init__(_bundled("aes128"), operation, target)
        self.name = f"aes128-cc2420.{operation}"
        self.aliases = ()
        self.cipher = "aes128-cc2420"
        self.title = f"AES-128 in the CC2420, {OPERATION_TITLES[operation]}"
        self.factors = ()

    def code(self, levels: Levels) -> Code:
        return _with_radio(Code("aes128-cc2420"), "aes_tasks.c")


class FrameTask(Task):
    name = "frame.send"
    title = "One 802.15.4 frame, no duty cycling"
    needs_peer = True

    def __init__(self, target: str) -> None:
        self.target = target
        self.factors = (
            Factor("payload", 24, range(MAX_PAYLOAD_BYTES + 1)),
            Factor("security", "ae", ("none", "auth", "ae")),
            Factor("engine", "radio", (*_bundled("ccm-aes128").variants("msp430"), "radio")),
            TAG,
        )

    def code(self, levels: Levels) -> Code:
        room = MAX_FRAME_BYTES - HEADER.size - COUNTERS_BYTES - int(levels["tag"])
        if levels["security"] != "none" and int(levels["payload"]) > room:
            raise MotebenchError(
                f"{self.name}: with a tag of {levels['tag']} bytes the payload is at most {room}"
            )
        if levels["engine"] == "radio":
            return _with_radio(Code("frame-radio"), "frame_tasks.c", "radio_engine.c")
        library = _bundled("ccm-aes128").library(levels["engine"], "msp430")
        library = replace(library, name=f"frame-{levels['engine']}")
        return _with_radio(library, "frame_tasks.c", "software_engine.c")

    def trial(self, levels: Levels, random: Random) -> Trial:
        secured = levels["security"] != "none"
        control = FRAME_CONTROL | (SECURITY_ENABLED if secured else 0)
        sequence, pan, source = (random.randrange(limit) for limit in (256, BROADCAST, BROADCAST))
        addressing = HEADER.pack(control, sequence, pan, BROADCAST, source)
        nonce = random.randbytes(LONG_ADDRESS_BYTES + COUNTERS_BYTES)
        header = addressing + (nonce[LONG_ADDRESS_BYTES:] if secured else b"")
        frame = header + random.randbytes(int(levels["payload"]))
        clear_size = len(header if levels["security"] == "ae" else frame)
        sizes = bytes([clear_size, int(levels["tag"]) if secured else 0])
        fields = (random.randbytes(KEY_BYTES), nonce, frame, sizes)
        return Trial(Call(SEND, fields), Call(CATCH, (addressing,)))

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        if not peer_output:
            raise CaptureFault(f"{self.name}: the peer heard no frame")
        expected = sealed_frame(trial.call)
        if peer_output[0] != expected:
            raise WrongOutput(
                f"{self.name} on {self.target} sent {peer_output[0].hex()}, "
                f"but the portable CCM on the host gives {expected.hex()}"
            )


def sealed_frame(send: Call) -> bytes:
    key, nonce, frame, (clear_size, tag_size) = send.fields
    if not tag_size:
        return frame
    ccm, clear = _bundled("ccm-aes128"), frame[:clear_size]
    message = Message(key, frame[clear_size:], nonce, clear, bytes(tag_size))
    return clear + b"".join(run_on_host(ccm.code(), call_for(ccm, "encrypt", message)))


def tasks(target: str) -> Iterable[Task]:
    if CPU_OF_TARGET[target] == "msp430":
        yield from (RadioAesTask(operation, target) for operation in ("init", "encrypt"))
        yield FrameTask(target)
