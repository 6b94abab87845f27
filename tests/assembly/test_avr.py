"""The symmetric algorithms' AVR assembly, on an emulated Mica2: its answers and its speed."""

import pytest

from support.assembly import (
    check_against_host,
    cycles,
    cycles_per_byte,
    verify_file,
    with_assembly,
)
from support.crypto import ALGORITHMS, SYMMETRIC_FILES

TARGET = "mica2-tinysec"


def test_every_algorithm_has_assembly():
    assert with_assembly(TARGET) == list(ALGORITHMS)


@pytest.mark.parametrize("path", SYMMETRIC_FILES, ids=lambda path: path.stem)
def test_known_answers(path):
    outcome = verify_file(TARGET, path)
    assert outcome.failures == []
    assert outcome.passed > 0


@pytest.mark.parametrize("name", with_assembly(TARGET))
def test_random_inputs_give_the_host_builds_answers(name):
    check_against_host(TARGET, name, trials=2 if ALGORITHMS[name].over else 12)


@pytest.mark.parametrize(
    ("task", "most"),
    [
        ("skipjack.encrypt", 1150),
        ("rc5-32-12.encrypt", 1200),
        ("curupira2.encrypt", 1750),
        ("aes128.encrypt", 2090),
        ("speck64-128.encrypt", 996),
    ],
)
def test_cycles_for_a_block(task, most):
    assert 0 < cycles(TARGET, task) <= most


@pytest.mark.parametrize(("name", "most"), [("gcm-aes128", 415), ("ascon-aead128", 373)])
def test_cycles_for_a_byte(name, most):
    assert 0 < cycles_per_byte(TARGET, f"{name}.encrypt") <= most
