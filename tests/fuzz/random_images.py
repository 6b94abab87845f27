"""Images for the emulator, each fixed by its number: random, mutated and truncated."""

import functools
import struct
from dataclasses import dataclass
from random import Random

from motebench.boards import load_board
from motebench.emulator.image import load_image
from motebench.firmware import TARGETS, build
from motebench.mote.protocol import Kind, Message, encode, pack_run
from motebench.tasks import complete_levels, find_task

TASKS = ("radio.send", "aes128.encrypt", "light.read")
AVR_VECTORS, MSP430_VECTORS = 35, 16
MSP430_FLASH, MSP430_VECTOR_TABLE = 0x4000, 0xFFE0


@dataclass(frozen=True)
class Case:
    kind: str
    board: str
    elf: bytes
    requests: tuple[bytes, bytes]  # for two nodes' UARTs
    seconds: float = 0.01


def _words(*values):
    return struct.pack(f"<{len(values)}H", *values)


def _elf(board, code):
    """The MSP430's reset vector points after the first word, and all other vectors at it."""
    machine, address = 83, 0
    if board == "telosb":
        machine, address = 105, MSP430_FLASH
        vectors = _words(*[address] * (MSP430_VECTORS - 1), address + 2)
        code = code.ljust(MSP430_VECTOR_TABLE - address, b"\xff") + vectors
    header = struct.pack("<2H5I6H", 2, machine, 1, 0, 52, 0, 0, 52, 32, 1, 40, 0, 0)
    segment = struct.pack("<8I", 1, 84, address, address, len(code), len(code), 5, 1)
    return b"\x7fELF\1\1\1".ljust(16, b"\0") + header + segment + code


def _some_byte(random):
    return random.choice([0, 0xFF, 1 << random.randrange(8), *random.randbytes(3)])


def _load_immediate(register, value):
    return 0xE000 | value >> 4 << 8 | register - 16 << 4 | value & 15


def _avr_step(random, focus):
    address = random.choice([random.randrange(0x20, 0xA0), focus + random.randrange(8)])
    load = _load_immediate(16, _some_byte(random))
    steps = {
        _words(load, 0x9300, address + (address in (0x5D, 0x5E)) * 4): 60,  # sts, but not to SP
        _words(0x9100, address): 15,  # lds
        _words(load, 0x950A, 0xF7F1): 8,  # a delay
        _words(0x9478): 3,  # sei
        _words(0x9478, 0x9588): 0.3,  # sleep
        random.randbytes(2): 1,
    }
    return random.choices(list(steps), list(steps.values()))[0]


def _msp430_step(random, focus):
    byte, word = _some_byte(random), _some_byte(random) << 8 | _some_byte(random)
    address = random.choice([random.randrange(0x200), focus + random.randrange(16)])
    if address & ~1 in (0x120, 0x128, 0x12A, 0x12C):  # a wrong password would only reset it
        address, word = address & ~1, (0x5A00 if address < 0x128 else 0xA500) | byte
    write = (0x40F2, byte, address) if address < 0x100 else (0x40B2, word, address & ~1)
    steps = {
        _words(*write): 60,
        _words(0x4255, address): 15,  # mov.b &address, r5
        _words(0x4035, byte + 1, 0x8315, 0x23FE): 8,  # a delay
        _words(0xD232): 3,  # eint
        _words(0xD032, byte & 0xF0 | 8): 0.3,  # a low-power mode
        random.randbytes(2): 1,
    }
    return random.choices(list(steps), list(steps.values()))[0]


def _random_code(board, random, pokes):
    """Random bytes soon meet an illegal instruction; random accesses to registers go deeper."""
    if board == "mica2":
        start = _words(0x940C, 2 * AVR_VECTORS) + _words(0x9518, 0) * (AVR_VECTORS - 1)  # reti
        start += _words(0xEF0F, 0xBF0D, 0xE100, 0xBF0E)  # the stack pointer
        step, focus, again = _avr_step, random.randrange(0x20, 0x98), (0x940C, 2 * AVR_VECTORS)
    else:
        start = _words(0x1300, 0x4031, 0x3900)  # reti; the stack pointer
        step, focus, again = _msp430_step, random.randrange(0, 0x200, 16), (0x4030, 0x4002)
    if not pokes:
        return start + random.randbytes(2 * random.randrange(1, 4000))
    steps = (step(random, focus) for _ in range(random.randrange(1, 200)))
    return start + b"".join(steps) + _words(*again)


@functools.cache
def _firmware(target, task_name):
    task = find_task(task_name, target)
    levels = complete_levels(task, {})
    path, trial = build(target, task.code(levels)).path, task.trial(levels, Random(1))
    requests = tuple(
        encode(Message(Kind.RUN, 1, pack_run(call, 1, 0, False, False)))
        for call in (trial.call, trial.peer_call or trial.call)
    )
    segments = load_image(path, load_board(TARGETS[target].board)).segments
    return path.read_bytes(), max((segment.data for segment in segments), key=len), requests


def _damaged(kind, elf, code, random):
    if kind == "truncated":
        return elf[: random.choice([random.randrange(200), random.randrange(len(elf))])]
    places = [range(start := elf.index(code), start + len(code))]
    if kind == "mutated tables":
        places = [range(150), range(struct.unpack_from("<I", elf, 32)[0], len(elf))]
    damaged = bytearray(elf)
    for _ in range(random.choice([1, 3, 10, 50])):
        damaged[random.choice(random.choice(places))] = _some_byte(random)
    return bytes(damaged)


KINDS = (
    *("random bytes", "random accesses", "random accesses", "random accesses"),
    *("mutated code", "mutated code", "mutated tables", "truncated"),
)


def case(number):
    random = Random(number)
    board, kind = ("mica2", "telosb")[number % 2], KINDS[number // 2 % len(KINDS)]
    if kind.startswith("random"):
        code = _random_code(board, random, pokes=kind == "random accesses")
        return Case(kind, board, _elf(board, code), (random.randbytes(20), b""))
    target = random.choice([name for name, each in TARGETS.items() if each.board == board])
    elf, code, requests = _firmware(target, random.choice(TASKS))
    return Case(kind, board, _damaged(kind, elf, code, random), requests, seconds=0.1)
