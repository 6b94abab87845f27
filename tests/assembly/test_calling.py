"""The assembly keeps its caller's registers and memory, at any address and under interrupts."""

import subprocess

import pytest

from motebench.boards import load_board
from motebench.emulator import Network
from motebench.firmware.targets.telosb_board import LIBC
from support import msp430
from support.crypto import ALGORITHMS, ROOT

CALLER = ROOT / "tests" / "support" / "caller" / "caller.c"
CIPHER = (
    "{mb_cipher_init, MB_CIPHER_BYTES, MB_KEY_BYTES},"
    "{mb_cipher_encrypt, MB_CIPHER_BYTES, MB_BLOCK_BYTES},"
    "{mb_cipher_decrypt, MB_CIPHER_BYTES, MB_BLOCK_BYTES}"
)
FUNCTIONS = {
    **{name: CIPHER for name, each in ALGORITHMS.items() if each.kind == "cipher"},
    "curupira2-sct": "{mb_permute, 12, 0}",
    "gcm-aes128": "{ghash_init, MB_STATE_BYTES, 16}, {ghash_multiply, MB_STATE_BYTES, 16}",
    "ascon-aead128": "{ascon_permute, 40, 0}",
}
FLAGS = ("changed_registers", "strayed", "differed", "interrupted", "completed")
FAULTLESS = {"interrupted", "completed"}


def link_for_avr(folder, sources, options):
    elf = folder / "caller.elf"
    command = ["avr-gcc", "-mmcu=atmega128", "-Os", "-fdata-sections", *options]
    subprocess.run([*command, *sources, "-o", elf], check=True)
    return elf, "mica2"


def link_for_msp430(folder, sources, options):
    elf = folder / "caller.elf"
    library = [LIBC / name for name in ("arithmetic.S", "memory.S", "string.c")]
    sources = [*sources, *library, msp430.HERE / "start.S"]
    command = [
        *msp430.CLANG,
        "-mmcu=msp430f1611",
        f"-I{LIBC / 'include'}",
        *options,
        "-c",
        *sources,
    ]
    subprocess.run(command, check=True, cwd=folder)
    subprocess.run(
        [*msp430.LLD, "--gc-sections", *sorted(folder.glob("*.o")), "-o", elf], check=True
    )
    return elf, "telosb"


LINKERS = {"avr": link_for_avr, "msp430": link_for_msp430}


def flags_raised(cpu, folder, functions, sources, options=()):
    elf, board = LINKERS[cpu](folder, [CALLER, *sources], [f"-DFUNCTIONS={functions}", *options])
    with Network() as network:
        node = network.add(elf, load_board(board))
        network.run(60)
        return {flag for flag in FLAGS if node.read_memory(flag, 1) != b"\0"}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("cpu", LINKERS)
def test_a_call_disturbs_nothing_and_nothing_disturbs_it(cpu, name, tmp_path):
    code = ALGORITHMS[name].library("asm", cpu)
    options = [f"-D{key}={value}" for key, value in code.defines]
    options += [f"-I{folder}" for folder in code.include_folders]
    # Curupira-2's MSP430 assembly takes its S-box from the C.
    sources = [
        path for path in code.sources if path.suffix == ".S" or path.stem == "curupira2_layers"
    ]
    assert flags_raised(cpu, tmp_path, FUNCTIONS[name], sources, options) == FAULTLESS


@pytest.mark.parametrize(
    ("cpu", "fault", "flag"),
    [
        ("avr", "inc r29", "changed_registers"),
        ("avr", "inc r1", "changed_registers"),
        ("avr", "movw r30, r24\n std Z+12, r1", "strayed"),
        ("avr", "movw r30, r24\n st Z, r24", "differed"),
        ("msp430", "inc r4", "changed_registers"),
        ("msp430", "inc r10", "changed_registers"),
        ("msp430", "inc 12(r12)", "strayed"),
        ("msp430", "mov r12, 0(r12)", "differed"),
    ],
)
def test_the_caller_notices_a_fault(cpu, fault, flag, tmp_path):
    source = tmp_path / "faulty.S"
    source.write_text(f".global mb_permute\nmb_permute: {fault}\n ret\n")
    assert flags_raised(cpu, tmp_path, "{mb_permute, 12, 0}", [source]) == {flag, *FAULTLESS}
