"""Programs that go wrong, and files that are not programs."""

import contextlib
import math
import random

import pytest

from motebench.boards import load_board
from motebench.emulator import EmulationError, Network
from support.mica2_programs import MICA2, program, run
from support.simavr import avr_program


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("culprit(); note(1)", "stack overflow"),
        ("volatile char big[4000]; big[0] = 1; note(big[0])", "stack overflow"),
        ("volatile char big[9000]; big[0] = 1; note(big[0])", "stack overflow"),
        ('asm(".word 0x0001")', "illegal instruction"),
        ("((void (*)(void))0x7000)(); note(1)", "jump out of the program"),
        ("*(volatile char *)0x2000 = 1", "write to 0x2000"),
        ('for (;;) asm volatile("pop r0")', "stack pointer has left RAM"),
    ],
)
def test_a_fault_names_the_node_and_the_function(body, message):
    image = program("culprit()", f"__attribute__((noinline)) void culprit(void) {{ {body}; }}")
    with Network() as network:
        network.add(program(""), MICA2)
        network.add(image, MICA2)
        for _ in range(2):
            with pytest.raises(EmulationError, match=f"node 1 .*{message}.* in culprit at 0x"):
                network.run(1)


def test_a_stack_that_just_fits_is_no_fault():
    fill = (
        'for (uint16_t n = SP + 1 - (uint16_t)&__heap_start + {}; n; n--) asm volatile("push r0")'
    )
    run(program(fill.format(0), "extern char __heap_start;"))
    with pytest.raises(EmulationError, match="stack overflow"):
        run(program(fill.format(1), "extern char __heap_start;"))


def test_break_ends_a_node_and_reset_starts_it_again():
    with Network() as network:
        node = network.add(
            avr_program("nop\n nop\n break", "-nostdlib", language="assembler"), MICA2
        )
        network.run(1)
        assert (node.ended, node.cycles, node.active_cycles) == (True, 3, 3)
        node.reset()
        assert not node.ended
        network.run(1)
        assert (node.ended, node.cycles) == (True, 6)


def survives(path, content, seconds=0.02):
    """The cycles that it ran."""
    path.write_bytes(content)
    with Network() as network, contextlib.suppress(EmulationError):
        node = network.add(path, MICA2, 1)
        with contextlib.suppress(EmulationError):
            network.run(seconds)
        return node.cycles
    return 0


def test_damaged_files_give_an_error_or_run(tmp_path):
    whole, rng = program("note(1)").read_bytes(), random.Random(0)
    for size in range(0, len(whole), 37):
        assert not survives(tmp_path / "cut.elf", whole[:size])
    ran = 0
    for _ in range(400):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[rng.randrange(-600, 150)] = rng.choice([0, 255, rng.randrange(256)])
        ran += bool(survives(tmp_path / "damaged.elf", damaged, 0.001))
    assert 0 < ran < 400


def random_code(rng, words):
    """Mostly writes of random values to random I/O registers, so that it lives for a while."""
    code = bytearray(b"\x18\x95\x00\x00" * 35)  # every vector returns
    code[:2] = b"\x45\xc0"  # but the first, which jumps past them
    code += b"\x0f\xe0\x0e\xbf"  # a stack
    while len(code) < 2 * words - 12:
        value, address = rng.randrange(256), rng.choice([*range(0x20, 0x5C), *range(0x5F, 0x9E)])
        code += bytes([value & 15, 0xE0 | value >> 4, 0x00, 0x93, address, 0])
        if rng.random() < 0.03:
            code += rng.choice([b"\x88\x95", rng.randbytes(2)])  # sleep, or anything
    return (code + b"\x0c\x94\x46\x00").ljust(2 * words, b"\0")


def test_random_code_gives_an_error_or_runs(tmp_path):
    words, rng = 600, random.Random(1)
    blank = avr_program(f".fill {words}, 2, 0x5555", "-nostdlib", language="assembler").read_bytes()
    codes = [rng.randbytes(2 * words) if i % 2 else random_code(rng, words) for i in range(300)]
    cycles = [survives(tmp_path / "r.elf", blank.replace(b"\x55" * 2 * words, c)) for c in codes]
    assert sum(count > 10000 for count in cycles) > 50


def test_an_image_for_another_processor_is_refused():
    with Network() as network, pytest.raises(EmulationError, match="built for the atmega128"):
        network.add(program(""), load_board("telosb"))


@pytest.mark.parametrize("seconds", [-1, math.nan, math.inf, 1e9])
def test_an_impossible_duration_is_refused(seconds):
    with Network() as network, pytest.raises(EmulationError, match="60 days"):
        network.run(seconds)


def test_a_node_of_a_closed_network_is_refused():
    with Network() as network:
        node = network.add(program(""), MICA2)
    with pytest.raises(EmulationError, match="closed"):
        node.uart_read()
