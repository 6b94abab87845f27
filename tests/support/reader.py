"""A reader of the manual, who types its commands and saves its listings in the current folder."""

import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

from motebench.batch.plan import load_plan
from motebench.boards import load_board
from motebench.experiment.loading import load_experiment
from motebench.report.checking import check_report
from motebench.testbed.spec import Testbed, load_testbed
from motebench_instruments.registry import ENTRY_POINT_GROUP
from support.lab import served
from support.manual import ROOT
from support.runs import cli

EXAMPLE_METER = "TCPIP0::192.0.2.10::5025::SOCKET"
# What a fragment of an experiment file is completed with.
POINTS = """
[[points]]
targets = ["mica2-tinysec", "telosb-tinyos"]
tasks = ["radio.send", "aes128.encrypt"]
factors = { payload = [16, 24] }
"""
BATTERY_SECTION = '[[report]]\nkind = "battery"\n'


class Reader(ExitStack):
    def __init__(self):
        super().__init__()
        self._server = self.enter_context(ExitStack())

    def type(self, command):
        """It must print the lines that the page shows, and fail only if one is an error."""
        status, printed = self._run(command.words)
        fails = any(line.startswith("motebench: ") for line in command.output)
        assert status == int(fails), f"{command.text}\n{printed}"
        assert [line for line in printed.splitlines() if line in command.output] == command.output

    def _run(self, words):
        if words[:2] == ["motebench", "serve"]:
            return self._serve(words)
        if words[0] == "motebench":
            done = cli(*(each for word in words[1:] for each in _globbed(word)))
            return done.exit_code, done.output
        if words[0] == "make":
            words = _make_here(words)
        else:
            assert words[0] == "pdflatex", f"no test runs {words}: list it in tests/docs"
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def _serve(self, words):
        """In a second terminal, in place of the server before it."""
        self._server.close()
        program = Path(sys.executable).with_name("motebench")
        server = subprocess.Popen([program, *words[1:]], stderr=subprocess.PIPE, text=True)
        self._server.enter_context(server)
        self._server.callback(server.terminate)
        first_line = server.stderr.readline()
        return server.poll() or 0, first_line

    def study(self, listing):
        if listing.file_name and 'kind = "lab"' not in listing.text:  # no command may reach a lab
            Path(listing.file_name).write_text(listing.text)
        if listing.language == "toml":
            _load_toml(listing.text)
        elif listing.language == "python":
            self._execute(listing.text)
        elif listing.language == "c" and not listing.file_name:
            _compile(listing.text)
        else:
            assert listing.file_name or listing.language == "text", f"nothing checks {listing}"

    def _execute(self, source):
        if EXAMPLE_METER in source:
            twin = self.enter_context(served(meter="34465a")).tables()["meter"]["address"]
            source = source.replace(EXAMPLE_METER, twin)
        exec(source, {})


def _globbed(word):
    return sorted(map(str, Path().glob(word))) if "*" in word else [word]


def _make_here(words):
    """The checkout's recipe, with this environment taken as set up."""
    for name, target in {".venv": sys.prefix, "emulator": ROOT / "emulator"}.items():
        if not Path(name).exists():
            Path(name).symlink_to(target)
    return ["make", "-f", ROOT / "Makefile", "-o", "setup", "-o", "emulator", *words[1:]]


def _load_toml(text):
    """By the product's own loader for that kind of file. Nothing that it names is opened."""
    tables, path = tomllib.loads(text), Path("listing.toml")
    path.write_text(text)
    if "project" in tables:
        assert list(tables["project"]["entry-points"]) == [ENTRY_POINT_GROUP]
    elif "runs" in tables:
        assert load_plan(path)
    elif "sleep_floor_ma" in tables:
        assert load_board("mica2", path).as_dict() != load_board("mica2").as_dict()
    elif tables.keys() <= Testbed.model_fields.keys():
        load_testbed(path)
    else:
        opening = BATTERY_SECTION if "scenarios" in tables else ""
        path.write_text(opening + text + ("" if "points" in tables else POINTS))
        check_report(load_experiment(str(path)))


def _compile(source):
    common = ROOT / "firmware" / "common"
    command = [shutil.which("cc"), "-fsyntax-only", "-Wall", "-Werror", "-xc", "-"]
    command += [f"-I{common}", f"-I{common / 'crypto'}", "-DMB_KEY_BYTES=16", "-DMB_STATE_BYTES=16"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
