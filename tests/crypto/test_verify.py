"""`motebench verify`, and the crypto tasks, on the emulated motes."""

import json
import sys
from random import Random

import pytest

from motebench.cli import main
from motebench.tasks import complete_levels, find_task
from motebench.tasks.model import CPU_OF_TARGET
from motebench.verify import emulated_motes
from support.crypto import ROOT, SYMMETRIC_FILES, VECTORS, flipped

MICA2 = "mica2-tinysec"
on_every_target = pytest.mark.parametrize("target", CPU_OF_TARGET)


@pytest.fixture
def verify(monkeypatch, capsys):
    def run(*arguments, target=MICA2):
        argv = ["motebench", "verify", *map(str, arguments), "--target", target]
        monkeypatch.setattr(sys, "argv", argv)
        with pytest.raises(SystemExit) as ending:
            main()
        output, error = capsys.readouterr()
        assert bool(ending.value.code) == bool(error)
        return error.strip(), output

    return run


@pytest.fixture
def edited(tmp_path):
    def write(name, edit):
        content = json.loads((VECTORS / f"{name}.json").read_text())
        edit(content)
        (tmp_path / "edited.json").write_text(json.dumps(content))
        return tmp_path / "edited.json"

    return write


@on_every_target
def test_every_file_passes(verify, target):
    error, output = verify(*SYMMETRIC_FILES, target=target)
    assert not error, output
    assert output.endswith(" passed, 0 failed, 34 skipped (unconfirmed: 34)\n")


@on_every_target
@pytest.mark.parametrize("name", ["aes128.init", "ocb3-aes128.decrypt", "tinysec-gcm-aes128.seal"])
def test_a_repeated_task_agrees_with_the_host(target, name):
    task = find_task(name, target)
    largest = {
        factor.name: max(factor.allowed) for factor in task.factors if factor.name != "security"
    }
    levels = complete_levels(task, largest)
    trial = task.trial(levels, Random(0))
    with emulated_motes(target)(task.code(levels)) as mote:
        task.check(levels, trial, 3, mote.execute(trial.call, repeat=3).fields, ())


def test_a_changed_vector_fails(verify, edited):
    def change(content):
        vector = content["vectors"][2]
        vector["ciphertext"] = flipped(bytes.fromhex(vector["ciphertext"]), 9).hex()

    error, output = verify(edited("skipjack", change))
    assert error == "motebench: 1 of the known answers failed"
    assert "16 passed, 1 failed, 0 skipped\n  vector 3: the ciphertext is" in output


def test_skipping_everything_is_no_success(verify, edited):
    def keep_long_keys(content):
        content["vectors"] = [
            {**vector, "confirmed": True}
            for vector in content["vectors"]
            if len(vector["key"]) > 24
        ]

    error, output = verify(edited("curupira2", keep_long_keys))
    assert "nothing is verified" in error
    assert "key over 96 bits" in output


@on_every_target
def test_the_users_own_cipher_runs_on_the_mote(verify, target):
    examples = ROOT / "examples"
    error, output = verify(
        examples / "xtea.json", "--experiment", examples / "xtea.toml", target=target
    )
    assert (error, output.split(": ")[-1]) == ("", "4 passed, 0 failed, 0 skipped\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b"\xff\x00\xfe", "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", 'needs an "algorithm"'),
        (b'{"algorithm": "aes128", "vectors": []}', "one or more objects"),
        (b'{"algorithm": "aes-128", "vectors": [{}]}', "the nearest is 'aes128'"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_before_anything_runs(verify, tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    error, output = verify(VECTORS / "aes128.json", tmp_path / "bad.json")
    assert "bad.json: " in error
    assert cause in error
    assert output == ""


def test_a_bad_setting_names_the_nearest(verify):
    assert "the nearest is 'asm'" in verify(VECTORS / "aes128.json", "--set", "variant=as")[0]
