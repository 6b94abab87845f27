import re
import tomllib
from pathlib import Path

import pytest

from motebench.boards import board_names
from motebench.errors import MotebenchError
from motebench.paths import EXPERIMENTS
from motebench.settings_file import validate
from motebench.testbed import spec
from motebench.testbed.mote_spec import MoteSpec
from motebench.testbed.spec import Testbed, load_testbed, targets_on
from motebench_instruments.options import read_options
from motebench_instruments.registry import METERS
from support.lab import run_one

EXAMPLE = (EXPERIMENTS / "testbeds" / "mica2.toml").read_text()
MANUAL = Path(__file__).parents[2] / "docs" / "testbeds.md"


def loaded(folder, text):
    (folder / "lab.toml").write_text(text)
    return load_testbed(folder / "lab.toml")


def changed(old, new):
    assert old in EXAMPLE
    return EXAMPLE.replace(old, new, 1)


@pytest.mark.parametrize("board", board_names())
def test_each_board_has_an_example_that_survives_a_manifest(board):
    testbed = load_testbed(EXPERIMENTS / "testbeds" / f"{board}.toml")
    assert testbed.board_of(targets_on(board)[0]).name == board
    read_options(testbed.meter.connection(), METERS[testbed.meter.model].driver().valid_options)
    assert validate(Testbed, testbed.model_dump(mode="json"), "manifest") == testbed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        pytest.param(EXAMPLE, "", "is empty", id="empty"),
        ('kind = "lab"', "", 'needs kind = "lab"'),
        ('model = "infiniivision"', "", "meter.model: a lab testbed requires"),
        ('address = "GPIB0::5::INSTR"', "", "supply.address: a lab testbed requires"),
        ('"e3631a"', '"e3613a"', "the nearest is 'e3631a'"),
        ("shunt_ohm = 5.0", "shunt_ohm = true", "a number is needed"),
        ('role = "peer"', "", 'one mote with role = "measured", not 2'),
        ('role = "peer"', 'role = "node"', "id go together"),
        ('"/dev/ttyS0"', '"/dev/ttyUSB0"', "/dev/ttyUSB0 is given for two devices"),
        ('programmer_port = "/dev/ttyUSB0"', "", "mib520 needs programmer_port"),
        ('"mib510"', '"bsl"', r"motes\[2\]: unknown mica2 programmer 'bsl'"),
        ('"mib510"', '"mib510"\nflash = "uisp"', "programmer or flash, not both"),
        ('programmer = "mib510"', 'flash = "uisp --erase"', "{hex}"),
        ("[trigger]", '[targets.mica2-tinysec]\nbuild = "make"\n[trigger]', "build needs image"),
        ("[trigger]", "[virtual]\nfault_rate = 0.1\n[trigger]", "does not go with"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(MotebenchError, match=message):
        loaded(tmp_path, changed(old, new))


def test_other_spellings_mean_the_same(tmp_path):
    tidy = loaded(tmp_path, changed('"ANY"', '"470012345"'))
    typed = changed('"ANY"', "470012345").replace('"mica2"', '"Mica2"').replace('"t7"', '"T7 "')
    typed = typed.replace("programmer_port", "Programmer-Port").replace("3.0", "3")
    assert loaded(tmp_path, typed) == tidy


def test_paths_are_beside_the_file_but_a_built_image_is_not(tmp_path):
    testbed = loaded(
        tmp_path,
        '[targets.telosb-tinyos]\nbuild = "./make.sh \'a b\'"\nimage = "out/main.exe"\n'
        '[targets.telosb-contiki]\nimage = "main.sky"\n'
        '[targets.mica2-tinysec]\nflags = "-O2 -g"\n',
    )
    built = testbed.build_options("telosb-tinyos")
    assert (built.command, built.image) == ((f"{tmp_path}/make.sh", "a b"), Path("out/main.exe"))
    assert testbed.build_options("telosb-contiki").image == tmp_path / "main.sky"
    assert testbed.build_options("mica2-tinysec").flags == ("-O2", "-g")


@pytest.mark.parametrize(
    ("text", "target", "task", "message"),
    [
        (EXAMPLE, "telosb-tinyos", "aes128.encrypt", "needs a telosb, and this testbed measures"),
        (changed("3.0", "5.0"), "mica2-tinysec", "aes128.encrypt", "outside the mica2's rating"),
        (changed("a = 0.1", "a = 0.01"), "mica2-tinysec", "aes128.encrypt", "limit_a: 0.01 A"),
        (EXAMPLE.split("# Only radio")[0], "mica2-tinysec", "radio.receive", "a second mote"),
    ],
    ids=["board", "volts", "limit", "peer"],
)
def test_what_the_bench_cannot_do_is_refused_before_it_is_opened(
    tmp_path, monkeypatch, text, target, task, message
):
    monkeypatch.setattr("motebench.runner.workers.open_bench", lambda *_: pytest.fail("opened"))
    with pytest.raises(MotebenchError, match=message):
        run_one(loaded(tmp_path, text), tmp_path, target, task)
    assert not (tmp_path / "results").exists()


def test_the_manual_has_every_key_and_its_examples_parse():
    manual = MANUAL.read_text()
    tables = (Testbed, MoteSpec, spec.MeterSpec, spec.SupplySpec, spec.TargetSpec, spec.VirtualSpec)
    keys = {key for table in tables for key in table.model_fields}
    assert [key for key in keys if not re.search(rf"`\[*{key}\b", manual)] == []
    for example in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL):
        validate(Testbed, tomllib.loads(example), "the manual")
