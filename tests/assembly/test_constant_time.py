"""Which variants take the same time for every key and input: see docs/algorithms.md."""

import pytest

from support.assembly import TARGET_OF_CPU, varying_operations
from support.crypto import ALGORITHMS

VARYING = {("rc5-32-12", "c"): {"init", "encrypt", "decrypt"}}
# A mode's own code is the same over every cipher.
NAMES = [
    name
    for name, each in ALGORITHMS.items()
    if each.over is None or each.over.name == "aes128" or each.main.ciphers
]


@pytest.mark.parametrize("variant", ["c", "asm"])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("target", TARGET_OF_CPU.values())
def test_only_the_listed_operations_vary_in_time(target, name, variant):
    assert varying_operations(target, name, variant) == VARYING.get((name, variant), set())
