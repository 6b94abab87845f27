"""What a user is told before anything runs, and how Avrora is started. No jar is needed."""

import json
import sys
from pathlib import Path

import pytest

from motebench.avrora.output import AvroraError
from motebench.avrora.program import Avrora, Script
from support.runs import cli, write

OUTPUT = Path(__file__).with_name("output")
EXAMPLE = Path(__file__).parents[2] / "examples" / "avrora.toml"
SKIPJACK = ("mica2-tinysec", "skipjack.encrypt")


@pytest.mark.parametrize(
    ("lines", "task", "advice"),
    [
        ("", SKIPJACK, 'as jar = "path/to/avrora.jar"'),
        ('jar = "own.jar"\njava = "./no-java"', SKIPJACK, 'as java = "path/to/java"'),
        ('jar = "own.jar"\njava = "true"', SKIPJACK, "does not start as Avrora"),
        ('jar = "own.jar"', ("telosb-tinyos", "aes128.encrypt"), "--set target=mica2-tinysec"),
        ('jar = "own.jar"', ("mica2-tinysec", "light.read"), "sensor board"),
        ("[supply]\nvolts = 2.8", SKIPJACK, "supply: Avrora has no instruments"),
        ('[boards]\nmica2 = "mine.toml"', SKIPJACK, "boards: Avrora has no instruments"),
    ],
)
def test_what_cannot_run_is_refused_with_a_remedy(tmp_path, lines, task, advice):
    (tmp_path / "own.jar").touch()
    testbed = write(tmp_path, f'kind = "Avrora"\n{lines}', "avrora.toml")
    result = cli("measure", *task, "--testbed", testbed)
    assert result.exit_code == 1
    assert advice in " ".join(result.stderr.split())


def test_the_example_asks_for_a_jar_and_leaves_no_run(tmp_path):
    result = cli("run", write(tmp_path), "--testbed", EXAMPLE, "--results", tmp_path / "results")
    assert result.exit_code == 1
    assert "there is no file" in result.stderr
    assert not (tmp_path / "results").exists()


def test_a_jar_is_never_ignored(tmp_path):
    testbed = write(tmp_path, 'jar = "own.jar"', "avrora.toml")
    assert 'kind = "avrora"' in cli("measure", *SKIPJACK, "--testbed", testbed).stderr


@pytest.mark.parametrize("nodes", [1, 2])
def test_avrora_gets_no_port_no_home_and_an_end(tmp_path, nodes):
    """The stand-in for Java fails as Avrora does: with a message, and the status 0."""
    seen = tmp_path / "arguments"
    java = write(
        tmp_path,
        f"import json, sys\njson.dump(sys.argv, open({str(seen)!r}, 'w'))\n"
        f"print(open({str(OUTPUT / 'illegal-instruction')!r}).read())",
        "java.py",
    )
    avrora = Avrora.find(java, [sys.executable, str(java)])
    with pytest.raises(AvroraError, match="Program error"):
        avrora.run(Script(java, [b""] * nodes, 737_280))
    wanted = {"-ports=", "-Duser.home=.", "-platform=mica2", "-colors=false", "-seconds=0.1000000"}
    assert wanted <= set(json.loads(seen.read_text()))


def test_a_trigger_past_avroras_range_is_refused(tmp_path):
    with pytest.raises(AvroraError, match="first 291 s"):
        Avrora(("java",), tmp_path).run(Script(tmp_path, [b""], 2**32, [2**31]))
