"""The AVR assembly keeps its caller's registers and memory, at any address and under interrupts."""

import subprocess

import pytest

from motebench.boards import load_board
from motebench.emulator import Network
from support.crypto import ALGORITHMS, ROOT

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
FLAGS = ("changed_registers", "strayed", "differed", "interrupted", "finished")
FAULTLESS = {"interrupted", "finished"}


def flags_raised(folder, functions, sources, options=()):
    elf = folder / "caller.elf"
    command = ["avr-gcc", "-mmcu=atmega128", "-Os", "-fdata-sections", f"-DFUNCTIONS={functions}"]
    caller = ROOT / "tests" / "support" / "avr_caller.c"
    subprocess.run([*command, *options, caller, *sources, "-o", elf], check=True)
    with Network() as network:
        node = network.add(elf, load_board("mica2"))
        network.run(60)
        return {flag for flag in FLAGS if node.read_memory(flag, 1) != b"\0"}


@pytest.mark.parametrize("name", [n for n in FUNCTIONS if "asm" in ALGORITHMS[n].variants("avr")])
def test_a_call_disturbs_nothing_and_nothing_disturbs_it(name, tmp_path):
    code = ALGORITHMS[name].library("asm", "avr")
    options = [f"-D{key}={value}" for key, value in code.defines]
    options += [f"-I{folder}" for folder in code.include_folders]
    sources = [path for path in code.sources if path.suffix == ".S"]
    assert flags_raised(tmp_path, FUNCTIONS[name], sources, options) == FAULTLESS


@pytest.mark.parametrize(
    ("fault", "flag"),
    [
        ("inc r29", "changed_registers"),
        ("inc r1", "changed_registers"),
        ("movw r30, r24\n std Z+12, r1", "strayed"),
        ("movw r30, r24\n st Z, r24", "differed"),
    ],
)
def test_the_caller_notices_a_fault(fault, flag, tmp_path):
    source = tmp_path / "faulty.S"
    source.write_text(f".global mb_permute\nmb_permute: {fault}\n ret\n")
    assert flags_raised(tmp_path, "{mb_permute, 12, 0}", [source]) == {flag, *FAULTLESS}
