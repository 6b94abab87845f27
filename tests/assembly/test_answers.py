"""The symmetric algorithms' assembly gives the right answers on each emulated mote."""

import pytest

from motebench.firmware import TARGETS
from support.assembly import TARGET_OF_CPU, check_against_host, verify_file, with_assembly
from support.crypto import ALGORITHMS, SYMMETRIC_FILES


@pytest.mark.parametrize("target", TARGETS)
def test_every_algorithm_has_assembly(target):
    assert with_assembly(target) == list(ALGORITHMS)


@pytest.mark.parametrize("path", SYMMETRIC_FILES, ids=lambda path: path.stem)
@pytest.mark.parametrize("target", TARGETS)
def test_known_answers(target, path):
    outcome = verify_file(target, path)
    assert outcome.failures == []
    assert outcome.passed > 0


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("target", TARGET_OF_CPU.values())
def test_random_inputs_give_the_host_builds_answers(target, name):
    check_against_host(target, name, trials=2 if ALGORITHMS[name].over else 12)
