"""Sending, receiving and listening. firmware/common/bench/system_tasks.h is the mote's side."""

import struct
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from random import Random

from motebench.errors import CaptureFault, WrongOutput
from motebench.paths import FIRMWARE
from motebench.tasks import tinysec
from motebench.tasks.model import Call, Code, Factor, Fields, Level, Levels, Task, Trial

SEND, TRANSMIT, RECEIVE, LISTEN, CATCH, ANSWER = range(0x20, 0x26)
OPERATIONS = {
    "transmit": (TRANSMIT, "Frame on air"),
    "send": (SEND, "Send a packet"),
    "receive": (RECEIVE, "Receive a packet"),
    "listen": (LISTEN, "Listen for one second"),
}
AM_TYPE = 0x4D
BROADCAST = 0xFFFF
ADDRESS, PEER_ADDRESS = 1, 2
LISTEN_MS = 1000
SECURITY = ("none", "auth", "ae")
RADIO = frozenset({"radio"})
# dBm to PA_POW at 868 and 915 MHz. From the CC1000 datasheet, and not checked against it.
_PA_SETTINGS = "02 02 03 03 04 05 05 06 07 08 09 0b 0c 0d 0f 40 50 50 60 70 80 90 b0 c0 f0 ff"
PA_POW = dict(zip(range(-20, 6), bytes.fromhex(_PA_SETTINGS), strict=True))
CC2420_FULL_POWER = 31


@dataclass(frozen=True)
class Settings:
    """mb_radio_settings."""

    address: int = ADDRESS
    destination: int = PEER_ADDRESS
    wait_ms: int = 0
    interval_ms: int = 0
    preamble: int = 28
    counter: int = 0
    security: int = 0
    power: int = PA_POW[0]

    def call(self, task_id: int, payload: bytes = b"", key: bytes = b"") -> Call:
        return Call(task_id, (struct.pack("<6H2B", *astuple(self)), payload, key))

    def for_peer(self) -> "Settings":
        destination = BROADCAST if self.destination == BROADCAST else self.address
        return replace(self, address=PEER_ADDRESS, destination=destination)


def tinysec_stack(scheme: Level = tinysec.DEFAULT_SCHEME, variant: Level = "c") -> Code:
    """What a Mica2 image needs in order to use the radio."""
    code = tinysec.tinysec_code(scheme, variant, "avr")
    link = FIRMWARE / "mica2" / "radio" / "tinysec_link.c"
    return replace(code, sources=(*code.sources, link), features=RADIO)


def stack_security(levels: Levels) -> tuple[str, str]:
    """The warning and the standing of the scheme that a Mica2's radio stack uses, if any."""
    if levels.get("security") == "none" or "scheme" not in levels:
        return "", ""
    sealing = tinysec.FrameTask(tinysec.find_scheme(levels["scheme"]), "seal", "mica2-tinysec")
    return sealing.warning, sealing.standing


class RadioTask(Task):
    answer_wait_ms = 0  # the peer's, between the cue and its frame
    receiver_wait_ms = 0

    def __init__(self, target: str, operation: str) -> None:
        self.target, self.name = target, f"radio.{operation}"
        self.task_id, self.title = OPERATIONS[operation]
        self.needs_peer = self.task_id != LISTEN

    def settings(self, levels: Levels) -> Settings:
        raise NotImplementedError

    def key(self, levels: Levels, random: Random) -> bytes:
        return b""

    def trial(self, levels: Levels, random: Random) -> Trial:
        own = self.settings(levels)
        if self.task_id == LISTEN:
            return Trial(replace(own, wait_ms=LISTEN_MS).call(LISTEN))
        payload, key = random.randbytes(int(levels["payload"])), self.key(levels, random)
        if self.task_id != RECEIVE:
            return Trial(own.call(self.task_id, payload, key), own.for_peer().call(CATCH, b"", key))
        return Trial(
            replace(own, wait_ms=self.receiver_wait_ms).call(RECEIVE, b"", key),
            replace(own.for_peer(), wait_ms=self.answer_wait_ms).call(ANSWER, payload, key),
        )

    def check(
        self, levels: Levels, trial: Trial, repeat: int, output: Fields, peer_output: Fields
    ) -> None:
        if trial.peer_call is None:
            return
        sent, report, caught = trial.call, output, peer_output
        if self.task_id == RECEIVE:
            sent, report, caught = trial.peer_call, peer_output, output
        if not report or report[0][0]:
            raise CaptureFault(f"{self.name}: the radio stack did not send the frame")
        if len(caught) != 2:
            raise CaptureFault(f"{self.name}: the frame did not arrive")
        if caught[0] != sent.fields[1]:
            raise WrongOutput(f"{self.name}: sent {sent.fields[1].hex()}, got {caught[0].hex()}")
        if caught[1][2] != self.settings(levels).security:
            raise WrongOutput(f"{self.name}: the frame arrived with another level of security")


class Mica2RadioTask(RadioTask):
    idle_s = 0.13  # the noise floor is sampled every 125 ms at first
    answer_wait_ms = 20

    def __init__(self, target: str, operation: str) -> None:
        super().__init__(target, operation)
        # A back-off is at most 13 ms, a busy channel adds 7 ms, and a receiver meets two of each.
        self.slack_s = {LISTEN: 0.002, RECEIVE: 0.06}.get(self.task_id, 0.03)
        if self.needs_peer:
            self.factors = (
                Factor("payload", 24, range(tinysec.MAX_PAYLOAD + 1)),
                Factor("security", "none", SECURITY),
                Factor("preamble", 28, range(6, 1001)),
                Factor("power", 0, range(min(PA_POW), max(PA_POW) + 1)),
                Factor("scheme", tinysec.DEFAULT_SCHEME, tuple(tinysec.schemes())),
                Factor("variant", "c", ("c", "asm")),
            )

    def code(self, levels: Levels) -> Code:
        if not self.needs_peer:
            return tinysec_stack()
        return tinysec_stack(levels["scheme"], levels["variant"])

    def security(self, levels: Levels) -> tuple[str, str]:
        return stack_security(levels)

    def settings(self, levels: Levels) -> Settings:
        if not self.needs_peer:
            return Settings()
        return Settings(
            preamble=int(levels["preamble"]),
            security=SECURITY.index(str(levels["security"])),
            power=PA_POW[int(levels["power"])],
        )

    def key(self, levels: Levels, random: Random) -> bytes:
        return random.randbytes(tinysec.key_bytes(levels["scheme"]))


class TelosbRadioTask(RadioTask):
    """Broadcasts, as in Margi et al."""

    idle_s = 2.0  # four channel checks
    interval_ms = 500

    def __init__(self, target: str, operation: str) -> None:
        super().__init__(target, operation)
        if self.needs_peer:
            self.factors = (Factor("payload", 12, range(29)),)
        if target == "telosb-tinyos":
            self.factors += (Factor("interval", self.interval_ms, range(2001)),)
            self.answer_wait_ms = self.receiver_wait_ms = 150
            self.slack_s = 0.05  # the cue restarts the duty cycle, so its phase is fixed
        else:  # X-MAC's period is fixed, and the sender picks a random phase in it
            # The peer answers once X-MAC sleeps again. ContikiMAC's peer hears the cue at its
            # start, and so answers sooner: the mote must be watching by then.
            self.answer_wait_ms, self.receiver_wait_ms = 550, 380
            self.slack_s = {SEND: 1.1, RECEIVE: 0.6}.get(self.task_id, 0.05)

    def code(self, levels: Levels) -> Code:
        return Code("radio", features=RADIO)

    def settings(self, levels: Levels) -> Settings:
        interval_ms = int(levels.get("interval", self.interval_ms))
        return Settings(destination=BROADCAST, interval_ms=interval_ms, power=CC2420_FULL_POWER)


def tasks(target: str) -> Iterable[Task]:
    if target == "mica2-tinysec":
        return [Mica2RadioTask(target, operation) for operation in OPERATIONS]
    return [TelosbRadioTask(target, name) for name in OPERATIONS if name != "transmit"]
