from random import Random

import pytest

from motebench.errors import WrongOutput
from motebench.tasks import complete_levels, find_task
from support.key_exchange import on_mote


@pytest.mark.parametrize("operation", ["keygen", "agree"])
@pytest.mark.parametrize("algorithm", ["dh-oakley", "ecdh-sect163k1"])
def test_a_trial_outlasts_the_watchdog_and_its_answer_is_checked(algorithm, operation):
    task = find_task(f"{algorithm}.{operation}", "telosb-contiki")
    levels = complete_levels(task, {})
    trial = task.trial(levels, Random(0))
    with on_mote(algorithm, task.target) as bench:
        reply = bench.mote.execute(trial.call, repeat=2)
    assert reply.duration_s > 1
    task.check(levels, trial, 2, reply.fields, ())
    (answer,) = reply.fields
    with pytest.raises(WrongOutput):
        task.check(levels, trial, 2, (answer[:-1] + bytes([answer[-1] ^ 1]),), ())


@pytest.mark.parametrize("exponent", [8, 160, 512, 1024])
def test_an_exponent_has_the_length_asked_for(exponent):
    task = find_task("dh-oakley.keygen", "mica2-tinysec")
    levels = complete_levels(task, {"exponent": exponent})
    for seed in range(8):
        (key,) = task.trial(levels, Random(seed)).call.fields
        assert int.from_bytes(key).bit_length() == 8 * len(key) == exponent
