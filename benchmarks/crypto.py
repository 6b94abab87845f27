"""The assembly variants against their targets, through the whole measuring chain."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.result import Result
from motebench.experiment.loading import adjusted, one_task
from motebench.runner.running import run_experiment
from motebench.testbed.spec import Testbed

MICA2, TELOSB = "mica2-tinysec", "telosb-tinyos"
MOST_FOR_A_CALL = (
    (MICA2, "skipjack.encrypt", "cycles", 1150),
    (MICA2, "rc5-32-12.encrypt", "cycles", 1200),
    (MICA2, "curupira2.encrypt", "cycles", 1750),
    (MICA2, "aes128.encrypt", "cycles", 2090),
    (TELOSB, "skipjack.encrypt", "cycles", 1500),
    (TELOSB, "curupira2.encrypt", "cycles", 2400),
    (TELOSB, "aes128.encrypt", "cycles", 2700),
    (MICA2, "dh-oakley.keygen", "duration", 5),
    (MICA2, "ecdh-sect163k1.keygen", "duration", 0.25),
    (MICA2, "ecdh-sect163k1.agree", "duration", 0.40),
)
MOST_FOR_A_BYTE = (("gcm-aes128.encrypt", 415), ("ascon-aead128.encrypt", 373))


def _figure(target: str, task: str, metric: str, **levels: int) -> float:
    overrides: dict[str, list[int | str]] = {name: [level] for name, level in levels.items()}
    loaded = adjusted(one_task(target, task), overrides | {"variant": ["asm"]}, quick=False)
    with TemporaryDirectory() as results:
        run = run_experiment(loaded, Testbed(), Path(results))
    run.raise_for_failures()
    return next(row.estimate.value for row in run.rows if row.metric == metric)


def _result(work: str, ours: float, most: float) -> Result:
    return Result(f"{work}: share of the target", ours / most, 1, f"{ours:.4g} of {most}", True)


def measure() -> list[Result]:
    results = [
        _result(f"{task} on {target}, {metric}", _figure(target, task, metric), most)
        for target, task, metric, most in MOST_FOR_A_CALL
    ]
    for task, most in MOST_FOR_A_BYTE:
        short, long = (_figure(MICA2, task, "cycles", payload=size) for size in (128, 256))
        results.append(_result(f"{task} on {MICA2}, cycles a byte", (long - short) / 128, most))
    return results
