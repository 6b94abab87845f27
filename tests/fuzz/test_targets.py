"""Each fuzz target's body on its seeds, and what the targets have found."""

import struct
import subprocess
from collections import Counter

import h5py
import pytest

from fuzz import capture_stored, capture_text, images, mote_host, native, scpi_replies
from fuzz.captures import survives
from motebench.imported.record import Options
from motebench.mote import GarbledFrame
from motebench.mote.protocol import unpack_greeting, unpack_result
from support.captures import write_stored


@pytest.mark.parametrize("target", [capture_text, capture_stored, scpi_replies, mote_host])
def test_a_python_target_reads_its_seeds_and_refuses_some_halves(target):
    seeds = target.seeds()
    seeds = seeds[:: 1 + len(seeds) // 40]
    assert sum(map(target.check, seeds)) >= len(seeds) - 1  # one is the mote's refusal
    assert sum(target.check(seed[: len(seed) // 2]) for seed in seeds) < len(seeds)


@pytest.mark.parametrize(
    ("describe", "name"),
    [
        (native.tinysec_receiver, "cbc-skipjack"),
        (native.tinysec_receiver, "ccm-aes128"),
        (native.mote_firmware, native.TASKS[0]),
    ],
)
def test_a_c_target_passes_its_seeds_under_the_sanitizers(tmp_path, describe, name):
    program = describe(name)
    for index, seed in enumerate(program.seeds):
        (tmp_path / str(index)).write_bytes(seed)
    command = [program.build(), *tmp_path.iterdir()]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert run.stderr.count("Executed") == len(program.seeds)


def test_every_table_of_tasks_has_seeds():
    assert all(native.mote_firmware(name).seeds for name in native.TASKS)


def test_generated_images_run_or_end_in_an_error(tmp_path):
    endings = Counter(images.check(number, tmp_path / "image.elf") for number in range(32))
    assert set(endings) == {"ran", "refused", "stopped with an error"}


def test_a_small_capture_that_claims_endless_samples_is_refused(tmp_path):
    path = write_stored(tmp_path / "a.h5", marker=None)
    with h5py.File(path, "r+") as file:
        del file["task/current"]
        file["task"].create_dataset("current", (10**15,), "f4", chunks=(1024,))
    assert not survives(path, Options())


def test_a_reply_with_no_clock_is_garbled():
    with pytest.raises(GarbledFrame, match="0 Hz"):
        unpack_result(struct.pack("<HII", 90, 1000, 0))


@pytest.mark.parametrize("size", [0, 3, 5])
def test_a_greeting_of_another_size_is_garbled(size):
    with pytest.raises(GarbledFrame, match=f"has {size} bytes"):
        unpack_greeting(bytes(size))
