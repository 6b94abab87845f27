"""`motebench emulate`, and the board files that it takes."""

import json

import pytest
import typer
from typer.testing import CliRunner

from motebench.boards import load_board
from motebench.cli.commands.emulate import command
from motebench.errors import MotebenchError
from support.mica2_programs import program


def emulate(*arguments):
    app = typer.Typer()
    app.command()(command)
    words = [*map(str, arguments), "--board", "mica2"]
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def greeter():
    body = "UBRR0L = 7; UCSR0B = 8; UDR0 = '0' + TOS_NODE_ID; UDR0 = 27"
    return program(body, "uint16_t TOS_NODE_ID = 9;")


def test_json_has_each_node_with_its_own_id():
    nodes = json.loads(emulate(f"{greeter()}:2", greeter(), "--seconds", 5, "--json"))["nodes"]
    assert [node["uart"] for node in nodes] == ["0\x1b", "1\x1b", "2\x1b"]
    assert all(node["ended"] and node["cycles"] == node["active_cycles"] for node in nodes)


def test_the_table_shows_control_codes_as_text():
    assert "0\\x1b" in emulate(greeter(), "--seconds", 1)


def test_the_sleep_floor_can_be_overridden(tmp_path):
    (tmp_path / "quiet.toml").write_text("\ufeffsleep_floor_ma = 0.019\r\n")
    arguments = ["--seconds", 1000, "--json", "--board-file", tmp_path / "quiet.toml"]
    (node,) = json.loads(emulate(program("sei(); SLEEP(PWR_DOWN)"), *arguments))["nodes"]
    assert node["cycles"] == 7372800 * 1000
    assert node["energy_j"]["cpu"] == pytest.approx(3 * 19e-6 * 1000, rel=1e-4)


@pytest.mark.parametrize(
    ("image", "seconds", "message"),
    [
        ("missing.elf", 1, "cannot read missing.elf"),
        (__file__, 1, "not an ELF file"),
        ("x.elf:0", 1, "at least 1"),
        ("x.elf:99999", 1, "2048 nodes at most"),
        ("x.elf", 0, "--seconds"),
    ],
)
def test_bad_arguments_name_the_cause(image, seconds, message):
    with pytest.raises(MotebenchError, match=message):
        emulate(image, "--seconds", seconds)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[processor]\nidel_ma = 3", "nearest is 'processor.idle_ma'"),
        ("processor.idle_ma = -1", "from 0 to"),
        ("processor.idle_ma = nan", "from 0 to"),
        ("processor.idle_ma = '3'", "must be a number"),
        ("processor = 3", "must be a table"),
        ("radio.band_915.transmit = [[2, 0, 1], [1, 0, 1]]", "must ascend"),
        ("radio.band_915.transmit = [[2, 0]]", "rows of 3"),
        ("marker_pin = 'P2.6'", "no pin"),
        ("cpu = 'z80'", "cannot be changed"),
        ("sleep_floor_ma 3", "not valid TOML"),
    ],
)
def test_a_bad_override_names_the_file_and_the_cause(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(MotebenchError, match=f"mine.toml: .*{message}"):
        load_board("mica2", tmp_path / "mine.toml")
