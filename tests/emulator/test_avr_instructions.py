"""Registers, flags, memory and cycles against simavr."""

import random
import re
import subprocess

import pytest

from motebench.boards import load_board
from motebench.emulator import Network
from support.avr_programs import random_program
from support.simavr import State, avr_program, run_on_simavr

MICA2 = load_board("mica2")
DATA = 0x800000
SEEDS = range(12)
SETTING_THE_STACK = 8  # instructions

# The ATmega128's instruction set as the disassembler spells it. `break` and `spm` have tests of
# their own: simavr hands the first to its debugger and gives the second no duration.
MNEMONICS = """adc add adiw and andi asr bld brcc brcs breq brge brhc brhs brid brie brlt brmi brne
brpl brtc brts brvc brvs bst call cbi clc clh cli cln cls clt clv clz com cp cpc cpi cpse dec elpm
eor fmul fmuls fmulsu icall ijmp in inc jmp ld ldd ldi lds lpm lsr mov movw mul muls mulsu neg nop
or ori out pop push rcall ret reti rjmp ror sbc sbci sbi sbic sbis sbiw sbrc sbrs sec seh sei sen
ses set sev sez sleep st std sts sub subi swap wdr"""


def image_for(seed):
    return avr_program(random_program(seed), "-nostdlib", language="assembler")


def state_of(node):
    low, high, status = node.read_memory(DATA + 0x5D, 3)
    return State(node.cycles, node.read_memory(DATA, 32), high << 8 | low, status)


def test_the_programs_use_every_instruction():
    listing = subprocess.check_output(["avr-objdump", "-d", *map(image_for, SEEDS)], text=True)
    assert set(MNEMONICS.split()) <= set(re.findall(r"\t([a-z]+)\b(?! [0-9a-f]{2} )", listing))


def test_a_skip_passes_over_one_word_of_adiw():
    """simavr 1.6 skips two here, so the random programs leave this case out."""
    source = "cpse r0, r0\n adiw r24, 15\n ldi r16, 1\n break"
    with Network() as network:
        node = network.add(avr_program(source, "-nostdlib", language="assembler"), MICA2)
        network.run(1)
        state = state_of(node)
    assert (state.registers[24], state.registers[16], state.cycles) == (0, 1, 4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("share", [1, 0.1], ids=["every-instruction", "in-strides"])
def test_state_agrees_with_simavr(seed, share):
    image, rng = image_for(seed), random.Random(seed)
    peer = run_on_simavr(image, trace=True)
    assert len(peer.states) > 4000
    with Network() as network:
        node = network.add(image, MICA2)
        # simavr starts the stack pointer at the end of RAM, the datasheet at 0.
        for expected in peer.states[SETTING_THE_STACK:]:
            if rng.random() < share or expected is peer.states[-1]:
                network.run((expected.cycles - node.cycles) / MICA2.clock_hz)
                assert state_of(node) == expected
        assert node.read_memory(DATA + 0x100, 0x1000) == peer.data[0x100:]
        network.run(1)
        assert node.ended
        assert node.cycles == node.active_cycles == peer.states[-1].cycles
