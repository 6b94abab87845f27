import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msp430.memory import intelhex

from motebench.emulator.image import load_image
from motebench.errors import MotebenchError
from motebench.firmware import build
from motebench.testbed.opening import open_bench
from motebench.testbed.programmers import FlashError, intel_hex, run_programmer
from motebench.testbed.serial_link import PortLost, SerialLink
from motebench_instruments.clock import WallClock
from support.lab import lab_file, preload, served

BY_HAND = {"programmer": None, "programmer_port": None}


def load(testbed, image, with_peer=False):
    with closing(open_bench(testbed, 0)) as bench:
        bench.load(image, bench.board, 0, with_peer)


def test_avrdude_writes_the_program_and_fuses_and_only_once(caplog):
    image = build("mica2-tinysec")
    caplog.set_level("INFO")
    with served("mica2") as bench:
        load(lab_file(bench), image)
        load(lab_file(bench), image)
        loader = bench.ports[0].loader
        expected = load_image(image.path, bench.circuit.board).flash_for(1)
    assert loader.flash == expected.ljust(0x20000, b"\xff")
    assert loader.fuses == {"low": 0xFF, "high": 0xD9, "extended": 0xFF}
    assert caplog.messages == ["Flashing the measured mote"]


def test_the_boot_loader_replaces_an_old_program_and_sets_the_peers_id():
    image = build("telosb-tinyos")
    with served("telosb") as bench:
        preload(bench, image)
        loader = bench.ports[1].loader
        loader.flash[0x4000:] = bytes(0xC000)  # only an erase can undo this
        load(lab_file(bench, motes=2), image, with_peer=True)
        assert loader.flash == load_image(image.path, bench.circuit.board).flash_for(2)


def test_the_users_command_gets_whole_words_and_its_result_is_confirmed(tmp_path):
    image, log = build("telosb-tinyos"), tmp_path / "a log; {kept}"
    script = "import sys; print(*sys.argv[2:], sep='|', file=open(sys.argv[1], 'a'))"
    command = [sys.executable, "-Sc", script, str(log), "if={hex}", "{elf}", "{port}", "{id}"]
    with served("telosb") as bench:
        preload(bench, build("telosb-contiki"))
        testbed = lab_file(bench, flash=command, **BY_HAND)
        with closing(open_bench(testbed, 0)) as lab:
            for _ in range(2):  # the second time, it does not wear the flash again
                with pytest.raises(MotebenchError, match="was another mote flashed"):
                    lab.load(image, lab.board, 0, False)
    hex_file, *others = log.read_text().split("|")
    assert others == [str(image.path), testbed.motes[0].port, "1\n"]
    assert Path(hex_file.removeprefix("if=")).read_text().endswith(":00000001FF\n")


def test_a_mote_flashed_by_hand_is_used_if_it_has_the_image_and_else_the_file_is_named():
    image = build("telosb-tinyos")
    with served("telosb") as bench:
        with pytest.raises(MotebenchError, match="to the flash of the measured mote") as refusal:
            load(lab_file(bench, **BY_HAND), image)
        assert Path(re.search(r"\S+\.hex", str(refusal.value))[0]).is_file()
        preload(bench, image)
        load(lab_file(bench, **BY_HAND), image)


def test_on_a_terminal_the_user_is_awaited_with_the_supply_off(monkeypatch):
    image, volts = build("telosb-tinyos"), []

    def user_flashes():
        volts.append(bench.rack.true_supply_v)
        preload(bench, image)

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=user_flashes))
    with served("telosb") as bench:
        load(lab_file(bench, **BY_HAND), image)
    assert volts == [0]


def test_a_missing_or_failing_programmer_is_named():
    with pytest.raises(FlashError, match="no-such-tool is not installed"):
        run_programmer(["no-such-tool"], "the mote")
    with pytest.raises(FlashError, match="status 3\n  no sync"):
        run_programmer(["sh", "-c", "echo no sync; exit 3"], "the mote")


@given(st.integers(0, 4000), st.binary(min_size=1, max_size=200))
def test_another_reader_gets_the_same_bytes_from_our_hex_files(row, data):
    text = intel_hex(b"\xff" * 16 * row + data)
    memory = intelhex.load(text.encode().splitlines())
    assert memory.get_range(16 * row, 16 * row + len(data) - 1) == data


def test_hex_files_reach_past_64_kib(tmp_path):
    memory = bytes(range(251)) * 400
    (tmp_path / "in.hex").write_text(intel_hex(memory))
    subprocess.run(["avr-objcopy", "-Iihex", "-Obinary", "in.hex", "out"], cwd=tmp_path, check=True)
    assert (tmp_path / "out").read_bytes() == memory


def test_a_lost_port_spoils_one_capture_and_is_opened_again(tmp_path):
    def plug_in():
        master, slave = os.openpty()
        name.unlink(missing_ok=True)
        name.symlink_to(os.ttyname(slave))
        os.close(slave)
        return master

    name = tmp_path / "ttyUSB0"
    with closing(SerialLink(str(name), 57_600, WallClock())) as link:
        with pytest.raises(MotebenchError, match=r"ttyUSB0: No such file.*check its cable"):
            link.open()
        first = plug_in()
        assert link.read(0.01) == b""
        with pytest.raises(MotebenchError, match="the other program"):
            SerialLink(str(name), 57_600, WallClock()).open()
        second = plug_in()
        os.close(first)
        with pytest.raises(PortLost):
            link.read(1)
        link.write(b"\x00\r\n")
        os.write(second, b"\x11\r\xff")
        assert (os.read(second, 9), link.read(1)) == (b"\x00\r\n", b"\x11\r\xff")
    os.close(second)
