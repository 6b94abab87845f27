import subprocess
import sys

import pytest

from motebench.storage.run import Run
from support.runs import MOTEBENCH, SMALL, cli, figure, missed, run, write

WRONG_ON_THE_MOTE = """
#include "block_cipher.h"
void mb_cipher_init(mb_cipher *cipher, const uint8_t *key) {}
void mb_cipher_encrypt(const mb_cipher *cipher, uint8_t *block) { block[0] += sizeof(int); }
void mb_cipher_decrypt(const mb_cipher *cipher, uint8_t *block) { block[0] -= sizeof(int); }
"""
OWN = """
[[algorithms]]
name = "wrong"
source = "wrong.c"
kind = "cipher"
block_bytes = 8
key_bytes = 8
context_bytes = 8
"""


@pytest.mark.parametrize("meter", ["infiniivision", "34401a", "dmm6500", "t7"])
def test_faults_are_retried_and_leave_no_wrong_figure(tmp_path, meter):
    path = write(tmp_path, SMALL.replace("captures = 3", "captures = 6"))
    clean = run(path, tmp_path, meter={"model": meter})
    faulty = run(path, tmp_path, meter={"model": meter}, virtual={"fault_rate": 0.3})
    assert faulty.manifest.retries >= 3
    assert not missed(faulty)
    for row in (row for row in clean.rows if row.truth is not None):
        other = figure(faulty, row.metric, task=row.task, **row.levels).estimate
        assert other.low <= row.estimate.high
        assert row.estimate.low <= other.high


def test_a_batch_goes_on_past_a_wrong_output_and_says_what_failed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, WRONG_ON_THE_MOTE, "wrong.c")
    text = SMALL.replace("cmac-skipjack.tag", "wrong.encrypt").replace("factors", "#")
    write(tmp_path, text.replace("captures = 3", "captures = 3\nrepeat = 101") + OWN)
    result = cli("batch", write(tmp_path, '[[runs]]\nexperiments = "small.toml"', "plan.toml"))
    assert result.exit_code == 1
    assert "FAILED" in result.stdout
    assert "wrong.encrypt" in result.stdout
    assert {row.task for row in Run.open(tmp_path / "results/small").rows} == {"skipjack.encrypt"}
    assert "Points that failed" in (tmp_path / "reports/small.html").read_text()


NIGHT = """
protocol.captures = {}

[[points]]
targets = "telosb-tinyos"
tasks = ["radio.send", "radio.receive", "radio.listen", "sht11.temperature", "aes128.encrypt"]

[[points]]
targets = "mica2-tinysec"
tasks = "radio.transmit"
"""


def peak_memory(folder, captures):
    write(folder, NIGHT.format(captures))
    write(folder, '[meter]\nmodel = "34401a"\n[virtual]\nfault_rate = 0.05\n', "bench.toml")
    write(folder, '[[runs]]\nexperiments = "small.toml"\ntestbed = "bench.toml"\n', "plan.toml")
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", watcher, MOTEBENCH, "batch", "plan.toml"]
    return int(subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL))


@pytest.mark.slow
def test_twelve_hours_with_faults_finish_unattended_in_flat_memory(tmp_path):
    short_kib, long_kib = peak_memory(tmp_path, 185), peak_memory(tmp_path, 1850)
    night = Run.open(tmp_path / "results/small")
    print(
        night.manifest.bench_s / 3600, "h;", night.manifest.retries, "retries;", short_kib, long_kib
    )
    assert night.manifest.bench_s > 12 * 3600
    assert night.manifest.retries > 300
    assert not missed(night)
    assert long_kib < 1.2 * short_kib
