"""Each command that has a time limit, once its firmware is built."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.result import Result
from benchmarks.timing import MOTEBENCH, against_limit, wall_s
from motebench.experiment.loading import load_experiment
from motebench.runner.preparation import prepare
from motebench.runner.progress import silent
from motebench.testbed.spec import Testbed

LIMITS_S = {
    "energy_ae": 10,
    **dict.fromkeys(("os_sensing", "os_ciphers", "os_macs", "os_aead", "os_radio"), 30),
    "crypto_matrix": 180,
}
QUICK_LIMIT_S = 60
NETWORKS = ("tinysec_throughput", "tinysec_latency", "tinysec_overhead", "tinysec_keying")
UNLIMITED = ("tinysec_ciphers", "link_modes", "key_exchange", "hardware_aes")


def _run(folder: Path, name: str, *options: str) -> float:
    prepare(load_experiment(name, quick=bool(options)), Testbed(), silent)
    return wall_s(folder, MOTEBENCH, "run", name, *options)


def measure() -> list[Result]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        timed = [
            (command, min(wall_s(folder, MOTEBENCH, command) for _ in range(5)), 0.3)
            for command in ("--help", "list")
        ]
        timed += [(f"run {name}", _run(folder, name), limit) for name, limit in LIMITS_S.items()]
        timed += [
            (f"run {name} --quick", _run(folder, name, "--quick"), QUICK_LIMIT_S)
            for name in (*NETWORKS, "adaptive_power")
        ]
        for name in UNLIMITED:
            _run(folder, name, "--quick")
        timed.append(("report, every experiment", wall_s(folder, MOTEBENCH, "report"), 30))
    return [against_limit(*timing) for timing in timed]
