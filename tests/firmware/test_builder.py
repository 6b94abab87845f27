import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from motebench.cli import application
from motebench.errors import MotebenchError
from motebench.firmware import TARGETS, BuildOptions, build, export, packages
from motebench.firmware.image import BuildError, ImageTooLarge
from motebench.tasks import complete_levels, find_task
from motebench.tasks.model import Code

MICA2 = "mica2-tinysec"
TABLE = """
#include "task.h"
static void run(void) { BODY }
const mb_task mb_tasks[] = {{0, run, 0}};
const uint8_t mb_task_count = 1;
"""


def own_code(folder, head="", body=""):
    folder.mkdir(exist_ok=True)
    (folder / "own.c").write_text(head + TABLE.replace("BODY", body))
    return Code("own", (folder / "own.c",))


@pytest.fixture
def commands(monkeypatch):
    started, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda c, **k: started.append(c) or run(c, **k))
    return started


def test_one_more_algorithm_costs_its_own_objects_and_a_link(tmp_path, commands):
    build(MICA2)
    commands.clear()
    code = own_code(tmp_path)
    with ThreadPoolExecutor(3) as pool:
        images = list(pool.map(build, [MICA2] * 3, [code] * 3))
    assert images[0] == images[1] == images[2]
    compiled = {os.fspath(c[c.index("-c") + 1]) for c in commands if "-c" in c}
    assert compiled - {"image_id.c"} == {str(tmp_path / "own.c")}
    commands.clear()
    assert (build(MICA2, code), commands) == (images[0], [])


def test_a_changed_header_changes_the_image(tmp_path):
    folder = tmp_path / "my ciphers"
    code = own_code(folder, '#include "size.h"\nvolatile char room[SIZE];', "room[0] = 1;")
    sizes = []
    for size in (10, 30):
        (folder / "size.h").write_text(f"#define SIZE {size}")
        sizes.append(build(MICA2, code).ram_bytes)
    assert sizes[1] - sizes[0] == 20


@pytest.mark.parametrize("target", TARGETS)
def test_an_image_does_not_depend_on_its_folder(tmp_path, target):
    first, second = (build(target, own_code(tmp_path / name)) for name in "ab")
    assert first == second
    assert first.image_id != build(target).image_id


@pytest.mark.parametrize("target", [MICA2, "telosb-tinyos"])
def test_too_much_ram_says_by_how_much(tmp_path, target):
    free = TARGETS[target].ram_bytes - build(target).ram_bytes
    code = own_code(tmp_path, f"volatile char room[{free + 500}];", "room[0] = 1;")
    with pytest.raises(ImageTooLarge, match=r"needs 50[01] bytes more .* RAM"):
        build(target, code)


@pytest.mark.parametrize(("target", "size"), [(MICA2, 131072), ("telosb-tinyos", 49152)])
def test_too_much_rom_says_by_how_much(tmp_path, target, size):
    code = own_code(tmp_path, body=f'__asm__(".space {size}");')
    with pytest.raises(ImageTooLarge, match=r"needs \d{4} bytes more .* ROM"):
        build(target, code)


def test_a_compile_error_names_the_file_and_line(tmp_path):
    with pytest.raises(BuildError, match=r"own\.c:3:.*'oops' undeclared"):
        build(MICA2, own_code(tmp_path, body="oops++;"))


def test_a_machine_without_compilers_is_told_to_run_setup(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"avr-gcc is not installed.*motebench setup"):
        build(MICA2)


def test_setup_is_silent_when_nothing_is_missing(commands):
    build(MICA2)
    commands.clear()
    result = CliRunner().invoke(application(), ["setup"])
    assert (result.exit_code, result.output, commands) == (0, "", [])


def test_setup_without_the_right_prints_the_line_to_run(monkeypatch, tmp_path):
    (tmp_path / "apt-get").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(MotebenchError, match=r"sudo apt-get install -y .* gcc-avr"):
        packages.install(packages.missing_packages())


def test_exported_c_compiles_with_no_options(tmp_path):
    arguments = ["export", MICA2, str(tmp_path), "--task", "radio.send", "--set", "variant=asm"]
    assert CliRunner().invoke(application(), arguments).exit_code == 0
    assert {path.suffix for path in tmp_path.iterdir()} <= {".c", ".h", ".S", ".inc", ".nc"}
    sources = [*tmp_path.glob("*.c"), *tmp_path.glob("*.S")]
    subprocess.run(["avr-gcc", "-mmcu=atmega128", "-c", *sources], cwd=tmp_path, check=True)
    assert "#define MB_RADIO 1" in (tmp_path / "bench_config.h").read_text()


def test_exported_tinyos_sources_turn_duty_cycling_on(tmp_path):
    export("telosb-tinyos", tmp_path, Code(features=frozenset({"radio"})))
    assert "#define LOW_POWER_LISTENING" in (tmp_path / "bench_config.h").read_text()
    assert (tmp_path / "BenchAppC.nc").read_text().startswith('#include "bench_config.h"')


def test_export_overwrites_nothing(tmp_path):
    (tmp_path / "task.h").write_text("mine")
    with pytest.raises(MotebenchError, match=r"task\.h exists"):
        export(MICA2, tmp_path, Code())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_stock_image_must_come_from_the_tasks_own_sources(tmp_path):
    command = ("avr-gcc", "-mmcu=atmega128", "-nostartfiles", "image_id.c", "-o", "main.exe")
    image = build(MICA2, Code(), BuildOptions(image=Path("main.exe"), command=command))
    assert image.runtime == "stock"
    assert build(MICA2, Code(), BuildOptions(image=image.path)) == image
    task = find_task("aes128.encrypt", MICA2)
    with pytest.raises(BuildError, match="not built from the sources of aes128"):
        build(MICA2, task.code(complete_levels(task, {})), BuildOptions(image=image.path))
    with pytest.raises(BuildError, match="not an ELF file"):
        build(MICA2, Code(), BuildOptions(image=own_code(tmp_path).sources[0]))
