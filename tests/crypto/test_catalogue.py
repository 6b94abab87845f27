from dataclasses import replace
from random import Random

import pytest

from motebench.errors import MotebenchError, WrongOutput
from motebench.tasks import NotOnTarget, complete_levels, find_task, task_names
from motebench.tasks.algorithm import Algorithm
from motebench.tasks.descriptor import Descriptor, bundled
from motebench.tasks.reference import run_on_host
from motebench.tasks.symmetric import CryptoTask, SymmetricTask
from support.crypto import flipped

MICA2 = "mica2-tinysec"
CRYPTO_TASKS = [
    task for name in task_names(MICA2) if isinstance(task := find_task(name, MICA2), CryptoTask)
]


def test_modes_exist_only_for_the_block_sizes_that_define_them():
    names = set(task_names())
    assert {"cmac-curupira2.tag", "ocb2-curupira2.init", "cbc-mac-speck64-128.tag"} <= names
    assert not {"gcm-skipjack.encrypt", "ccm-curupira2.encrypt", "marvin-aes128.tag"} & names


def test_tasks_describe_themselves():
    task = find_task("marvin-curupira2.tag", MICA2)
    assert (task.name, task.kind, task.cipher, task.mode) == (
        "marvin.tag",
        "mac",
        "curupira2",
        "marvin",
    )
    for task in CRYPTO_TASKS:
        assert task.standing
        assert (task.warning == "broken") == ("ocb2" in task.name)


def test_every_task_accepts_the_right_output_and_no_other():
    for task in CRYPTO_TASKS:
        levels = complete_levels(task, {})
        trial = task.trial(levels, Random(1))
        output = run_on_host(task.host_code(), trial.call, 3)
        task.check(levels, trial, 3, output, ())
        wrong = tuple(flipped(field, 0) if field else field for field in output)
        with pytest.raises(WrongOutput, match=task.name):
            task.check(levels, trial, 3, wrong, ())


def test_levels_are_completed_and_may_be_text():
    task = find_task("gcm-aes128.encrypt", MICA2)
    levels = complete_levels(task, {"payload": " 24", "variant": "C"})
    assert levels == {"payload": 24, "header": 0, "tag": 4, "variant": "c"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"payload": 300}, "the nearest valid level is 256"),
        ({"payload": "many"}, "a whole number, 0 to 256"),
        ({"tag": 11}, "the nearest valid level is 12"),
        ({"paylod": 3}, "the nearest is 'payload'"),
        ({"variant": "cc"}, "the nearest is 'c'"),
    ],
)
def test_a_bad_level_names_the_nearest_valid_one(given, message):
    with pytest.raises(MotebenchError, match=message):
        complete_levels(find_task("gcm-aes128.encrypt", MICA2), given)


def test_a_bad_name_names_the_nearest_valid_one():
    with pytest.raises(MotebenchError, match=r"the nearest is 'aes128\.encrypt'"):
        find_task("aes.encrypt", MICA2)
    with pytest.raises(MotebenchError, match="the nearest is 'mica2-tinysec'"):
        find_task("aes128.encrypt", "mica2")


def test_assembly_is_offered_for_its_processor_alone(tmp_path):
    for name in ("toy.c", "toy_key.c", "toy_avr.S", "toy_msp430.c"):
        (tmp_path / name).touch()
    portable = (tmp_path / "toy.c", tmp_path / "toy_key.c")
    toy = Descriptor("toy", "cipher", portable, block_bytes=8, key_bytes=8, context_bytes=8)
    mac = Algorithm(bundled()["cmac"], replace(toy, avr={"context_bytes": 40}))

    tuned, plain = mac.code("asm", "avr"), mac.code("c", "avr")
    assert [p.name for p in tuned.sources if p.parent == tmp_path] == ["toy_key.c", "toy_avr.S"]
    assert tuple(p for p in plain.sources if p.parent == tmp_path) == portable
    assert [dict(code.defines)["MB_CIPHER_BYTES"] for code in (tuned, plain)] == ["40", "8"]
    with pytest.raises(NotOnTarget):
        complete_levels(SymmetricTask(mac, "tag", "telosb-tinyos"), {"variant": "asm"})
