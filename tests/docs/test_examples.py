"""Follows each page from top to bottom in an empty folder. A command runs unless it is listed."""

import shutil
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from motebench.firmware import build
from support.manual import PAGES, ROOT, Command, commands, examples
from support.reader import Reader
from support.reports import pdf_text
from support.runs import cli

NOT_RUN = {
    "motebench * --testbed lab.toml": "needs hardware",
    "motebench * --testbed nodes.toml": "needs hardware",
    "motebench * --testbed avrora.toml": "needs Avrora's jar",
    "motebench compare * results/avrora/*": "needs Avrora's jar",
    "MOTEBENCH_AVRORA=*": "needs Avrora's jar",
    "motebench * --cluster *": "needs the reader's own Dask scheduler",
    ". .venv/bin/activate": "the tests run in that environment",
    "make test": "runs these tests",
    "make fuzz*": "installs the fuzzers; tests/fuzz runs their targets",
}
LONG = [
    "make batch",
    "make experiment *",
    "make reports",
    "motebench run energy_ae *",
    "motebench run os_macs *",
    "motebench run examples/xtea.toml",
    "motebench run adaptive_power*",
    "motebench run tinysec_latency *",
    "motebench packets *",
    "motebench measure * network.*",
    "motebench measure * --set *",
    "motebench verify tests/*",
]


def matches(command, patterns):
    return any(fnmatchcase(command.text, pattern) for pattern in patterns)


def is_long(example):
    return isinstance(example, Command) and matches(example, LONG)


def runnable(page):
    return [
        each
        for each in examples(page)
        if not (isinstance(each, Command) and (each.is_synopsis or matches(each, NOT_RUN)))
    ]


def captures():
    """Two windows in 30 ms; the first has a sample over range."""
    high = [50 <= n < 150 or 250 <= n < 300 for n in range(400)]
    volts = ["∞" if n == 99 else 0.2 if on else 0.02 for n, on in enumerate(high)]
    scope = [f"{n / 10},{volts[n]},{3 * on}" for n, on in enumerate(high)]
    Path("scope.csv").write_text("\n".join(["Time,Channel A,Channel B", "(ms),(V),(V)", *scope]))
    profiler = [f"{n / 10},{20000 if on else 2000}" for n, on in enumerate(high)]
    Path("ppk2.csv").write_text("\n".join(["Timestamp(ms),Current(uA)", *profiler]))


def images(target, *names):
    for name in names:
        shutil.copy(build(target).path, name)


def small_runs():
    for experiment, tasks in ("os_ciphers", "aes128"), ("crypto_matrix", "ccm-aes128"):
        narrowed = ["--set=target=telosb-tinyos", f"--set=task={tasks}.encrypt", "--set=variant=c"]
        narrowed += ["--set=payload=16"] if experiment == "crypto_matrix" else []
        assert cli("run", experiment, "--quick", *narrowed).exit_code == 0


# What a page takes its reader to have already.
GIVEN = {
    "docs/analyze.md": captures,
    "docs/avrora.md": lambda: Path("avrora.jar").touch(),
    "docs/emulator.md": lambda: images("mica2-tinysec", "sender.elf", "listener.elf"),
    "docs/emulator-telosb.md": lambda: images("telosb-contiki", "blink.sky", "receiver.sky"),
    "docs/own-code.md": lambda: shutil.copy(ROOT / "examples" / "xtea.c", "."),
    "docs/reports.md": small_runs,
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "examples", "tests/vectors":
        shutil.copytree(ROOT / folder, folder)


def follow(page, steps):
    GIVEN.get(page, lambda: None)()
    with Reader() as reader:
        for step in steps:
            (reader.type if isinstance(step, Command) else reader.study)(step)


WALKTHROUGHS = "docs/walkthroughs.md"


@pytest.mark.parametrize("page", [p for p in PAGES if runnable(p) and p != WALKTHROUGHS])
def test_a_page_without_its_long_commands(page):
    follow(page, [each for each in runnable(page) if not is_long(each)])


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if any(map(is_long, runnable(page)))])
def test_a_whole_page(page):
    follow(page, runnable(page))


def test_the_walkthroughs_end_in_the_tables_that_they_promise():
    follow(WALKTHROUGHS, runnable(WALKTHROUGHS))
    paper = pdf_text(Path("paper.pdf"))
    assert "Table 1 ranks" in paper
    assert "Table 2 gives" in paper
    assert paper.count("Ascon-AEAD128") == 2
    comparison = pdf_text(Path("reports/simon.pdf")).partition("Method")[0]
    assert comparison.count("Simon64/128") == comparison.count("AES-128") == 3
    assert "mode: CTR" in comparison
    assert comparison.count("+") == 3  # Simon's increase over AES, on each target


@pytest.mark.parametrize("pattern", [*NOT_RUN, *LONG])
def test_each_exception_is_still_in_the_manual(pattern):
    assert any(matches(command, [pattern]) for page in PAGES for command in commands(page))
