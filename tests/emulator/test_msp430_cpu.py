"""The MSP430's instructions: results against mspdebug, cycles against the user's guide."""

import contextlib
import random
import re
import struct

import pytest

from motebench.emulator import EmulationError, Network
from support.msp430 import assemble, memory_after_mspdebug
from support.msp430.running import BOARD, add, run

POINTERS, DATA = range(4, 8), range(8, 16)
SCRATCH, LOG, LENGTH = 0x3000, 0x3200, 300
EDGE_VALUES = [0, 1, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF]
DADD = 10
# Where `body` goes. Code in RAM takes the emulator's general path, and code in flash its handlers.
PLACES = {
    "flash": '.section .first, "ax"\n.set origin, 0x4000\nbody:',
    "ram": ".data\n.set origin, 0x1100\nbody:",
}
HERE = "(origin + (. - body))"


def value(rng):
    return rng.choice(EDGE_VALUES) if rng.random() < 0.4 else rng.getrandbits(16)


def memory_operand(rng, byte):
    """Register and extension word of an indexed, absolute or symbolic operand."""
    offset = rng.randrange(0, 64, 1 if byte else 2)
    choices = [(rng.choice(POINTERS), offset - 32), (2, SCRATCH + offset), (0, SCRATCH + offset)]
    register, word = rng.choice(choices)
    return register, [f"{word} - {HERE}" if register == 0 else word & 0xFFFF]


def source_operand(rng, byte, writable=False):
    kind = rng.randrange(4 if writable else 7)
    if kind == 1:
        register, words = memory_operand(rng, byte)
        return register, 1, words
    if kind < 4:
        return rng.choice(POINTERS if kind else DATA), kind, []
    if kind == 4:
        return 0, 3, [value(rng)]
    return *rng.choice([(3, 0), (3, 1), (3, 2), (3, 3), (2, 2), (2, 3), (2, 0)]), []


def as_lines(words):
    return [f".short {word}" for word in words]


def two_operands(rng):
    opcode, byte = rng.choice([code for code in range(4, 16) if code != DADD]), rng.getrandbits(1)
    source, mode, words = source_operand(rng, byte)
    to_memory = rng.getrandbits(1)
    destination, more = memory_operand(rng, byte) if to_memory else (rng.choice(DATA), [])
    first = opcode << 12 | source << 8 | to_memory << 7 | byte << 6 | mode << 4 | destination
    return as_lines([first, *words, *more])


def one_operand(rng):
    opcode = rng.randrange(5)  # RRC, SWPB, RRA, SXT, PUSH
    byte = rng.getrandbits(1) if opcode in (0, 2) else 0
    register, mode, words = source_operand(rng, byte, writable=opcode != 4)
    lines = as_lines([0x1000 | opcode << 7 | byte << 6 | mode << 4 | register, *words])
    return [*lines, f"pop r{rng.choice(DATA)}"] if opcode == 4 else lines


def decimal_add(rng):
    """The result is defined for decimal digits only, and the overflow flag not at all."""
    width, register = rng.choice("bw"), rng.choice(DATA)
    first, second = (f"0x{rng.randrange(10000 if width == 'w' else 100)}" for _ in "ab")
    return [f"mov #{first}, r{register}", f"dadd.{width} #{second}, r{register}", "bic #0x100, sr"]


def control(rng):
    register = rng.choice(DATA)
    jump = rng.choice(["jne", "jeq", "jnc", "jc", "jn", "jge", "jl", "jmp"])
    flags = rng.getrandbits(9) & 0x107
    return rng.choice(
        [
            [f"{jump} 1f", f"swpb r{register}", "1:"],
            [f"mov #{flags}, sr", f"{jump} 1f", f"swpb r{register}", "1:"],
            ["call #1f", "jmp 2f", f"1: xor @sp, r{register}", "ret", "2:"],
            ["push #1f", f"push #{flags}", "reti", "1:"],
            ["sub #6, sp", f"mov r{register}, 2(sp)", f"add.b 3(sp), r{register}", "add #6, sp"],
            ["clrc"],
            ["setc"],
            [f"mov sr, r{register}", "dint", f"mov #{flags | 8}, sr", f"mov r{register}, sr"],
        ]
    )


def random_program(seed, place):
    rng = random.Random(seed)
    lines = ["call #body", "ret", PLACES[place]]
    lines += [f"mov #{value(rng)}, &{SCRATCH + 2 * i}" for i in range(-20, 60)]
    lines += [f"mov #{value(rng)}, r{register}" for register in DATA]
    lines += [f"mov #{SCRATCH + 8 * i}, r{register}" for i, register in enumerate(POINTERS)]
    for step in range(LENGTH):
        kind = rng.choices([two_operands, one_operand, control, decimal_add], [12, 4, 3, 1])[0]
        lines += [*kind(rng), f"mov sr, &{LOG + 2 * step}"]
        pointer = POINTERS[step % 4]
        lines += [f"bic #1, r{register}" for register in POINTERS if kind is not control]
        lines += [f"bic #0x20, r{pointer}"]
    lines += [f"mov r{number}, &{LOG + 2 * (LENGTH + number)}" for number in range(16)]
    return assemble("\n".join([*lines, "ret", ".text"]))


@pytest.mark.parametrize("seed", range(32))
def test_random_program_agrees_with_mspdebug(seed):
    image = random_program(seed, "flash" if seed % 4 else "ram")
    with Network() as network:
        node = network.add(image, BOARD)
        network.run(0.1)
        assert node.ended
        for address, size in [(LOG, 2 * LENGTH + 32), (SCRATCH - 40, 160)]:
            ours = struct.unpack(f"<{size // 2}H", node.read_memory(address, size))
            theirs = struct.unpack(f"<{size // 2}H", memory_after_mspdebug(image, address, size))
            assert ours == theirs


# SLAU049, tables 3-15 and 3-16. R4 points at a word that holds `next`, as does R5 itself.
SOURCES = {"r5": 0, "#1": 0, "#8": 0, "@r4": 1, "@r4+": 2, "#next": 3, "0(r4)": 4, "&0x3000": 4}
CYCLES = {
    "add {}, r6": (1, 2, 2, 2, 3),
    "xor.b {}, r6": (1, 2, 2, 2, 3),
    "add {}, 2(r7)": (4, 5, 5, 5, 6),
    "cmp {}, &0x3010": (4, 5, 5, 5, 6),
    "bis.b {}, &0x0031": (4, 5, 5, 5, 6),
    "add {}, &0x0130": (4, 5, 5, 5, 6),
}
TIMED = {
    form.format(source): cycles[column]
    for form, cycles in CYCLES.items()
    for source, column in SOURCES.items()
}
TIMED |= {"mov r5, pc": 2, ".short 0x4420": 2, ".short 0x4430": 3, "br #next": 3, "br 0(r4)": 3}
TIMED |= {"rra r6": 1, "rrc @r4": 3, "swpb @r4+": 3, "sxt 0(r4)": 4, "rra &0x3000": 4}
TIMED |= {"push r5": 3, "push #1": 3, "push #300": 4, ".short 0x1224": 4, ".short 0x1234": 5}
TIMED |= {".short 0x1214, 0": 5, ".short 0x1212, 0x3000": 5}  # push 0(r4) and push &0x3000
TIMED |= {"call r5": 4, "call @r4": 4, "call @r4+": 5, "call #next": 5, "call 0(r4)": 5}
TIMED |= {".short 0x5016, 2": 3, f".short 0x5580\n.short 0x3000 - {HERE}": 4}  # symbolic
TIMED |= {"jmp next": 2, "jeq next": 2, "jne next": 2, "nop": 1, "clrc": 1, "sub #6, sp": 2}
TIMED |= {"mov r5, &0x0138": 4, "dadd r5, r6": 1, "dint": 1, "mov sr, r6": 1, "ret": 3, "reti": 5}


def timed_block(index, instruction):
    return f"""
        mov #0x3000, r4\nmov r4, r7\nmov #next, r5\nmov r5, 0(r4)
        mov #0x3800, sp\npush r5\n{"push #0" if instruction == "reti" else ""}
        xor.b #0x40, &0x0029\n{instruction}\nnext: xor.b #0x40, &0x0029
    """.replace("next", f"next{index}")


@pytest.mark.parametrize("place", PLACES)
def test_each_addressing_mode_takes_its_cycles(place):
    blocks = "".join(timed_block(index, instruction) for index, instruction in enumerate(TIMED))
    start = f"mov.b #0x40, &0x002A\nbr #body\n{PLACES[place]}"
    with Network() as network:
        node = add(network, assemble(f"{start}{blocks}br #finished\n.text"))
        network.run(0.1)
        edges = node.take_trace().edge_cycles
    marker_cycles = 5
    assert dict(zip(TIMED, edges[1::2] - edges[::2] - marker_cycles, strict=True)) == TIMED


def test_indexed_push_sees_the_lowered_stack_pointer():
    push_from_stack = ".short 0x1211, 4"
    with Network() as network:
        body = f"push #11\npush #22\n{push_from_stack}\npop r4\nmov r4, &0x3000\nadd #4, sp"
        node = network.add(assemble(body), BOARD)
        network.run(0.01)
        assert node.read_memory(0x3000, 1) == bytes([11])


@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        (
            "dig(0);",
            "void dig(int n) { volatile int a[9]; a[0] = n; if (a[0] >= 0) dig(n + 1); a[1] = 0; }",
            "stack overflow .* in dig",
        ),
        (
            "bad();",
            '__attribute__((noinline)) void bad(void) { __asm__(".short 0x0123"); }',
            "illegal instruction 0x0123 in bad",
        ),
        ("hook(); put(1);", "void (*volatile hook)(void);", "no code at .* in main"),
        ("P1IE = P1IFG = 1; SLEEP(LPM0);", "", "vector 0xffe8 has no handler in main"),
        ("FCTL1 = FWKEY | WRT; *(volatile int *)0x1000 = 1;", "", "own flash .* in main"),
    ],
)
def test_fault_names_the_function(body, before, message):
    with pytest.raises(EmulationError, match=message):
        run(body, before)


def hostile_word(rng):
    """Mostly writes to peripherals, as plain noise is illegal within a few instructions."""
    if rng.random() < 0.03:
        return [rng.randrange(0x4000, 0x10000) & ~0xF | 4, value(rng), 0x4303]
    address = rng.choice([rng.randrange(0x90), rng.randrange(0x11E, 0x1F8, 2)])
    return [0x40B2, value(rng), address] if address not in (0x120, 0x128) else [0xD232]


@pytest.mark.parametrize("kind", ["noise", "registers"])
def test_random_images_end_or_fail_cleanly(tmp_path, kind):
    elf = assemble(".short 0xA55A\n.fill 1500, 2, 0x4303\nbr #main + 2\nreti").read_bytes()
    start, path = elf.index(b"\x5a\xa5\x03\x43"), tmp_path / "random.elf"
    handlers = struct.pack("<H", 0x4000 + start % 0x1000 + 3006) * 15
    elf = re.sub(rb"\x00{30}(?=\x00\x40)", lambda _: handlers, elf)
    for seed in range(40):
        rng = random.Random(seed)
        words = [word for _ in range(490) for word in hostile_word(rng)]
        code = (
            struct.pack(f"<{len(words)}H", *words) if kind == "registers" else rng.randbytes(3000)
        )
        path.write_bytes(elf[:start] + code + elf[start + len(code) :])
        with Network() as network:
            node = network.add(path, BOARD)
            with contextlib.suppress(EmulationError):
                network.run(0.02)
            assert node.ended or network.now == pytest.approx(0.02)


def test_truncated_images_are_refused(tmp_path):
    elf, path = assemble("nop").read_bytes(), tmp_path / "cut.elf"
    for size in range(0, len(elf), len(elf) // 40):
        path.write_bytes(elf[:size])
        with Network() as network, pytest.raises(EmulationError, match=r"cut\.elf"):
            network.add(path, BOARD)
