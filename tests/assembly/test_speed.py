"""The symmetric algorithms' assembly meets its targets, in emulated cycles."""

import pytest

from motebench.firmware import TARGETS
from motebench.tasks.model import CPU_OF_TARGET
from support.assembly import TARGET_OF_CPU, cycles, cycles_per_byte

MOST_FOR_A_BLOCK = {
    "skipjack": {"avr": 1150, "msp430": 1500},
    "rc5-32-12": {"avr": 1200, "msp430": 1200},
    "curupira2": {"avr": 1750, "msp430": 2400},
    "aes128": {"avr": 2090, "msp430": 2700},
    "speck64-128": {"avr": 996, "msp430": 716},
}
MOST_FOR_A_BYTE = {
    "gcm-aes128": {"avr": 415, "msp430": 350},
    "ascon-aead128": {"avr": 373, "msp430": 293},
}


@pytest.mark.parametrize("name", MOST_FOR_A_BLOCK)
@pytest.mark.parametrize("target", TARGETS)
def test_cycles_for_a_block(target, name):
    assert 0 < cycles(target, f"{name}.encrypt") <= MOST_FOR_A_BLOCK[name][CPU_OF_TARGET[target]]


@pytest.mark.parametrize("name", MOST_FOR_A_BYTE)
@pytest.mark.parametrize(("cpu", "target"), TARGET_OF_CPU.items())
def test_cycles_for_a_byte(cpu, target, name):
    assert 0 < cycles_per_byte(target, f"{name}.encrypt") <= MOST_FOR_A_BYTE[name][cpu]
